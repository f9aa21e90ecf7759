# shellcheck shell=bash
# What the other scripts share. Each step installs only what is missing, and says what that is.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
cache=${XDG_CACHE_HOME:-$HOME/.cache}/emberfield-build

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  else
    command -v sudo >/dev/null || fail "installing packages needs sudo: install it, or run this as root"
    sudo "$@"
  fi
}

need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "this is not Debian or Ubuntu, so see to these yourself: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "installing with apt: ${missing[*]}"
  # One broken third-party source fails the update, though the packages here may still be found.
  as_root apt-get update -qq || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

has_rust() {
  printf '%s\n' "$1" "$(rustc --version 2>/dev/null | cut -d ' ' -f 2)" | sort -C -V
}

# A Rust as new as Cargo.toml asks for, and a linker. The user's default toolchain and shell profile stay as they are.
need_rust() {
  local least
  need_packages gcc libc6-dev ca-certificates
  least=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  has_rust "$least" && return
  PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
  has_rust "$least" && return
  if ! command -v rustup >/dev/null; then
    need_packages curl
    say "installing rustup and Rust $least in ${CARGO_HOME:-$HOME/.cargo}; add its bin folder to your PATH to use cargo"
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain "$least"
  elif ! rustup run "$least" rustc --version >/dev/null 2>&1; then
    say "installing Rust $least with rustup"
    rustup toolchain install --no-self-update "$least"
  fi
  export RUSTUP_TOOLCHAIN=$least
}

# The Vulkan loader and Mesa's drivers, among them one that needs no GPU; what winit loads on X11 and Wayland;
# ffmpeg for video; and fonts for the scripts that the built-in ones lack.
need_runtime() {
  need_packages libvulkan1 mesa-vulkan-drivers \
    libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0 libwayland-client0 \
    ffmpeg fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji
}

# The validation layer, three displays and their controls, an OSC client, fonts that are not built in, and encoders.
need_test_tools() {
  need_runtime
  need_packages vulkan-validationlayers xvfb xserver-xorg-video-dummy openbox xdotool wmctrl x11-xserver-utils weston imagemagick liblo-tools \
    fonts-inter fonts-dejavu-core fonts-dejavu-extra libheif-examples libavif-bin
  need_promtool
  need_rust
}

# Debian 12 has it only in the server's package, which would start a server if it were installed.
need_promtool() {
  PATH=$PATH:$cache/prometheus/usr/bin
  command -v promtool >/dev/null && return
  command -v apt-get >/dev/null || { need_packages promtool && return; }
  say "unpacking promtool into $cache/prometheus"
  mkdir -p "$cache/prometheus"
  (
    cd "$cache/prometheus" || exit
    as_root apt-get update -qq || true
    apt-get download -qq promtool 2>/dev/null || apt-get download -qq prometheus
    dpkg-deb --extract ./*.deb . && rm ./*.deb
  )
}

# Debian's "combined" shaderc archive lacks glslang and SPIRV-Tools, so this merges them into one that links.
# Elsewhere, the shaderc crate finds the Vulkan SDK or builds its own copy.
need_shaderc() {
  need_packages g++ libshaderc-dev glslang-dev spirv-tools
  [ -z "${SHADERC_LIB_DIR:-}" ] && command -v apt-get >/dev/null || return 0
  local name part parts=() stale=false
  export SHADERC_LIB_DIR=$cache/shaderc
  for name in shaderc_combined glslang MachineIndependent GenericCodeGen OGLCompiler OSDependent \
    SPIRV SPIRV-Tools-opt SPIRV-Tools; do
    part=$(gcc -print-file-name="lib$name.a")
    [ -f "$part" ] || continue
    parts+=("$part")
    [ "$SHADERC_LIB_DIR/libshaderc_combined.a" -nt "$part" ] || stale=true
  done
  $stale || return 0
  say "merging shaderc's archives into $SHADERC_LIB_DIR"
  mkdir -p "$SHADERC_LIB_DIR"
  (
    cd "$SHADERC_LIB_DIR" || exit
    { echo 'CREATE draft.a' && printf 'ADDLIB %s\n' "${parts[@]}" && printf 'SAVE\nEND\n'; } | ar -M
    mv draft.a libshaderc_combined.a
  )
}

# The standard library's source, from which `-Z build-std` makes it for any target.
need_rust_source() {
  local version source
  need_rust
  source=$(rustc --print sysroot)/lib/rustlib/src
  [ -d "$source" ] && return
  say "installing the standard library's source"
  rustup component add rust-src && return
  version=$(rustc --version | cut -d ' ' -f 2)
  micromamba create -y -q -p "$cache/rust-src" -c conda-forge --no-deps "rust-src=$version"
  cp -r "$cache/rust-src/lib/rustlib/src" "$source"
}

# cross_build TARGET LINKER [CARGO ARGUMENT...] builds the program, and prints the folder that holds it.
cross_build() {
  RUSTC_BOOTSTRAP=1 cargo build --locked -Z build-std=std,panic_unwind --target-dir "$cache/cross" \
    --target "$1" --config "target.$1.linker='$2'" "${@:3}" >&2 || return
  echo "$cache/cross/$1/debug"
}

# Builds the program for 64-bit Arm Linux, without windows, and prints its path.
build_for_arm64() {
  local folder
  { need_rust_source && need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user-static; } >&2
  folder=$(cross_build aarch64-unknown-linux-gnu aarch64-linux-gnu-gcc --no-default-features) || return
  echo "$folder/emberfield"
}

# The address of the Debian mirror that apt uses.
debian_mirror() {
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sort -u | head -n 1
}

# Fails if any pixel of two pictures differs by more than 3%.
same_picture() {
  compare -quiet -metric AE -fuzz 3% "$1" "$2" null: 2>/dev/null || fail "$1 differs from $2"
}

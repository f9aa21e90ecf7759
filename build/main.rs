//! Turns `shaders/` into Rust: the shared structs and constants, and a table of the shipped SPIR-V.

mod layout;
#[path = "../src/gpu/shader_source.rs"]
mod shader_source;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=shaders");
    if env::var_os("CARGO_FEATURE_WINDOW").is_some() && env::var("CARGO_CFG_TARGET_OS")? != "android" {
        println!("cargo::rustc-cfg=windowed");
    }
    // Tests that read the public samples count as ignored without them.
    println!("cargo::rerun-if-env-changed=EMBERFIELD_SAMPLES");
    if env::var_os("EMBERFIELD_SAMPLES").is_some() {
        println!("cargo::rustc-cfg=has_samples");
    }
    let shaders = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("shaders");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("layout.rs"), layout::translate(&fs::read_to_string(shaders.join("lib/layout.glsl"))?)?)?;
    fs::write(out.join("shaders.rs"), shader_table(&shaders)?)?;
    Ok(())
}

fn shader_table(shaders: &Path) -> io::Result<String> {
    let compiles_at_run_time = env::var_os("CARGO_FEATURE_LIVE_SHADERS").is_some();
    let mut table = String::new();
    for source in shader_source::read_all(shaders)? {
        // Relative, since checkouts that share a target folder share this table too.
        let (name, spirv) = (&source.name, source.spirv_path(Path::new("")));
        if !compiles_at_run_time && !shaders.join(&spirv).exists() {
            println!("cargo::error=the SPIR-V of {name} does not match its GLSL: run scripts/shaders");
        }
        let shipped = format!(r#"include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", {spirv:?}))"#);
        let bytes = if compiles_at_run_time { "&[]" } else { &shipped };
        let constant = name.replace('.', "_").to_uppercase();
        let _ = writeln!(table, "pub static {constant}: Shader = Shader {{ name: {name:?}, spirv: {bytes} }};");
    }
    Ok(table)
}

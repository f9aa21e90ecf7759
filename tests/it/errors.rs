//! Each failure gives one message with its cure, and the right exit status.

use crate::support::{Desktop, Run, Sandbox};

#[test]
fn a_wrong_call_exits_with_2_and_writes_nothing() {
    let sandbox = Sandbox::new();
    for (arguments, words) in [
        ("title", &["the text is empty", "--image"][..]),
        ("title A --color blurple", &["--color", "'blurple' is not a colour", "#22D3EE"]),
        ("title A --background #00000080", &["--background", "partly transparent"]),
        ("title A --size 9000x100", &["--size", "16 to 8192"]),
        ("title A --size big", &["--size", "1920x1080"]),
        ("title A --particles 100000001", &["--particles", "1 to 100000000"]),
        ("title A --speed NaN", &["--speed", "0 to 5000"]),
        ("title A --fps 0", &["--fps", "between 1 and 240"]),
        ("title A --preset ember", &["--preset", "did you mean embers?"]),
        ("title A --profile mobil", &["--profile", "did you mean mobile?"]),
        ("title A --grain-min 5 --grain-max 2", &["--grain-min", "more than grain-max"]),
        ("title A --image logo.svg", &["--image", "takes the place of the text"]),
        ("title A --time -1", &["--time", "from 0"]),
        ("title A --range 0..5", &["--range", "frames/%04d.png"]),
        ("gallery --zoom 2", &["--zoom", "0 to 1"]),
        ("gallery --at 5,-2e9", &["--at", "out of range"]),
    ] {
        sandbox.emberfield(&format!("{arguments} --out x.png")).fails(2, words);
    }
    sandbox.emberfield("title --out x.png").arg(" \n").fails(2, &["the text is empty"]);
    sandbox.emberfield("title A --out x.avi").fails(2, &["x.avi", ".mp4, .mov, .webm, .gif"]);
    sandbox.emberfield("title A --out x.mp4 --time 1").fails(2, &["--time", "--range"]);
    sandbox.emberfield("title A --out %d.png --range 240..250").fails(2, &["240..250", "0..240"]);
    sandbox.emberfield("bench dusk").fails(2, &["did you mean dust?"]);
    assert_eq!(sandbox.list(""), [""; 0]);
}

#[test]
fn a_failure_exits_with_1_and_names_its_file() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    sandbox.write("folder.png/keep", "");
    for (arguments, words) in [
        ("title A --out file/x.png", &["cannot write file/x.png"][..]),
        ("title A --out folder.png", &["cannot write folder.png", "choose another"]),
        ("title A --out x.mp4 --size 1067x600", &["even width", "1068x600"]),
        ("title A --out x.mp4 --background transparent", &["no transparency", ".mov"]),
        ("title A --out x.png --font missing.ttf", &["missing.ttf"]),
        ("title --out x.png --image missing.svg", &["missing.svg"]),
        ("title A --out x.png --settings missing.toml", &["missing.toml"]),
        ("title A --out x.png --device 99", &["99"]),
        ("title \u{10FFFD} --out x.png", &["no font has", "U+10FFFD"]),
        ("gallery missing --out x.png", &["photo folder missing"]),
        ("gallery --open dog.jpg --out x.png", &["dog.jpg"]),
        ("gallery --trace file/trace --out x.png", &["cannot write file/trace"]),
    ] {
        sandbox.emberfield(arguments).fails(1, words);
    }
    assert_eq!(sandbox.list(""), ["file", "folder.png"]);
}

#[test]
fn without_a_driver_it_says_what_to_install() {
    let sandbox = Sandbox::new();
    for arguments in ["title A --out x.png", "devices", "bench dust"] {
        let mut command = sandbox.emberfield(arguments);
        command.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json");
        command.fails(1, &["Vulkan", "mesa-vulkan-drivers"]);
    }
    assert_eq!(sandbox.list(""), [""; 0]);
}

#[test]
fn without_a_display_it_suggests_a_file() {
    for arguments in ["", "title A", "gallery"] {
        Sandbox::new().emberfield(arguments).fails(1, &["no display", "--out"]);
    }
}

#[test]
fn devices_lists_a_driver_and_what_is_missing() {
    let printed = Sandbox::new().emberfield("devices --json -").env("EMBERFIELD_FFMPEG", "./none").succeeds();
    let report: serde_json::Value = serde_json::from_str(&printed.out).unwrap();
    assert!(report["devices"][0]["vulkan"].as_str().unwrap().starts_with("1."));
    let missing = report["missing"].to_string();
    assert!(missing.contains("no display") && missing.contains("apt install ffmpeg"), "{missing}");
}

#[test]
fn a_missing_window_library_is_named() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::bare("64x64"));
    for library in ["libxkbcommon-x11.so.0", "libXcursor.so.1"] {
        // An empty file stops the search for a library.
        for name in [library, &library[..library.len() - 2]] {
            sandbox.write(&format!("{library}/{name}"), "");
        }
        let mut command = sandbox.emberfield("title A");
        command.env("DISPLAY", &desktop.display).env("LD_LIBRARY_PATH", sandbox.path(library));
        command.fails(1, &["apt install libxkbcommon-x11-0 libxcursor1"]);
    }
}

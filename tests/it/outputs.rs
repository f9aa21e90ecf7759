//! Writing a file never costs another, nor an earlier version of itself.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{Process, Run, Sandbox, wait_for, wait_until};

const SMALL: &str = "--size 32x32 --profile mobile-low";
const PHOTO: &[u8] = include_bytes!("../fixtures/faults/photos/lab.tif");
const INPUTS: [&str; 5] = ["trip/0001.png", "trip/a.png", "album/b.png", "elsewhere/0002.png", "visit.jsonl"];

/// An album that reaches its photos through links, and other links to them from outside it.
fn linked_album() -> Sandbox {
    let sandbox = Sandbox::new();
    INPUTS[..4].iter().for_each(|name| sandbox.write(name, PHOTO));
    sandbox.write("visit.jsonl", r#"{"time": 0, "event": "pointer-leave"}"#);
    sandbox.write("out/keep", "");
    for (link, target) in [
        ("album/trip", "../trip"),
        ("album/c.png", "../elsewhere/0002.png"),
        ("alias", "album"),
        ("out/a.png", "../trip/a.png"),
        ("out/0001.png", "../alias/trip/a.png"),
        ("out/trace", "../visit.jsonl"),
        ("out/b.png", "made/../../album/b.png"),
        ("out/up", ".."),
    ] {
        symlink(target, sandbox.path(link)).unwrap();
    }
    for (link, target) in [("elsewhere/b.png", "album/b.png"), ("elsewhere/trace", "visit.jsonl")] {
        fs::hard_link(sandbox.path(target), sandbox.path(link)).unwrap();
    }
    sandbox
}

fn path_to_write() -> impl Strategy<Value = String> {
    let detours = ["", "./", "new/../", "out/up/", "alias/../", "album/trip/../", "/proc/self/cwd/"];
    let folders = ["album", "alias/trip", "album/trip", "trip", "elsewhere", "out"];
    let names = ["a.png", "b.png", "c.png", "%04d.png", "####.png", "000%d.png", "0002.png", "trace", "../visit.jsonl"];
    let any = |choices: &[&'static str]| prop::sample::select(choices.to_vec());
    (any(&detours), any(&detours[..6]), any(&folders), any(&names))
        .prop_map(|(a, b, folder, name)| format!("{a}{b}{folder}/{name}"))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 80, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]
    #[test]
    fn no_output_changes_an_input(path in path_to_write()) {
        let sandbox = linked_album();
        let read_inputs = || INPUTS.map(|name| fs::read(sandbox.path(name)).unwrap());
        let before = read_inputs();
        let output = if path.ends_with(".png") { format!("--out {path}") } else { format!("--trace {path} --out x.png") };
        let arguments = format!("gallery album --replay visit.jsonl --particles 500 --duration 0.1 {SMALL} {output}");
        let ran = sandbox.emberfield(&arguments).output().unwrap();
        prop_assert!(read_inputs() == before);
        let notes = String::from_utf8_lossy(&ran.stderr);
        prop_assert!(ran.status.success() || notes.contains("would be lost") || notes.contains("would write over"), "{}", notes);
    }
}

#[test]
fn a_sequence_is_refused_before_its_first_frame_and_every_kind_of_input_is_spared() {
    let sandbox = linked_album();
    sandbox.emberfield(&format!("gallery album {SMALL} --out trip/%04d.png")).fails(1, &["0001.png", "would be lost"]);
    assert_eq!(sandbox.list("trip"), ["0001.png", "a.png"]);
    sandbox.write("show.toml", "[[scene]]\nkind = 'title'\ntext = 'A'");
    sandbox.write("title.toml", "text = 'A'");
    fs::hard_link(sandbox.path("show.toml"), sandbox.path("report")).unwrap();
    symlink("title.toml", sandbox.path("x.ember")).unwrap();
    for command in [
        "check show.toml --json report",
        "bench show.toml --html report",
        "title --settings title.toml --bake x.ember",
        "check album --json out/trace2",
    ] {
        fs::hard_link(sandbox.path("trip/a.png"), sandbox.path("out/trace2")).ok();
        sandbox.emberfield(command).fails(1, &["would be lost"]);
    }
    sandbox.emberfield("bench dust --json r --html ./r").fails(2, &["two outputs"]);
}

/// The program, in a shell that has first run `setup`.
fn after(sandbox: &Sandbox, setup: &str, arguments: &str) -> Command {
    let mut shell = sandbox.isolated("sh", "-c");
    shell.arg(format!("{setup}; exec \"$0\" {arguments}")).arg(env!("CARGO_BIN_EXE_emberfield"));
    shell
}

#[test]
fn a_full_disk_leaves_each_file_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("r.json", "earlier");
    for arguments in ["devices --json r.json", "init"] {
        after(&sandbox, "trap '' XFSZ; ulimit -f 0", arguments).fails(1, &["File too large"]);
    }
    assert_eq!(
        (sandbox.list(""), fs::read_to_string(sandbox.path("r.json")).unwrap()),
        (vec!["r.json".into()], "earlier".into())
    );
    sandbox.emberfield("init").succeeds();
    assert!(sandbox.emberfield("devices --json /dev/stdout").succeeds().out.contains("\"devices\""));
}

#[test]
fn init_keeps_a_schema_that_is_not_ours() {
    let sandbox = Sandbox::new();
    sandbox.write("show.schema.json", "{}");
    ["init", "init second.toml"].iter().for_each(|command| drop(sandbox.emberfield(command).succeeds()));
    assert_eq!(sandbox.list(""), ["second.toml", "show-2.schema.json", "show.schema.json", "show.toml"]);
    assert_eq!(fs::read(sandbox.path("show.schema.json")).unwrap(), b"{}");
    assert!(
        fs::read_to_string(sandbox.path("show.toml")).unwrap().lines().next().unwrap().contains("show-2.schema.json")
    );
}

#[test]
fn an_export_keeps_the_mode_and_writes_through_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("real/x.png", "earlier");
    fs::set_permissions(sandbox.path("real/x.png"), fs::Permissions::from_mode(0o600)).unwrap();
    for (link, out) in [("x.png", "x.png"), ("1.png", "%d.png --duration 0.1")] {
        sandbox.write("real/x.png", "earlier");
        symlink("real/x.png", sandbox.path(link)).unwrap();
        sandbox.emberfield(&format!("title A {SMALL} --out {out}")).succeeds();
        assert!(sandbox.path(link).is_symlink() && sandbox.picture("real/x.png").size().x == 32);
        assert_eq!(sandbox.path("real/x.png").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

/// An export that waits in its encoder until the file `go` exists.
fn held_export(sandbox: &Sandbox, setup: &str, out: &str) -> Process {
    let waiting = r#"case "$*" in *pipe:0*) touch started; while [ ! -e go ] && [ -e "$0" ]; do sleep 0.02; done;; esac; exec ffmpeg "$@""#;
    let mut command = after(sandbox, setup, &format!("title A {SMALL} --duration 0.2 --out {out}"));
    let export =
        Process::start(command.env("EMBERFIELD_FFMPEG", sandbox.script("held", waiting)).stderr(Stdio::null()));
    wait_until("the encoder", || fs::remove_file(sandbox.path("started")).is_ok());
    export
}

#[test]
fn a_killed_exports_drafts_are_cleared_but_not_a_running_ones() {
    let sandbox = Sandbox::new();
    sandbox.write("out/.emberfield-backup/mine", "");
    let hidden = || sandbox.list("out").iter().filter(|name| name.starts_with(".emberfield-")).count();
    let mut running = held_export(&sandbox, ":", "out/a.mp4");
    sandbox.emberfield(&format!("title A {SMALL} --out out/b.png")).succeeds();
    assert_eq!(hidden(), 2);
    running.0.kill().and_then(|()| running.0.wait()).unwrap();
    sandbox.emberfield(&format!("title A {SMALL} --out out/b.png")).succeeds();
    sandbox.write("go", "");
    assert_eq!(sandbox.list("out"), [".emberfield-backup", "b.png"]);
}

#[test]
fn a_hangup_stops_an_export_unless_it_is_ignored() {
    for (setup, succeeds) in [("trap '' HUP", true), (":", false)] {
        let sandbox = Sandbox::new();
        let mut export = held_export(&sandbox, setup, "x.mp4");
        sandbox.tool("sh", "-c").arg(format!("kill -HUP {}", export.0.id())).succeeds();
        sandbox.write("go", "");
        let status = wait_for("the export", || export.0.try_wait().unwrap());
        assert_eq!([status.success(), sandbox.path("x.mp4").exists()], [succeeds; 2]);
    }
}

#[test]
fn what_is_printed_is_plain_text_in_whole_lines() {
    let sandbox = linked_album();
    sandbox.write("show.toml", "\"\\u001b[2Jkey\" = 1\n[[scene]]\nkind = 'title'\ntext = 'A'");
    let printed = sandbox.emberfield("check show.toml").exits_with(1);
    assert!(printed.notes.contains("[2Jkey") && !printed.notes.contains('\x1b') && !printed.out.contains('\x1b'));
    for command in ["check album", "devices"] {
        assert!(sandbox.emberfield(command).succeeds().out.ends_with('\n'), "{command}");
    }
}

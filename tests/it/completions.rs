//! What a real shell offers for Tab.

use crate::support::{Run, Sandbox};

#[test]
fn bash_completes_commands_flags_and_choices() {
    let sandbox = Sandbox::new();
    sandbox.write("script", sandbox.emberfield("completions bash").succeeds().out);
    for (typed, offered) in [
        ("ga", "gallery"),
        ("title --sample-s", "--sample-step"),
        ("title --preset s", "smoke sand"),
        ("play --transition cr", "crumble"),
    ] {
        let press_tab = format!(
            r#"source ./script; COMP_WORDS=(emberfield {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _emberfield emberfield "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}""#
        );
        assert_eq!(sandbox.tool("bash", "-c").arg(press_tab).succeeds().out.trim(), offered);
    }
}

//! Imports go one way.

use std::fs;
use std::path::{Path, PathBuf};

/// A module's files, without its tests.
fn sources(module: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(module) else { return vec![module.with_extension("rs")] };
    let parts = entries.map(|entry| entry.unwrap().path()).filter(|part| part.file_stem().unwrap() != "tests");
    parts.filter(|part| part.extension().is_none_or(|end| end == "rs")).flat_map(|part| sources(&part)).collect()
}

#[test]
fn a_module_imports_only_from_the_layers_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (lib, mut above, mut imports) = (fs::read_to_string(root.join("lib.rs")).unwrap(), Vec::new(), 0);
    for layer in lib.split("\n\n") {
        let modules = Vec::from_iter(layer.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')));
        for (module, file) in
            modules.iter().flat_map(|it| sources(&root.join(it)).into_iter().map(move |file| (it, file)))
        {
            let source = fs::read_to_string(&file).unwrap();
            let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
            for path in code.flat_map(|line| line.split("crate::").skip(1)) {
                let used = path.split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
                assert!(used == *module || above.contains(&used), "{} imports {used}", file.display());
                imports += 1;
            }
        }
        above.extend(modules);
    }
    assert!(imports > 200, "only {imports} imports were found");
}

//! Imports go one way: between layers, and between files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

/// A module's path, or an item's, from the crate's root.
type ItemPath = Vec<String>;

/// The code of each module, without comments and tests.
struct Modules(BTreeMap<ItemPath, String>);

impl Modules {
    fn read(&mut self, folder: &Path, parent: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let module = [parent, &[name.into()]].concat();
            if path.is_dir() && name != "tests" {
                self.read(&path, &module);
            } else if !["tests", "main"].contains(&name) && path.extension().is_some_and(|end| end == "rs") {
                let source = fs::read_to_string(&path).unwrap();
                let lines = source.split("mod tests {").next().unwrap().lines();
                let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join("\n");
                self.0.insert(if ["mod", "lib"].contains(&name) { parent.into() } else { module }, code);
            }
        }
    }

    /// The files whose items each file names. Re-exporting an item does not count as naming it.
    fn imports(&self) -> BTreeMap<&ItemPath, BTreeSet<ItemPath>> {
        let (statement, path) =
            (Regex::new(r"\buse ([^;]*);|\bmod \w+;").unwrap(), Regex::new(r"\w+(::\w+)*").unwrap());
        let uses = BTreeMap::from_iter(self.0.iter().map(|(module, code)| {
            let written =
                statement.captures_iter(code).flat_map(|found| expand(found.get(1).map_or("", |it| it.as_str())));
            (module, Vec::from_iter(written.filter_map(|it| self.absolute(module, &it))))
        }));
        let defining_module = |mut item: ItemPath| loop {
            let depth = (0..=item.len()).rfind(|&depth| self.0.contains_key(&item[..depth])).unwrap();
            let module = item[..depth].to_vec();
            let is_folder = self.0.keys().any(|other| other.len() > depth && other.starts_with(&module));
            match uses[&module].iter().find(|used| is_folder && used.last() == item.get(depth) && **used != item) {
                Some(used) => item = [used, &item[depth + 1..]].concat(),
                None => return module,
            }
        };
        BTreeMap::from_iter(self.0.iter().map(|(module, code)| {
            let body = statement.replace_all(code, "");
            let paths = Vec::from_iter(path.find_iter(&body).map(|found| found.as_str()));
            let is_named =
                |used: &&ItemPath| paths.iter().any(|it| it.split("::").next() == used.last().map(|it| &**it));
            let inline = paths.iter().filter(|it| it.contains("::")).filter_map(|it| self.absolute(module, it));
            let items = uses[module].iter().filter(is_named).cloned().chain(inline);
            (module, items.map(defining_module).filter(|other| other != module).collect())
        }))
    }

    /// None for another crate's item.
    fn absolute(&self, module: &[String], path: &str) -> Option<ItemPath> {
        let (mut item, first) = (module.to_vec(), path.split("::").next()?);
        let is_ours =
            ["crate", "super", "self"].contains(&first) || self.0.contains_key(&[module, &[first.into()]].concat());
        for part in path.split("::") {
            match part {
                "crate" => item.clear(),
                "super" => drop(item.pop()),
                "self" => {}
                name => item.push(name.into()),
            }
        }
        is_ours.then_some(item)
    }
}

/// `a::{b, c as d}` gives `a::b` and `a::c`. The source has no nested braces.
fn expand(tree: &str) -> Vec<String> {
    let (prefix, names) = tree.split_once('{').unwrap_or(("", tree));
    names.split([',', '}']).filter_map(|name| Some(format!("{prefix}{}", name.split_whitespace().next()?))).collect()
}

fn modules() -> Modules {
    let mut modules = Modules(BTreeMap::new());
    modules.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
    modules
}

#[test]
fn a_layer_imports_only_from_those_above_it() {
    let modules = modules();
    let layers =
        Vec::from_iter(modules.0[&Vec::new()].lines().filter_map(|it| it.strip_prefix("mod ")?.strip_suffix(';')));
    let depth = |module: &ItemPath| {
        module.first().map_or(usize::MAX, |it| layers.iter().position(|layer| layer == it).unwrap())
    };
    let imports = modules.imports();
    for (module, used) in &imports {
        let upward = used.iter().find(|used| depth(used) > depth(module));
        assert_eq!(upward, None, "imported by {module:?}");
    }
    assert!(imports.values().flatten().count() > 800, "too few imports were found");
}

#[test]
fn no_files_import_each_other() {
    let modules = modules();
    let mut left = modules.imports();
    // Takes away the files that import none of those that are left. Only circles, and what imports them, stay.
    while let Some(leaf) = left.iter().find(|(_, used)| !used.iter().any(|it| left.contains_key(it))).map(|it| *it.0) {
        left.remove(leaf);
    }
    let mut walk = Vec::from_iter(left.keys().next().copied());
    while let Some(&last) = walk.last() {
        let next = left[last].iter().find(|it| left.contains_key(it)).unwrap();
        assert!(!walk.contains(&next), "{walk:?} leads back to {next:?}");
        walk.push(next);
    }
}

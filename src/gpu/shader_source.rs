//! Finds the GLSL programs and names their SPIR-V. The build script shares this file.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// One variant of one shader stage, with its includes expanded.
pub struct Source {
    /// The file's name, then the variant's if it has any: `title.comp.splat`.
    pub name: String,
    /// Everything that the compiler reads.
    pub text: String,
}

impl Source {
    /// The name records the hash of the source, so SPIR-V made from other GLSL is never found.
    pub fn spirv_path(&self, shaders: &Path) -> PathBuf {
        shaders.join(format!("spirv/{}.{:08x}.spv", self.name, crc32fast::hash(self.text.as_bytes())))
    }
}

/// Every shader in the folder and its subfolders. A line `// variants: A B` makes two, each with one of the macros defined.
pub fn read_all(shaders: &Path) -> io::Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in stages_in(shaders, "")? {
        let body = expand(shaders, &path, &mut Vec::new())?;
        let file = path.rsplit('/').next().unwrap_or_default().to_owned();
        // glslang wants the defaults stated in a fragment shader that marks anything as `mediump`.
        let precision = if file.ends_with(".frag") { "precision highp float;\nprecision highp int;\n" } else { "" };
        let source = |name, defines: &str| Source { name, text: format!("#version 450\n{precision}{defines}{body}") };
        match body.lines().find_map(|line| line.strip_prefix("// variants: ")) {
            Some(variants) => {
                sources.extend((variants.split(' ')).map(|variant| {
                    source(format!("{file}.{}", variant.to_lowercase()), &format!("#define {variant}\n"))
                }))
            }
            None => sources.push(source(file, "")),
        }
    }
    sources.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(sources)
}

/// The paths of the shader stages under `folder`, which is empty or ends with `/`.
fn stages_in(shaders: &Path, folder: &str) -> io::Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(shaders.join(folder))? {
        let path = format!("{folder}{}", entry?.file_name().display());
        if shaders.join(&path).is_dir() {
            paths.extend(stages_in(shaders, &format!("{path}/"))?);
        } else if [".comp", ".vert", ".frag"].iter().any(|stage| path.ends_with(stage)) {
            paths.push(path);
        }
    }
    Ok(paths)
}

/// Splices in each included file once, with `#line` marks so that errors point at the right place.
fn expand(shaders: &Path, file: &str, included: &mut Vec<String>) -> io::Result<String> {
    included.push(file.to_owned());
    let glsl = fs::read_to_string(shaders.join(file))
        .map_err(|error| io::Error::new(error.kind(), format!("shaders/{file}: {error}")))?;
    let mut text = format!("#line 1 \"{file}\"\n");
    for (index, line) in glsl.lines().enumerate() {
        match line.strip_prefix("#include ").map(|name| name.trim_matches('"')) {
            Some(name) if included.iter().any(|seen| seen == name) => {}
            Some(name) => text += &format!("{}#line {} \"{file}\"", expand(shaders, name, included)?, index + 2),
            None => text += line,
        }
        text.push('\n');
    }
    Ok(text)
}

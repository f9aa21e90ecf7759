//! Compiles the checkout's GLSL with shaderc, and keeps `shaders/spirv` in step with it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use shaderc::{CompileOptions, Compiler, EnvVersion, OptimizationLevel, ShaderKind, TargetEnv};

use super::shader_source::{self, Source};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders");

/// The SPIR-V of the last sources that compiled.
#[derive(Default)]
pub struct LiveShaders {
    /// The files that the sources last seen call for; a broken source is reported once.
    seen: Vec<PathBuf>,
    spirv: HashMap<String, Vec<u8>>,
}

impl LiveShaders {
    /// Compiles what has changed, and says whether anything had.
    pub fn refresh(&mut self) -> Result<bool> {
        let folder = Path::new(FOLDER);
        let sources = shader_source::read_all(folder)?;
        let paths: Vec<_> = sources.iter().map(|source| source.spirv_path(folder)).collect();
        if paths == self.seen {
            return Ok(false);
        }
        self.seen = paths;
        let mut spirv = HashMap::new();
        for (source, path) in sources.into_iter().zip(&self.seen) {
            if !path.exists() {
                crate::core::files::write(path, compile(&source)?, &Default::default())?;
            }
            spirv.insert(source.name, fs::read(path)?);
        }
        for entry in fs::read_dir(folder.join("spirv"))? {
            let path = entry?.path();
            if !self.seen.contains(&path) {
                fs::remove_file(path)?;
            }
        }
        self.spirv = spirv;
        Ok(true)
    }

    pub(super) fn spirv(&self, name: &str) -> Option<&[u8]> {
        self.spirv.get(name).map(Vec::as_slice)
    }
}

fn compile(source: &Source) -> Result<Vec<u8>> {
    let kind = match source.name.split('.').nth(1) {
        Some("vert") => ShaderKind::Vertex,
        Some("frag") => ShaderKind::Fragment,
        _ => ShaderKind::Compute,
    };
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    options.set_optimization_level(OptimizationLevel::Performance);
    options.set_warnings_as_errors();
    let compiled = Compiler::new()?.compile_into_spirv(&source.text, kind, &source.name, "main", Some(&options))?;
    Ok(compiled.as_binary_u8().to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shader_compiles_and_a_mistake_is_traced_to_its_file() {
        let mut sources = shader_source::read_all(FOLDER.as_ref()).unwrap();
        for source in &sources {
            assert_eq!(compile(source).unwrap()[..4], 0x0723_0203_u32.to_ne_bytes(), "{}", source.name);
        }
        let mut broken = sources.swap_remove(0);
        broken.text = broken.text.replace("const uint GROUP_SIZE", "const unit GROUP_SIZE");
        let error = compile(&broken).unwrap_err().to_string();
        assert!(error.contains("lib/layout.glsl:3:"), "{error}");
    }
}

//! Translates the structs and constants of `shaders/lib/layout.glsl`, so that each is declared once.
//!
//! Fields must be ordered so that GLSL pads nothing; the generated assertions fail the build where it would.

/// The Rust twin of a GLSL file that holds only comments, constants and structs, with one declaration a line.
pub fn translate(glsl: &str) -> Result<String, String> {
    let (mut rust, mut assertions, mut owner) = (String::new(), String::new(), "");
    for line in glsl.lines() {
        let code = line.split("//").next().unwrap_or_default();
        let words: Vec<_> = code.split([' ', ';']).filter(|word| !word.is_empty()).collect();
        match words[..] {
            [] => {}
            ["const", kind, name, "=", value] => {
                rust += &format!("pub const {name}: {} = {};\n", twin(kind).0, value.trim_end_matches('u'));
            }
            ["struct", name, "{"] => {
                owner = name;
                rust += "#[repr(C)]\n#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]\n";
                rust += &format!("pub struct {name} {{\n");
            }
            ["}"] => rust += "}\n",
            [kind, declarator] => {
                let (element, alignment) = twin(kind);
                let (name, field) = match declarator.trim_end_matches(']').split_once('[') {
                    Some((name, length)) => (name, format!("[{element}; {length} as usize]")),
                    None => (declarator, element.to_owned()),
                };
                // Uniform blocks round the stride of every array up to 16 bytes.
                let alignment = if declarator.contains('[') { 16 } else { alignment };
                rust += &format!("    pub {name}: {field},\n");
                assertions += &format!(
                    "const _: () = assert!(std::mem::offset_of!({owner}, {name}).is_multiple_of({alignment}) \
                     && size_of::<{element}>().is_multiple_of({alignment}), \"GLSL pads {owner}.{name}\");\n"
                );
            }
            _ => return Err(format!("layout.glsl: cannot translate `{line}`")),
        }
    }
    Ok(rust + &assertions)
}

/// The Rust type for a GLSL one, and the alignment that GLSL gives it.
fn twin(kind: &str) -> (&str, usize) {
    match kind {
        "float" => ("f32", 4),
        "uint" => ("u32", 4),
        "int" => ("i32", 4),
        "vec2" => ("glam::Vec2", 8),
        "uvec2" => ("glam::UVec2", 8),
        "ivec2" => ("glam::IVec2", 8),
        "vec4" => ("[f32; 4]", 16),
        "uvec4" => ("[u32; 4]", 16),
        "mat4" => ("[f32; 16]", 16),
        nested => (nested, 16),
    }
}

//! The scenes that `bench` knows by name.

use std::path::Path;

use anyhow::{Result, bail};

use crate::show::{Assignment, SceneSettings, Settings, Show, TitleSettings, WrongCall, suggestion};

pub const BUILT_IN_SCENES: [&str; 5] = ["dust", "confetti", "title", "terrain", "gallery"];
const TERRAIN_CELLS: usize = 360_000;

/// A built-in scene or a show file, adjusted by flags.
pub fn show_for(name: &str, flags: &[Assignment]) -> Result<Show> {
    let (mut show, rest) = Show::staged(flags.to_vec())?;
    let TitleSettings { particles, seed, .. } = TitleSettings::with(&rest)?;
    let count = particles.unwrap_or(show.profile.particles);
    show.scenes.push(match name {
        "dust" | "confetti" => SceneSettings::Dust { particles: count, coloured: name == "confetti", seed },
        "terrain" => SceneSettings::Terrain { cells: particles.unwrap_or(TERRAIN_CELLS) },
        "gallery" => return Show::single("gallery", None, &[&[Assignment::flag("tour", true)], flags].concat()),
        "title" => {
            return Show::single("title", None, &[&[Assignment::flag("text", "粒子消散 EMBER")], flags].concat());
        }
        _ if Path::new(name).extension().is_some() => return Show::read(Some(Path::new(name)), flags),
        _ => {
            let (known, hint) = (BUILT_IN_SCENES.join(", "), suggestion(name, BUILT_IN_SCENES));
            bail!(WrongCall(format!("'{name}' is not a show file or one of {known}{hint}")))
        }
    });
    Ok(show)
}

//! The two layers of a title's settings: a look, and what was chosen on top of it. A baked file keeps both.

use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::container;
use super::settings::TitleSettings;
use crate::settings::{Assignment, Origin, Settings};

/// These shape the ink, which a baked file holds in their place.
const INK: [&str; 11] =
    ["wrap", "key", "text", "image", "then", "font", "font-weight", "language", "align", "tracking", "line-height"];

#[derive(Clone, Default)]
pub struct Layers {
    /// A preset's, or a baked file's.
    pub look: Vec<Assignment>,
    pub chosen: Vec<Assignment>,
}

/// What a baked file says before its ink.
#[derive(Clone, Default)]
pub struct BakedHeader {
    layers: Layers,
    pub texts: usize,
}

impl BakedHeader {
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Contents {
            figures: Vec<IgnoredAny>,
        }

        container::read(path, |reader| {
            Ok(Self { layers: Layers::restored(reader.line()?)?, texts: reader.line::<Contents>()?.figures.len() })
        })
    }
}

/// By name, with values as they are typed.
#[derive(Serialize, Deserialize)]
pub struct StoredLayers {
    look: BTreeMap<String, Vec<String>>,
    chosen: BTreeMap<String, Vec<String>>,
}

impl Layers {
    /// A baked file's settings replace the default preset, and `given` adds to its choices.
    pub fn of(given: &[Assignment], header: &BakedHeader) -> Result<Self> {
        let TitleSettings { preset, baked, image, recolor, .. } = TitleSettings::with(given)?;
        let Some(path) = baked else {
            // A logo's particles keep its colours under any preset, unless others are asked for.
            let mut look = preset.assignments().to_vec();
            look.retain(|setting| setting.name != "life-color" || image.is_none() || recolor);
            return Ok(Self { look, chosen: given.to_vec() });
        };
        if let Some(fixed) = given.iter().find(|given| INK.contains(&&*given.name)) {
            return Err(fixed.error(format!("this is fixed in {}: to change it, bake the title again", path.display())));
        }
        let mut layers = header.layers.clone();
        if given.iter().any(|given| given.name == "preset") {
            layers.look = preset.assignments().to_vec();
        }
        layers.chosen.extend_from_slice(given);
        Ok(layers)
    }

    /// The look is spelt out in full, so that it outlives any change to defaults and presets.
    pub fn stored(&self) -> StoredLayers {
        let defaults = TitleSettings::TABLE.iter().map(|setting| Assignment::flag(&setting.name(), setting.default));
        let by_name = |assignments: Vec<Assignment>| {
            assignments.into_iter().filter(is_stored).map(|given| (given.name, given.values)).collect()
        };
        StoredLayers {
            look: by_name(defaults.chain(self.look.clone()).collect()),
            chosen: by_name(self.chosen.clone()),
        }
    }

    fn restored(mut stored: StoredLayers) -> Result<Self> {
        // Files from before this setting had their particles scaled, whatever was given.
        stored.look.entry("grain-scaling".into()).or_insert_with(|| vec!["true".into()]);
        let [look, chosen] = [stored.look, stored.chosen].map(|layer| {
            let all = layer.into_iter().map(|(name, values)| Assignment::new(&name, values, Origin::BuiltIn));
            Vec::from_iter(all.filter(is_stored))
        });
        TitleSettings::with(look.iter().chain(&chosen))
            .map_err(|error| anyhow!("its settings need a newer release ({error}): update emberfield"))?;
        Ok(Self { look, chosen })
    }
}

/// Nothing that is stored names a file, so a baked title can neither need one nor give a path away.
fn is_stored(assignment: &Assignment) -> bool {
    !INK.iter().chain(&["preset", "baked"]).any(|name| *name == assignment.name)
}

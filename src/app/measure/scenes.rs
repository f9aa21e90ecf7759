//! What is measured: built-in scenes and the scenes of show files, under each combination of swept settings.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};

use crate::show::{
    Assignment, Profile, SceneSettings, Settings, Show, StageSettings, TitleSettings, UsageError, suggestion,
};

pub const SUITE: [&str; 8] = ["sparse", "title", "dense", "storm", "dust", "confetti", "terrain", "gallery"];
const TERRAIN_CELLS: usize = 360_000;
const MAX_COMBINATIONS: usize = 256;
/// How much of a title's text goes into its name.
const NAMED_CHARACTERS: usize = 24;

/// One scene to measure.
#[derive(Clone)]
pub struct Case {
    pub name: String,
    /// The value of each swept setting.
    pub swept: BTreeMap<String, String>,
    pub show: Show,
}

impl Case {
    /// A built-in scene, or each scene of a show file, adjusted by flags.
    pub fn named(name: &str, flags: &[Assignment]) -> Result<Vec<Self>> {
        let (of_profile, flags): (Vec<_>, Vec<_>) = flags.iter().cloned().partition(|flag| is_profiles(&flag.name));
        let mut whole = show_for(name, &flags)?;
        whole.profile.apply(&of_profile)?;
        let case = |(number, scene): (usize, &SceneSettings)| Self {
            name: if whole.scenes.len() > 1 { format!("{name} #{number} {}", label(scene)) } else { name.to_owned() },
            swept: BTreeMap::new(),
            show: Show { scenes: vec![with_a_visitor(scene.clone())], ..whole.clone() },
        };
        Ok((1..).zip(&whole.scenes).map(case).collect())
    }

    /// The same, under every combination of the sweeps' values.
    pub fn swept(name: &str, flags: &[Assignment], sweeps: &[Sweep]) -> Result<Vec<Self>> {
        let mut combinations = vec![Vec::new()];
        for Sweep { setting, values } in sweeps {
            ensure!(
                combinations.len() * values.len() <= MAX_COMBINATIONS,
                UsageError(format!("the sweeps make more than {MAX_COMBINATIONS} combinations: give fewer values"))
            );
            let extended = |earlier: Vec<_>| {
                values.iter().map(move |value| [&earlier[..], &[Assignment::flag(setting, value)]].concat())
            };
            combinations = combinations.into_iter().flat_map(extended).collect();
        }
        let mut cases = Vec::new();
        for combination in combinations {
            let swept = || combination.iter().map(|given| (given.name.clone(), given.values.concat())).collect();
            let named = Self::named(name, &[flags, &combination].concat())?;
            cases.extend(named.into_iter().map(|case| Self { swept: swept(), ..case }));
        }
        Ok(cases)
    }

    pub fn scene(&self) -> &SceneSettings {
        &self.show.scenes[0]
    }

    pub fn with_profile(&self, profile: Profile) -> Self {
        Self { show: Show { profile, ..self.show.clone() }, ..self.clone() }
    }
}

/// A setting, and the values to try it at.
#[derive(Clone)]
pub struct Sweep {
    setting: String,
    values: Vec<String>,
}

impl FromStr for Sweep {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (setting, values) = text.split_once('=').ok_or("write a setting and its values: particles=1000,50000")?;
        let known = Vec::from_iter(Profile::TABLE.iter().map(|known| known.name()).chain(["profile".into()]));
        if !known.iter().any(|known| known == setting) {
            return Err(format!("'{setting}' is not profile or a profile's setting{}", suggestion(setting, known)));
        }
        Ok(Self { setting: setting.into(), values: values.split(',').map(|value| value.trim().into()).collect() })
    }
}

impl std::fmt::Display for Sweep {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}={}", self.setting, self.values.join(","))
    }
}

/// Whether only a profile has this setting.
fn is_profiles(name: &str) -> bool {
    Profile::has(name) && !StageSettings::has(name) && name != "particles"
}

fn show_for(name: &str, flags: &[Assignment]) -> Result<Show> {
    if let Some(settings) = title_settings(name) {
        let settings = settings.iter().map(|(name, value)| Assignment::flag(name, value));
        return Show::single("title", None, &Vec::from_iter(settings.chain(flags.iter().cloned())));
    }
    let (mut show, rest) = Show::staged(flags.to_vec())?;
    let TitleSettings { particles, seed, .. } = TitleSettings::with(&rest)?;
    let count = particles.unwrap_or(show.profile.particles);
    show.scenes.push(match name {
        "dust" | "confetti" => SceneSettings::Dust { particles: count, coloured: name == "confetti", seed },
        "terrain" => SceneSettings::Terrain { cells: particles.unwrap_or(TERRAIN_CELLS) },
        "gallery" => return Show::single("gallery", None, flags),
        _ if Path::new(name).extension().is_some() => return Show::read(Some(Path::new(name)), flags),
        _ => {
            let (known, hint) = (SUITE.join(", "), suggestion(name, SUITE));
            bail!(UsageError(format!("'{name}' is not a show file or one of {known}{hint}")))
        }
    });
    Ok(show)
}

fn title_settings(name: &str) -> Option<&'static [(&'static str, &'static str)]> {
    Some(match name {
        "sparse" => &[("text", "Ember"), ("preset", "dots")],
        "title" => &[("text", "粒子消散 EMBER")],
        // Every particle that the profile allows, all in flight at once.
        "dense" => &[
            ("text", "EVERY GRAIN\nIN THE WIND\nALL AT ONCE"),
            ("font-size", "260"),
            ("sample-step", "0.5"),
            ("grain-min", "0.5"),
            ("grain-max", "0.9"),
            ("sweep", "0"),
            ("color", "#22D3EE,#F472B6"),
        ],
        // Large, faint particles in a heap.
        "storm" => &[
            ("text", "STORM"),
            ("preset", "dots"),
            ("grain-min", "20"),
            ("grain-max", "48"),
            ("blend", "add"),
            ("opacity", "0.02"),
            ("palette", "cyan"),
            ("field", "radial"),
        ],
        _ => return None,
    })
}

/// A gallery that nobody visits never shows its heaviest frames, so the scripted visitor tours it.
fn with_a_visitor(mut scene: SceneSettings) -> SceneSettings {
    if let SceneSettings::Gallery(gallery) = &mut scene
        && gallery.replay.is_none()
    {
        (gallery.tour, gallery.duration) = (true, None);
    }
    scene
}

fn label(scene: &SceneSettings) -> String {
    match scene {
        SceneSettings::Title(title) if title.image.is_some() => "logo".into(),
        SceneSettings::Title(title) if title.baked.is_some() => "baked".into(),
        SceneSettings::Title(title) => title.text.chars().take(NAMED_CHARACTERS).collect(),
        _ => "gallery".into(),
    }
}

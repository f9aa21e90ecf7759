//! The settings that may be lowered, and the profile that each choice of levels stands for.

use strum::{Display, VariantArray};

use super::search::Levels;
use crate::app::measure::scenes::Case;
use crate::render::RenderPath;
use crate::scene::Profile;
use crate::scene::gallery::GallerySettings;
use crate::scene::title::TitleSettings;

/// So many levels halve a count, or an area.
const LEVELS_TO_HALVE: u8 = 4;
// Under these, a scene no longer looks like itself.
const LEAST_PARTICLES: f32 = 2000.0;
const LEAST_RENDER_SCALE: f32 = 0.25;
const LEAST_TERRAIN_PARTICLES: f32 = 4.0;
const LEAST_TERRAIN_REACH: f32 = 1200.0;
const LEAST_GLOW_SCALE: f32 = 0.25;

/// Each is named as its setting is. The glow gets coarser, and then goes.
#[derive(Clone, Copy, Display, PartialEq, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Knob {
    Particles,
    RenderScale,
    #[strum(serialize = "terrain-grains")]
    TerrainParticles,
    TerrainReach,
    Afterimage,
    Glow,
    MotionBlur,
    Path,
}

impl Knob {
    pub fn affects(self, case: &Case) -> bool {
        let (title, gallery) = (case.settings::<TitleSettings>(), case.settings::<GallerySettings>());
        match self {
            Self::RenderScale => true,
            Self::Path => case.show.stage.path.is_none(),
            Self::Particles => title.is_some_and(|title| title.particles.is_none()),
            Self::TerrainParticles | Self::TerrainReach => gallery.is_some_and(|gallery| gallery.particles.is_none()),
            Self::Afterimage => gallery.is_some() || title.is_some_and(|title| title.afterimage > 0.0),
            Self::Glow => gallery.is_some() || title.is_some_and(|title| title.glow > 0.0),
            Self::MotionBlur => gallery.is_some() || title.is_some_and(|title| title.shutter > 0.0),
        }
    }
}

#[derive(Clone)]
pub struct Space {
    pub full: Profile,
    pub knobs: Vec<Knob>,
    /// How many particles the largest title has at full quality, which may be fewer than the profile allows.
    particles: usize,
}

impl Space {
    pub fn new(full: Profile, cases: &[Case], particles: usize) -> Self {
        let knobs = Knob::VARIANTS.iter().copied().filter(|knob| cases.iter().any(|case| knob.affects(case)));
        Self { particles: particles.min(full.particles), full, knobs: knobs.collect() }
    }

    /// Every setting at its last level.
    pub fn lowest(&self) -> Levels {
        self.knobs.iter().map(|&knob| self.last_level(knob)).collect()
    }

    pub fn profile(&self, levels: &[u8]) -> Profile {
        self.lowered(levels, |_| true)
    }

    /// The same, but for what makes no difference to one scene.
    pub fn profile_for(&self, case: &Case, levels: &[u8]) -> Profile {
        self.lowered(levels, |knob| knob.affects(case))
    }

    /// The setting that a knob changes at a level.
    pub fn setting(&self, knob: Knob, level: u8) -> String {
        if knob == Knob::Glow && level < self.last_level(knob) { "glow-scale".into() } else { knob.to_string() }
    }

    /// The obvious way down: the numbers of particles and of pixels fall by the same share, and nothing else changes.
    pub fn uniform(&self, level: u8) -> Levels {
        let scales = |knob| matches!(knob, Knob::Particles | Knob::RenderScale | Knob::TerrainParticles);
        self.knobs.iter().map(|&knob| if scales(knob) { level.min(self.last_level(knob)) } else { 0 }).collect()
    }

    fn last_level(&self, knob: Knob) -> u8 {
        let (full, down_by) = (&self.full, |ratio: f32| (ratio.log2() * f32::from(LEVELS_TO_HALVE)) as u8);
        match knob {
            Knob::Particles => down_by(self.particles as f32 / LEAST_PARTICLES),
            Knob::RenderScale => down_by((full.render_scale / LEAST_RENDER_SCALE).powi(2)),
            Knob::TerrainParticles => down_by(full.terrain_grains as f32 / LEAST_TERRAIN_PARTICLES),
            Knob::TerrainReach => down_by((full.terrain_reach / LEAST_TERRAIN_REACH).powi(2)),
            Knob::Afterimage => full.afterimage.into(),
            Knob::Glow => u8::from(full.glow) * (1 + (full.glow_scale / LEAST_GLOW_SCALE).log2() as u8),
            Knob::MotionBlur => full.motion_blur.into(),
            Knob::Path => 1,
        }
    }

    fn lowered(&self, levels: &[u8], matters: impl Fn(Knob) -> bool) -> Profile {
        let mut profile = self.full.clone();
        for (&knob, &level) in self.knobs.iter().zip(levels).filter(|&(&knob, &level)| level > 0 && matters(knob)) {
            let share = 0.5f32.powf(f32::from(level) / f32::from(LEVELS_TO_HALVE));
            match knob {
                Knob::Particles => profile.particles = (self.particles as f32 * share / 100.0).round() as usize * 100,
                Knob::RenderScale => {
                    profile.render_scale = (profile.render_scale * share.sqrt() * 100.0).round() / 100.0
                }
                Knob::TerrainParticles => {
                    profile.terrain_grains = (profile.terrain_grains as f32 * share).round() as u32
                }
                Knob::TerrainReach => {
                    profile.terrain_reach = (profile.terrain_reach * share.sqrt() / 10.0).round() * 10.0
                }
                Knob::Afterimage => profile.afterimage = false,
                Knob::Glow if level == self.last_level(knob) => profile.glow = false,
                Knob::Glow => profile.glow_scale /= f32::from(level).exp2(),
                Knob::MotionBlur => profile.motion_blur = false,
                Knob::Path => profile.path = Some(profile.path.map_or(RenderPath::Raster, RenderPath::other)),
            }
        }
        // Particles may grow as they thin out, so that brightness holds.
        let growth = (self.particles as f32 / profile.particles as f32).sqrt();
        if growth > 1.0 {
            profile.largest_grain = (profile.largest_grain * growth).ceil().min(200.0);
        }
        profile
    }
}

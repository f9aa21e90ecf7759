//! Every kind of scene, loaded and ready to be put on stage. A new kind is added here.

use std::ops::Range;

use anyhow::Result;
use glam::UVec2;

use super::RenderMode;
use super::exhibition::Exhibition;
use super::flyover::Flyover;
use super::scene::Scene;
use crate::core::math::design_size;
use crate::gpu::Commands;
use crate::media::album::{Recovery, Skipped};
use crate::render::title::TitleSubject;
use crate::scene::gallery::tour::Tour;
use crate::scene::title::dust::dust;
use crate::scene::title::particle_buffer::ensure_room_for;
use crate::scene::title::{PointerForces, TitleAssets};
use crate::show::{SceneSettings, Show};

/// How much of a scene that never ends is exported.
const SAMPLE_SECONDS: f64 = 10.0;
/// By then, the attract tour has opened and closed its first photo.
const ATTRACTED_SECONDS: f64 = 20.0;
/// How long the last recorded event is given to take effect.
const SETTLING_SECONDS: f64 = 1.0;

pub enum Source {
    Title(Box<TitleAssets>),
    Gallery(Box<Exhibition>),
    Dust { particles: usize, coloured: bool, seed: u64 },
    Terrain { cells: usize },
}

impl Source {
    pub fn load(scene: &SceneSettings, show: &Show, recovery: &Recovery) -> Result<Self> {
        Ok(match *scene {
            SceneSettings::Title(ref settings) => Self::Title(Box::new(TitleAssets::new(&show.staging(settings))?)),
            SceneSettings::Dust { particles, coloured, seed } => Self::Dust { particles, coloured, seed },
            SceneSettings::Gallery(ref settings) => {
                Self::Gallery(Box::new(Exhibition::load(settings, show, recovery)?))
            }
            SceneSettings::Terrain { cells } => Self::Terrain { cells },
        })
    }

    pub fn open(&self, commands: &Commands, show: &Show, frame: UVec2, purpose: RenderMode) -> Result<Box<dyn Scene>> {
        Ok(match *self {
            Self::Title(ref script) => {
                let mut title = TitleSubject::new(commands, script.build(frame, show.fps(), &show.profile)?, frame)?;
                let radius = Some(script.settings.stir).filter(|&radius| radius > 0.0 && purpose == RenderMode::Live);
                title.stirring = radius.map(|radius| PointerForces::new(design_size(frame), radius));
                Box::new(title)
            }
            Self::Dust { particles, coloured, seed } => {
                ensure_room_for(particles)?;
                Box::new(TitleSubject::new(commands, dust(particles, coloured, seed), frame)?)
            }
            Self::Gallery(ref exhibition) => Box::new(exhibition.open(commands, show, frame, purpose)?),
            Self::Terrain { cells } => Box::new(Flyover::new(commands, cells, frame)?),
        })
    }

    pub fn skipped_files(&self) -> Vec<Skipped> {
        if let Self::Gallery(exhibition) = self { exhibition.library.skipped() } else { Vec::new() }
    }

    /// In seconds; none if it never ends.
    pub fn length(&self) -> Option<f64> {
        match self {
            Self::Title(script) => Some(script.length()),
            Self::Gallery(exhibition) => exhibition.settings.duration,
            Self::Dust { .. } | Self::Terrain { .. } => None,
        }
    }

    /// Whether there is nothing left to see after its length.
    pub fn runs_out(&self) -> bool {
        matches!(self, Self::Title(_))
    }

    /// Its length, or as much of an endless scene as shows what it does.
    pub fn sample_length(&self) -> f64 {
        let scripted = match self {
            Self::Gallery(exhibition) if exhibition.settings.tour => Some(Tour::SECONDS),
            Self::Gallery(exhibition) => {
                let attracted = (exhibition.settings.attract == Some(true)).then_some(ATTRACTED_SECONDS);
                exhibition.recording.end_time().map(|end| end + SETTLING_SECONDS).or(attracted)
            }
            _ => None,
        };
        self.length().or(scripted).unwrap_or(SAMPLE_SECONDS)
    }

    /// The part of it that is worth timing; none if it is the same at all times.
    pub fn moving(&self) -> Option<Range<f64>> {
        match self {
            Self::Title(script) => Some(script.moving()),
            Self::Gallery(_) => Some(0.0..self.sample_length()),
            Self::Dust { .. } | Self::Terrain { .. } => None,
        }
    }
}

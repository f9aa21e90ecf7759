//! Every kind of scene, loaded and ready to be put on stage. A new kind is added here.

use std::ops::Range;

use anyhow::Result;
use glam::UVec2;

use super::Purpose;
use super::scene::Scene;
use crate::gpu::Commands;
use crate::render::title::TitleSubject;
use crate::show::{SceneSettings, Show};
use crate::title::Script;
use crate::title::dust::dust;

/// How much of a scene that never ends is exported.
const SAMPLE_SECONDS: f64 = 10.0;

pub enum Source {
    Title(Box<Script>),
    Dust { particles: usize, coloured: bool, seed: u64 },
}

impl Source {
    pub fn load(scene: &SceneSettings) -> Result<Self> {
        Ok(match *scene {
            SceneSettings::Title(ref settings) => Self::Title(Box::new(Script::new(settings)?)),
            SceneSettings::Dust { particles, coloured, seed } => Self::Dust { particles, coloured, seed },
            _ => anyhow::bail!("this kind of scene cannot be drawn"),
        })
    }

    pub fn open(&self, commands: &Commands, show: &Show, frame: UVec2, _purpose: Purpose) -> Result<Box<dyn Scene>> {
        Ok(match *self {
            Self::Title(ref script) => {
                Box::new(TitleSubject::new(commands, script.build(frame, show.fps(), &show.profile)?, frame)?)
            }
            Self::Dust { particles, coloured, seed } => {
                Box::new(TitleSubject::new(commands, dust(particles, coloured, seed), frame)?)
            }
        })
    }

    /// In seconds; none if it never ends.
    pub fn length(&self) -> Option<f64> {
        match self {
            Self::Title(script) => Some(script.length()),
            Self::Dust { .. } => None,
        }
    }

    /// Its length, or as much of an endless scene as shows what it does.
    pub fn sample_length(&self) -> f64 {
        self.length().unwrap_or(SAMPLE_SECONDS)
    }

    /// The part of it that is worth timing; none if it is the same at all times.
    pub fn moving(&self) -> Option<Range<f64>> {
        match self {
            Self::Title(script) => Some(script.moving()),
            Self::Dust { .. } => None,
        }
    }
}

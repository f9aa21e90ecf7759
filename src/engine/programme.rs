//! A show with its texts shaped and its folders listed: all that can go wrong before a device is opened.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::source::Source;
use crate::math::Curve;
use crate::show::{SceneSettings, Show};

/// How long a scene with no end of its own plays when another follows it.
const DEFAULT_SCENE_SECONDS: f64 = 60.0;
/// How long the picture takes to fade to black between scenes, and as long again to come back.
const FADE_SECONDS: f64 = 0.5;

pub struct Programme {
    pub show: Show,
    pub(super) parts: Vec<Part>,
}

pub(super) struct Part {
    pub source: Source,
    /// In seconds of the show. The last may have no end.
    pub span: Range<f64>,
}

impl Programme {
    pub fn load(show: Show) -> Result<Self> {
        ensure!(!show.scenes.is_empty(), "the show has no scenes");
        let mut parts: Vec<Part> = Vec::new();
        for (index, scene) in show.scenes.iter().enumerate() {
            let source = Source::load(scene)?;
            let endless = if index + 1 < show.scenes.len() { DEFAULT_SCENE_SECONDS } else { f64::INFINITY };
            let start = parts.last().map_or(0.0, |part| part.span.end);
            parts.push(Part { span: start..start + source.length().unwrap_or(endless), source });
        }
        Ok(Self { show, parts })
    }

    /// In seconds; none if the last scene never ends.
    pub fn length(&self) -> Option<f64> {
        Some(self.last().span.end).filter(|end| end.is_finite())
    }

    /// How much of it an export holds, in seconds.
    pub fn export_length(&self) -> f64 {
        self.length().unwrap_or_else(|| self.last().span.start + self.last().source.sample_length())
    }

    /// Each title's contrast, for people, and whether it is weak.
    pub fn contrast_reports(&self) -> impl Iterator<Item = (String, bool)> {
        self.parts.iter().filter_map(|part| match &part.source {
            Source::Title(script) => script.contrast_report(),
            _ => None,
        })
    }

    /// The stretches of the show that are worth timing. A scene that is the same at all times has none.
    pub fn moving(&self) -> Vec<Range<f64>> {
        let moving = |part: &Part| {
            let own = part.source.moving()?;
            Some(part.span.start + own.start..part.span.start + own.end)
        };
        self.parts.iter().filter_map(moving).collect()
    }

    /// The index of the scene that plays at a time. The last plays on past its end.
    pub(super) fn part_at(&self, time: f64) -> usize {
        self.parts.iter().rposition(|part| part.span.start <= time).unwrap_or(0)
    }

    /// How far the picture has faded to black. Titles on one background need no fade between them.
    pub(super) fn darkness(&self, time: f64) -> f32 {
        let is_seamless = |pair: &[SceneSettings]| match pair {
            [SceneSettings::Title(a), SceneSettings::Title(b)] => a.background_colour() == b.background_colour(),
            _ => false,
        };
        let fades = self.show.scenes.windows(2).zip(&self.parts).filter(|(pair, _)| !is_seamless(pair));
        let nearest = fades.fold(f64::INFINITY, |nearest, (_, part)| nearest.min((part.span.end - time).abs()));
        Curve::Smoothstep.at((1.0 - nearest / FADE_SECONDS) as f32)
    }

    fn last(&self) -> &Part {
        &self.parts[self.parts.len() - 1]
    }
}

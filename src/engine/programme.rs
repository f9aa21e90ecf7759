//! A show with its texts shaped and its folders listed: all that can go wrong before a device is opened.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use glam::{UVec2, Vec4};

use super::source::Source;
use crate::core::math::{Curve, PixelRect};
use crate::media::album::Recovery;
use crate::render::Overlay;
use crate::scene::title::{ContrastReport, Point, TitleAssets};
use crate::show::{SceneSettings, Show, Transition};

/// How long a scene with no end of its own plays when another follows it.
const DEFAULT_SCENE_SECONDS: f64 = 60.0;

pub struct Programme {
    pub show: Show,
    pub(super) parts: Vec<Part>,
}

pub(super) struct Part {
    pub source: Source,
    /// In seconds of the show. The last may have no end.
    pub span: Range<f64>,
}

/// A place in a show.
#[derive(Clone, Copy)]
pub struct Moment {
    /// The scene's index.
    pub scene: usize,
    /// Since that scene began.
    pub seconds: f64,
    /// How far a transition has covered the picture, from 0 to 1.
    pub(super) covered: f64,
}

impl Part {
    pub fn length(&self) -> f64 {
        self.span.end - self.span.start
    }
}

impl Programme {
    pub fn load(show: Show) -> Result<Self> {
        Self::load_with(show, &Recovery::default())
    }

    pub fn load_with(show: Show, recovery: &Recovery) -> Result<Self> {
        ensure!(!show.scenes.is_empty(), "the show has no scenes");
        let sources = show.scenes.iter().map(|scene| Source::load(scene, &show, recovery)).collect::<Result<_>>()?;
        Ok(Self::of(show, sources))
    }

    /// A show of one title, with points in place of its text.
    pub fn of_points(show: Show, points: Arc<[Point]>) -> Result<Self> {
        let [SceneSettings::Title(settings)] = &show.scenes[..] else { bail!("only a lone title takes points") };
        let points =
            if show.stage.reduced_motion { points.iter().copied().map(Point::adrift).collect() } else { points };
        let script = TitleAssets::of_points(&show.staging(settings), points)?;
        Ok(Self::of(show, vec![Source::Title(Box::new(script))]))
    }

    fn of(show: Show, sources: Vec<Source>) -> Self {
        let mut parts: Vec<Part> = Vec::new();
        for (index, source) in sources.into_iter().enumerate() {
            let endless = if index + 1 < show.scenes.len() { DEFAULT_SCENE_SECONDS } else { f64::INFINITY };
            let start = parts.last().map_or(0.0, |part| part.span.end);
            parts.push(Part { span: start..start + source.length().unwrap_or(endless), source });
        }
        Self { show, parts }
    }

    /// In seconds; none if the last scene never ends.
    pub fn length(&self) -> Option<f64> {
        Some(self.last().span.end).filter(|end| end.is_finite())
    }

    /// How much of it an export holds, in seconds.
    pub fn export_length(&self) -> f64 {
        self.length().unwrap_or_else(|| self.last().span.start + self.last().source.sample_length())
    }

    /// Why a gallery's caption table is not shown as it was last saved.
    pub fn table_error(&self) -> Option<String> {
        self.parts.iter().find_map(|part| match &part.source {
            Source::Gallery(exhibition) => exhibition.library.table_error(),
            _ => None,
        })
    }

    /// Every file that it reads.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let of_albums = self.parts.iter().flat_map(|part| match &part.source {
            Source::Gallery(exhibition) => exhibition.library.files(),
            _ => Vec::new(),
        });
        self.show.files().map(PathBuf::from).chain(of_albums).collect()
    }

    /// One for each title with a background.
    pub fn contrast_reports(&self) -> impl Iterator<Item = &ContrastReport> {
        self.parts.iter().filter_map(|part| match &part.source {
            Source::Title(script) => script.contrast.as_ref(),
            _ => None,
        })
    }

    pub fn log_contrasts(&self) {
        for ContrastReport { words, is_weak, .. } in self.contrast_reports() {
            log::log!(if *is_weak { log::Level::Warn } else { log::Level::Info }, "{words}");
        }
    }

    /// Builds every title once, to find now what would otherwise fail when its turn comes.
    pub fn rehearse(&self) -> Result<()> {
        self.parts.iter().try_for_each(|part| match &part.source {
            Source::Title(script) => script.build(self.show.size(), self.show.fps(), &self.show.profile).map(drop),
            _ => Ok(()),
        })
    }

    /// Whether a scene is a gallery that an edit has left as it was, and so can play on undisturbed.
    pub(super) fn keeps_gallery_of(&self, earlier: &Self, scene: usize) -> bool {
        let [own, earlier] = [self, earlier].map(|it| (it.show.scenes.get(scene), &it.show.stage, &it.show.profile));
        own == earlier && matches!(own.0, Some(SceneSettings::Gallery(_)))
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

    /// Where an export is at a time.
    pub fn moment(&self, time: f64) -> Moment {
        let scene = self.part_at(time);
        let changes = (1..self.parts.len()).filter(|&next| self.curtain_seconds(next - 1, next) > 0.0);
        let nearest =
            changes.fold(f64::INFINITY, |nearest, next| nearest.min((self.parts[next].span.start - time).abs()));
        let covered = (1.0 - nearest / self.half_transition()).max(0.0);
        Moment { scene, seconds: time - self.parts[scene].span.start, covered }
    }

    /// How long the curtain takes to close, and as long again to open.
    pub(super) fn half_transition(&self) -> f64 {
        self.show.play.transition_duration / 2.0
    }

    /// The same for one change of scene: titles on one background need no curtain between them.
    pub(super) fn curtain_seconds(&self, from: usize, to: usize) -> f64 {
        let is_seamless = match (&self.show.scenes[from], &self.show.scenes[to]) {
            (SceneSettings::Title(a), SceneSettings::Title(b)) => a.background_colour() == b.background_colour(),
            _ => false,
        };
        if is_seamless || self.show.play.transition == Transition::Cut { 0.0 } else { self.half_transition() }
    }

    /// What lies over a frame during a transition.
    pub(super) fn curtain(&self, moment: Moment, frame: UVec2) -> Option<Overlay> {
        let covered = moment.covered as f32;
        (covered > 0.0).then(|| match self.show.play.transition {
            Transition::Crumble => Overlay::Crumbs { covered },
            Transition::Fade | Transition::Cut => {
                Overlay::Flat { area: PixelRect::covering(frame), colour: Vec4::W * Curve::Smoothstep.at(covered) }
            }
        })
    }

    fn last(&self) -> &Part {
        &self.parts[self.parts.len() - 1]
    }
}

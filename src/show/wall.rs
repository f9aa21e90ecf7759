//! A wall: one frame across a grid of monitors.

use std::path::Path;

use anyhow::Result;
use glam::UVec2;

use crate::core::math::{PixelRect, Rotation};
use crate::settings::{Assignment, MAX_FRAME_SIDE, Settings, Value, settings};

/// What the names of the table `[wall]` start with, among a show's own.
pub const PREFIX: &str = "wall.";
const MOST_MONITORS: usize = 16;

settings! {
    pub struct WallSettings {
        /// The monitors, as `emberfield devices` lists them: left to right, then down.
        live monitors: Vec<String> = "", "INDEX|NAME";
        /// How many stand side by side; by default, all.
        live columns: Option<u32> = "auto", "N", 1.0..=16.0;
        /// The pixels that are hidden between two monitors.
        live bezel: u32 = "0", "PX", 0.0..=1000.0;
        /// How far each monitor's picture is turned clockwise: one angle for all, or one for each; by default, the stage's.
        live rotate: Option<Vec<Rotation>> = "auto", "DEGREES";
        /// Shows a test pattern in place of the show: each monitor's number and name, and lines that cross the bezels.
        live pattern: bool = "false";
    }
}

impl Value for Vec<Rotation> {
    const JSON_TYPES: &'static [&'static str] = &["integer", "array"];

    fn parse(text: &str, folder: &Path) -> Result<Self, String> {
        <Rotation as Value>::parse(text, folder).map(|rotation| vec![rotation])
    }

    fn parse_all(texts: &[String], folder: &Path) -> Result<Self, String> {
        texts.iter().map(|text| <Rotation as Value>::parse(text, folder)).collect()
    }
}

/// A wall whose settings agree.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    /// Each with the turn of its picture.
    pub monitors: Vec<(String, Rotation)>,
    pub shows_pattern: bool,
    /// Columns and rows.
    grid: UVec2,
    bezel: u32,
}

impl Wall {
    /// None if nothing is given. `rotate` is the stage's.
    pub fn new(given: Vec<Assignment>, rotate: Rotation) -> Result<Option<Self>> {
        let given =
            Vec::from_iter(given.into_iter().map(|it| Assignment { name: it.name.trim_prefix(PREFIX).into(), ..it }));
        let Some(first) = given.first() else { return Ok(None) };
        let refuse =
            |name: &str, problem: String| Err(given.iter().find(|it| it.name == name).unwrap_or(first).error(problem));
        let WallSettings { monitors, columns, bezel, rotate: rotations, pattern } = WallSettings::with(&given)?;
        let (count, rotations) = (monitors.len(), rotations.unwrap_or(vec![rotate]));
        let columns = columns.unwrap_or(count as u32);
        let repeated = monitors
            .iter()
            .enumerate()
            .find(|&(at, name)| monitors[..at].iter().any(|it| it.eq_ignore_ascii_case(name)));
        if !(1..=MOST_MONITORS).contains(&count) {
            return refuse(
                "monitors",
                format!("a wall needs 1 to {MOST_MONITORS} monitors, as in monitors = [\"DP-1\", \"DP-2\"]"),
            );
        } else if let Some((_, name)) = repeated {
            return refuse("monitors", format!("{name} is there twice"));
        } else if !count.is_multiple_of(columns as usize) {
            return refuse("columns", format!("{count} monitors do not fill rows of {columns}"));
        } else if ![1, count].contains(&rotations.len()) {
            return refuse("rotate", format!("give one angle, or one for each of the {count} monitors"));
        }
        let monitors = monitors.into_iter().zip(rotations.into_iter().cycle()).collect();
        Ok(Some(Self { monitors, shows_pattern: pattern, grid: UVec2::new(columns, count as u32 / columns), bezel }))
    }

    /// The size of the whole frame, bezels included, where an upright monitor has this size.
    pub fn frame(&self, monitor: UVec2) -> UVec2 {
        self.part(self.monitors.len() - 1, monitor).max.as_uvec2()
    }

    /// What the monitor in a place shows of that frame. A wall past the largest frame has fewer, larger pixels.
    pub fn part(&self, place: usize, monitor: UVec2) -> PixelRect {
        let shrinking = (self.grid * (monitor + self.bezel) - self.bezel).max_element().div_ceil(MAX_FRAME_SIDE).max(1);
        let (size, place) = ((monitor / shrinking).max(UVec2::ONE), place as u32);
        let min = UVec2::new(place % self.grid.x, place / self.grid.x) * (size + self.bezel / shrinking);
        PixelRect { min: min.as_ivec2(), max: (min + size).as_ivec2() }
    }
}

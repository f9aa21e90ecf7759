//! Reads a logo from an SVG file or a picture.

use super::LONGEST_SIDE;
use std::path::Path;

use anyhow::{Context, Result};

use super::drawing::{Drawing, TRIM_PRECISION};
use super::tile::Tile;
use super::{MAX_FILE_MIB, svg};
use crate::core::files;
use crate::media::picture::{Encoded, Fit, Photo};

pub fn load(path: &Path) -> Result<Drawing> {
    let is_svg = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg") || it.eq_ignore_ascii_case("svgz"));
    let drawing = if is_svg {
        files::read(path, MAX_FILE_MIB)
            .and_then(|file| svg::parse(&file, path, 0))
            .map(|tree| Drawing::from_svg(tree, TRIM_PRECISION))
    } else {
        Encoded::read(path)
            .and_then(|mut file| file.decode(Fit::Within(LONGEST_SIDE)))
            .map(|Photo { picture, .. }| Drawing::from_raster(&Tile::from_straight_rgba(picture.size, picture.rgba)))
    };
    drawing
        .with_context(|| format!("cannot read the logo {}", path.display()))?
        .with_context(|| format!("the logo {} is wholly transparent: use one that shows something", path.display()))
}

//! Reads a logo from an SVG file or a picture.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use resvg::usvg::{ImageHrefResolver, Options, Resolvers, Tree};

use super::MAX_FILE_MIB;
use super::drawing::Drawing;
use super::svg_fonts::{DEFAULT_FAMILY, SvgFonts};
use super::tile::Tile;
use crate::files;
use crate::picture::{Encoded, Fit, Photo};

const TRIM_PRECISION: u32 = 1024;
/// A larger picture is shrunk: no frame could show more.
const LONGEST_SIDE: u32 = 8192;

pub fn load(path: &Path) -> Result<Drawing> {
    let is_svg = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg") || it.eq_ignore_ascii_case("svgz"));
    let drawing = if is_svg {
        parse_svg(path).map(|tree| Drawing::from_svg(tree, TRIM_PRECISION))
    } else {
        Encoded::read(path)
            .and_then(|mut file| file.decode(Fit::Within(LONGEST_SIDE)))
            .map(|Photo { picture, .. }| Drawing::from_raster(&Tile::from_straight_rgba(picture.size, picture.rgba)))
    };
    drawing
        .with_context(|| format!("cannot read the logo {}", path.display()))?
        .with_context(|| format!("the logo {} is wholly transparent: use one that shows something", path.display()))
}

fn parse_svg(path: &Path) -> Result<Tree> {
    let link = OnceLock::new();
    let fonts = SvgFonts::new();
    let resolvers = Resolvers {
        image_href: ImageHrefResolver {
            resolve_data: ImageHrefResolver::default_data_resolver(),
            resolve_string: Box::new(|href, _, _| {
                link.get_or_init(|| href.to_owned());
                None
            }),
        },
        font: &fonts,
    };
    let options = Options { font_family: DEFAULT_FAMILY.into(), ..Options::default() };
    let tree = Tree::from_data(&files::read(path, MAX_FILE_MIB)?, &options, &resolvers)
        .context("it is not valid SVG: export it again as plain SVG")?;
    if let Some(href) = link.get() {
        bail!("it links to {href:?}, and links are not followed: embed that picture in the SVG");
    }
    fonts.report(path)?;
    Ok(tree)
}

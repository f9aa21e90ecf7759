//! Reads a logo from an SVG file or a picture.

use std::io::Cursor;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use flate2::read::GzDecoder;
use image::ImageReader;
use resvg::usvg::{ImageHrefResolver, Options, Resolvers, Tree};

use super::MAX_FILE_MIB;
use super::drawing::Drawing;
use super::ink::Ink;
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
    let (link, huge) = (OnceLock::new(), OnceLock::new());
    let embedded = ImageHrefResolver::default_data_resolver();
    let fonts = SvgFonts::new();
    let resolvers = Resolvers {
        image_href: ImageHrefResolver {
            resolve_data: Box::new(|kind, data, options, resolvers| match too_large(&data) {
                Some(size) => {
                    huge.get_or_init(|| size);
                    None
                }
                None => embedded(kind, data, options, resolvers),
            }),
            resolve_string: Box::new(|href, _, _| {
                link.get_or_init(|| href.to_owned());
                None
            }),
        },
        font: &fonts,
    };
    let options = Options { font_family: DEFAULT_FAMILY.into(), ..Options::default() };
    let tree = Tree::from_str(&svg_text(path)?, &options, &resolvers)
        .context("it is not valid SVG: export it again as plain SVG")?;
    if let Some(href) = link.get() {
        bail!("it links to {href:?}, and links are not followed: embed that picture in the SVG");
    }
    if let Some((width, height)) = huge.get() {
        let limit = Ink::MAX_PIXELS / 1_000_000;
        bail!("it holds a picture of {width}×{height}, past the limit of {limit} megapixels: embed a smaller copy");
    }
    fonts.report(path)?;
    Ok(tree)
}

/// The limit holds for a compressed file once it is unpacked.
fn svg_text(path: &Path) -> Result<String> {
    let file = files::read(path, MAX_FILE_MIB)?;
    let unpacker = Some(GzDecoder::new(&file[..])).filter(|unpacker| unpacker.header().is_some());
    let unpacked = unpacker.map(|unpacker| files::read_stream(unpacker, MAX_FILE_MIB)).transpose()?;
    files::text_of(unpacked.as_ref().unwrap_or(&file))
}

/// The size of an embedded picture that is past the limit. resvg would decode it whole, whatever its size.
fn too_large(picture: &[u8]) -> Option<(u32, u32)> {
    let mut reader = ImageReader::new(Cursor::new(picture)).with_guessed_format().ok()?;
    reader.no_limits();
    reader
        .into_dimensions()
        .ok()
        .filter(|&(width, height)| u64::from(width) * u64::from(height) > Ink::MAX_PIXELS.into())
}

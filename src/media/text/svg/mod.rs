//! Reads an SVG as a browser shows it.
//!
//! usvg passes over what it does not know, so each file is first rewritten in the terms that it does know. Whatever
//! cannot be rewritten is an error: a logo is never drawn with a part missing.

mod blur;
mod conic;
mod css;
mod fonts;
mod messages;
mod normalise;
mod values;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Error, Result, bail, ensure};
use data_url::DataUrl;
use flate2::read::GzDecoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use resvg::usvg::{ImageHrefResolver, ImageKind, Options, Resolvers, Tree};
use roxmltree::{Document, ParsingOptions};

use self::fonts::SvgFonts;
use self::messages::{INVALID, UNSUPPORTED_HINT};
use self::normalise::{Image, Normalised};
use super::LONGEST_SIDE;
use super::MAX_FILE_MIB;
use crate::core::files;
use crate::media::picture::{Encoded, Fit, Picture};

/// How deeply SVGs may be embedded in each other.
const MAX_NESTING: u32 = 4;

/// `name` is for warnings. `nesting` is 0 for a file of its own.
pub fn parse(file: &[u8], name: &Path, nesting: u32) -> Result<Tree> {
    ensure!(nesting <= MAX_NESTING, "it has SVGs inside SVGs more than {MAX_NESTING} deep: {UNSUPPORTED_HINT}");
    // The limit holds for a compressed file once it is unpacked.
    let unpacker = Some(GzDecoder::new(file)).filter(|unpacker| unpacker.header().is_some());
    let unpacked = unpacker.map(|unpacker| files::read_stream(unpacker, MAX_FILE_MIB)).transpose()?;
    let text = files::text_of(unpacked.as_deref().unwrap_or(file))?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let mut svg = Normalised::of(&Document::parse_with_options(text.trim_start(), options).context(INVALID)?)?;
    if svg.is_animated {
        log::warn!("{} is animated, and is drawn as it stands before that starts", name.display());
    }
    let fonts = SvgFonts::new(std::mem::take(&mut svg.text_runs));
    let mut tree = to_tree(&svg, &fonts, name, nesting)?;
    if blur::replace_wide_blurs(&mut svg, &tree) {
        tree = to_tree(&svg, &fonts, name, nesting)?;
    }
    fonts.report(&tree, name).map(|()| tree)
}

fn to_tree(svg: &Normalised, fonts: &SvgFonts, name: &Path, nesting: u32) -> Result<Tree> {
    let failure = OnceLock::<Error>::new();
    // Only what is drawn is resolved, so a broken picture in a hidden layer does no harm.
    let resolve = |href: &str| {
        load(svg.images.get(href.parse::<usize>().ok()?)?, name, nesting).map_err(|error| failure.set(error)).ok()
    };
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|href, _, _| resolve(href)),
    };
    let options = Options { font_family: "sans-serif".into(), ..Options::default() };
    let tree = Tree::from_str(&svg.text, &options, &Resolvers { image_href, font: fonts }).context(INVALID)?;
    failure.into_inner().map_or(Ok(tree), Err)
}

/// Goes by what the bytes are, whatever type the file claims for them.
fn load(image: &Image, name: &Path, nesting: u32) -> Result<ImageKind> {
    let href = match image {
        Image::Drawn(picture) => return as_png(picture),
        Image::Href(href) => href,
    };
    let Ok(url) = DataUrl::process(href) else {
        bail!("it links to {href:?}, and links are not followed: embed that picture in the SVG");
    };
    let (bytes, _) = url.decode_to_vec().ok().context("a picture inside it is damaged: export it again")?;
    let is_svg =
        bytes.starts_with(&[0x1f, 0x8b]) || files::text_of(&bytes).is_ok_and(|text| text.trim_start().starts_with('<'));
    let loaded = if is_svg {
        parse(&bytes, name, nesting + 1).map(ImageKind::SVG)
    } else {
        Encoded::borrow(&bytes).decode(Fit::Within(LONGEST_SIDE)).and_then(|photo| as_png(&photo.picture))
    };
    loaded.context("a picture inside it cannot be drawn")
}

fn as_png(Picture { size, rgba }: &Picture) -> Result<ImageKind> {
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Sub);
    encoder.write_image(rgba, size.x, size.y, ExtendedColorType::Rgba8)?;
    Ok(ImageKind::PNG(Arc::new(png)))
}

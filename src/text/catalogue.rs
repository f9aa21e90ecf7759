//! Finds font faces: built in, in a file, or installed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail, ensure};
use cosmic_text::fontdb::{Database, FaceInfo, Source, Stretch, Style};
use cosmic_text::skrifa::raw::tables::cmap::{Cmap, CmapSubtable, EncodingRecord};
use cosmic_text::skrifa::raw::{FileRef, TableProvider};
use cosmic_text::skrifa::{FontRef, MetadataProvider, Tag};

use super::MAX_FILE_MIB;
use super::language::HanForms;
use crate::files;

pub static BUILT_IN_BOLD: &[u8] = include_bytes!("../../assets/fonts/InterDisplay-Bold.otf");
pub static BUILT_IN_REGULAR: &[u8] = include_bytes!("../../assets/fonts/Inter-Regular.otf");
pub static BUILT_IN_CHINESE: &[u8] = include_bytes!("../../assets/fonts/NotoSansCJKsc-Bold.otf");

/// Weights from here up take the bold built-in faces.
pub const BOLD_FROM: u16 = 550;

static INSTALLED: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

pub fn built_in(data: &'static [u8]) -> FaceInfo {
    faces_in(Source::Binary(Arc::new(data))).pop().expect("a built-in font has one face")
}

pub fn built_in_latin(weight: u16) -> FaceInfo {
    built_in(if weight >= BOLD_FROM { BUILT_IN_BOLD } else { BUILT_IN_REGULAR })
}

/// The face that `font`, a path or a family, gives for this weight and language.
pub fn find(font: &str, weight: u16, forms: HanForms) -> Result<FaceInfo> {
    let path = Path::new(font);
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_path = path.is_file()
        || font.contains(std::path::is_separator)
        || ["ttf", "otf", "ttc", "otc", "woff", "woff2"].iter().any(|known| extension == *known);
    let faces = if is_path {
        faces_in_file(path).with_context(|| format!("cannot use the font file {font}"))?
    } else {
        faces_named(font)?
    };
    let best = faces.into_iter().min_by_key(|face| (!forms.named_in(family(face)), mismatch(face, weight)));
    best.with_context(|| format!("the font file {font} is damaged or has no name: get a fresh copy"))
}

/// From each installed family, the face nearest to this weight. The first call scans the system's fonts.
pub fn installed(weight: u16) -> Vec<&'static FaceInfo> {
    let mut faces: Vec<_> = INSTALLED.faces().collect();
    faces.sort_by_key(|face| (family(face), mismatch(face, weight), &face.post_script_name));
    faces.dedup_by_key(|face| family(face));
    faces
}

pub fn family(face: &FaceInfo) -> &str {
    face.families.first().map_or(&face.post_script_name, |(name, _)| name)
}

/// Those of `characters` that the face has no glyph for.
pub fn lacking(face: &FaceInfo, characters: &BTreeSet<char>) -> BTreeSet<char> {
    let lacking = inspect(face, |font| {
        let charmap = font.charmap();
        characters.iter().copied().filter(|&character| charmap.map(character).is_none()).collect()
    });
    lacking.unwrap_or_else(|| characters.clone())
}

/// The weight that the face really has when asked for `weight`.
pub fn weight_given(face: &FaceInfo, weight: u16) -> u16 {
    let axis = inspect(face, |font| font.axes().get_by_tag(Tag::new(b"wght"))).flatten();
    axis.map_or(face.weight.0, |axis| f32::from(weight).max(axis.min_value()).min(axis.max_value()) as u16)
}

pub fn has_colour(face: &FaceInfo) -> bool {
    inspect(face, |font| font.colr().is_ok() || font.cbdt().is_ok() || font.sbix().is_ok()).unwrap_or(false)
}

fn inspect<T>(face: &FaceInfo, read: impl FnOnce(FontRef) -> T) -> Option<T> {
    let mut alone = Database::new();
    let id = alone.push_face_info(face.clone());
    alone.with_face_data(id, |data, index| FontRef::from_index(data, index).ok().map(read))?
}

/// Orders faces: upright and of normal width first, then by nearness of weight.
fn mismatch(face: &FaceInfo, weight: u16) -> impl Ord + use<> {
    let width = face.stretch.to_number().abs_diff(Stretch::Normal.to_number());
    (face.style != Style::Normal, width, face.weight.0.abs_diff(weight))
}

fn faces_in(source: Source) -> Vec<FaceInfo> {
    let mut fonts = Database::new();
    fonts.load_font_source(source);
    fonts.faces().cloned().collect()
}

fn faces_in_file(path: &Path) -> Result<Vec<FaceInfo>> {
    let data = files::read(path, MAX_FILE_MIB)?;
    for (magic, format) in [(b"wOF2", "WOFF2"), (b"wOFF", "WOFF")] {
        ensure!(!data.starts_with(magic), "it is a {format} web font: use its .ttf or .otf version");
    }
    let file = FileRef::new(&data).ok().context("it is not a font: use a .ttf, .otf or .ttc file")?;
    let is_whole = |font: FontRef| {
        font.table_directory.table_records().iter().all(|it| it.length() == 0 || font.table_data(it.tag()).is_some())
            && font.head().is_ok_and(|head| head.units_per_em() >= 16)
            // cosmic-text panics on a glyph number past 16 bits.
            && font.cmap().is_ok_and(|cmap| cmap.encoding_records().iter().all(|it| fits_16_bits(&cmap, it)))
    };
    ensure!(file.fonts().all(|font| font.is_ok_and(is_whole)), "it is damaged or cut short: get a fresh copy");
    Ok(faces_in(Source::Binary(Arc::new(data))))
}

fn fits_16_bits(cmap: &Cmap, encoding: &EncodingRecord) -> bool {
    let Ok(CmapSubtable::Format12(map)) = encoding.subtable(cmap.offset_data()) else { return true };
    map.groups().iter().all(|group| {
        let further = group.end_char_code().saturating_sub(group.start_char_code());
        group.start_glyph_id().saturating_add(further) <= u16::MAX.into()
    })
}

/// A family's faces, or the one face with a name such as "Inter Light".
fn faces_named(name: &str) -> Result<Vec<FaceInfo>> {
    let built_in = [BUILT_IN_BOLD, BUILT_IN_REGULAR].map(built_in);
    let faces = || INSTALLED.faces().chain(&built_in);
    let wanted = plain(name);
    let in_family = |face: &&FaceInfo| face.families.iter().any(|(family, _)| plain(family) == wanted);
    let mut found: Vec<_> = faces().filter(in_family).cloned().collect();
    if found.is_empty() {
        found.extend(faces().find(|face| plain(&face.post_script_name) == wanted).cloned());
    }
    if found.is_empty() {
        let suggestion = suggest(&wanted, faces().map(family));
        bail!("no font family {name:?} is installed: {suggestion}give the path of a font file");
    }
    Ok(found)
}

fn suggest<'a>(wanted: &str, families: impl Iterator<Item = &'a str>) -> String {
    let likeness: BTreeMap<_, _> = families.map(|it| (it, strsim::jaro_winkler(wanted, &plain(it)))).collect();
    let mut near: Vec<_> = likeness.into_iter().filter(|&(_, likeness)| likeness > 0.8).collect();
    near.sort_by(|a, b| b.1.total_cmp(&a.1));
    let names: Vec<_> = near.iter().take(3).map(|(family, _)| format!("{family:?}")).collect();
    if names.is_empty() { "install it, or ".into() } else { format!("try {}, or ", names.join(", ")) }
}

/// A name without its case, spaces and hyphens.
fn plain(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

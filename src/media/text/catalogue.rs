//! Finds font faces: built in, in a file, or installed.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};
use fontdb::{Database, FaceInfo, Source, Stretch, Style};
use skrifa::raw::{FileRef, TableProvider};
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

use super::MAX_FILE_MIB;
use super::face::{Face, WEIGHT_AXIS, family, inspect};
use super::language::HanForms;
use crate::core::files;

pub static BUILT_IN_BOLD: &[u8] = include_bytes!("../../../assets/fonts/InterDisplay-Bold.otf");
pub static BUILT_IN_REGULAR: &[u8] = include_bytes!("../../../assets/fonts/Inter-Regular.otf");
pub static BUILT_IN_CHINESE: &[u8] = include_bytes!("../../../assets/fonts/NotoSansCJKsc-Bold.otf");

pub const DEFAULT_WEIGHT: u16 = 700;
/// Weights from here up take the bold built-in faces.
pub const BOLD_FROM: u16 = 550;

static INSTALLED: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    // fontdb knows no font folder on Android.
    if cfg!(target_os = "android") {
        ["/system/fonts", "/product/fonts"].into_iter().for_each(|folder| fonts.load_fonts_dir(folder));
    }
    fonts
});

pub fn built_in(data: &'static [u8]) -> FaceInfo {
    faces_in(Source::Binary(Arc::new(data))).pop().expect("a built-in font has one face")
}

pub fn built_in_latin(weight: u16) -> Face {
    Face::new(&built_in(if weight >= BOLD_FROM { BUILT_IN_BOLD } else { BUILT_IN_REGULAR }), weight)
}

/// Which face of a family is wanted.
#[derive(Clone, Copy)]
pub struct Query {
    /// None takes that of a face that is named, and otherwise bold.
    pub weight: Option<u16>,
    pub style: Style,
    pub stretch: Stretch,
    pub forms: HanForms,
}

impl Query {
    pub fn upright(weight: Option<u16>, forms: HanForms) -> Self {
        Self { weight, style: Style::Normal, stretch: Stretch::Normal, forms }
    }

    fn weight(self) -> u16 {
        self.weight.unwrap_or(DEFAULT_WEIGHT)
    }

    /// By the language's forms first, and then by slant, width and weight.
    fn best<'a>(self, faces: impl IntoIterator<Item = &'a FaceInfo>) -> Option<Face> {
        let candidates = faces.into_iter().map(|info| Face::new(info, self.weight()));
        candidates.min_by_key(|face| (!self.forms.named_in(face.family()), self.mismatch(&face.info, face.weight)))
    }

    fn mismatch(self, face: &FaceInfo, weight: u16) -> impl Ord + use<> {
        let width = face.stretch.to_number().abs_diff(self.stretch.to_number());
        ((face.style == Style::Normal) != (self.style == Style::Normal), width, weight.abs_diff(self.weight()))
    }
}

/// Inter: built in as regular and bold, and in other weights and slants where it is installed.
pub fn default_face(query: Query) -> Face {
    let built_in = built_in_latin(query.weight());
    if built_in.weight == query.weight() && query.style == Style::Normal {
        return built_in;
    }
    let families = [built_in.family(), "Inter"];
    let installed = families.iter().flat_map(|&name| INSTALLED.faces().filter(move |face| family(face) == name));
    query.best(std::iter::once(&built_in.info).chain(installed)).unwrap_or_else(|| built_in.clone())
}

/// The face that `font` means: a path, a family, or the name of one face or instance.
pub fn find(path: &Path, query: Query) -> Result<Face> {
    let font = &*path.to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_path = path.is_file()
        || font.contains(std::path::is_separator)
        || ["ttf", "otf", "ttc", "otc", "woff", "woff2"].iter().any(|known| extension == *known);
    if is_path {
        let faces = faces_in_file(path).with_context(|| format!("cannot use the font file {font}"))?;
        return query
            .best(&faces)
            .with_context(|| format!("the font file {font} is damaged or has no name: get a fresh copy"));
    }
    find_installed(font, query).with_context(|| {
        let suggestion = suggest(&plain(font), named_faces().map(family));
        format!("no font family {font:?} is installed: {suggestion}give the path of a font file")
    })
}

pub fn find_installed(name: &str, query: Query) -> Option<Face> {
    find_among(&Vec::from_iter(named_faces()), name, query)
}

pub(super) fn find_among(faces: &[&FaceInfo], name: &str, query: Query) -> Option<Face> {
    let wanted = plain(name);
    let in_family = faces.iter().filter(|face| face.families.iter().any(|(family, _)| plain(family) == wanted));
    // "DejaVu Sans Condensed" is a family only by its older name, and "Inter Light" is one face's full name.
    let with_name = |id| {
        let is_named = |face: &&&FaceInfo| inspect(face, |font| names(&font, id).contains(&wanted)) == Some(true);
        query.best(faces.iter().filter(is_named).copied())
    };
    query
        .best(in_family.copied())
        .or_else(|| faces.iter().find_map(|face| named_instance(face, &wanted, query.weight)))
        .or_else(|| {
            [StringId::FAMILY_NAME, StringId::FULL_NAME, StringId::POSTSCRIPT_NAME].into_iter().find_map(with_name)
        })
}

/// From each installed family, the face nearest to this weight. The first call scans the system's fonts.
pub fn installed(query: Query) -> Vec<&'static FaceInfo> {
    let mut faces: Vec<_> = INSTALLED.faces().collect();
    faces.sort_by_key(|face| (family(face), query.mismatch(face, face.weight.0), &face.post_script_name));
    faces.dedup_by_key(|face| family(face));
    faces
}

fn named_faces() -> impl Iterator<Item = &'static FaceInfo> {
    static BUILT_IN: LazyLock<[FaceInfo; 2]> = LazyLock::new(|| [BUILT_IN_BOLD, BUILT_IN_REGULAR].map(built_in));
    INSTALLED.faces().chain(&*BUILT_IN)
}

/// One of a font's names in each of its languages, made [`plain`].
fn names(font: &FontRef, id: StringId) -> Vec<String> {
    font.localized_strings(id).map(|name| plain(&name.to_string())).collect()
}

/// The instance of a variable font whose name, after the family's, is `wanted`.
fn named_instance(info: &FaceInfo, wanted: &str, weight: Option<u16>) -> Option<Face> {
    let style = info.families.iter().find_map(|(family, _)| wanted.strip_prefix(&plain(family)))?.to_owned();
    let variations = inspect(info, |font| {
        let instance =
            font.named_instances().iter().find(|it| names(&font, it.subfamily_name_id()).contains(&style))?;
        Some(Vec::from_iter(font.axes().iter().map(|axis| axis.tag()).zip(instance.user_coords())))
    })??;
    let own_weight =
        variations.iter().find(|(tag, _)| *tag == WEIGHT_AXIS).map_or(info.weight.0, |&(_, value)| value as u16);
    Some(Face { info: info.clone(), variations, weight: own_weight }.with_weight(weight.unwrap_or(own_weight)))
}

pub(super) fn faces_in(source: Source) -> Vec<FaceInfo> {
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
            && font.cmap().is_ok()
    };
    ensure!(file.fonts().all(|font| font.is_ok_and(is_whole)), "it is damaged or cut short: get a fresh copy");
    Ok(faces_in(Source::Binary(Arc::new(data))))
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

mod cache;
mod captions;
mod finding;
mod following;
mod loader;
mod quarantine;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::media::album::listing::Listing;
use crate::media::picture::tests::encode;

const CAT: &[u8] = include_bytes!("../../../../assets/photos/cat.jpg");

/// A 6×4 PNG of one grey.
pub fn png(gray: u8) -> Vec<u8> {
    encode(RgbImage::from_pixel(6, 4, Rgb([gray; 3])), ImageFormat::Png)
}

pub fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

pub fn library_with_small_cache(folder: &Path, cache_folder: &Path, limit_bytes: u64) -> Arc<PhotoLibrary> {
    let cache = super::cache::Cache::new(cache_folder, folder, limit_bytes);
    PhotoLibrary::with_cache(folder, CaptionSource::Auto, &Recovery::default(), Some(cache)).unwrap()
}

fn names(album: &Album) -> Vec<&str> {
    album.numbers_since(&Album::default()).filter_map(|photo| album.name(photo)).collect()
}

fn open(folder: &Path) -> Result<Album> {
    PhotoLibrary::open(folder, CaptionSource::Auto, &Recovery::default(), None).map(|library| library.album())
}

#[test]
fn photos_are_found_and_litter_is_passed_over() {
    let photos = ["IMG.JPG", "a.jpg", "no extension", "trip/day 1/b.png"];
    let litter = ["._a.jpg", "Thumbs.db", ".DS_Store", "a.xmp", "@eaDir/a.jpg/small.jpg", "$RECYCLE.BIN/c.jpg"];
    let picture = png(9);
    let files: Vec<_> = photos.iter().chain(&litter).map(|name| (*name, picture.as_slice())).collect();
    let folder = folder_with(&files);
    assert_eq!(names(&open(folder.path()).unwrap()), photos);
    let report = check(folder.path(), CaptionSource::Auto).unwrap();
    assert_eq!((report.photos.len(), report.skipped, report.problems), (4, vec![], vec![]));
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_never_outwards() {
    let around = folder_with(&[("album/real/a.jpg", CAT), ("chosen/b.jpg", CAT), ("private/c.jpg", CAT)]);
    let folder = around.path().join("album");
    let links = [("loop", "."), ("up", ".."), ("alias", "real"), ("more", "../chosen"), ("more again", "../chosen")];
    for (link, target) in links.into_iter().chain([("linked.jpg", "real/a.jpg"), ("lost.jpg", "nowhere")]) {
        std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
    }
    assert_eq!(names(&open(&folder).unwrap()), ["linked.jpg", "more/b.jpg", "real/a.jpg"]);
    assert_eq!(
        check(&folder, CaptionSource::Auto).unwrap().skipped.iter().map(|skipped| &skipped.file).collect::<Vec<_>>(),
        ["lost.jpg"]
    );
}

#[test]
fn an_empty_folder_opens_and_a_missing_one_is_named() {
    let folder = folder_with(&[]);
    assert_eq!(open(folder.path()).unwrap().len(), 0);
    assert!(check(folder.path(), CaptionSource::Auto).unwrap().problems[0].contains("has no photo to show"));
    let missing = folder.path().join("missing");
    let error = open(&missing).err().unwrap().to_string();
    assert_eq!(error, format!("cannot open the photo folder {}", missing.display()));
}

#[test]
fn a_name_may_be_loose_while_it_fits_one_photo() {
    let folder =
        folder_with(&["2019/a.jpg", "2020/a.jpg", "2020/b.jpg", "b.jpg", "x/Cafe\u{301}.JPG"].map(|name| (name, CAT)));
    let album = open(folder.path()).unwrap();
    for (name, photo) in [("2020/a.jpg", 1), (".\\2019\\A.JPG", 0), ("b.jpg", 3), ("café.jpg", 4), ("Café", 4)] {
        assert_eq!(album.find(name).unwrap(), photo, "{name}");
    }
    let error = |name| album.find(name).unwrap_err().to_string();
    assert!(error("a.jpg").starts_with("\"a.jpg\" could be 2019/a.jpg or 2020/a.jpg"));
    assert!(error("2019/b.jpg").starts_with("no photo is named \"2019/b.jpg\""));
}

#[test]
fn the_report_has_its_documented_shape() {
    let folder = folder_with(&[
        ("a.jpg", CAT),
        ("b.jpg", &CAT[..CAT.len() / 2]),
        ("c.NEF", b"II*\0"),
        ("captions.csv", b"file,title,caption\na.jpg,Cat,\"A cat\nat home\"\ngone.jpg,,Lost\n"),
    ]);
    let mut report = check(folder.path(), CaptionSource::Auto).unwrap();
    let broken = report.skipped.remove(0);
    assert!(broken.file == "b.jpg" && broken.reason.starts_with("this JPEG is incomplete"), "{broken:?}");
    let reason = "it is a camera's raw file; export it as JPEG";
    let problem =
        "captions.csv, line 4: no photo is named \"gone.jpg\"; give its file name, or its path inside the folder";
    let expected = json!({
        "photos": [{"file": "a.jpg", "size": [451, 300], "caption": "A cat\nat home"}],
        "notes": [],
        "embedded_text": 0,
        "skipped": [{"file": "c.NEF", "reason": reason}],
        "problems": [problem],
    });
    assert_eq!(serde_json::to_value(&report).unwrap(), expected);
    let lines = format!("ok       a.jpg  451×300  A cat at home\nskipped  c.NEF: {reason}\nproblem  {problem}\n");
    assert_eq!(report.to_string(), lines + "1 photo, 1 skipped, 1 problem");
}

#[test]
fn every_demo_photo_loads_with_a_caption_and_a_credit() {
    let album = Album::demo(CaptionSource::Auto);
    let mut loader = Loader::new(PhotoLibrary::demo(CaptionSource::Auto), 16, 64);
    loader.request(&(0..album.len()).map(LoadRequest::Detail).collect::<Vec<_>>());
    let loaded: Vec<_> = std::iter::from_fn(|| loader.wait()).collect();
    assert_eq!(loaded.len(), 5);
    for Loaded { want, caption, failed, .. } in loaded {
        let name = album.name(want.photo()).unwrap();
        assert!(!failed && !caption.title.is_empty() && !caption.text.is_empty(), "{name}");
        let (maker, _) = caption.credit.split_once(" · ").unwrap();
        assert!(
            include_str!("../../../../assets/photos/CREDITS.md").contains(&format!("`{name}` | {maker}")),
            "{name}"
        );
    }
}

#[test]
fn the_limit_on_files_holds_for_a_flat_folder_too() {
    let folder = folder_with(&["a.jpg", "b.jpg", "c.jpg"].map(|name| (name, &[][..])));
    assert_eq!(Listing::of_at_most(folder.path(), 3).unwrap().photos.len(), 3);
    assert!(Listing::of_at_most(folder.path(), 2).err().unwrap().to_string().contains("more than 2 files"));
}

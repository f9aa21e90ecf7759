use std::path::Path;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use glam::uvec2;

use super::*;
use crate::media::album::cache::{Cache, Key, LIMIT_BYTES};
use crate::media::picture::Fit;
use crate::media::picture::tests::decode;

fn loader(folder: &TempDir, cache: Option<&Path>) -> Loader {
    Loader::new(PhotoLibrary::open(folder.path(), CaptionSource::Auto, &Recovery::default(), cache).unwrap(), 16, 90)
}

fn load(loader: &mut Loader, want: LoadRequest) -> Loaded {
    loader.request(&[want]);
    loader.wait().unwrap()
}

/// Polls as a window does, for an answer that nobody asked for.
fn next_unasked(loader: &mut Loader) -> Loaded {
    let mut polls = (0..6000).map(|_| thread::sleep(Duration::from_millis(10)));
    polls.find_map(|()| loader.poll()).expect("nothing came")
}

struct Log(Mutex<Vec<String>>);

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

#[test]
fn a_thumbnail_has_its_mipmaps_and_a_detail_its_caption() {
    let folder = folder_with(&[("a.jpg", CAT), ("captions.csv", b"file,title\na.jpg,Cat")]);
    let mut loader = loader(&folder, None);
    let sizes = |loaded: &Loaded| loaded.levels.iter().map(|level| level.size).collect::<Vec<_>>();
    assert_eq!(sizes(&load(&mut loader, LoadRequest::Thumbnail(0))), [16, 8, 4, 2, 1].map(|side| uvec2(side, side)));
    let detail = load(&mut loader, LoadRequest::Detail(0));
    assert_eq!(
        (sizes(&detail), detail.caption.title.as_str(), detail.failed),
        ([[90, 60], [45, 30], [22, 15], [11, 7], [5, 3], [2, 1], [1, 1]].map(glam::UVec2::from).to_vec(), "Cat", false)
    );
    assert!(loader.wait().is_none());
}

#[test]
fn asking_every_frame_loads_each_photo_once() {
    let files: Vec<_> = (0..60).map(|photo| (format!("{photo:02}.png"), png(photo))).collect();
    let folder = folder_with(&files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect::<Vec<_>>());
    let mut loader = loader(&folder, None);
    let mut missing: Vec<_> = (0..60).map(LoadRequest::Thumbnail).collect();
    while !missing.is_empty() {
        loader.request(&missing.repeat(2));
        let Loaded { want, levels, .. } = loader.wait().unwrap();
        assert_eq!(usize::from(levels[0].pixel(0, 0)[0]), want.photo());
        missing.remove(missing.iter().position(|missing| *missing == want).expect("it came twice"));
    }
    assert!(loader.wait().is_none());

    loader.request(&(0..60).rev().map(LoadRequest::Detail).collect::<Vec<_>>());
    let first: Vec<_> = (0..8).map(|_| loader.wait().unwrap().want.photo()).collect();
    assert!(first.iter().all(|photo| *photo > 40), "the most urgent go first: {first:?}");
    loader.request(&[]);
    assert!(std::iter::from_fn(|| loader.wait()).count() < 30, "the old queue is dropped");
}

#[test]
fn half_a_file_glows_is_reported_once_and_shows_when_whole() {
    static LOG: Log = Log(Mutex::new(Vec::new()));
    log::set_logger(&LOG).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    let folder = folder_with(&[("copying.jpg", &CAT[..CAT.len() / 2])]);
    let path = folder.path().join("copying.jpg");
    let mut loader = loader(&folder, None);
    let half = load(&mut loader, LoadRequest::Thumbnail(0));
    assert!(half.failed && half.levels.len() == 5);
    assert_eq!([half.levels[0].pixel(8, 8), half.levels[0].pixel(0, 0)], [[255, 229, 190, 255], [135, 50, 23, 255]]);

    fs::write(&path, &CAT[..CAT.len() * 3 / 4]).unwrap();
    assert!(load(&mut loader, LoadRequest::Thumbnail(0)).failed);
    fs::write(&path, CAT).unwrap();
    let whole = next_unasked(&mut loader);
    assert!(!whole.failed && whole.levels[0] == decode(CAT, Fit::Square(16)).unwrap());
    let log = LOG.0.lock().unwrap();
    assert_eq!(
        log.iter().filter(|line| line.starts_with("cannot show copying.jpg: this JPEG is incomplete")).count(),
        1
    );
}

#[test]
fn what_is_in_use_comes_again_when_its_file_or_its_caption_changes() {
    let folder = folder_with(&[("a.png", &png(10)), ("b.png", &png(10)), ("c.png", &png(10))]);
    let library = PhotoLibrary::open(folder.path(), CaptionSource::Auto, &Recovery::default(), None).unwrap();
    library.follow();
    let mut loader = Loader::new(library, 16, 90);
    for want in [LoadRequest::Thumbnail(0), LoadRequest::Thumbnail(1), LoadRequest::Detail(2)] {
        load(&mut loader, want);
    }
    loader.release_all_but(|want| want != LoadRequest::Thumbnail(0));
    for (name, bytes) in [("a.png", CAT), ("b.png", CAT), ("captions.csv", b"file,title\nc.png,New")] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let mut answers = [(); 2].map(|()| next_unasked(&mut loader));
    answers.sort_by_key(|answer| answer.want.photo());
    let [replaced, captioned] = answers;
    assert!(replaced.want == LoadRequest::Thumbnail(1) && replaced.levels[0] == decode(CAT, Fit::Square(16)).unwrap());
    assert_eq!((captioned.want, captioned.caption.title.as_str()), (LoadRequest::Detail(2), "New"));
    assert!(loader.wait().is_none());
}

#[test]
fn a_photo_that_goes_away_comes_back() {
    let folder = folder_with(&[("a.jpg", CAT)]);
    let mut loader = loader(&folder, None);
    let (here, away) = (folder.path().join("a.jpg"), folder.path().join("away"));
    fs::rename(&here, &away).unwrap();
    assert!(load(&mut loader, LoadRequest::Detail(0)).failed);
    fs::rename(&away, &here).unwrap();
    assert!(!next_unasked(&mut loader).failed);
}

#[test]
fn the_cache_changes_no_pixel_even_where_it_cannot_be_written() {
    let (folder, parent) = (folder_with(&[("a.jpg", CAT)]), folder_with(&[]));
    let levels = |cache: Option<&Path>| load(&mut loader(&folder, cache), LoadRequest::Thumbnail(0)).levels;
    let (miss, hit) = (levels(Some(parent.path())), levels(Some(parent.path())));
    let unwritable = levels(Some(&folder.path().join("a.jpg")));
    assert!(miss == levels(None) && hit == miss && unwritable == miss);
    assert_eq!(super::cache::entries(&parent).len(), 1);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "nothing is written beside the photos");
}

#[test]
fn the_cache_serves_until_the_photo_changes() {
    let (folder, parent) = (folder_with(&[("a.png", &png(10))]), folder_with(&[]));
    let path = folder.path().canonicalize().unwrap().join("a.png");
    let planted = decode(&png(99), Fit::Square(16)).unwrap();
    Cache::new(parent.path(), folder.path(), LIMIT_BYTES).put(&Key::new("a.png", &png(10), 16), &planted);
    let mut loader = loader(&folder, Some(parent.path()));
    assert_eq!(load(&mut loader, LoadRequest::Thumbnail(0)).levels[0], planted);

    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    fs::write(&path, png(20)).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
    assert_eq!(load(&mut loader, LoadRequest::Thumbnail(0)).levels[0].pixel(0, 0), [20, 20, 20, 255]);
}

use std::sync::Arc;

use super::cache::entries;
use super::*;
use crate::media::album::follower::Follower;

fn numbered(library: &PhotoLibrary) -> Vec<(usize, String)> {
    let album = library.album();
    album.numbers_since(&Album::default()).zip(names(&album).into_iter().map(String::from)).collect()
}

fn poller(library: &PhotoLibrary, folder: &Path) -> impl FnMut() {
    let mut follower = Follower::default();
    move || _ = follower.poll(|| library.rescan(folder))
}

/// Polls often enough to see a change, however coarse the file system's clock is.
fn catch_up(poll: &mut impl FnMut()) {
    (0..3).for_each(|_| poll());
}

fn load_thumbnails(library: &Arc<PhotoLibrary>, side: u32) {
    let mut loader = Loader::new(library.clone(), side, side);
    loader.request(&library.album().numbers_since(&Album::default()).map(LoadRequest::Thumbnail).collect::<Vec<_>>());
    while loader.wait().is_some() {}
}

#[test]
fn photos_keep_their_numbers_while_others_come_and_go() {
    let folder = folder_with(&[("b.png", &png(1)), ("c.png", &png(2)), ("trip/d.png", &png(3))]);
    let library = PhotoLibrary::open(folder.path(), CaptionSource::Auto, &Recovery::default(), None).unwrap();
    let mut poll = poller(&library, folder.path());
    poll();
    fs::write(folder.path().join("a.png"), png(4)).unwrap();
    fs::remove_file(folder.path().join("trip/d.png")).unwrap();
    catch_up(&mut poll);
    assert_eq!(numbered(&library), [(0, "b.png".into()), (1, "c.png".into()), (3, "a.png".into())]);
    assert_eq!((library.album().find("a").unwrap(), library.album().name(2)), (3, None));
}

#[test]
fn a_folder_at_rest_is_listed_once_in_sixty_polls() {
    let folder = folder_with(&[("a.png", &png(1)), ("trip/b.png", &png(2)), ("captions.csv", b"file,title")]);
    let library = PhotoLibrary::open(folder.path(), CaptionSource::Auto, &Recovery::default(), None).unwrap();
    let mut poll = poller(&library, folder.path());
    catch_up(&mut poll);
    let (edition, mut album, mut listings) = (library.edition(), library.album(), 0);
    for _ in 0..120 {
        poll();
        listings += usize::from(!std::mem::replace(&mut album, library.album()).is_the_same_as(&album));
    }
    assert_eq!((listings, library.edition()), (2, edition));
    fs::write(folder.path().join("captions.csv"), "file,title\na.png,Saved in place").unwrap();
    poll();
    assert_eq!(library.album().photos[0].caption_or(Caption::default()).title, "Saved in place");
}

#[test]
fn a_removed_photo_leaves_the_cache_at_every_size_and_other_albums_stay() {
    let files = [("a.png", &*png(1)), ("b.png", &png(2)), ("c.png", &png(3))];
    let (folder, other, parent) = (folder_with(&files), folder_with(&files), folder_with(&[]));
    let open = |folder: &TempDir| {
        PhotoLibrary::open(folder.path(), CaptionSource::Auto, &Recovery::default(), Some(parent.path())).unwrap()
    };
    let library = open(&folder);
    for (library, side) in [(&library, 8), (&library, 16), (&open(&other), 8)] {
        load_thumbnails(library, side);
    }
    assert_eq!(entries(&parent).len(), 9);
    fs::remove_file(folder.path().join("a.png")).unwrap();
    library.rescan(folder.path());
    assert_eq!(entries(&parent).len(), 7);
    fs::remove_file(folder.path().join("b.png")).unwrap();
    open(&folder);
    assert_eq!(entries(&parent).len(), 5, "also when it went while no show ran");
}

#[test]
fn a_missing_folder_is_waited_for_at_the_start_and_later() {
    let around = folder_with(&[("unmounted/a.png", &png(1))]);
    let (folder, away) = (around.path().join("photos"), around.path().join("unmounted"));
    let library =
        PhotoLibrary::open(&folder, CaptionSource::Auto, &Recovery { awaits_folder: true, state_folder: None }, None)
            .unwrap();
    let mut poll = poller(&library, &folder);
    for (from, to, photos) in [(&away, &folder, 1), (&folder, &away, 0), (&away, &folder, 1)] {
        fs::rename(from, to).unwrap();
        poll();
        assert_eq!(library.album().len(), photos);
    }
    assert!(
        PhotoLibrary::open(
            &folder.join("a.png"),
            CaptionSource::Auto,
            &Recovery { awaits_folder: true, state_folder: None },
            None
        )
        .is_err(),
        "a file is a mistake"
    );
}

#[test]
fn skipped_files_are_those_listed_and_those_that_failed_while_they_are_there() {
    let folder = folder_with(&[("a.png", &png(1)), ("cut.jpg", &CAT[..900]), ("film.mp4", b"")]);
    let library = PhotoLibrary::open(folder.path(), CaptionSource::Auto, &Recovery::default(), None).unwrap();
    let files = || library.skipped().into_iter().map(|skipped| skipped.file).collect::<Vec<_>>();
    load_thumbnails(&library, 8);
    assert_eq!((files(), library.broken()), (vec!["cut.jpg".into(), "film.mp4".into()], vec![1]));
    fs::remove_file(folder.path().join("cut.jpg")).unwrap();
    library.rescan(folder.path());
    assert_eq!((files(), library.broken()), (vec!["film.mp4".into()], vec![]));
}

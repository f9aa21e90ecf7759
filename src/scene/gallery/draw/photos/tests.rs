use std::fs;

use glam::uvec2;

use super::*;
use crate::gpu::{DeviceOptions, Gpu, Queue};
use crate::media::album::tests::{folder_with, library_with_small_cache, png};
use crate::scene::gallery::GallerySettings;
use crate::scene::gallery::draw::thumbnails::SPARE;
use crate::scene::gallery::tests::{NEAR, Setup};

#[test]
fn ten_thousand_photos_opened_in_turn_leave_memory_and_cache_level() {
    const CACHE_BYTES: u64 = 50_000;
    let (folder, cache) = (folder_with(&[]), folder_with(&[]));
    (0..10_000).for_each(|photo| fs::write(folder.path().join(format!("{photo}.png")), png(photo as u8)).unwrap());
    let library = library_with_small_cache(folder.path(), cache.path(), CACHE_BYTES);
    let (album, loader, lettering) =
        (library.album(), Loader::new(library, 8, 8), GallerySettings::default().lettering());
    let gpu = Gpu::open(&DeviceOptions::default(), None).unwrap();
    let mut queue = Queue::new(&gpu).unwrap();
    let (mut photos, _) = queue.submit(|commands| Photos::new(commands, loader, false)).unwrap();
    let mut view = Setup { open: Some(0), frame: uvec2(64, 36), ..NEAR }.start().view();
    view.nodes.retain(|node| node.detail > 0.0);

    let mut open_in_turn = |numbers: std::ops::Range<usize>| {
        for photo in numbers {
            (view.nodes[0].photo, view.details[0].photo) = (photo, photo);
            let mut stream = |commands: &mut Commands| {
                while !photos.missing(&view).is_empty() {
                    photos.stream(commands, &view, &album, &lettering, false)?;
                    std::thread::yield_now();
                }
                Ok(())
            };
            queue.submit(&mut stream).unwrap();
        }
        let cached = fs::read_dir(cache.path().join("thumbnails")).unwrap();
        let cached_bytes: u64 = cached.map(|entry| entry.unwrap().metadata().unwrap().len()).sum();
        assert!((CACHE_BYTES / 2..=CACHE_BYTES).contains(&cached_bytes), "{cached_bytes}");
        (gpu.memory_bytes(), photos.loader.remembered())
    };
    let [(early_bytes, early_requests), (late_bytes, late_requests)] = [0..1000, 1000..10_000].map(&mut open_in_turn);
    assert_eq!([early_requests, late_requests], [SPARE + FULL_SIZE_PHOTOS; 2]);
    // A frame in flight may still hold one photo.
    assert!(late_bytes.abs_diff(early_bytes) < 4096, "{early_bytes} then {late_bytes}");
}

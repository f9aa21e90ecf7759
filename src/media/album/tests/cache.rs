use std::path::Path;
use std::path::PathBuf;
use std::time::Duration;

use glam::UVec2;

use super::*;
use crate::media::album::cache::{Cache, Key, LIMIT_BYTES};
use crate::media::picture::Picture;

fn noise(seed: u64) -> Picture {
    let mut rgba = vec![0; 32 * 32 * 4];
    fastrand::Rng::with_seed(seed).fill(&mut rgba);
    Picture { size: UVec2::splat(32), rgba }
}

fn key(photo: u64) -> Key {
    Key::new(&format!("{photo}.jpg"), b"content", 32)
}

pub fn entries(parent: &TempDir) -> Vec<PathBuf> {
    fs::read_dir(parent.path().join("thumbnails")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn only_the_same_content_at_the_same_side_is_served() {
    let parent = folder_with(&[]);
    Cache::new(parent.path(), "photos".as_ref(), LIMIT_BYTES).put(&key(0), &noise(0));
    let cache = Cache::new(parent.path(), "photos".as_ref(), LIMIT_BYTES);
    assert_eq!(cache.get(&key(0)), Some(noise(0)));
    assert_eq!(cache.get(&Key::new("0.jpg", b"CONTENT", 32)), None);
    assert_eq!(cache.get(&Key::new("0.jpg", b"content", 64)), None);
}

#[test]
fn a_damaged_entry_is_a_miss_and_is_replaced() {
    let parent = folder_with(&[]);
    let cache = Cache::new(parent.path(), "photos".as_ref(), LIMIT_BYTES);
    cache.put(&key(0), &noise(0));
    let path = &entries(&parent)[0];
    let sound = fs::read(path).unwrap();
    for damaged in [vec![], sound[..sound.len() / 2].into(), [&sound[..8], &png(9)].concat()] {
        fs::write(path, damaged).unwrap();
        assert_eq!(cache.get(&key(0)), None);
    }
    cache.put(&key(0), &noise(0));
    assert_eq!((cache.get(&key(0)), entries(&parent).len()), (Some(noise(0)), 1));
}

#[test]
fn the_least_recently_used_make_room() {
    const LIMIT: u64 = 50_000;
    let parent = folder_with(&[]);
    let cache = Cache::new(parent.path(), "photos".as_ref(), LIMIT);
    for photo in 0..40 {
        cache.put(&key(photo), &noise(photo));
        let mut used_bytes = 0;
        for path in entries(&parent) {
            // Aged by hand, as the file system's clock is too coarse to order these.
            let file = fs::File::options().write(true).open(path).unwrap();
            let about = file.metadata().unwrap();
            file.set_modified(about.modified().unwrap() - Duration::from_secs(60)).unwrap();
            used_bytes += about.len();
        }
        assert!(used_bytes <= LIMIT);
        assert!(cache.get(&key(0)).is_some(), "the photo in use went at {photo}");
    }
    assert_eq!([1, 20, 38, 39].map(|photo| cache.get(&key(photo)).is_some()), [false, false, true, true]);
}

#[cfg(unix)]
#[test]
fn only_the_user_can_look_inside() {
    use std::os::unix::fs::PermissionsExt;
    let parent = folder_with(&[]);
    Cache::new(parent.path(), "photos".as_ref(), LIMIT_BYTES).put(&key(0), &noise(0));
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&parent.path().join("thumbnails")), mode(&entries(&parent)[0])), (0o700, 0o600));
}

//! Whether a path draws right on a device and driver. It is checked once, and remembered in the user's cache.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::reference::{QUICK_SCENES, REFERENCE_SCENES};
use crate::core::files::{self, Inputs};
use crate::gpu::{Adapter, Queue};
use crate::render::RenderPath;

pub(super) fn check_once(queue: &mut Queue, path: RenderPath) -> Result<bool> {
    let remembered = file_of(&queue.gpu().adapter, path).and_then(|file| fs::read_to_string(file).ok()?.parse().ok());
    if let Some(is_right) = remembered {
        return Ok(is_right);
    }
    let mut is_right = true;
    for scene in &REFERENCE_SCENES[..QUICK_SCENES] {
        is_right &= scene.check(queue, path, 1)?.wrong_attempts == 0;
    }
    remember(&queue.gpu().adapter, path, is_right);
    Ok(is_right)
}

pub fn remember(adapter: &Adapter, path: RenderPath, is_right: bool) {
    if let Some(Err(error)) =
        file_of(adapter, path).map(|file| files::write(&file, is_right.to_string(), &Inputs::default()))
    {
        log::debug!("the verdict on the {path} path was not saved: {error}");
    }
}

fn file_of(adapter: &Adapter, path: RenderPath) -> Option<PathBuf> {
    let (version, device) = (env!("CARGO_PKG_VERSION"), adapter.fingerprint());
    Some(dirs::cache_dir()?.join(format!("emberfield/draws-right/{version}-{device:08x}-{path}")))
}

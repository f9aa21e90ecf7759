//! The supervisor's own reading of the show file, which it needs while there is no renderer. It loads no asset.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::state::StateFolder;
use crate::core::files::{self, Watch};
use crate::scene::gallery::GallerySpec;
use crate::show::{PlaySettings, Show, ShowSource};

/// What the supervisor keeps of a show.
pub struct Outline {
    pub play: PlaySettings,
    pub scenes: usize,
    pub photo_folders: Vec<PathBuf>,
}

pub struct FollowedSettings {
    source: ShowSource,
    watch: Option<Watch>,
    pub outline: Arc<Outline>,
    /// Why the file, as it was last saved, is not followed.
    pub error: Option<String>,
}

impl FollowedSettings {
    /// Fails only on a mistake among the flags, which would never go away. A broken file gives way to its last good
    /// version, or else to the flags alone.
    pub fn open(source: ShowSource, folder: &StateFolder) -> Result<Self> {
        let watch = source.file.clone().map(Watch::new);
        let (show, error) = match source.read() {
            Ok(show) => (show, None),
            Err(error) => {
                let copy = source.file.as_ref().map(|file| files::last_good_copy(folder.path(), file));
                let last_good = copy.and_then(|copy| source.parse(&fs::read_to_string(copy).ok()?).ok());
                let of_flags = || ShowSource { file: None, ..source.clone() }.read();
                (last_good.map_or_else(of_flags, Ok)?, Some(format!("{error:#}")))
            }
        };
        Ok(Self { source, watch, outline: outline(show), error })
    }

    pub fn poll(&mut self) {
        if self.watch.as_mut().is_some_and(Watch::was_saved) {
            let outcome = self.source.read().map(|show| self.outline = outline(show));
            self.error = outcome.err().map(|error| format!("{error:#}"));
        }
    }
}

fn outline(show: Show) -> Arc<Outline> {
    let folders = show.scenes.iter().filter_map(|scene| scene.spec.downcast::<GallerySpec>()?.settings.photos.clone());
    let mut photo_folders = Vec::from_iter(folders);
    photo_folders.sort();
    photo_folders.dedup();
    Arc::new(Outline { play: show.play, scenes: show.scenes.len(), photo_folders })
}

//! The lines of text that a frame shows, set on other threads and kept as textures.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::Vec3;

use crate::core::math::colour;
use crate::gpu::{Commands, Format, Image};
use crate::media::picture::Picture;
use crate::scene::gallery::typeset::Lettering;

/// How long a live frame waits for new text. Most takes far less, and so never flickers.
const PATIENCE: Duration = Duration::from_millis(2);
const MOST_KEPT: usize = 96;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TextKey {
    words: Arc<str>,
    /// In quarters of a pixel.
    size: u32,
    colour: [u8; 3],
    /// A heading is bold, and has mipmaps so that it can be drawn at any size.
    is_heading: bool,
}

impl TextKey {
    pub fn new(words: &Arc<str>, size_px: f32, colour: Vec3, is_heading: bool) -> Self {
        let colour = (colour * 255.0).round().to_array().map(|channel| channel as u8);
        Self { words: words.clone(), size: (4.0 * size_px).round().max(1.0) as u32, colour, is_heading }
    }

    pub fn size_px(&self) -> f32 {
        self.size as f32 / 4.0
    }
}

pub struct Text {
    pub image: Image,
    /// In pixels from its top.
    pub baseline: f32,
}

/// A picture with its mipmaps, and its baseline.
type Set = (Vec<Picture>, f32);

#[derive(Default)]
pub struct Texts {
    entries: HashMap<TextKey, Entry>,
    lettering: Option<Lettering>,
    frame: u64,
}

struct Entry {
    text: Option<Text>,
    setting: Option<Receiver<Set>>,
    needed_frame: u64,
}

impl Texts {
    pub fn get(&self, key: &TextKey) -> Option<&Text> {
        self.entries.get(key)?.text.as_ref()
    }

    pub fn are_all_set(&self) -> bool {
        self.entries.values().all(|entry| entry.setting.is_none())
    }

    pub fn prepare(
        &mut self,
        commands: &Commands,
        needed: impl Iterator<Item = TextKey>,
        lettering: &Lettering,
        waits: bool,
    ) -> Result<()> {
        if self.lettering.as_ref().is_none_or(|it| (&it.font, &it.language) != (&lettering.font, &lettering.language)) {
            self.entries.clear();
            self.lettering = Some(lettering.clone());
        }
        self.frame += 1;
        let mut fresh = Vec::new();
        for key in needed {
            let entry = self.entries.entry(key).or_insert_with_key(|key| {
                let (sender, receiver) = mpsc::channel();
                fresh.push((key.clone(), sender));
                Entry { text: None, setting: Some(receiver), needed_frame: 0 }
            });
            entry.needed_frame = self.frame;
        }
        let deadline = Instant::now() + if fresh.is_empty() { Duration::ZERO } else { PATIENCE };
        if !fresh.is_empty() {
            let lettering = lettering.clone();
            std::thread::spawn(move || {
                fresh.into_iter().for_each(|(key, sender)| _ = set(&key, &lettering).map(|it| sender.send(it)))
            });
        }
        for entry in self.entries.values_mut() {
            let Some(setting) = &entry.setting else { continue };
            let patience = if waits { Duration::MAX } else { deadline.saturating_duration_since(Instant::now()) };
            match setting.recv_timeout(patience) {
                Ok((levels, baseline)) => {
                    let bytes = Vec::from_iter(levels.iter().map(|level| &level.rgba[..]));
                    let image = commands.texture("text", levels[0].size, Format::R8G8B8A8_UNORM, &bytes)?;
                    (entry.text, entry.setting) = (Some(Text { image, baseline }), None);
                }
                Err(mpsc::RecvTimeoutError::Disconnected) => entry.setting = None,
                Err(mpsc::RecvTimeoutError::Timeout) => {}
            }
        }
        if self.entries.len() > MOST_KEPT {
            self.entries.retain(|_, entry| entry.needed_frame == self.frame);
        }
        Ok(())
    }
}

fn set(key: &TextKey, lettering: &Lettering) -> Option<Set> {
    /// Every device takes a texture of this side.
    const WIDEST: u32 = 4096;
    let (weight, colour) = (if key.is_heading { 700 } else { 400 }, colour::from_bytes(key.colour));
    let line = lettering.line(&key.words, key.size_px(), weight, colour);
    let line = line.inspect_err(|error| log::warn!("cannot show \"{}\": {error:#}", key.words)).ok()??;
    if !key.is_heading && line.picture.size.x <= WIDEST {
        return Some((vec![line.picture], line.baseline));
    }
    let mut levels = line.picture.with_mipmaps();
    let too_wide = levels.extract_if(.., |level| level.size.x > WIDEST).count();
    Some((levels, line.baseline / (1 << too_wide) as f32))
}

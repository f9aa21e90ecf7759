//! A whole photo on the GPU, with its caption and any part that has been magnified.

use std::thread::JoinHandle;

use anyhow::Result;
use glam::{UVec2, Vec2};

use super::thumbnails::FORMAT;
use crate::core::math::Rect;
use crate::gpu::{Commands, Format, Image};
use crate::media::album::{Album, Loaded};
use crate::media::picture::{Caption, Part, Picture};
use crate::scene::gallery::detail::{DetailLayout, DetailView};
use crate::scene::gallery::typeset::Lettering;

/// The longest side of the copy that gives a photo's particles their colours.
const SMALL_SIDE: u32 = 400;

pub struct FullSize {
    pub photo: usize,
    pub arrived: f64,
    pub image: Image,
    pub small: Picture,
    /// Whether its file has more pixels than `image`.
    pub is_shrunk: bool,
    pub part: Option<(Part, Image)>,
    pub caption_image: Option<Image>,
    caption: Caption,
    /// What the caption is set for, or is being set for on another thread.
    set_for: Option<(UVec2, Vec2, Lettering)>,
    setting: Option<JoinHandle<Result<Option<Picture>>>>,
}

pub fn texture(commands: &Commands, levels: &[Picture]) -> Result<Image> {
    commands.texture("photo", levels[0].size, FORMAT, &Vec::from_iter(levels.iter().map(|level| &level.rgba[..])))
}

impl FullSize {
    /// `longest_side` is what the loader shrinks photos to.
    pub fn new(
        commands: &Commands,
        Loaded { want, levels, caption, failed }: Loaded,
        arrived: f64,
        longest_side: u32,
    ) -> Result<Self> {
        let image = texture(commands, &levels)?;
        let small =
            levels.into_iter().find(|level| level.size.max_element() <= SMALL_SIDE).expect("mipmaps end in one pixel");
        let (photo, is_shrunk) = (want.photo(), !failed && image.size.max_element() == longest_side);
        Ok(Self {
            photo,
            arrived,
            image,
            small,
            is_shrunk,
            part: None,
            caption_image: None,
            caption,
            set_for: None,
            setting: None,
        })
    }

    pub fn layout(&self, frame: UVec2, detail: &DetailView) -> DetailLayout {
        let caption_height = self.caption_image.as_ref().map_or(0.0, |image| image.size.y as f32);
        DetailLayout::new(frame, self.image.size.x as f32 / self.image.size.y as f32, caption_height, detail)
    }

    /// The part that is in view, where the photo is magnified past the pixels that it has.
    pub fn wanted_part(&self, frame: UVec2, detail: &DetailView) -> Option<Part> {
        let rect = self.layout(frame, detail).photo;
        let is_coarse = self.is_shrunk && detail.magnification > 1.0 && rect.size().x > 1.2 * self.image.size.x as f32;
        let in_view = Rect { min: rect.share_of(Vec2::ZERO), max: rect.share_of(frame.as_vec2()) };
        is_coarse.then(|| Part::holding(in_view))
    }

    /// Has its caption set again, as after an edit of the table.
    pub fn outdate_caption(&mut self) {
        self.set_for = None;
    }

    /// A caption in a new script may have to search the system's fonts, which no frame should wait for.
    pub fn set_caption(
        &mut self,
        commands: &Commands,
        (frame, stage): (UVec2, Vec2),
        album: &Album,
        lettering: &Lettering,
        waits: bool,
    ) -> Result<()> {
        let is_current = self.set_for.as_ref().is_some_and(|(a, b, c)| (*a, *b, c) == (frame, stage, lettering));
        if self.setting.is_none() && !is_current {
            self.set_for = Some((frame, stage, lettering.clone()));
            let (caption, lettering) =
                (album.caption(self.photo, Some(&self.caption), &lettering.language), lettering.clone());
            self.setting = Some(std::thread::spawn(move || lettering.caption(&caption, frame, stage)));
        }
        let Some(Ok(set)) = self.setting.take_if(|setting| waits || setting.is_finished()).map(JoinHandle::join) else {
            return Ok(());
        };
        let picture = set.inspect_err(|error| log::warn!("cannot show a caption: {error:#}")).ok().flatten();
        self.caption_image = picture
            .map(|picture| commands.texture("caption", picture.size, Format::R8G8B8A8_UNORM, &[&picture.rgba]))
            .transpose()?;
        Ok(())
    }
}

//! Photos on the GPU: an array of thumbnails, and the few whole photos that are open or about to be.

use std::thread::JoinHandle;

use anyhow::Result;
use arrayvec::ArrayVec;
use glam::UVec2;

use crate::gpu::{Commands, Format, Image, ImageUse};
use crate::media::album::{Album, LoadRequest, Loaded, Loader};
use crate::media::picture::{Caption, Picture};
use crate::scene::gallery::{GalleryView, NodeView, POOL, typeset};

/// Filtered in linear light, so that fine detail keeps its brightness as a photo shrinks.
const FORMAT: Format = Format::R8G8B8A8_SRGB;
/// One that is opening, one that is closing, and one that is hovered.
const FULL_SIZE_PHOTOS: usize = 3;
/// Keeps a frame short when many thumbnails are ready at once.
const UPLOADS_PER_FRAME: usize = 2;
/// A photo that arrives while its node is showing fades in over this long.
const ARRIVAL_SECONDS: f64 = 0.25;

pub struct Photos {
    loader: Loader,
    /// Whether a frame waits for the photos that it shows.
    waits: bool,
    pub(super) thumbnails: Image,
    layers: Vec<Option<Resident>>,
    full_size: ArrayVec<FullSizeTexture, FULL_SIZE_PHOTOS>,
}

#[derive(Clone, Copy)]
pub struct Resident {
    photo: usize,
    arrived: f64,
}

impl Resident {
    /// From 0 when it arrives to 1.
    pub fn presence(self, time: f64) -> f32 {
        ((time - self.arrived) / ARRIVAL_SECONDS).clamp(0.0, 1.0) as f32
    }
}

pub struct FullSizeTexture {
    pub resident: Resident,
    pub image: Image,
    pub caption_image: Option<Image>,
    caption: Caption,
    /// The frame that the caption is set for, or is being set for on another thread.
    set_for: UVec2,
    setting: Option<JoinHandle<Result<Option<Picture>>>>,
}

impl Photos {
    pub fn new(commands: &Commands, loader: Loader, photos: usize, side: u32, waits: bool) -> Result<Self> {
        let layers = vec![None; photos.clamp(1, POOL)];
        let thumbnails = blank_thumbnails(commands, layers.len(), side)?;
        Ok(Self { loader, waits, thumbnails, layers, full_size: ArrayVec::new() })
    }

    /// Makes room for an album that has grown, and lets go of removed photos once their nodes have faded.
    pub fn follow(&mut self, commands: &Commands, album: &Album, view: &GalleryView) -> Result<()> {
        if album.len().min(POOL) > self.layers.len() {
            self.layers = vec![None; album.len().next_power_of_two().min(POOL)];
            self.thumbnails = blank_thumbnails(commands, self.layers.len(), self.thumbnails.size.x)?;
        }
        let is_needed = |photo| album.name(photo).is_some() || view.nodes.iter().any(|node| node.photo == photo);
        self.layers.iter_mut().for_each(|layer| *layer = layer.filter(|resident| is_needed(resident.photo)));
        self.full_size.retain(|whole| is_needed(whole.resident.photo));
        Ok(())
    }

    /// The layer that holds a photo's thumbnail.
    pub fn thumbnail(&self, photo: usize) -> Option<(usize, Resident)> {
        self.layers
            .iter()
            .enumerate()
            .find_map(|(layer, resident)| Some((layer, resident.filter(|it| it.photo == photo)?)))
    }

    pub fn whole(&self, photo: usize) -> Option<&FullSizeTexture> {
        self.full_size.iter().find(|whole| whole.resident.photo == photo)
    }

    /// Asks for what a view lacks, and uploads what has arrived.
    pub fn stream(&mut self, commands: &Commands, view: &GalleryView) -> Result<()> {
        let wants = self.missing(view);
        self.loader.request(&wants);
        let arrived = if self.waits { f64::NEG_INFINITY } else { view.time };
        for _ in 0..if self.waits { usize::MAX } else { UPLOADS_PER_FRAME } {
            let Some(loaded) = (if self.waits { self.loader.wait() } else { self.loader.poll() }) else { break };
            self.upload(commands, view, &loaded, arrived)?;
        }
        let Self { loader, layers, full_size, .. } = self;
        // An export never looks at a file again.
        loader.release_all_but(|want| match want {
            _ if self.waits => false,
            LoadRequest::Thumbnail(photo) => layers.iter().flatten().any(|resident| resident.photo == photo),
            LoadRequest::Detail(photo) => full_size.iter().any(|whole| whole.resident.photo == photo),
        });
        self.full_size.iter_mut().try_for_each(|whole| whole.set_caption(commands, view.frame, self.waits))
    }

    /// Waits for all that a view shows or may soon show.
    pub fn finish_loading(&mut self, commands: &Commands, view: &GalleryView) -> Result<()> {
        self.loader.request(&self.missing(view));
        while let Some(loaded) = self.loader.wait() {
            self.upload(commands, view, &loaded, f64::NEG_INFINITY)?;
        }
        self.full_size.iter_mut().try_for_each(|whole| whole.set_caption(commands, view.frame, true))
    }

    /// The most urgent first: what is open, then what is hovered, then the rest in case it will be.
    fn missing(&self, view: &GalleryView) -> ArrayVec<LoadRequest, { 3 * POOL }> {
        let nodes = |wanted: fn(&NodeView) -> bool| {
            view.nodes.iter().rev().filter(move |node| wanted(node)).map(|node| node.photo)
        };
        let open = nodes(|node| node.detail > 0.0).take(FULL_SIZE_PHOTOS).map(LoadRequest::Detail);
        let showing = nodes(|node| node.hover > 0.0).map(LoadRequest::Thumbnail);
        let likely = nodes(|node| node.hover == 1.0).take(1).map(LoadRequest::Detail);
        let foreseen =
            likely.chain(nodes(|node| node.visibility > 0.0).map(LoadRequest::Thumbnail)).filter(|_| !self.waits);
        let is_missing = |want: &LoadRequest| match *want {
            LoadRequest::Thumbnail(photo) => self.thumbnail(photo).is_none(),
            LoadRequest::Detail(photo) => self.whole(photo).is_none(),
        };
        showing.chain(open).chain(foreseen).filter(is_missing).collect()
    }

    /// Takes the place of an earlier version of the photo, or of one that no node needs.
    fn upload(&mut self, commands: &Commands, view: &GalleryView, loaded: &Loaded, arrived: f64) -> Result<()> {
        let earlier = match loaded.want {
            LoadRequest::Thumbnail(photo) => self.thumbnail(photo).map(|(_, resident)| resident),
            LoadRequest::Detail(photo) => self.whole(photo).map(|whole| whole.resident),
        };
        let resident = earlier.unwrap_or(Resident { photo: loaded.want.photo(), arrived });
        let levels: Vec<_> = loaded.levels.iter().map(|level| &level.rgba[..]).collect();
        let has_node =
            |photo, wanted: fn(&NodeView) -> bool| view.nodes.iter().any(|node| node.photo == photo && wanted(node));
        match loaded.want {
            LoadRequest::Thumbnail(photo) if has_node(photo, |_| true) => {
                let is_free = |layer: &Option<Resident>| layer.is_none_or(|it| !has_node(it.photo, |_| true));
                let layer =
                    self.thumbnail(photo).map(|(layer, _)| layer).or(self.layers.iter().position(Option::is_none));
                if let Some(layer) = layer.or(self.layers.iter().position(is_free)) {
                    self.layers[layer] = Some(resident);
                    commands.write_image(&self.thumbnails, layer as u32, &levels)?;
                }
            }
            LoadRequest::Thumbnail(_) => {}
            LoadRequest::Detail(photo) => {
                self.full_size.retain(|whole| whole.resident.photo != photo);
                let is_closed = |whole: &FullSizeTexture| !has_node(whole.resident.photo, |node| node.detail > 0.0);
                if self.full_size.is_full() {
                    self.full_size.remove(self.full_size.iter().position(is_closed).unwrap_or(0));
                }
                let image = commands.texture("photo", loaded.levels[0].size, FORMAT, &levels)?;
                let caption = loaded.caption.clone();
                self.full_size.push(FullSizeTexture {
                    resident,
                    image,
                    caption_image: None,
                    caption,
                    set_for: UVec2::ZERO,
                    setting: None,
                });
            }
        }
        Ok(())
    }
}

fn blank_thumbnails(commands: &Commands, count: usize, side: u32) -> Result<Image> {
    let purpose = ImageUse::TextureArray { count: count as u32, levels: side.ilog2() + 1 };
    let thumbnails = Image::new(commands.gpu(), "thumbnails", UVec2::splat(side), FORMAT, purpose)?;
    commands.clear_image(&thumbnails);
    Ok(thumbnails)
}

impl FullSizeTexture {
    /// A caption in a new script may have to search the system's fonts, which no frame should wait for.
    fn set_caption(&mut self, commands: &Commands, frame: UVec2, waits: bool) -> Result<()> {
        if self.setting.is_none() && std::mem::replace(&mut self.set_for, frame) != frame {
            let caption = self.caption.clone();
            self.setting = Some(std::thread::spawn(move || typeset(&caption, frame)));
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

#[cfg(test)]
mod tests;

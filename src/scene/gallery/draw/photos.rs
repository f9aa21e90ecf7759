//! Streams photos to the GPU: the nodes' thumbnails, and the few whole photos that are open or about to be.

use anyhow::Result;
use arrayvec::ArrayVec;
use glam::Vec2;

use super::full_size::{FullSize, texture};
use super::thumbnails::Thumbnails;
use crate::core::math::Rect;
use crate::gpu::Commands;
use crate::media::album::{Album, LoadRequest, Loaded, Loader};
use crate::scene::gallery::typeset::Lettering;
use crate::scene::gallery::view::{GalleryView, NodeView};

/// One that is open, one that is sliding out, and one that may be next.
const FULL_SIZE_PHOTOS: usize = 3;
/// Keeps a frame short when many pictures are ready at once.
const UPLOADED_PIXELS_PER_FRAME: u32 = 2 * 512 * 512;
const MOST_REQUESTS: usize = 48;
/// More than a node's largest radius, as a share of the frame's shorter side.
const FRAME_MARGIN: f32 = 0.12;

pub struct Photos {
    loader: Loader,
    /// Whether a frame waits for the photos that it shows. It then loads no others.
    pub(super) waits: bool,
    pub(super) thumbnails: Thumbnails,
    full_size: ArrayVec<FullSize, FULL_SIZE_PHOTOS>,
}

impl Photos {
    pub fn new(commands: &Commands, loader: Loader, waits: bool) -> Result<Self> {
        Ok(Self {
            thumbnails: Thumbnails::new(commands, loader.sides()[0])?,
            loader,
            waits,
            full_size: ArrayVec::new(),
        })
    }

    pub fn whole(&self, photo: usize) -> Option<&FullSize> {
        self.full_size.iter().find(|whole| whole.photo == photo)
    }

    pub fn outdate_captions(&mut self) {
        self.full_size.iter_mut().for_each(FullSize::outdate_caption);
    }

    /// Asks for what a view lacks, and uploads what has arrived.
    pub fn stream(
        &mut self,
        commands: &Commands,
        view: &GalleryView,
        album: &Album,
        lettering: &Lettering,
        waits: bool,
    ) -> Result<()> {
        let exists = |photo| album.name(photo).is_some();
        self.thumbnails.keep(framed(view).map(|node| node.photo), exists);
        self.full_size.retain(|whole| exists(whole.photo) || is_open(view, whole.photo));
        let mut pixels = 0;
        loop {
            let missing = self.missing(view);
            self.loader.request(&missing);
            while waits || pixels < UPLOADED_PIXELS_PER_FRAME {
                let Some(loaded) = (if waits { self.loader.wait() } else { self.loader.poll() }) else { break };
                pixels = pixels.saturating_add(loaded.levels[0].size.element_product());
                self.upload(commands, view, loaded, if waits { f64::NEG_INFINITY } else { view.time })?;
            }
            for whole in &mut self.full_size {
                if let Some(detail) = view.details.iter().find(|detail| detail.photo == whole.photo) {
                    whole.set_caption(commands, (view.frame, detail.stage.size()), album, lettering, waits)?;
                }
            }
            if !waits || self.missing(view).is_empty() {
                break;
            }
        }
        let Self { loader, thumbnails, full_size, .. } = self;
        // An export never looks at a file again.
        loader.release_all_but(|want| match want {
            _ if self.waits => false,
            LoadRequest::Thumbnail(photo) => thumbnails.has(photo),
            LoadRequest::Detail(photo) => full_size.iter().any(|whole| whole.photo == photo),
            LoadRequest::Part(..) => false,
        });
        Ok(())
    }

    /// The most urgent first: what is open, then what shows on nodes, then the rest in case it will.
    fn missing(&self, view: &GalleryView) -> ArrayVec<LoadRequest, MOST_REQUESTS> {
        let thumbnails = |wanted: fn(&NodeView) -> bool| {
            framed(view).filter(move |node| wanted(node)).map(|node| LoadRequest::Thumbnail(node.photo))
        };
        let open = view.details.iter().rev().map(|detail| LoadRequest::Detail(detail.photo));
        let part = view.details.last().and_then(|detail| {
            Some(LoadRequest::Part(detail.photo, self.whole(detail.photo)?.wanted_part(view.frame, detail)?))
        });
        let foreseen = thumbnails(|node| node.visibility > 0.0).chain(view.foreseen.map(LoadRequest::Detail));
        let is_missing = |want: &LoadRequest| match *want {
            LoadRequest::Thumbnail(photo) => !self.thumbnails.has(photo),
            LoadRequest::Detail(photo) => self.whole(photo).is_none(),
            LoadRequest::Part(photo, part) => {
                self.whole(photo).and_then(|it| it.part.as_ref()).is_none_or(|it| it.0 != part)
            }
        };
        let shown = open.chain(part).chain(thumbnails(|node| node.photo_share() > 0.0));
        shown.chain(foreseen.filter(|_| !self.waits)).filter(is_missing).take(MOST_REQUESTS).collect()
    }

    fn upload(&mut self, commands: &Commands, view: &GalleryView, loaded: Loaded, arrived: f64) -> Result<()> {
        match loaded.want {
            LoadRequest::Thumbnail(photo)
                if self.thumbnails.has(photo) || view.nodes.iter().any(|it| it.photo == photo) =>
            {
                self.thumbnails.upload(commands, photo, &loaded.levels, arrived)?
            }
            LoadRequest::Thumbnail(_) => {}
            LoadRequest::Detail(photo) => {
                let arrived = self.whole(photo).map_or(arrived, |earlier| earlier.arrived);
                self.full_size.retain(|whole| whole.photo != photo);
                if self.full_size.is_full() {
                    self.full_size.remove(self.full_size.iter().position(|it| !is_open(view, it.photo)).unwrap_or(0));
                }
                self.full_size.push(FullSize::new(commands, loaded, arrived, self.loader.sides()[1])?);
            }
            LoadRequest::Part(photo, part) => {
                for whole in &mut self.full_size {
                    let is_its_own = whole.photo == photo;
                    whole.is_shrunk &= !(is_its_own && loaded.failed);
                    let image =
                        (is_its_own && !loaded.failed).then(|| texture(commands, &loaded.levels)).transpose()?;
                    whole.part = image.map(|image| (part, image));
                }
            }
        }
        Ok(())
    }
}

/// The nodes in the frame or close to it, topmost first. Many more may lie outside, and need no thumbnail.
pub fn framed(view: &GalleryView) -> impl Iterator<Item = &NodeView> {
    let frame =
        Rect { min: Vec2::ZERO, max: view.frame.as_vec2() }.grown(FRAME_MARGIN * view.frame.min_element() as f32);
    view.nodes.iter().rev().filter(move |node| frame.contains(node.screen))
}

fn is_open(view: &GalleryView, photo: usize) -> bool {
    view.details.iter().any(|detail| detail.photo == photo)
}

#[cfg(test)]
mod tests;

//! The nodes' thumbnails, in texture arrays that are added as more nodes need them.

use std::collections::HashMap;

use anyhow::Result;
use glam::UVec2;

use crate::gpu::{Bind, Commands, Format, Image, ImageUse};
use crate::media::picture::Picture;

/// Filtered in linear light, so that fine detail keeps its brightness as a photo shrinks.
pub const FORMAT: Format = Format::R8G8B8A8_SRGB;
const PAGE_LAYERS: usize = 8;
/// Up to this many stay when no node needs them, for a visitor who comes back.
pub const SPARE: usize = 64;
/// A photo that arrives while it is showing fades in over this long.
const ARRIVAL_SECONDS: f64 = 0.25;

pub struct Thumbnails {
    pages: Vec<Image>,
    residents: HashMap<usize, Resident>,
    free: Vec<usize>,
    /// Counts the frames.
    frame: u64,
}

#[derive(Clone, Copy)]
struct Resident {
    /// Among the layers of all pages.
    layer: usize,
    arrived: f64,
    needed_frame: u64,
}

/// From 0 when a picture arrives to 1.
pub fn presence(arrived: f64, time: f64) -> f32 {
    ((time - arrived) / ARRIVAL_SECONDS).clamp(0.0, 1.0) as f32
}

impl Thumbnails {
    pub fn new(commands: &Commands, side: u32) -> Result<Self> {
        let (pages, free) = (vec![blank_page(commands, side)?], (0..PAGE_LAYERS).rev().collect());
        Ok(Self { pages, residents: HashMap::new(), free, frame: 0 })
    }

    pub fn side(&self) -> u32 {
        self.pages[0].size.x
    }

    pub fn has(&self, photo: usize) -> bool {
        self.residents.contains_key(&photo)
    }

    pub fn any_image(&self) -> Bind<'_> {
        Bind::Image(&self.pages[0])
    }

    /// Its page, its layer in that, and how far it has faded in. A photo that is not there has not at all.
    pub fn find(&self, photo: usize, time: f64) -> (Bind<'_>, f32, f32) {
        let (layer, presence) =
            self.residents.get(&photo).map_or((0, 0.0), |it| (it.layer, presence(it.arrived, time)));
        (Bind::Image(&self.pages[layer / PAGE_LAYERS]), (layer % PAGE_LAYERS) as f32, presence)
    }

    /// Begins a frame that needs these, and lets go of the others that no longer exist.
    pub fn keep(&mut self, needed: impl Iterator<Item = usize>, exists: impl Fn(usize) -> bool) {
        self.frame += 1;
        needed.for_each(|photo| _ = self.residents.entry(photo).and_modify(|it| it.needed_frame = self.frame));
        let gone = self.residents.extract_if(|&photo, it| it.needed_frame < self.frame && !exists(photo));
        self.free.extend(gone.map(|(_, it)| it.layer));
    }

    /// Takes the place of an earlier version of the photo, or of the one that has been needless longest.
    pub fn upload(&mut self, commands: &Commands, photo: usize, levels: &[Picture], arrived: f64) -> Result<()> {
        let resident = match self.residents.get(&photo) {
            Some(&earlier) => earlier,
            None => Resident { layer: self.vacate(commands)?, arrived, needed_frame: self.frame },
        };
        self.residents.insert(photo, resident);
        let levels = Vec::from_iter(levels.iter().map(|level| &level.rgba[..]));
        commands.write_image(&self.pages[resident.layer / PAGE_LAYERS], (resident.layer % PAGE_LAYERS) as u32, &levels)
    }

    fn vacate(&mut self, commands: &Commands) -> Result<usize> {
        let (layers, stalest) =
            (self.pages.len() * PAGE_LAYERS, self.residents.iter().min_by_key(|(_, it)| it.needed_frame));
        if let Some(layer) = self.free.pop() {
            return Ok(layer);
        }
        if let Some((&photo, &Resident { layer, .. })) =
            stalest.filter(|(_, it)| layers >= SPARE && it.needed_frame < self.frame)
        {
            self.residents.remove(&photo);
            return Ok(layer);
        }
        self.pages.push(blank_page(commands, self.side())?);
        self.free.extend(layers + 1..layers + PAGE_LAYERS);
        Ok(layers)
    }
}

fn blank_page(commands: &Commands, side: u32) -> Result<Image> {
    let purpose = ImageUse::TextureArray { count: PAGE_LAYERS as u32, levels: side.ilog2() + 1 };
    Image::new(commands.gpu(), "thumbnails", UVec2::splat(side), FORMAT, purpose)
        .inspect(|page| commands.clear_image(page))
}

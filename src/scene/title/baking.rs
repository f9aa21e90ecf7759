//! What a baked file holds after its settings: each shape's ink at two scales, and where its particles are born.

use std::path::Path;

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::sample::Sample;

use super::shape::PlacedShape;
use super::spawn_points::{SamplingKey, SpawnPoints};
use crate::core::files::Inputs;
use crate::media::text::{Artwork, Ink, InkPixel, Raster, Traits};
use crate::scene::MAX_PARTICLES;
use crate::scene::title::container::{self, DAMAGED, Reader};
use crate::scene::title::layers::Layers;

pub const MAX_TEXTS: usize = 64;
/// Powers of two, so that the sharp raster shrinks to whole pixels of a 4K frame.
const MAGNIFICATIONS: [f32; 4] = [16.0, 8.0, 4.0, 2.0];
/// A sharp raster is magnified more than twice only while it fits this many pixels, and its share of the limit.
const AMPLE_PIXELS: f32 = 3840.0 * 2160.0;
const MAX_MEGAPIXELS: f32 = 128.0;
/// Stands for the weight of a sample that has none.
const NO_WEIGHT: f32 = -1.0;

#[derive(Serialize, Deserialize)]
struct Contents {
    recipe: SamplingKey,
    step: f32,
    figures: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Entry {
    logo: bool,
    right_to_left: bool,
    letters: u16,
    /// In the artwork's units.
    size: Vec2,
    /// Pixels to a unit, in each raster.
    scales: [f32; 2],
    #[serde(rename = "grains")]
    particles: usize,
}

pub fn write(
    path: &Path,
    inputs: &Inputs,
    settings: &Layers,
    figures: &[PlacedShape],
    spawn_points: SpawnPoints,
) -> Result<()> {
    let room = AMPLE_PIXELS.min(0.5e6 * MAX_MEGAPIXELS / figures.len() as f32);
    let entry = |(shape, samples): (&PlacedShape, &Vec<Sample>)| {
        let Traits { is_logo, right_to_left, letters } = shape.artwork.traits;
        let fits = |&times: &f32| {
            let size = shape.ink.size.as_vec2() * times;
            size.element_product() <= room && size.max_element() <= Ink::MAX_SIDE as f32
        };
        let scales = [1.0, MAGNIFICATIONS.into_iter().find(fits).unwrap_or(2.0)].map(|times| times * shape.scale);
        Entry {
            logo: is_logo,
            right_to_left,
            letters,
            size: shape.artwork.ink_size(),
            scales,
            particles: samples.len(),
        }
    };
    let SpawnPoints { recipe, step, samples } = spawn_points;
    let contents = Contents { recipe, step, figures: figures.iter().zip(&samples).map(entry).collect() };
    container::write(path, inputs, |writer| {
        contents.check_limits()?;
        writer.line(&settings.stored())?;
        writer.line(&contents)?;
        for ((entry, shape), samples) in contents.figures.iter().zip(figures).zip(&samples) {
            writer.array(&shape.ink.pixels, pixel_bytes)?;
            writer.array(&shape.artwork.rasterize(entry.scales[1])?.pixels, pixel_bytes)?;
            writer.array(samples, sample_bytes)?;
        }
        Ok(())
    })
}

pub fn read(path: &Path) -> Result<(Vec<Artwork>, SpawnPoints)> {
    container::read(path, |reader| {
        reader.line::<IgnoredAny>()?;
        let contents: Contents = reader.line()?;
        contents.check_limits()?;
        let Contents { recipe, step, figures } = contents;
        ensure!(step.is_normal() && step > 0.0 && !figures.is_empty(), DAMAGED);
        let (artworks, samples) = figures.iter().map(|entry| entry.read(reader)).collect::<Result<_>>()?;
        Ok((artworks, SpawnPoints { recipe, step, samples }))
    })
}

impl Contents {
    fn check_limits(&self) -> Result<()> {
        let particles = self.figures.iter().fold(0, |all: usize, entry| all.saturating_add(entry.particles));
        let rasters = self.figures.iter().flat_map(|entry| entry.scales.map(|scale| (entry.size * scale).abs() + 5.0));
        ensure!(
            self.figures.len() <= MAX_TEXTS
                && particles <= MAX_PARTICLES
                && rasters.map(Vec2::element_product).sum::<f32>() <= MAX_MEGAPIXELS * 1e6,
            "a baked title holds at most {MAX_TEXTS} texts, {MAX_PARTICLES} particles and {MAX_MEGAPIXELS} million \
             pixels of ink: split it into several"
        );
        Ok(())
    }
}

impl Entry {
    fn read(&self, reader: &mut Reader) -> Result<(Artwork, Vec<Sample>)> {
        let &Self { logo, right_to_left, letters, size, scales, particles } = self;
        let is_positive = |value: &f32| value.is_normal() && *value > 0.0;
        ensure!(size.to_array().iter().chain(&scales).all(is_positive) && particles > 0, DAMAGED);
        let mut raster = |pixels_per_unit: f32| {
            let blank = Ink::blank(size * pixels_per_unit, letters)?;
            let pixels = reader.array(blank.pixels.len(), pixel_of)?;
            ensure!(pixels.iter().all(|pixel| pixel.letter < letters), DAMAGED);
            Ok(Raster { pixels_per_unit, ink: Ink { pixels, ..blank } })
        };
        let rasters = [raster(scales[0])?, raster(scales[1])?];
        let samples = reader.array(particles, sample_of)?;
        let far_corner = rasters[0].ink.size.as_vec2();
        let is_sound = |&Sample { position, weight }: &Sample| {
            position.clamp(Vec2::ZERO, far_corner) == position && weight.is_none_or(|it| (0.0..=1.0).contains(&it))
        };
        ensure!(samples.iter().all(is_sound), DAMAGED);
        Ok((Artwork::from_rasters(rasters, size, Traits { is_logo: logo, right_to_left, letters }), samples))
    }
}

fn pixel_bytes(pixel: &InkPixel) -> [u8; 7] {
    let ([red, green, blue], [low, high]) = (pixel.colour.unwrap_or_default(), pixel.letter.to_le_bytes());
    [pixel.coverage, pixel.colour.is_some().into(), red, green, blue, low, high]
}

fn pixel_of([coverage, has_colour, red, green, blue, letter @ ..]: [u8; 7]) -> InkPixel {
    InkPixel { coverage, colour: (has_colour != 0).then_some([red, green, blue]), letter: u16::from_le_bytes(letter) }
}

fn sample_bytes(sample: &Sample) -> [u8; 12] {
    bytemuck::cast(sample.position.extend(sample.weight.unwrap_or(NO_WEIGHT)).to_array().map(f32::to_le_bytes))
}

fn sample_of(bytes: [u8; 12]) -> Sample {
    let values = Vec3::from_array(bytemuck::cast::<_, [[u8; 4]; 3]>(bytes).map(f32::from_le_bytes));
    Sample { position: values.truncate(), weight: (values.z != NO_WEIGHT).then_some(values.z) }
}

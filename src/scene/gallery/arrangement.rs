//! Which photo each plot holds: a function of the plot, the album and the settings, and never of the way there.
//!
//! By date or by tag, the ground is cut into bands that lie side by side along x, repeat, and run on for ever along z.
//! A shuffle is one band with no edges. Within a band, photos are placed by consistent hashing, so that one more moves
//! few others: a plot's low coordinate bits lead down a binary trie of the photos' hashes, which keeps neighbours from
//! sharing a photo, and rendezvous hashing chooses among the last few, which gives each about as many places.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec3Swizzles};
use strum::{Display, EnumString, VariantNames};

use super::camera::HOME;
use super::sites::{Site, Sites, ring};
use crate::core::math::Random;
use crate::media::album::{Catalogue, Listed, Query};

/// The trie is followed until no more than this many photos are left.
const BUCKET: usize = 4;
/// A band is the power of two of plots that is nearest to this, in world units.
const BAND_WIDTH: f64 = 420.0;
/// Dates that span more years than this are grouped by decade.
const MOST_SINGLE_YEARS: u16 = 12;
/// How far the search for a photo's place goes, in repeats of its bucket.
const FURTHEST_RING: i32 = 200;

/// Where a gallery's photos lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Arrange {
    /// Mixed evenly.
    #[default]
    Shuffle,
    /// In a band for each decade or year, with the later ones to the right.
    Date,
    /// In a band for each tag.
    Tag,
}

/// All that an arrangement depends on, besides the catalogue.
#[derive(Clone, Default, PartialEq)]
pub struct Request {
    pub arrange: Arrange,
    pub seed: u64,
    /// The setting, which the visitor's choice can only narrow.
    pub filter: String,
    pub choice: Query,
}

/// What the photos of a band share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Years(Period),
    /// The catalogue's index.
    Tag(usize),
    Rest,
}

/// A year or a decade.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Period {
    pub first: u16,
    pub last: u16,
}

impl Period {
    pub fn years(self) -> RangeInclusive<u16> {
        self.first..=self.last
    }
}

#[derive(Default)]
pub struct Arrangement {
    pub catalogue: Arc<Catalogue>,
    /// The photos that match, as next and previous go through them.
    pub order: Vec<usize>,
    /// What a visitor can choose: periods in order, then tags from the commonest. Each with whether it would leave any
    /// photo, given the rest of the choice.
    pub choices: Vec<(Group, bool)>,
    /// Each photo's place in `order`, its first band and its hash.
    index: HashMap<usize, (usize, usize, u64)>,
    bands: Vec<Band>,
    is_banded: bool,
}

struct Band {
    group: Group,
    /// Hashes and numbers, rising.
    photos: Vec<(u64, usize)>,
}

impl Arrangement {
    pub fn new(catalogue: Arc<Catalogue>, request: &Request) -> Self {
        let is_exhibited = catalogue.matcher(&catalogue.query_of(&request.filter));
        let exhibited = Vec::from_iter(catalogue.photos().iter().filter(|photo| is_exhibited(photo)));
        let (is_chosen, period_of) = (catalogue.matcher(&request.choice), periods(&exhibited));
        let mut chosen = Vec::from_iter(exhibited.iter().copied().filter(|photo| is_chosen(photo)));
        let chosen_tag = request.choice.tag.as_ref().or(catalogue.query_of(&request.filter).tag.as_ref()).cloned();
        let is_banded_by = |tag: usize| chosen_tag.as_ref().is_none_or(|name| catalogue.tag_name(tag, "") == name);
        let groups_of = |photo: &Listed| -> Vec<Group> {
            let groups: Vec<_> = match request.arrange {
                Arrange::Shuffle => Vec::new(),
                Arrange::Date => period_of(photo).into_iter().collect(),
                Arrange::Tag => photo.tags.iter().copied().filter(|&tag| is_banded_by(tag)).map(Group::Tag).collect(),
            };
            if groups.is_empty() { vec![Group::Rest] } else { groups }
        };
        let is_by_date = request.arrange == Arrange::Date || request.choice.years.is_some();
        chosen.sort_by_cached_key(|photo| (groups_of(photo)[0], photo.date.filter(|_| is_by_date)));

        let hash_of = |photo: &Listed| Random::hash_of(request.seed, catalogue.album.name(photo.number).unwrap_or(""));
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for photo in &chosen {
            groups_of(photo)
                .into_iter()
                .for_each(|it| members.entry(it).or_default().push((hash_of(photo), photo.number)));
        }
        let mut bands = Vec::from_iter(members.into_iter().map(|(group, photos)| Band { group, photos }));
        bands.iter_mut().for_each(|band| band.photos.sort_unstable());
        let entry = |(rank, photo): (usize, &&Listed)| {
            let first = groups_of(photo)[0];
            (photo.number, (rank, bands.partition_point(|band| band.group < first), hash_of(photo)))
        };
        Self {
            order: chosen.iter().map(|photo| photo.number).collect(),
            choices: choices(&catalogue, &exhibited, &request.choice, &period_of),
            index: chosen.iter().enumerate().map(entry).collect(),
            is_banded: bands.iter().any(|band| band.group != Group::Rest),
            bands,
            catalogue: catalogue.clone(),
        }
    }

    /// A photo's place in [`Self::order`]; none if it is not among them.
    pub fn rank_of(&self, photo: usize) -> Option<usize> {
        self.index.get(&photo).map(|&(rank, ..)| rank)
    }

    /// None only if no photo matches.
    pub fn photo_at(&self, plot: IVec2, sites: &Sites) -> Option<usize> {
        let grid = self.grid(sites);
        let band = self.bands.get(grid.band_at(plot.x).rem_euclid(self.bands.len().max(1) as i32) as usize)?;
        let (bucket, _) = band.descend(|depth| {
            let (axis, bit) = grid.bit_at(depth);
            (plot - IVec2::X * grid.first_column)[axis] >> bit.min(31) & 1 == 1
        });
        let key = u64::from(plot.x as u32) << 32 | u64::from(plot.y as u32);
        bucket.iter().max_by_key(|(hash, _)| Random::new(*hash, key).bits()).map(|&(_, photo)| photo)
    }

    /// One of a photo's sites, about as near to a point as any.
    pub fn site_of(&self, photo: usize, near: DVec2, sites: &mut Sites) -> Option<Site> {
        let (&(_, band, hash), grid) = (self.index.get(&photo)?, self.grid(sites));
        let is_set = |depth: u32| hash >> (63 - depth) & 1 == 1;
        // Its bucket is on a lattice of plots, so only those are tried.
        let (mut first, mut stride) = (IVec2::ZERO, IVec2::ONE);
        for depth in 0..self.bands[band].descend(is_set).1.min(24) {
            let (axis, bit) = grid.bit_at(depth);
            first[axis] |= i32::from(is_set(depth)) << bit;
            stride[axis] = 2 << bit;
        }
        let mut centre = sites.plot_at(near);
        if self.is_banded {
            let (here, count) = (grid.band_at(centre.x), self.bands.len() as i32);
            let nearest = here + (band as i32 - here + count / 2).rem_euclid(count) - count / 2;
            centre.x = grid.middle_of(nearest);
        }
        let first = first + IVec2::X * grid.first_column;
        let centre = first + (centre - first + (stride - 1) / 2).div_euclid(stride) * stride;
        (0..FURTHEST_RING).find_map(|radius| {
            let plots = ring(radius).map(|offset| centre.saturating_add(offset.saturating_mul(stride)));
            let holding = Vec::from_iter(plots.filter(|&plot| self.photo_at(plot, sites) == Some(photo)));
            let found = holding.into_iter().filter_map(|plot| sites.in_plot(plot));
            found.min_by_key(|site| site.world.xz().distance(near) as u64)
        })
    }

    pub fn grid(&self, sites: &Sites) -> BandGrid {
        if !self.is_banded {
            return BandGrid { width_bits: BandGrid::ENDLESS, first_column: 0 };
        }
        let width_bits = (BAND_WIDTH / sites.plot_size()).log2().round().max(0.0) as u32;
        BandGrid { width_bits, first_column: sites.plot_at(HOME).x - (1 << width_bits) / 2 }
    }

    /// The bands' groups from left to right, after which they repeat. Empty for a shuffle.
    pub fn groups(&self) -> impl Iterator<Item = Group> {
        self.bands.iter().filter(|_| self.is_banded).map(|band| band.group)
    }
}

/// How bands lie on the plots. Band 0 is where the opening flight lands.
#[derive(Clone, Copy)]
pub struct BandGrid {
    width_bits: u32,
    first_column: i32,
}

impl BandGrid {
    const ENDLESS: u32 = 30;

    /// In plots.
    pub fn width(self) -> i32 {
        1 << self.width_bits
    }

    pub fn band_at(self, column: i32) -> i32 {
        (column - self.first_column) >> self.width_bits
    }

    pub fn middle_of(self, band: i32) -> i32 {
        self.first_column + band * self.width() + self.width() / 2
    }

    /// The axis and the bit of a plot's coordinates that decide a level of the trie.
    fn bit_at(self, depth: u32) -> (usize, u32) {
        if depth < 2 * self.width_bits { (depth as usize % 2, depth / 2) } else { (1, depth - self.width_bits) }
    }
}

impl Band {
    /// The bucket that some turns lead to, and its depth. A turn towards no photos goes the other way.
    fn descend(&self, turns_up: impl Fn(u32) -> bool) -> (&[(u64, usize)], u32) {
        let (mut photos, mut depth) = (&self.photos[..], 0);
        while photos.len() > BUCKET && depth < u64::BITS {
            let (low, high) = photos.split_at(photos.partition_point(|(hash, _)| hash >> (63 - depth) & 1 == 0));
            photos = if low.is_empty() || turns_up(depth) && !high.is_empty() { high } else { low };
            depth += 1;
        }
        (photos, depth)
    }
}

/// Gives a photo's decade, or its year where all the dates lie close together.
fn periods(photos: &[&Listed]) -> impl Fn(&Listed) -> Option<Group> + use<> {
    let years = || photos.iter().filter_map(|photo| Some(photo.date?.year));
    let is_long = years().min().zip(years().max()).is_some_and(|(first, last)| last - first >= MOST_SINGLE_YEARS);
    let length = if is_long { 10 } else { 1 };
    move |photo| {
        let first = photo.date?.year / length * length;
        Some(Group::Years(Period { first, last: first + length - 1 }))
    }
}

fn choices(
    catalogue: &Catalogue,
    photos: &[&Listed],
    choice: &Query,
    period_of: impl Fn(&Listed) -> Option<Group>,
) -> Vec<(Group, bool)> {
    let in_any_year = catalogue.matcher(&Query { years: None, ..choice.clone() });
    let under_any_tag = catalogue.matcher(&Query { tag: None, ..choice.clone() });
    let mut counts = BTreeMap::<Group, (usize, bool)>::new();
    for photo in photos {
        let (period, is_left) = (period_of(photo).map(|it| (it, in_any_year(photo))), under_any_tag(photo));
        for (group, is_left) in photo.tags.iter().map(|&tag| (Group::Tag(tag), is_left)).chain(period) {
            let (count, leaves_any) = counts.entry(group).or_default();
            (*count, *leaves_any) = (*count + 1, *leaves_any || is_left);
        }
    }
    // What every photo has is no choice.
    let mut counts = Vec::from_iter(counts.into_iter().filter(|(_, (count, _))| *count < photos.len()));
    counts.sort_by_key(|&(group, (count, _))| matches!(group, Group::Tag(_)).then_some(Reverse(count)));
    counts.into_iter().map(|(group, (_, leaves_any))| (group, leaves_any)).collect()
}

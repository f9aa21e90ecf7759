//! A device's prices, as they are stored and used.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::terms::{CPU, Term, kind_of, terms};
use crate::app::measure::bench_scene::Sample;
use crate::app::measure::report::Device;
use crate::app::measure::stored::{self, Stamp};
use crate::app::measure::work::Counted;
use crate::core::math::statistics::median;
use crate::gpu::PassTime;

/// No one thing takes a minute.
const MAX_PRICE_NS: f64 = 6e10;

/// The starts of keys that release 0.1 wrote, and what they are called now.
const RENAMED: [(&str, &str); 7] = [
    ("caption.frag", "text.frag"),
    ("node.frag.thumbnail", "node.frag"),
    ("node.frag.whole", "photo.frag"),
    ("shrink.frag", "downsample.frag"),
    ("patch.frag", "rectangle.frag"),
    ("grains", "particles"),
    ("grain fragments", "particle fragments"),
];

/// What `emberfield calibrate` found out about a device.
#[derive(Debug, Serialize, Deserialize)]
pub struct DeviceFile {
    #[serde(flatten)]
    pub(super) stamp: Stamp,
    pub device: Device,
    /// A frame's 95th percentile time over its usual time, when it is drawn again and again.
    pub jitter: f64,
    /// How far the prices miss the frames that they were fitted to, as a share of the time: the median.
    pub misfit: f64,
    /// For each pass, the price of each thing that it does.
    pub(super) nanoseconds: BTreeMap<String, BTreeMap<String, f64>>,
    /// The things that were found to have no price.
    #[serde(skip)]
    pub(super) unpriced: RefCell<BTreeSet<String>>,
}

impl DeviceFile {
    pub fn read(path: &Path) -> Result<Self> {
        let (mut file, name): (Self, _) =
            (stored::read(path, "a device file from emberfield calibrate")?, path.display());
        for prices in file.nanoseconds.values_mut() {
            *prices = std::mem::take(prices).into_iter().map(|(key, price)| (current_name(key), price)).collect();
        }
        let prices = || file.nanoseconds.values().flat_map(BTreeMap::values);
        ensure!(
            prices().all(|price| (0.0..MAX_PRICE_NS).contains(price))
                && prices().any(|&price| price > 0.0)
                && (1.0..100.0).contains(&file.jitter),
            "{name} holds times that cannot be right: run emberfield calibrate again"
        );
        if file.stamp.emberfield != Stamp::current().emberfield {
            log::warn!("{name} is from emberfield {}, so estimates may be off: calibrate again", file.stamp.emberfield);
        }
        Ok(file)
    }

    pub fn estimate(&self, frame: &Counted) -> Sample {
        let mut sample =
            Sample { time: frame.time, frame_ms: 0.0, cpu_ms: 0.0, passes: Vec::new(), limits: Vec::new() };
        for term in terms(frame) {
            let ms = self.price_ns(&term) * term.amount / 1e6;
            sample.frame_ms += ms;
            match sample.passes.iter_mut().find(|pass| pass.name == term.pass) {
                Some(pass) => pass.gpu_ms += ms,
                None if term.pass == CPU => sample.cpu_ms += ms,
                None => sample.passes.push(PassTime { name: term.pass, gpu_ms: ms }),
            }
        }
        sample
    }

    /// A price that the file lacks is noted, and is guessed from those of its kind.
    fn price_ns(&self, term: &Term) -> f64 {
        if let Some(&price) = self.nanoseconds.get(term.pass).and_then(|prices| prices.get(&term.name)) {
            return price;
        }
        self.unpriced.borrow_mut().insert(format!("{}: {}", term.pass, term.name));
        let all = self.nanoseconds.values().flatten();
        median(all.filter(|(name, _)| kind_of(name) == kind_of(&term.name)).map(|(_, &price)| price))
    }
}

fn current_name(key: String) -> String {
    RENAMED.iter().find_map(|(old, new)| Some(format!("{new}{}", key.strip_prefix(old)?))).unwrap_or(key)
}

//! Whose turn it is among the photos.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The least goes next.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    nodes: u32,
    /// A photo that was added to a running gallery goes before the rest.
    is_settled: bool,
    /// The turn at which it was last on the ground; 0 if it never was.
    last_turn: u64,
    /// The turn at which it was last opened, likewise.
    last_opened: u64,
}

/// Hands out the least recently shown photo, and repeats one only when all are on the ground.
#[derive(Clone)]
pub struct PhotoQueue {
    photos: BTreeMap<usize, Priority>,
    broken: Vec<usize>,
    turn: u64,
}

impl PhotoQueue {
    pub fn new(photos: usize) -> Self {
        let settled = Priority { is_settled: true, ..Priority::default() };
        Self { photos: (0..photos).map(|photo| (photo, settled)).collect(), broken: Vec::new(), turn: 0 }
    }

    /// Takes these photos in place of its own. Returns how many are new.
    pub fn replace(&mut self, photos: impl Iterator<Item = usize>, broken: Vec<usize>) -> usize {
        let before = std::mem::take(&mut self.photos);
        self.photos = photos.map(|photo| (photo, before.get(&photo).copied().unwrap_or_default())).collect();
        self.broken = broken;
        self.photos.keys().filter(|photo| !before.contains_key(photo)).count()
    }

    pub fn has(&self, photo: usize) -> bool {
        self.photos.contains_key(&photo)
    }

    /// The greatest has been seen enough: it is on the most nodes, or has been on the ground longest.
    pub fn staleness(&self, photo: usize) -> Option<(u32, Reverse<u64>)> {
        self.photos.get(&photo).map(|it| (it.nodes, Reverse(it.last_turn)))
    }

    pub fn next(&self) -> Option<usize> {
        self.photos.iter().min_by_key(|(_, standing)| **standing).map(|(&photo, _)| photo)
    }

    /// The least should be opened next: the longest unopened, then the latest to be added. None if it cannot be shown.
    pub fn place_in_queue(&self, photo: usize) -> Option<(u64, Reverse<usize>)> {
        self.photos.get(&photo).filter(|_| !self.broken.contains(&photo)).map(|it| (it.last_opened, Reverse(photo)))
    }

    pub fn take(&mut self, photo: usize) {
        self.stamp(photo, |it, turn| Priority { nodes: it.nodes + 1, is_settled: true, last_turn: turn, ..it });
    }

    pub fn give_back(&mut self, photo: usize) {
        self.stamp(photo, |it, turn| Priority { nodes: it.nodes - 1, last_turn: turn, ..it });
    }

    pub fn open(&mut self, photo: usize) {
        self.stamp(photo, |it, turn| Priority { last_opened: turn, ..it });
    }

    fn stamp(&mut self, photo: usize, change: impl FnOnce(Priority, u64) -> Priority) {
        self.turn += 1;
        self.photos.entry(photo).and_modify(|standing| *standing = change(*standing, self.turn));
    }
}

//! Whose turn it is among the photos.

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    nodes: u32,
    /// The turn at which it was last on the ground; 0 if it never was.
    last_turn: u64,
}

/// Hands out the least recently shown photo, and repeats one only when all are on the ground.
pub struct Rota {
    photos: Vec<Standing>,
    turn: u64,
}

impl Rota {
    pub fn new(photos: usize) -> Self {
        Self { photos: vec![Standing::default(); photos], turn: 0 }
    }

    pub fn next(&self) -> Option<usize> {
        (0..self.photos.len()).min_by_key(|&photo| self.photos[photo])
    }

    pub fn take(&mut self, photo: usize) {
        self.stamp(photo).nodes += 1;
    }

    pub fn give_back(&mut self, photo: usize) {
        self.stamp(photo).nodes -= 1;
    }

    fn stamp(&mut self, photo: usize) -> &mut Standing {
        self.turn += 1;
        self.photos[photo].last_turn = self.turn;
        &mut self.photos[photo]
    }
}

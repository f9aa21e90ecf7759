//! What is asked of the loader, and what it answers.

use crate::media::picture::{Caption, Part, Picture};

/// Something to load, by the photo's number in the album.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LoadRequest {
    /// Its centre square, for a node.
    Thumbnail(usize),
    /// All of it, for the detail view.
    Detail(usize),
    /// A part of it, for a detail view that is magnified.
    Part(usize, Part),
}

impl LoadRequest {
    /// The photo's number in the album.
    pub fn photo(self) -> usize {
        let (Self::Thumbnail(photo) | Self::Detail(photo) | Self::Part(photo, _)) = self;
        photo
    }
}

/// The answer to a [`LoadRequest`]. Until it is released, it comes again unasked whenever its file or caption changes.
#[derive(Debug)]
pub struct Loaded {
    /// What was asked for.
    pub want: LoadRequest,
    /// The picture, then each of its mipmaps.
    pub levels: Vec<Picture>,
    /// Empty for a thumbnail.
    pub caption: Caption,
    /// The levels are a warm gradient.
    pub failed: bool,
}

//! One file of an album.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::facts::Facts;
use super::sidecars;
use crate::media::picture::{Caption, Encoded};

pub struct Entry {
    pub number: usize,
    /// The path inside the album, with `/`.
    pub name: String,
    pub source: PhotoSource,
    /// None where its own text is shown.
    pub caption: Option<Caption>,
    pub facts: Facts,
    pub sidecars: Vec<PathBuf>,
}

impl Entry {
    pub fn new(name: &str, source: PhotoSource) -> Self {
        Self { number: 0, name: name.into(), source, caption: None, facts: Facts::default(), sidecars: Vec::new() }
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.source {
            PhotoSource::File(path) => Some(path),
            PhotoSource::BuiltIn(_) => None,
        }
    }

    pub fn read(&self) -> Result<Encoded<'static>> {
        match &self.source {
            PhotoSource::File(path) => Encoded::read(path),
            PhotoSource::BuiltIn(bytes) => Ok(Encoded::borrow(bytes)),
        }
    }

    /// What its sidecars say, and then what is inside it.
    pub fn own_text(&self, inside: Caption) -> Caption {
        self.sidecars.iter().rfold(inside, |later, sidecar| sidecars::read(sidecar).or(later))
    }

    /// The caption to show, given the text inside its file.
    pub fn caption_or(&self, inside: Caption) -> Caption {
        self.caption.clone().unwrap_or_else(|| self.own_text(inside))
    }
}

pub enum PhotoSource {
    File(PathBuf),
    BuiltIn(&'static [u8]),
}

/// A file that would not be shown.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Skipped {
    /// Its path inside the folder.
    pub file: String,
    /// Why, and what to do.
    pub reason: String,
}

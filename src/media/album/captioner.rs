//! Decides where each photo's caption comes from. A photo's own text may be private, so it is never a fallback.

use super::listing::Listing;
use super::names::folder_of;
use anyhow::Result;
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use strum::{Display, EnumString, VariantNames};

use super::captions::{Captions, MAX_FILE_MIB};
use super::facts::Facts;
use super::{Caption, FolderScan, Names};
use crate::core::files::{self, Inputs};

/// Where a gallery's captions come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum CaptionSource {
    /// A table alone in the folders that have one, and elsewhere each photo's own text.
    #[default]
    Auto,
    /// `captions.csv` alone.
    Table,
    /// A photo's own text, unless a table has a row for it.
    Embedded,
    /// There are no captions.
    None,
}

/// Captions one listing of an album after another, and remembers its tables in between.
#[derive(Default)]
pub struct Captioner {
    source: CaptionSource,
    /// Where copies of the last good tables outlive the process.
    state_folder: Option<PathBuf>,
    /// By the table's path.
    last_good: HashMap<PathBuf, Vec<u8>>,
    /// The folders that have had a table. An editor may remove one for a moment as it saves.
    folders_with_table: BTreeSet<String>,
}

impl Captioner {
    pub fn new(source: CaptionSource, state_folder: Option<PathBuf>) -> Self {
        Self { source, state_folder, ..Self::default() }
    }

    /// Lists a folder and captions its photos.
    pub(super) fn scan(&mut self, folder: &Path) -> Result<FolderScan> {
        let Listing { photos, caption_files, misnamed_caption_files, skipped, stamps } = Listing::of(folder)?;
        let tables = caption_files.iter().map(|(_, path)| path.clone()).collect();
        let mut scan = FolderScan { photos, skipped, tables, stamps, ..FolderScan::default() };
        self.caption(&mut scan, &caption_files, &misnamed_caption_files);
        Ok(scan)
    }

    /// `tables` are the album's `captions.csv` files, deepest first. `misnamed` were seemingly meant as such.
    fn caption(&mut self, scan: &mut FolderScan, tables: &[(String, PathBuf)], misnamed: &[String]) {
        let (mut captions, mut unreadable_folders) = (Captions::default(), BTreeSet::new());
        if self.source != CaptionSource::None && !tables.is_empty() {
            let names = Names::new(&scan.photos);
            for (name, path) in tables {
                let read = files::read(path, MAX_FILE_MIB)
                    .and_then(|bytes| captions.add(name, &bytes, &names).map(|()| bytes));
                match read {
                    Ok(bytes) => self.keep(path, bytes),
                    Err(error) => {
                        let is_replaced =
                            self.last_good(path).is_some_and(|bytes| captions.add(name, &bytes, &names).is_ok());
                        let outcome = if is_replaced { "; its last good version shows" } else { "" };
                        scan.table_errors.push(format!("cannot read {name}: {error}{outcome}"));
                        unreadable_folders.extend((!is_replaced).then(|| folder_of(name).to_owned()));
                    }
                }
            }
        }
        let names = tables.iter().map(|(name, _)| name).chain(misnamed);
        self.folders_with_table.extend(names.map(|name| folder_of(name).to_owned()));
        for (index, photo) in scan.photos.iter_mut().enumerate() {
            let shows_own_text = match self.source {
                CaptionSource::Auto => !is_under(&photo.name, &self.folders_with_table),
                // A table that cannot be read may have a blank row for it.
                CaptionSource::Embedded => !is_under(&photo.name, &unreadable_folders),
                CaptionSource::Table | CaptionSource::None => false,
            };
            let row = captions.by_photo.remove(&index);
            (photo.caption, photo.facts) = row
                .map_or(((!shows_own_text).then(Caption::default), Facts::default()), |row| {
                    (Some(row.caption), row.facts)
                });
        }
        (scan.problems, scan.notes) = (captions.problems, captions.notes);
    }

    fn keep(&mut self, table: &Path, bytes: Vec<u8>) {
        if self.last_good.get(table) != Some(&bytes)
            && let Some(copy) = self.copy_of(table)
            && let Err(error) = files::write(&copy, &bytes, &Inputs::default())
        {
            log::warn!("{error:#}");
        }
        self.last_good.insert(table.to_owned(), bytes);
    }

    fn last_good(&self, table: &Path) -> Option<Vec<u8>> {
        self.last_good.get(table).cloned().or_else(|| fs::read(self.copy_of(table)?).ok())
    }

    fn copy_of(&self, table: &Path) -> Option<PathBuf> {
        Some(files::last_good_copy(self.state_folder.as_ref()?, table))
    }
}

fn is_under(name: &str, folders: &BTreeSet<String>) -> bool {
    folders.contains("") || name.match_indices('/').any(|(slash, _)| folders.contains(&name[..=slash]))
}

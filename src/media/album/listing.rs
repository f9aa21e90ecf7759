//! Finds the photos in a folder, by name wherever that is enough.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::sidecars::Sidecars;
use super::{Entry, PhotoSource, Skipped, captions};
use crate::core::files::Stamps;
use crate::media::picture::{self, FORMATS};

const MAX_FILES: usize = 500_000;

/// What a folder holds. Names are paths inside it, with `/`.
#[derive(Default)]
pub struct Listing {
    pub photos: Vec<Entry>,
    pub caption_files: Vec<(String, PathBuf)>,
    /// Files that were seemingly meant as `captions.csv`.
    pub misnamed_caption_files: Vec<String>,
    pub skipped: Vec<Skipped>,
    pub stamps: Stamps,
}

impl Listing {
    pub fn of(folder: &Path) -> Result<Self> {
        Self::of_at_most(folder, MAX_FILES)
    }

    pub(super) fn of_at_most(folder: &Path, max_files: usize) -> Result<Self> {
        let cannot_open = || format!("cannot open the photo folder {}", folder.display());
        let root = folder.canonicalize().with_context(cannot_open)?;
        ensure!(root.is_dir(), "{} is a file; name the folder that holds the photos", folder.display());
        let mut walk = Walk {
            listing: Self::default(),
            trees: vec![root.clone()],
            folders: Vec::new(),
            sidecars: Sidecars::default(),
            files_left: max_files + 1,
        };
        // The name may be a link, which can be pointed elsewhere.
        walk.listing.stamps.add(folder);
        walk.read_folder("", &root).with_context(cannot_open)?;
        while walk.files_left > 0
            && let Some((name, path)) = walk.folders.pop()
        {
            walk.listing.stamps.add(&path);
            if let Err(error) = walk.read_folder(&format!("{name}/"), &path) {
                walk.skip(name, format!("the folder cannot be read: {error}"));
            }
        }
        ensure!(
            walk.files_left > 0,
            "{} holds more than {max_files} files; name one of its subfolders, or move some out",
            folder.display()
        );
        let mut listing = walk.listing;
        listing.photos.iter_mut().for_each(|photo| photo.sidecars = walk.sidecars.of(&photo.name));
        listing.photos.sort_by(|a, b| a.name.cmp(&b.name));
        listing.skipped.sort();
        // The deepest first: a subfolder's own captions come before those of the folders around it.
        listing.caption_files.sort_by_key(|(name, _)| std::cmp::Reverse(name.matches('/').count()));
        Ok(listing)
    }
}

struct Walk {
    listing: Listing,
    /// The real paths of the album's folder and of the linked folders.
    trees: Vec<PathBuf>,
    /// Still to be read.
    folders: Vec<(String, PathBuf)>,
    sidecars: Sidecars,
    /// Reaches 0 with the first file past the limit.
    files_left: usize,
}

impl Walk {
    fn read_folder(&mut self, prefix: &str, folder: &Path) -> io::Result<()> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            if is_system_file(&name) {
                continue;
            }
            self.files_left -= usize::from(!is_sidecar(&name) && !entry.file_type().is_ok_and(|kind| kind.is_dir()));
            if self.files_left == 0 {
                return Ok(());
            }
            entries.push(entry);
        }
        // Which of two links to one folder is followed must not depend on the file system.
        entries.sort_by_cached_key(DirEntry::file_name);
        for entry in entries {
            let file_name = entry.file_name().to_string_lossy().into_owned();
            let (name, lower_case) = (format!("{prefix}{file_name}"), file_name.to_lowercase());
            if let Err(error) = self.add(&entry, &name, &lower_case) {
                self.listing.misnamed_caption_files.extend((lower_case == captions::FILE_NAME).then(|| name.clone()));
                self.skip(name, format!("it cannot be opened: {error}"));
            }
        }
        Ok(())
    }

    fn add(&mut self, entry: &DirEntry, name: &str, lower_case: &str) -> io::Result<()> {
        let (path, mut kind) = (entry.path(), entry.file_type()?);
        if kind.is_symlink() {
            kind = fs::metadata(&path)?.file_type();
            if kind.is_dir() && !self.admit_tree(path.canonicalize()?) {
                return Ok(());
            }
        }
        if kind.is_dir() {
            self.folders.push((name.into(), path));
        } else if kind.is_file() && lower_case == captions::FILE_NAME {
            self.listing.stamps.add(&path);
            self.listing.caption_files.push((name.into(), path));
        } else if kind.is_file() && is_sidecar(lower_case) {
            self.sidecars.insert(name, path);
        } else if kind.is_file() {
            match reason_to_skip(lower_case, &path) {
                Some(_) if lower_case.starts_with("caption") => {
                    self.listing.misnamed_caption_files.push(name.into());
                    let hint = "save it under that name as CSV UTF-8";
                    self.skip(name.into(), format!("captions are read only from {}; {hint}", captions::FILE_NAME));
                }
                Some(reason) => self.skip(name.into(), reason),
                None => self.listing.photos.push(Entry::new(name, PhotoSource::File(path))),
            }
        }
        Ok(())
    }

    /// A link into a listed folder would repeat its photos, and a link to one around it would loop and show others.
    fn admit_tree(&mut self, tree: PathBuf) -> bool {
        let is_new = self.trees.iter().all(|listed| !tree.starts_with(listed) && !listed.starts_with(&tree));
        if is_new {
            self.trees.push(tree);
        }
        is_new
    }

    fn skip(&mut self, file: String, reason: String) {
        self.listing.skipped.push(Skipped { file, reason });
    }
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// What systems, network drives and editors leave among photos. Bins and previews hold pictures that nobody chose.
fn is_system_file(lower_case: &str) -> bool {
    const NAMES: &str = "thumbs.db|ehthumbs.db|desktop.ini|picasa.ini|icon\r|__macosx|@eadir|@recycle|#recycle|\
        #snapshot|$recycle.bin|system volume information|lost+found";
    lower_case.starts_with('.')
        || lower_case.starts_with("~$")
        || NAMES.split('|').any(|name| name == lower_case)
        || matches!(extension(lower_case), "aae" | "thm" | "pp3" | "dop" | "lrdata")
}

fn is_sidecar(lower_case: &str) -> bool {
    matches!(extension(lower_case), "xmp" | "json") && lower_case != "captions.json"
}

fn reason_to_skip(lower_case: &str, path: &Path) -> Option<String> {
    Some(match extension(lower_case) {
        "jpg" | "jpeg" | "png" | "webp" | "tif" | "tiff" | "gif" | "heic" | "heif" | "avif" => return None,
        // Most of these pass for TIFF, whose first page is then a tiny preview.
        "dng" | "cr2" | "cr3" | "nef" | "nrw" | "arw" | "sr2" | "orf" | "raf" | "rw2" | "pef" | "srw" | "3fr"
        | "iiq" => "it is a camera's raw file; export it as JPEG".into(),
        "mov" | "mp4" | "m4v" | "avi" | "mkv" | "mts" | "webm" => "it is a video, and only photos are shown".into(),
        "part" | "partial" | "crdownload" | "tmp" => "it is an unfinished copy; let it finish, or delete it".into(),
        _ if picture::is_photo(path) => return None,

        _ => format!("it is not a {FORMATS} picture"),
    })
}

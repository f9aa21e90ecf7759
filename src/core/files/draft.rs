//! The one way that files are written: as a hidden draft, which takes the file's place only when it is whole.

use crate::core::error::OutputError;
use std::fs::{self, File, Metadata};
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::Inputs;
use super::staging::{Staging, remove_abandoned_drafts};

/// Linux's own limit.
const MAX_LINKS: usize = 40;

/// A file's next contents. Dropped unpublished, it leaves the file as it was.
pub struct Draft {
    /// The file that it will become, with every link followed.
    file: PathBuf,
    path: PathBuf,
    staging: Arc<Staging>,
    syncs: bool,
    is_private: bool,
}

impl Draft {
    /// Makes the file's folder, and refuses a file that cannot be written or is among the inputs.
    pub fn new(file: &Path, inputs: &Inputs) -> Result<Self> {
        let draft = Self::open(file, inputs, None)?;
        draft.file.parent().into_iter().for_each(remove_abandoned_drafts);
        Ok(draft)
    }

    /// For a cache entry or a status, which is written often and can be made again: it does not wait for the disk.
    /// The folder's owner calls [`remove_abandoned_drafts`].
    pub fn disposable(file: &Path) -> Result<Self> {
        Ok(Self { syncs: false, ..Self::open(file, &Inputs::default(), None)? })
    }

    /// For one of many files beside this one, such as the frames of a sequence. It does not wait for the disk.
    pub fn sibling(&self, file: &Path, inputs: &Inputs) -> Result<Self> {
        Ok(Self { syncs: false, ..Self::open(file, inputs, Some(&self.staging))? })
    }

    /// Only its owner may read the file, whatever the mode of an earlier one.
    pub fn private(self) -> Self {
        Self { is_private: true, ..self }
    }

    /// Where to write before publishing.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        fs::write(&self.path, contents)?;
        self.publish()
    }

    /// Fails with [`ErrorKind::AlreadyExists`] where [`Self::write`] would replace a file.
    pub fn write_new(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        fs::write(&self.path, contents)?;
        self.finish()?;
        Ok(tempfile::TempPath::try_from_path(&self.path)?.persist_noclobber(&self.file).map_err(|it| it.error)?)
    }

    /// Moves what has been written into place in one step.
    pub fn publish(&self) -> Result<()> {
        self.finish()?;
        Ok(fs::rename(&self.path, &self.file)?)
    }

    fn open(file: &Path, inputs: &Inputs, shared: Option<&Arc<Staging>>) -> Result<Self> {
        // The folder is made first: until then, `new/../photo.jpg` does not look like a file that exists.
        let file = follow_links(file)?;
        inputs.ensure_not_among(&file)?;
        match fs::metadata(&file) {
            Ok(earlier) => {
                ensure!(earlier.is_file(), "a folder or device has that name; choose another");
                ensure!(!earlier.permissions().readonly(), "the file is read-only; choose another name or remove it");
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
        let folder = file.parent().context("it has no folder")?;
        let staging = match shared.filter(|staging| staging.path_for(&file).is_some()) {
            Some(staging) => Arc::clone(staging),
            None => Staging::inside(folder)
                .map(Arc::new)
                .with_context(|| format!("the folder {} takes no new files; choose another", folder.display()))?,
        };
        let path = staging.path_for(&file).context("it has no name")?;
        // Some file systems forbid some names, which should not come to light only after the last frame.
        File::create(&path)?;
        Ok(Self { file, path, staging, syncs: true, is_private: false })
    }

    fn finish(&self) -> Result<()> {
        let draft = File::options().write(true).open(&self.path)?;
        self.set_access(&draft, fs::metadata(&self.file).ok());
        if self.syncs {
            draft.sync_all()?;
        }
        Ok(())
    }

    /// Keeps an earlier file's owner and mode. Failures are ignored, since FAT and some network drives have neither.
    #[cfg(unix)]
    fn set_access(&self, draft: &File, earlier: Option<Metadata>) {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
        let inherited = earlier.map(|earlier| {
            let has_group = fchown(draft, None, Some(earlier.gid())).is_ok();
            fchown(draft, Some(earlier.uid()), None).ok();
            // What the earlier group might do must not pass to another group.
            earlier.mode() & if has_group { 0o777 } else { 0o707 }
        });
        if let Some(mode) = self.is_private.then_some(0o600).or(inherited) {
            draft.set_permissions(fs::Permissions::from_mode(mode)).ok();
        }
    }

    /// Elsewhere a file takes its access from its folder.
    #[cfg(not(unix))]
    fn set_access(&self, _: &File, _: Option<Metadata>) {
        let _ = self.is_private;
    }
}

/// Writes a whole file. Its error names the file.
pub fn write(path: &Path, contents: impl AsRef<[u8]>, inputs: &Inputs) -> Result<()> {
    let written = if is_stream(path) {
        fs::write(path, contents).map_err(Into::into)
    } else {
        Draft::new(path, inputs).and_then(|draft| draft.write(contents))
    };
    written.with_context(|| cannot_write(path))
}

/// How every error about an output begins.
pub fn cannot_write(path: &Path) -> OutputError {
    OutputError(format!("cannot write {}", path.display()))
}

/// Whether it is a pipe or a device, such as `/dev/stdout`, which is written to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// The real path that writing to `file` would create or change. Its folder is made if it is missing.
pub fn follow_links(file: &Path) -> Result<PathBuf> {
    ensure!(!file.starts_with("~") || Path::new("~").exists(), "the shell left ~ as it is: write $HOME in its place");
    let mut path = path::absolute(file)?;
    for _ in 0..MAX_LINKS {
        let (folder, name) = path.parent().zip(path.file_name()).context("a folder has that name; choose another")?;
        fs::create_dir_all(folder).with_context(|| format!("cannot create the folder {}", folder.display()))?;
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            // Some Windows drives have no canonical form.
            Err(_) => return Ok(folder.canonicalize().unwrap_or_else(|_| folder.to_owned()).join(name)),
        }
    }
    bail!("it is a link that leads back to itself; choose another name")
}

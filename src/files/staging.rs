//! A hidden folder in which files are written until they are whole.

use std::fs;
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

/// The folder, removed with all it holds on drop. Unlike temporary files, files in it get ordinary permissions.
pub struct Staging(TempDir);

impl Staging {
    /// Makes the folder next to `file`, so that publishing is a rename, and proves that `file` can be written.
    pub fn beside(file: &Path) -> Result<Self> {
        ensure!(
            !file.starts_with("~") || Path::new("~").exists(),
            "the shell left ~ as it is: write $HOME in its place"
        );
        let file = path::absolute(file)?;
        let folder = file.parent().context("it has no folder")?;
        fs::create_dir_all(folder).with_context(|| format!("cannot create the folder {}", folder.display()))?;
        match fs::metadata(&file) {
            Ok(earlier) => {
                ensure!(earlier.is_file(), "a folder or device has that name; choose another");
                ensure!(!earlier.permissions().readonly(), "the file is read-only; choose another name or remove it");
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
        let staging = TempDir::with_prefix_in(".emberfield-", folder)
            .map(Self)
            .with_context(|| format!("the folder {} takes no new files; choose another", folder.display()))?;
        // Some file systems forbid some names, which should not come to light only after the last frame.
        fs::write(staging.draft_of(&file), [])?;
        Ok(staging)
    }

    /// The absolute path at which to write `file` before it is published.
    pub fn draft_of(&self, file: &Path) -> PathBuf {
        self.0.path().join(file.file_name().unwrap_or_default())
    }

    /// Moves the draft of `file` into place in one step.
    pub fn publish(&self, file: &Path) -> Result<()> {
        let draft = self.draft_of(file);
        ensure!(fs::metadata(&draft)?.len() > 0, "the encoder wrote nothing");
        Ok(fs::rename(draft, file)?)
    }
}

/// The file appears under its name only when it is whole.
pub fn write_whole(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let staging = Staging::beside(path)?;
    fs::write(staging.draft_of(path), contents)?;
    staging.publish(path)
}

/// Refuses an output that would replace one of the inputs, or a file inside one of them.
pub fn ensure_spared<'a>(inputs: impl IntoIterator<Item = &'a Path>, output: Option<&Path>) -> Result<()> {
    let Some((name, earlier)) = output.and_then(|path| Some((path.display(), path.canonicalize().ok()?))) else {
        return Ok(());
    };
    let mut inputs = inputs.into_iter().filter_map(|input| input.canonicalize().ok());
    ensure!(
        !inputs.any(|input| earlier.starts_with(input)),
        "{name} is among what this reads, and would be lost: write to another name"
    );
    Ok(())
}

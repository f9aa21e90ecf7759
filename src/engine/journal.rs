//! Files that follow a scene as it plays: the trace of its frames, and the recording of its input.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::core::files::{self, Draft, Inputs};
use crate::core::input::{Event, TimedEvent};

#[derive(Default)]
pub struct Journal {
    trace: Option<LineFile>,
    recording: Option<LineFile>,
}

impl Journal {
    /// Earlier files of those names stay until [`Self::publish`].
    pub fn create(trace: Option<&Path>, recording: Option<&Path>, inputs: &Inputs) -> Result<Self> {
        let create = |path: Option<&Path>| path.map(|path| LineFile::create(path, inputs)).transpose();
        Ok(Self { trace: create(trace)?, recording: create(recording)? })
    }

    /// Gives the files their names; later lines are added in place. An export does this last. A window does it
    /// first, so that the files can be followed, and hold whole lines however the program ends.
    pub fn publish(&mut self) -> Result<()> {
        self.trace.iter_mut().chain(&mut self.recording).try_for_each(LineFile::publish)
    }

    pub(super) fn frame(&mut self, line: impl FnOnce() -> Option<String>) -> Result<()> {
        let Some(trace) = &mut self.trace else { return Ok(()) };
        line().map_or(Ok(()), |line| trace.append(line))
    }

    pub(super) fn event(&mut self, time: f64, event: Event) -> Result<()> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        TimedEvent { time, event }.to_line().map_or(Ok(()), |line| recording.append(line))
    }
}

struct LineFile {
    name: PathBuf,
    file: File,
    /// None once it is published, and for a pipe.
    draft: Option<Draft>,
}

impl LineFile {
    fn create(path: &Path, inputs: &Inputs) -> Result<Self> {
        let create = || {
            let draft = (!files::is_stream(path)).then(|| Draft::new(path, inputs)).transpose()?;
            let file = File::create(draft.as_ref().map_or(path, Draft::path))?;
            anyhow::Ok(Self { name: path.to_owned(), file, draft })
        };
        create().with_context(|| files::cannot_write(path))
    }

    fn append(&mut self, line: String) -> Result<()> {
        self.file.write_all((line + "\n").as_bytes()).with_context(|| files::cannot_write(&self.name))
    }

    fn publish(&mut self) -> Result<()> {
        self.draft.take().map_or(Ok(()), |draft| draft.publish()).with_context(|| files::cannot_write(&self.name))
    }
}

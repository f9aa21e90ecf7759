//! Files that follow a scene as it plays: the trace of its frames, and the recording of its input.

use std::fs::File;
use std::io::{LineWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::input::{Event, Recorder};

#[derive(Default)]
pub struct Journal {
    trace: Option<(PathBuf, LineWriter<File>)>,
    recorder: Option<Recorder>,
}

impl Journal {
    pub fn create(trace: Option<&Path>, recording: Option<&Path>) -> Result<Self> {
        let create = |path: &Path| {
            let file = File::create(path).with_context(|| format!("cannot write the trace {}", path.display()))?;
            anyhow::Ok((path.to_owned(), LineWriter::new(file)))
        };
        Ok(Self { trace: trace.map(create).transpose()?, recorder: recording.map(Recorder::create).transpose()? })
    }

    pub(super) fn frame(&mut self, line: impl FnOnce() -> Option<String>) -> Result<()> {
        let Some((path, file)) = &mut self.trace else { return Ok(()) };
        let written = line().map_or(Ok(()), |line| writeln!(file, "{line}"));
        written.with_context(|| format!("cannot write the trace {}", path.display()))
    }

    pub(super) fn event(&mut self, seconds: f64, event: Event) -> Result<()> {
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.append(seconds, event))
    }
}

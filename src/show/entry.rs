//! One scene of a show: what was written for it, what has been set since, and the spec that these make.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;

use crate::core::files::Stamps;
use crate::scene::{Kind, SceneSpec};
use crate::settings::Assignment;

/// Follows a scene while its settings change, and while scenes are added around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SceneId(u64);

#[derive(Clone)]
pub struct SceneEntry {
    pub id: SceneId,
    pub kind: &'static Kind,
    pub spec: Arc<dyn SceneSpec>,
    /// Changes whenever a scene that was built from this entry must be built again.
    pub version: u64,
    /// From the file and the flags.
    pub(super) written: Arc<[Assignment]>,
    /// Set while the show plays. They beat what is written.
    overrides: Vec<Assignment>,
    /// The files that its settings name, as they were when it was read.
    stamps: Arc<Stamps>,
}

impl SceneEntry {
    pub fn new(kind: &'static Kind, written: Vec<Assignment>) -> Result<Self> {
        let (spec, mut stamps) = ((kind.resolve)(&written, None)?, Stamps::default());
        // A gallery follows its own folder.
        spec.settings().files().into_iter().filter(|file| !file.is_dir()).for_each(|file| stamps.add(file));
        let (written, stamps) = (written.into(), stamps.into());
        Ok(Self { id: SceneId(unique()), kind, spec, version: unique(), written, overrides: Vec::new(), stamps })
    }

    /// With one more override, in place of any earlier one of that setting.
    pub fn with(&self, assignment: Assignment) -> Result<Self> {
        let mut changed = self.clone();
        changed.overrides.retain(|earlier| earlier.name != assignment.name);
        changed.overrides.push(assignment);
        changed.resolve_after(self)
    }

    /// Takes over from the same scene in an earlier reading of the file, and keeps its assets if their files are unchanged.
    pub(super) fn succeeding(&self, earlier: &Self) -> Result<Self> {
        let successor = Self { id: earlier.id, ..self.clone() };
        if earlier.stamps.are_current() { successor.resolve_after(earlier) } else { Ok(successor) }
    }

    pub fn is_written_as(&self, other: &Self) -> bool {
        let mut pairs = self.written.iter().zip(&*other.written);
        self.kind.name == other.kind.name
            && self.written.len() == other.written.len()
            && pairs.all(|(a, b)| a.says_the_same_as(b))
    }

    fn resolve_after(self, earlier: &Self) -> Result<Self> {
        let spec = (self.kind.resolve)(&[&self.written, &self.overrides[..]].concat(), Some(&*earlier.spec))?;
        Ok(Self { version: if spec.needs_rebuild(&*earlier.spec) { unique() } else { earlier.version }, spec, ..self })
    }
}

fn unique() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

//! The changes that have been made in the panel and not yet saved.

use anyhow::Result;

use crate::engine::Director;
use crate::settings::Assignment;
use crate::show::{Group, Show};

/// Values are as they would be typed after a flag.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub group: Group,
    pub name: String,
    pub before: String,
    pub value: String,
}

#[derive(Default)]
pub struct Edits {
    pub all: Vec<Edit>,
    /// How often the show's file had been read again when they were last applied.
    reloads: u64,
}

impl Edits {
    pub fn find(&self, group: Group, name: &str) -> Option<&Edit> {
        self.all.iter().find(|edit| edit.group == group && edit.name == name)
    }

    /// Plays a new value, and remembers the one that is saved.
    pub fn set(&mut self, director: &mut Director, group: Group, name: &str, value: &str) -> Result<()> {
        let before = self.find(group, name).map(|edit| edit.before.clone()).or(value_in(&director.show, group, name));
        director.set(group, Assignment::flag(name, value))?;
        self.all.retain(|edit| edit.group != group || edit.name != name);
        let changed = before.zip(value_in(&director.show, group, name)).filter(|(before, value)| before != value);
        self.all.extend(changed.map(|(before, value)| Edit { group, name: name.to_owned(), before, value }));
        Ok(())
    }

    pub fn revert(&mut self, director: &mut Director) -> Result<()> {
        self.all.clone().iter().rev().try_for_each(|edit| self.set(director, edit.group, &edit.name, &edit.before))
    }

    /// Edits outlast a reload of the show's file. One that the show no longer has is forgotten.
    pub fn follow(&mut self, director: &mut Director) {
        if std::mem::replace(&mut self.reloads, director.reloads) != director.reloads {
            for edit in std::mem::take(&mut self.all) {
                self.set(director, edit.group, &edit.name, &edit.value).ok();
            }
        }
        self.all.retain(|edit| value_in(&director.show, edit.group, &edit.name).as_ref() == Some(&edit.value));
    }
}

fn value_in(show: &Show, group: Group, name: &str) -> Option<String> {
    show.values(group)?.typed_value(name)
}

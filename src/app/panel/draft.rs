//! The changes that have been made in the panel and not yet saved.

use anyhow::{Result, bail, ensure};

use crate::show::{Assignment, SceneSettings, Settings, Show};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    /// By its index in the show.
    Scene(usize),
    Profile,
}

/// Values are as they would be typed after a flag.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub group: Group,
    pub name: String,
    pub before: String,
    pub value: String,
}

impl Edit {
    pub fn is_of(&self, group: Group, name: &str) -> bool {
        self.group == group && self.name == name
    }
}

/// Edits lie over whatever show is playing, so they outlast a reload of its file.
#[derive(Default)]
pub struct Draft {
    edits: Vec<Edit>,
    /// The edits as they last played.
    accepted: Vec<Edit>,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// The edits that differ from what is saved.
    pub fn changes(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(|edit| edit.value != edit.before)
    }

    pub fn set(&mut self, group: Group, name: &str, before: &str, value: String) {
        match self.edits.iter_mut().find(|edit| edit.is_of(group, name)) {
            Some(edit) => edit.value = value,
            None => self.edits.push(Edit { group, name: name.to_owned(), before: before.to_owned(), value }),
        }
    }

    pub fn revert(&mut self) {
        self.edits.iter_mut().for_each(|edit| edit.value = edit.before.clone());
    }

    /// Takes the edits of some groups as what is saved.
    pub fn keep(&mut self, is_saved: impl Fn(Group) -> bool) {
        self.edits.iter_mut().filter(|edit| is_saved(edit.group)).for_each(|edit| edit.before = edit.value.clone());
    }

    /// The edits are playing.
    pub fn accept(&mut self) {
        self.edits.retain(|edit| edit.value != edit.before);
        self.accepted.clone_from(&self.edits);
    }

    /// Goes back to the edits that last played or, if those no longer fit the show, to none.
    pub fn reject(&mut self) {
        self.edits = std::mem::take(&mut self.accepted);
    }

    pub fn applied_to(&self, show: &Show) -> Result<Show> {
        let mut show = show.clone();
        for Edit { group, name, value, .. } in &self.edits {
            let assignment = [&Assignment::flag(name, value)];
            match *group {
                Group::Profile => show.profile.apply(assignment)?,
                Group::Scene(index) => match show.scenes.get_mut(index) {
                    Some(SceneSettings::Title(title)) => title.apply(assignment)?,
                    Some(SceneSettings::Gallery(gallery)) => gallery.apply(assignment)?,
                    _ => bail!("scene {} is no longer in the show", index + 1),
                },
            }
        }
        for scene in &show.scenes {
            let is_crossed = matches!(scene, SceneSettings::Title(title) if title.grain_min > title.grain_max);
            ensure!(!is_crossed, "grain-min cannot be more than grain-max");
        }
        Ok(show)
    }
}

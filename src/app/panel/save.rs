//! Writes the panel's changes into the files that the settings came from, and leaves the rest of them as they are.

use std::fs;

use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, TableLike, Value};

use super::edits::{Edit, Edits};
use crate::core::files::{self, Inputs};
use crate::scene::Profile;
use crate::settings::{Document, NameOrFile};
use crate::show::{Group, Show, ShowSource};

/// Returns a message that says what was done.
pub fn save(edits: &mut Edits, playing: &Show, source: &ShowSource) -> Result<String> {
    let (file, show) = (source.file.as_deref(), playing);
    let (of_profile, of_scenes): (Vec<_>, Vec<_>) =
        edits.all.iter().cloned().partition(|edit| edit.group == Group::Profile);
    let mut done = Vec::new();
    if !of_profile.is_empty() {
        done.push(match &show.stage.profile {
            NameOrFile::File(path) => update(path, |document| {
                set_all(document, &of_profile);
                Ok(())
            })?,
            NameOrFile::Name(name) => copy_built_in(name, &of_profile, file)?,
        });
        // With no file to name it in, a new profile is not the one that plays, so its changes stay unsaved.
        let is_playing = file.is_some() || matches!(show.stage.profile, NameOrFile::File(_));
        edits.all.retain(|edit| edit.group != Group::Profile || !is_playing);
    }
    if let Some(file) = file.filter(|_| !of_scenes.is_empty()) {
        done.push(update(file, |document| set_in_scenes(document, &of_scenes, playing, source))?);
        edits.all.retain(|edit| edit.group == Group::Profile);
    } else if !of_scenes.is_empty() {
        let flags: String = of_scenes.iter().map(|edit| format!(" --{}={}", edit.name, edit.value)).collect();
        done.push(format!("there is no file to save the scene to, so add these to the command:{flags}"));
    }
    Ok(done.join("; "))
}

/// Writes a new profile beside the show's file, under a name that is free, and has that file use it.
fn copy_built_in(name: &str, edits: &[Edit], show_file: Option<&Path>) -> Result<String> {
    let mut document: DocumentMut = Profile::built_in(name)?.parse()?;
    set_all(&mut document, edits);
    let folder = show_file.and_then(Path::parent).unwrap_or("".as_ref());
    let mut copies = (1..).map(|number| format!("{name}-{number}.toml"));
    let copy = copies.find(|copy| folder.join(copy).symlink_metadata().is_err()).unwrap_or_default();
    let path = folder.join(&copy);
    files::write(&path, document.to_string(), &Inputs::default())?;
    let Some(show_file) = show_file else { return Ok(format!("wrote {copy}: use it with --profile {copy}")) };
    update(show_file, |document| {
        set(document.as_table_mut(), "profile", &copy);
        Ok(())
    })?;
    Ok(format!("wrote {copy}, which {} now uses", show_file.display()))
}

/// Replaces the file in one step, so that nothing reads half of it.
fn update(path: &Path, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<String> {
    let rewrite = || {
        let mut document: DocumentMut = Document::text_of(path)?.parse()?;
        change(&mut document)?;
        let line_end = if fs::read(path)?.contains(&b'\r') { "\r\n" } else { "\n" };
        files::Draft::new(path, &Inputs::default())?.write(document.to_string().replace('\n', line_end))
    };
    rewrite().with_context(|| format!("cannot save {}", path.display()))?;
    Ok(format!("saved {}", path.display()))
}

fn set_all(document: &mut DocumentMut, edits: &[Edit]) {
    edits.iter().for_each(|edit| set(document.as_table_mut(), &edit.name, &edit.value));
}

/// The file may have been edited since it was last read, so each scene is looked for in it as it is now.
fn set_in_scenes(document: &mut DocumentMut, edits: &[Edit], playing: &Show, source: &ShowSource) -> Result<()> {
    if !playing.is_show_file {
        set_all(document, edits);
        return Ok(());
    }
    let mut saved = source.parse(&document.to_string())?;
    saved.succeed(playing)?;
    for Edit { group, name, value, .. } in edits {
        let index = if let Group::Scene(id) = *group { saved.index_of(id) } else { None };
        let table = index.and_then(|index| document["scene"].get_mut(index)?.as_table_like_mut());
        set(table.with_context(|| format!("the scene whose {name} was changed is no longer in it"))?, name, value);
    }
    Ok(())
}

/// A value that is there keeps its place, and the comments above and after it.
fn set(table: &mut dyn TableLike, name: &str, text: &str) {
    let mut value: Value = text.parse().unwrap_or_else(|_| text.into());
    match table.get_mut(name).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(name, value.into())),
    }
}

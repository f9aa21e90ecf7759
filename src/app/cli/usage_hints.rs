//! Slips on the command line: those that would cost a file are refused, and the others get a pointer.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::core::error::UsageError;
use crate::core::files;

const PICTURES: [&str; 12] =
    ["svg", "svgz", "png", "jpg", "jpeg", "webp", "tif", "tiff", "gif", "heic", "heif", "avif"];
const DOCUMENTS: [&str; 9] = ["toml", "json", "jsonl", "csv", "html", "ember", "ttf", "otf", "ttc"];

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Refuses to replace a file whose name says that it is of another kind, as in `bench --html show.toml`.
pub fn ensure_kind(flag: &str, path: Option<&Path>, own: &[&str]) -> Result<()> {
    let Some(path) = path.filter(|path| path.is_file()) else { return Ok(()) };
    // A link is written through, so the name that counts is its target's.
    let (found, name) = (extension(&path.canonicalize()?), path.display());
    ensure!(
        own.contains(&&*found) || !PICTURES.iter().chain(&DOCUMENTS).any(|known| *known == found),
        UsageError(format!("{flag} would write over {name}: give it a name of its own, ending in .{}", own[0]))
    );
    Ok(())
}

/// Refuses to send two outputs to one file.
pub fn ensure_distinct<'a>(outputs: impl IntoIterator<Item = Option<&'a Path>>) -> Result<()> {
    let outputs = Vec::from_iter(outputs.into_iter().flatten().filter(|path| !files::is_stream(path)));
    let mut seen = HashSet::new();
    for path in outputs.iter().filter(|_| outputs.len() > 1) {
        ensure!(
            files::follow_links(path).ok().is_none_or(|real| seen.insert(real)),
            UsageError(format!("{} is named for two outputs: give each a file of its own", path.display()))
        );
    }
    Ok(())
}

/// The command that takes this file or folder.
fn command_for(path: &Path) -> Option<&'static str> {
    Some(match &*extension(path) {
        _ if path.is_dir() => "gallery",
        _ if !path.is_file() => return None,
        "toml" => "play",
        "ember" => "title --baked",
        picture if PICTURES.contains(&picture) => "title --image",
        _ => return None,
    })
}

/// Refuses what belongs to a command other than these.
pub fn ensure_for(commands: &[&str], path: &Path) -> Result<()> {
    match command_for(path).filter(|right| !commands.contains(right)) {
        Some(right) => {
            Err(UsageError(format!("{0} does not go here: try emberfield {right} {0}", path.display())).into())
        }
        None => Ok(()),
    }
}

/// Whether a text looks like the name of a picture that is not there.
pub fn is_picture_name(text: &str) -> bool {
    PICTURES.contains(&&*extension(text.as_ref())) && !Path::new(text).exists()
}

/// Any text is drawn as it is typed, but some are seldom meant so.
pub fn doubt_about(text: &str) -> Option<String> {
    Some(match command_for(text.as_ref()).filter(|&command| command != "gallery") {
        Some(command) => format!("this draws the name {text}; for the file, run emberfield {command} {text}"),
        None if text.contains("\\n") => "\\n is drawn as it is; in bash, write a line break as $'One\\nTwo'".into(),
        None if matches!(text, "true" | "false") => format!("this draws the word {text}; a switch takes --name={text}"),
        None => return None,
    })
}

/// Adds a tip to clap's refusal of a stray word.
pub fn with_tip(mut error: clap::Error, arguments: &[OsString]) -> clap::Error {
    let stray = error.get(ContextKind::InvalidSubcommand).or(error.get(ContextKind::InvalidArg));
    let (Some(ContextValue::String(stray)), ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument) =
        (stray, error.kind())
    else {
        return error;
    };
    let tip = match command_for(stray.as_ref()) {
        _ if stray == "--kiosk" => {
            "a kiosk plays a show: run emberfield init, then emberfield play show.toml --kiosk".into()
        }
        _ if matches!(&**stray, "true" | "false") => format!("a switch takes its value as --name={stray}"),
        Some(command) => format!("try emberfield {command} {stray}"),
        None if !stray.starts_with('-') && arguments.get(1).is_some_and(|command| command == "title") => {
            "put a text of several words in quotation marks".into()
        }
        None => return error,
    };
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    error
}

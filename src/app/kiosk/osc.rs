//! Commands from a show controller, as Open Sound Control messages over UDP.

use anyhow::{Context, Result, bail, ensure};
use rosc::{OscMessage, OscType};

use super::osc_socket::OscSocket;
use crate::scene::KINDS;
use crate::settings::{Assignment, SettingInfo};

/// Scenes are indices here, and numbered from 1 in messages.
#[derive(Debug)]
pub enum OscCommand {
    Next,
    GoTo(usize),
    /// Without a scene, for the title that is playing or comes next.
    Title(Option<usize>, Assignment),
    /// Without a scene, for the one that is playing.
    Set(Option<usize>, Assignment),
    Screenshot,
    /// Wakes a kiosk, or puts it to sleep.
    Awake(bool),
    /// A sensor sees someone, or no longer does. With neither, it has seen someone just now.
    Presence(Option<bool>),
}

/// What has arrived since the socket was last asked, in order.
pub fn commands(socket: &OscSocket) -> Vec<Result<OscCommand>> {
    socket.packets().flat_map(|(_, packet)| read_packet(packet)).collect()
}

fn read_packet(packet: Result<Vec<OscMessage>>) -> Vec<Result<OscCommand>> {
    match packet {
        Ok(messages) => messages.iter().filter_map(|message| read_message(message).transpose()).collect(),
        Err(error) => vec![Err(error)],
    }
}

/// None for the release of a button, which controllers send as a second message with a zero.
fn read_message(OscMessage { addr, args }: &OscMessage) -> Result<Option<OscCommand>> {
    let words = args.iter().map(written).collect::<Option<Vec<_>>>();
    let words = words.with_context(|| format!("{addr} takes only texts, numbers and switches"))?;
    let assignment = |name: &str, values: &[String]| {
        let is_typed = matches!(args.last(), Some(OscType::String(_)));
        let values = values.iter().map(|value| if is_typed { value.clone() } else { fitted(name, value) }).collect();
        Assignment { values, ..Assignment::flag(name, "") }
    };
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    Ok(Some(match (addr.strip_prefix("/emberfield/").unwrap_or_default(), &words[..]) {
        ("next" | "screenshot" | "wake" | "sleep", [released]) if released == "0" || released == "false" => {
            return Ok(None);
        }
        ("wake", [] | [_]) => OscCommand::Awake(true),
        ("sleep", [] | [_]) => OscCommand::Awake(false),
        ("presence", []) => OscCommand::Presence(None),
        ("presence", [_]) if args[0] == OscType::Inf => OscCommand::Presence(None),
        ("presence", [level]) if level == "true" || level == "false" || is_number(level) => {
            OscCommand::Presence(Some(level.parse::<f64>().map_or(level == "true", |level| level >= 0.5)))
        }
        ("next", [] | [_]) => OscCommand::Next,
        ("screenshot", [] | [_]) if !matches!(args[..], [OscType::String(_)]) => OscCommand::Screenshot,
        ("go", [number]) => OscCommand::GoTo(scene(number)?),
        ("title", text @ [_]) => OscCommand::Title(None, assignment("text", text)),
        ("title", [number, text @ ..]) if text.len() == 1 => {
            OscCommand::Title(Some(scene(number)?), assignment("text", text))
        }
        ("set", [number, name, values @ ..]) if is_number(number) && !values.is_empty() => {
            OscCommand::Set(Some(scene(number)?), assignment(fileless(name)?, values))
        }
        ("set", [name, values @ ..]) if !is_number(name) && !values.is_empty() => {
            OscCommand::Set(None, assignment(fileless(name)?, values))
        }
        _ => bail!(
            "{addr} with {} values means nothing: under /emberfield/, use next, go SCENE, title [SCENE] TEXT, \
             set [SCENE] NAME VALUE, screenshot, presence [0|1], sleep or wake",
            args.len()
        ),
    }))
}

/// A value as it would be typed after a flag.
fn written(value: &OscType) -> Option<String> {
    Some(match value {
        OscType::String(text) => text.clone(),
        OscType::Int(number) => number.to_string(),
        OscType::Long(number) => number.to_string(),
        OscType::Float(number) => number.to_string(),
        OscType::Double(number) => number.to_string(),
        OscType::Bool(switch) => switch.to_string(),
        // An impulse is a button's press.
        OscType::Inf => "1".into(),
        OscType::Color(colour) => format!("#{:02X}{:02X}{:02X}", colour.red, colour.green, colour.blue),
        _ => return None,
    })
}

/// Toggles and faders send any number, so a switch is on from one half, and a whole number is rounded.
fn fitted(name: &str, value: &str) -> String {
    match (settings_named(name).next().map(|setting| setting.json_types), value.parse::<f64>()) {
        (Some(["boolean"]), Ok(number)) => (number >= 0.5).to_string(),
        (Some(["integer"]), Ok(number)) if number.fract() != 0.0 => number.round().to_string(),
        _ => value.to_owned(),
    }
}

fn settings_named(name: &str) -> impl Iterator<Item = &'static SettingInfo> {
    KINDS.iter().flat_map(|kind| (kind.settings)()).filter(move |setting| setting.is_named(name))
}

fn scene(number: &str) -> Result<usize> {
    let index = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    index.with_context(|| format!("'{number}' is not a scene's number: the first is 1"))
}

/// OSC has no passwords, so whoever can reach the port must not be able to put the machine's files on screen.
fn fileless(name: &str) -> Result<&str> {
    ensure!(
        !settings_named(name).any(|setting| setting.is_path || setting.unit.contains("FILE")),
        "{name} names a file, so it can be set only in the show file"
    );
    ensure!(name != "captions", "captions may show private text, so it can be set only in the show file");
    Ok(name)
}

#[cfg(test)]
mod tests;

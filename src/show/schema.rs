//! A JSON schema of show files, made from the tables of settings.

use serde_json::{Map, Value, json};

use super::wall::WallSettings;
use super::{PlaySettings, StageSettings};
use crate::scene::KINDS;
use crate::settings::{SettingInfo, Settings};

/// In draft 7, which editors' TOML extensions read.
pub fn schema() -> Value {
    let scene = |kind: &str, mut properties: Map<String, Value>| {
        let description = "What the scene shows";
        properties.insert("kind".into(), json!({ "description": description, "type": "string", "enum": [kind] }));
        json!({ "title": kind, "type": "object", "required": ["kind"], "properties": properties, "additionalProperties": false })
    };
    let mut properties = properties_of([StageSettings::infos(), PlaySettings::infos()].concat());
    let scenes = json!({
        "description": "The scenes, in the order that they play",
        "type": "array",
        "minItems": 1,
        // Taplo, which most editors' TOML extensions use, completes through `oneOf` but not through `if` and `then`.
        "items": { "oneOf": Vec::from_iter(KINDS.iter().map(|kind| scene(kind.name, properties_of((kind.settings)())))) },
    });
    properties.insert("scene".into(), scenes);
    let (description, wall) = ("One frame across several monitors", properties_of(WallSettings::infos()));
    let wall = json!({ "description": description, "type": "object", "required": ["monitors"], "properties": wall, "additionalProperties": false });
    properties.insert("wall".into(), wall);
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "An emberfield show",
        "type": "object",
        "required": ["scene"],
        "properties": properties,
        "additionalProperties": false,
    })
}

fn properties_of(settings: Vec<&SettingInfo>) -> Map<String, Value> {
    settings.into_iter().map(|setting| (setting.name(), property(setting))).collect()
}

fn property(setting: &SettingInfo) -> Value {
    let mut own = json!({ "type": setting.json_types });
    if !setting.choices.is_empty() {
        let as_number = |choice: &&str| choice.parse::<u32>().ok().map(Value::from);
        let words = setting.choices.iter().map(|&choice| Value::from(choice));
        own = json!({ "enum": setting.choices.iter().filter_map(as_number).chain(words).collect::<Value>() });
    }
    if let Some(range) = &setting.range {
        (own["minimum"], own["maximum"]) = ((*range.start()).into(), (*range.end()).into());
    }
    let mut property = if setting.is_optional { json!({ "anyOf": [own, { "enum": ["auto", "none"] }] }) } else { own };
    property["description"] = setting.help().into();
    property
}

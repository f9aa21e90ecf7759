//! A JSON schema of show files, made from the tables of settings.

use serde_json::{Map, Value, json};

use super::{GallerySettings, PlaySettings, Setting, Settings, StageSettings, TitleSettings};

/// In draft 7, which editors' TOML extensions read.
pub fn schema() -> Value {
    let scene = |kind: &str, mut properties: Map<String, Value>| {
        let description = "What the scene shows";
        properties.insert("kind".into(), json!({ "description": description, "type": "string", "enum": [kind] }));
        json!({ "title": kind, "type": "object", "required": ["kind"], "properties": properties, "additionalProperties": false })
    };
    let mut properties = properties_of::<StageSettings>();
    properties.extend(properties_of::<PlaySettings>());
    let scenes = json!({
        "description": "The scenes, in the order that they play",
        "type": "array",
        "minItems": 1,
        // Taplo, which most editors' TOML extensions use, completes through `oneOf` but not through `if` and `then`.
        "items": {
            "oneOf": [
                scene("title", properties_of::<TitleSettings>()),
                scene("gallery", properties_of::<GallerySettings>()),
            ],
        },
    });
    properties.insert("scene".into(), scenes);
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "An emberfield show",
        "type": "object",
        "required": ["scene"],
        "properties": properties,
        "additionalProperties": false,
    })
}

fn properties_of<S: Settings>() -> Map<String, Value> {
    S::TABLE.iter().map(|setting| (setting.name(), property(setting))).collect()
}

fn property<S>(setting: &Setting<S>) -> Value {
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

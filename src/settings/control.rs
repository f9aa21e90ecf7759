//! The UI control for a setting.

use super::SettingInfo;

pub enum Control {
    Switch,
    Choice(Vec<&'static str>),
    Number { is_integer: bool },
}

impl SettingInfo {
    /// None if it is text, a path, a colour or a pair.
    pub fn control(&self) -> Option<Control> {
        let choice = |choices: &[_]| {
            Control::Choice(self.is_optional.then_some(self.unset_word()).iter().chain(choices).copied().collect())
        };
        Some(match self.json_types {
            _ if !self.choices.is_empty() => choice(self.choices),
            ["boolean"] if self.is_optional => choice(&["true", "false"]),
            ["boolean"] => Control::Switch,
            [kind @ ("number" | "integer")] => Control::Number { is_integer: *kind == "integer" },
            _ => return None,
        })
    }
}

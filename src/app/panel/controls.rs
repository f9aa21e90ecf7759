//! A row for each setting that a slider, a switch or a list can set, straight from its table.

use std::ops::RangeInclusive;

use egui::{Align, Checkbox, ComboBox, DragValue, Label, Layout, RichText, Sense, Slider, SliderClamping, Ui, vec2};

use super::edits::Edits;
use super::style::{ACCENT, FIGURE_WIDTH, NAME_WIDTH, TEXT};
use crate::settings::{Control, SettingInfo, Values};
use crate::show::Group;

/// These stand for many other settings, so an edit of one could not be reverted by itself.
const BUNDLES: [&str; 2] = ["preset", "palette"];
/// A slip of the hand must not ask for more particles than can be set up in a moment. More can be typed.
const LONGEST_SLIDER: f64 = 2e6;

/// Returns the name and the new value of a setting that was changed.
pub fn show(ui: &mut Ui, values: &dyn Values, group: Group, edits: &Edits) -> Option<(String, String)> {
    let mut changed = None;
    for (setting, value) in values.typed() {
        let name = setting.name();
        let Some(control) = setting.control().filter(|_| !BUNDLES.contains(&&*name)) else { continue };
        let before = edits.find(group, &name).map(|edit| edit.before.clone());
        let row = ui.horizontal(|ui| {
            let label = RichText::new(&name).color(if before.is_some() { ACCENT } else { TEXT });
            let size = vec2(NAME_WIDTH - ui.spacing().item_spacing.x, ui.spacing().interact_size.y);
            let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_size(size);
                ui.add(Label::new(label).truncate().sense(Sense::CLICK)).on_hover_text(help(setting))
            });
            widget(ui, setting, control, &value).or(before.filter(|_| label.inner.double_clicked()))
        });
        changed = row.inner.filter(|new| *new != value).map(|new| (name, new)).or(changed);
    }
    changed
}

fn help(setting: &SettingInfo) -> String {
    let unit = setting.unit.to_lowercase();
    let is_plain = matches!(&*unit, "n" | "name" | "bool" | "z");
    if is_plain { setting.help().to_owned() } else { format!("{} ({unit})", setting.help()) }
}

/// The new value, if the widget was used.
fn widget(ui: &mut Ui, setting: &SettingInfo, control: Control, value: &str) -> Option<String> {
    match control {
        Control::Switch => {
            let mut is_on = value == "true";
            ui.add(Checkbox::without_text(&mut is_on)).changed().then(|| is_on.to_string())
        }
        Control::Choice(choices) => {
            let list = ComboBox::from_id_salt(setting.name()).width(ui.available_width()).selected_text(value);
            let pick = |ui: &mut Ui| {
                let clicks = choices.iter().filter(|&&choice| ui.selectable_label(choice == value, choice).clicked());
                clicks.fold(None, |_, choice| Some(choice.to_string()))
            };
            list.show_ui(ui, pick).inner.flatten()
        }
        Control::Number { is_integer } => {
            let range = setting.range.clone().unwrap_or(0.0..=99.0);
            let number = number(ui, range, setting.unit != "DEGREES", value)?;
            // Three figures are as fine as a hand can aim, and read well in a file.
            let rounded =
                format!("{number:.2e}").parse().ok().filter(|_| ui.ctx().dragged_id().is_some()).unwrap_or(number);
            Some(if is_integer { rounded.round() } else { rounded }.to_string())
        }
    }
}

/// A slider, and a figure that can be typed over. `value` is a word while the setting is unset.
fn number(ui: &mut Ui, range: RangeInclusive<f64>, may_be_logarithmic: bool, value: &str) -> Option<f64> {
    let (least, most) = (*range.start(), range.end().min(LONGEST_SLIDER));
    let shown = value.parse().unwrap_or(least);
    let (mut slid, mut typed) = (shown, shown);
    let is_wide = most >= 100.0 || (least > 0.0 && most / least >= 50.0);
    ui.spacing_mut().slider_width = ui.available_width() - FIGURE_WIDTH - ui.spacing().item_spacing.x;
    let slider = Slider::new(&mut slid, least..=most).show_value(false).clamping(SliderClamping::Never);
    ui.add(slider.logarithmic(is_wide && may_be_logarithmic).smallest_positive(most / 1e4));
    let figure = DragValue::new(&mut typed).range(range).clamp_existing_to_range(false).update_while_editing(false);
    let figure = figure.speed(0.01 * shown.abs().max(most / 100.0).min(most)).custom_formatter(|_, _| value.to_owned());
    ui.add_sized(vec2(FIGURE_WIDTH, ui.spacing().interact_size.y), figure);
    [slid, typed].into_iter().find(|&number| number != shown)
}

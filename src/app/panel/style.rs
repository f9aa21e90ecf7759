//! How the panel looks: quiet greys, with one warm colour for what matters.

use std::sync::Arc;

use egui::style::{HandleShape, ScrollStyle};
use egui::{
    Button, Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Frame, RichText, Stroke, TextStyle, Theme,
    Ui, vec2,
};

use crate::media::text::BUILT_IN_REGULAR;

pub const WIDTH: f32 = 340.0;
/// The column of names, beside both the passes and the settings.
pub const NAME_WIDTH: f32 = 124.0;
/// The column of figures.
pub const FIGURE_WIDTH: f32 = 62.0;

pub const BRIGHT: Color32 = Color32::from_rgb(244, 240, 235);
pub const TEXT: Color32 = Color32::from_rgb(200, 196, 192);
pub const FAINT: Color32 = Color32::from_rgb(142, 138, 136);
pub const TRACK: Color32 = Color32::from_rgb(42, 40, 44);
pub const RAISED: Color32 = Color32::from_rgb(74, 70, 76);
pub const ACCENT: Color32 = Color32::from_rgb(249, 146, 66);
pub const ALARM: Color32 = Color32::from_rgb(255, 99, 112);
const GROUND: Color32 = Color32::from_rgb(19, 18, 21);

pub fn apply(context: &Context) {
    let mut fonts = FontDefinitions::empty();
    fonts.font_data.insert("Inter".into(), Arc::new(FontData::from_static(BUILT_IN_REGULAR)));
    fonts
        .families
        .extend([FontFamily::Proportional, FontFamily::Monospace].map(|family| (family, vec!["Inter".into()])));
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        let sizes =
            [(TextStyle::Small, 11.0), (TextStyle::Body, 12.5), (TextStyle::Button, 12.5), (TextStyle::Heading, 24.0)];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(8.0, 4.0), vec2(8.0, 2.0));
        (spacing.interact_size, spacing.slider_rail_height) = (vec2(FIGURE_WIDTH, 20.0), 4.0);
        spacing.scroll = ScrollStyle { bar_width: 4.0, bar_inner_margin: 6.0, ..ScrollStyle::solid() };
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.extreme_bg_color, visuals.weak_text_color) = (GROUND, GROUND, Some(FAINT));
        (visuals.selection.bg_fill, visuals.selection.stroke) = (RAISED, Stroke::new(1.0, BRIGHT));
        (visuals.slider_trailing_fill, visuals.handle_shape) = (true, HandleShape::Rect { aspect_ratio: 0.4 });
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = TRACK;
        let states = [
            (&mut widgets.noninteractive, TRACK, TEXT),
            (&mut widgets.inactive, TRACK, TEXT),
            (&mut widgets.hovered, RAISED, BRIGHT),
            (&mut widgets.active, RAISED, BRIGHT),
        ];
        for (state, fill, text) in states {
            (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color, state.corner_radius) =
                (fill, fill, text, 4.into());
        }
    });
}

pub fn frame() -> Frame {
    Frame::NONE.fill(GROUND).inner_margin(14)
}

pub fn rule(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(12.0));
}

pub fn main_button(label: &str, is_ready: bool) -> Button<'static> {
    if is_ready { Button::new(RichText::new(label).color(GROUND)).fill(ACCENT) } else { Button::new(label.to_owned()) }
}

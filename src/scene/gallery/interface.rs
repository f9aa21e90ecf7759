//! The controls on screen: when each shows, and where.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};

use super::detail::MARGIN;
use super::ease::{Eased, Pace};
use super::finder::{Chip, Finder};
use super::widget::{Action, Icon, Plate, Widget, width_em};
use crate::core::math::{DESIGN_HEIGHT, Rect};

const PACE: Pace = Pace::fade(0.07);
const INVITATION_PACE: Pace = Pace::fade(0.2);
/// In a wider frame, the photo and the controls come to where the visitor stands.
const WIDEST_CENTRED: f32 = 2.4;
const WIDEST_STAGE: f32 = 1.9;
const MOST_ROWS: usize = 5;

// Ems of the text size.
const BUTTON_HEIGHT: f32 = 2.4;
const GAP: f32 = 0.45;
const PADDING: f32 = 1.0;
const PANEL_WIDTH: f32 = 46.0;
const WIDEST_TEXT: f32 = 18.0;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Whether there are controls at all.
    pub is_on: bool,
    /// In design pixels.
    pub text_size: f32,
    /// The shares of the frame's height between which every control lies.
    pub reach: DVec2,
}

/// How far each part has faded in, and its words.
#[derive(Default)]
pub struct Interface {
    pub invitation: Eased,
    pub photo_controls: Eased,
    pub find_button: Eased,
    pub panel: Eased,
    pub title: Eased,
    pub invitation_text: Arc<str>,
    /// Which photo of how many is open.
    pub count: Arc<str>,
    /// The slot of the node whose title shows, its photo, and that title.
    pub titled: Option<(usize, usize, Arc<str>)>,
    /// Where the visitor stands, as a share of the frame's width.
    pub anchor: Option<f32>,
}

/// The sizes and places that follow from a frame and a style.
#[derive(Clone, Copy)]
pub struct Layout {
    em: f32,
    frame: Vec2,
    /// The room for a photo and its caption.
    pub stage: Rect,
    /// The middle of the row of buttons.
    row: Vec2,
    rows_above: usize,
}

impl Layout {
    pub fn new(frame: UVec2, style: Style, anchor: Option<f32>) -> Self {
        let (unit, frame) = (frame.min_element() as f32, frame.as_vec2());
        let (em, margin) = (style.text_size * unit / DESIGN_HEIGHT, MARGIN * unit);
        let width = (frame.x - 2.0 * margin).min(WIDEST_STAGE * frame.y);
        let x = anchor.filter(|_| frame.x > WIDEST_CENTRED * frame.y).unwrap_or(0.5) * frame.x;
        let x = x.min(frame.x - margin - width / 2.0).max(margin + width / 2.0);
        let [top, bottom] = [style.reach.min_element(), style.reach.max_element()].map(|share| share as f32 * frame.y);
        let row = Vec2::new(x, bottom.min(frame.y - margin / 2.0) - BUTTON_HEIGHT / 2.0 * em);
        let floor = frame.y - if style.is_on { margin / 2.0 + (BUTTON_HEIGHT + 2.0 * GAP) * em } else { margin };
        let stage =
            Rect { min: Vec2::new(x - width / 2.0, margin), max: Vec2::new(x + width / 2.0, floor.max(margin + 1.0)) };
        let rows = (row.y - top - BUTTON_HEIGHT / 2.0 * em) / ((BUTTON_HEIGHT + GAP) * em);
        Self { em, frame, stage, row, rows_above: (rows as usize).clamp(1, MOST_ROWS) }
    }

    /// A widget at the origin, as wide as its icon and text need.
    fn widget(self, plate: Plate, icon: Option<Icon>, text: Option<&Arc<str>>, action: Option<Action>) -> Widget {
        let text_em =
            text.map(|text| width_em(text).min(if action.is_some() { WIDEST_TEXT } else { 2.0 * WIDEST_TEXT }));
        let width =
            text_em.map_or(BUTTON_HEIGHT, |em| em + PADDING + if icon.is_some() { BUTTON_HEIGHT } else { PADDING });
        let size = Vec2::new((width * self.em).min(self.stage.size().x), BUTTON_HEIGHT * self.em);
        let rect = Rect::around(Vec2::ZERO, size);
        Widget { rect, plate, icon, text: text.cloned(), text_px: self.em, opacity: 1.0, action }
    }

    fn button(self, icon: Icon, action: Action) -> Widget {
        self.widget(Plate::Button, Some(icon), None, Some(action))
    }

    fn chip(self, index: usize, chip: &Chip) -> Widget {
        let plate = if chip.is_chosen { Plate::Chosen } else { Plate::Button };
        let opacity = if chip.leaves_any || chip.is_chosen { 1.0 } else { 0.4 };
        Widget { opacity, ..self.widget(plate, None, Some(&chip.text), Some(Action::Choose(index))) }
    }

    /// Moves widgets side by side, around a point.
    fn centre_row(self, widgets: &mut [Widget], middle: Vec2, opacity: f64) {
        let gap = GAP * self.em;
        let mut x = middle.x - (widgets.iter().map(|it| it.rect.size().x + gap).sum::<f32>() - gap) / 2.0;
        for widget in widgets {
            let size = widget.rect.size();
            widget.rect = Rect::around(Vec2::new(x + size.x / 2.0, middle.y), size);
            widget.opacity *= opacity as f32;
            x += size.x + gap;
        }
    }

    fn push_row(self, out: &mut Vec<Widget>, row: impl IntoIterator<Item = Widget>, middle: Vec2, opacity: f64) {
        let first = out.len();
        out.extend(row.into_iter().filter(|_| opacity > 0.0));
        self.centre_row(&mut out[first..], middle, opacity);
    }

    /// Splits the chips into rows, each given by its range.
    fn chip_rows(self, chips: &[Chip]) -> impl Iterator<Item = std::ops::Range<usize>> + Clone {
        let (room, mut start) = ((PANEL_WIDTH * self.em).min(self.stage.size().x), 0);
        std::iter::from_fn(move || {
            let (section, mut width) = (chips.get(start)?.subject.section(), 0.0);
            let fitting = chips[start..].iter().take_while(|chip| {
                width += self.chip(0, chip).rect.size().x + GAP * self.em;
                width <= room && chip.subject.section() == section
            });
            let row = start..start + fitting.count().max(1);
            start = row.end;
            Some(row)
        })
    }
}

impl Interface {
    pub fn flow(&mut self, seconds: f64) {
        self.invitation.flow(seconds, if self.invitation.goal > 0.0 { INVITATION_PACE } else { PACE });
        for part in [&mut self.photo_controls, &mut self.find_button, &mut self.panel, &mut self.title] {
            part.flow(seconds, PACE);
        }
    }

    /// Adds the widgets in drawing order. `titled_disc` is the middle and radius of the node whose title shows.
    pub fn show(&self, layout: Layout, finder: &Finder, titled_disc: Option<(Vec2, f32)>, out: &mut Vec<Widget>) {
        let label = |icon, text| layout.widget(Plate::Label, icon, Some(text), None);
        if let Some(((.., title), (middle, radius))) = self.titled.as_ref().zip(titled_disc) {
            let (title, below) = (label(None, title), radius + (BUTTON_HEIGHT / 2.0 + GAP / 2.0) * layout.em);
            let half = title.rect.size() / 2.0;
            let y = if middle.y + below + half.y < layout.frame.y { middle.y + below } else { middle.y - below };
            let at = Vec2::new(middle.x, y).min(layout.frame - half).max(half);
            layout.push_row(out, [title], at, self.title.value);
        }
        layout.push_row(out, [label(Some(Icon::Light), &self.invitation_text)], layout.row, self.invitation.value);
        let pages = self.show_panel(layout, finder, out);
        self.show_find_row(layout, finder, pages, out);

        let mut count = label(None, &self.count);
        // As wide for every photo, so that the buttons stay under a finger.
        let total = self.count.rsplit(' ').next().unwrap_or_default();
        count.rect = Rect::around(Vec2::ZERO, count.rect.size().with_x((2.0 * width_em(total) + 3.5) * layout.em));
        let steps = [layout.button(Icon::Previous, Action::Previous), count, layout.button(Icon::Next, Action::Next)];
        let row =
            steps.into_iter().filter(|_| !self.count.is_empty()).chain([layout.button(Icon::Cross, Action::Close)]);
        layout.push_row(out, row, layout.row, self.photo_controls.value);
    }

    /// Returns how many pages it has.
    fn show_panel(&self, layout: Layout, finder: &Finder, out: &mut Vec<Widget>) -> usize {
        if self.panel.value == 0.0 || finder.chips.is_empty() {
            return 0;
        }
        let rows = layout.chip_rows(&finder.chips);
        let (all_rows, pitch) = (rows.clone().count(), (BUTTON_HEIGHT + GAP) * layout.em);
        let (pages, shown) = (all_rows.div_ceil(layout.rows_above), all_rows.min(layout.rows_above));
        let top = layout.row - Vec2::Y * pitch * shown as f32;
        let plate = out.len();
        out.push(Widget { opacity: self.panel.value as f32, ..layout.widget(Plate::Panel, None, None, None) });
        for (place, row) in rows.skip(finder.page % pages * shown).take(shown).enumerate() {
            let chips = row.map(|index| layout.chip(index, &finder.chips[index]));
            layout.push_row(out, chips, top + Vec2::Y * pitch * place as f32, self.panel.value);
        }
        let least = Rect::around(
            layout.row,
            Vec2::new((22.0 * layout.em).min(layout.stage.size().x), BUTTON_HEIGHT * layout.em),
        );
        out[plate].rect =
            out[plate + 1..].iter().fold(least, |all, it| all.union(it.rect)).grown(1.3 * GAP * layout.em);
        pages
    }

    fn show_find_row(&self, layout: Layout, finder: &Finder, pages: usize, out: &mut Vec<Widget>) {
        let is_narrowed = finder.has_choice();
        let row = [
            Some(layout.widget(Plate::Button, Some(Icon::Magnifier), Some(&finder.summary), Some(Action::Find))),
            (is_narrowed || finder.is_open)
                .then(|| layout.widget(Plate::Label, Some(Icon::Light), Some(&finder.count), None)),
            is_narrowed.then(|| layout.button(Icon::Cross, Action::Clear)),
            (pages > 1).then(|| layout.button(Icon::Next, Action::More)),
            finder.is_open.then(|| Widget { plate: Plate::Chosen, ..layout.button(Icon::Tick, Action::Find) }),
        ];
        layout.push_row(out, row.into_iter().flatten(), layout.row, self.find_button.value);
    }
}

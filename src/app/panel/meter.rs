//! The top of the panel: the frame rate, a graph of frame times, and each pass against the budget.

use std::collections::VecDeque;

use egui::{Align, Align2, Color32, FontId, Label, Layout, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};

use super::style::{ACCENT, ALARM, BRIGHT, FAINT, FIGURE_WIDTH, NAME_WIDTH, RAISED, TEXT, TRACK};
use crate::core::layout::{OVERDRAW_BLUES, OVERDRAW_GREENS, OVERDRAW_REDS, OVERDRAW_STEPS};
use crate::engine::Playback;
use crate::gpu::PassTime;

use crate::core::quality::Quality;

const BAR_WIDTH: f32 = 2.0;
const GRAPHED_FRAMES: usize = 156;
const GRAPH_HEIGHT: f32 = 64.0;
/// The top of the graph, in budgets.
const GRAPH_RANGE: f64 = 2.0;
/// Figures are averages over about this long.
const SMOOTHING_SECONDS: f64 = 0.5;
/// A pass that no longer runs is listed until its average is this small.
const FORGOTTEN_MS: f64 = 0.1;
/// So many of the longest passes are listed, so that what is below them keeps its place.
const LISTED_PASSES: usize = 5;
const LINE_HEIGHT: f32 = 14.0;
/// In a low window, the passes and then the graph give way to this much of the settings.
const ROOM_FOR_SETTINGS: f32 = 140.0;

#[derive(Default)]
pub struct Meter {
    /// Each frame's interval and its time on the device, in milliseconds; the latest last.
    frames: VecDeque<[f64; 2]>,
    /// Smoothed, in the order in which they first ran.
    passes: Vec<PassTime>,
}

impl Meter {
    pub fn record(&mut self, interval_seconds: f64, passes: &[PassTime]) {
        if self.frames.len() == GRAPHED_FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back([interval_seconds * 1e3, passes.iter().map(|pass| pass.gpu_ms).sum()]);
        let weight = 1.0 - (-interval_seconds / SMOOTHING_SECONDS).exp();
        self.passes.iter_mut().for_each(|pass| pass.gpu_ms *= 1.0 - weight);
        self.passes.retain(|known| known.gpu_ms > FORGOTTEN_MS || passes.iter().any(|pass| pass.name == known.name));
        for pass in passes {
            match self.passes.iter_mut().find(|known| known.name == pass.name) {
                Some(known) => known.gpu_ms += weight * pass.gpu_ms,
                None => self.passes.push(*pass),
            }
        }
    }

    /// `quality` is there in the adaptive mode.
    pub(super) fn show(&self, ui: &mut Ui, playback: &Playback, quality: Option<Quality>) {
        let (show, adapter) = (playback.show(), &playback.gpu().adapter);
        let budget_ms = show.budget_ms();
        let busy_ms: f64 = self.passes.iter().map(|pass| pass.gpu_ms).sum();
        ui.horizontal(|ui| {
            ui.label(RichText::new(format!("{:.0} fps", self.rate())).heading().color(BRIGHT));
            let busy =
                if adapter.timestamps { format!("{busy_ms:.1} ms of {budget_ms:.1}") } else { "no pass times".into() };
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.colored_label(verdict(busy_ms, budget_ms), busy)
            });
        });
        let (size, path) = (playback.frame_size(), playback.workload().map(|(path, _)| format!(" · {path} path")));
        let adapted = quality.map(|quality| format!(" · adaptive, at {:.0}%", 100.0 * quality.density()));
        let setting = format!("{}×{}{}{}", size.x, size.y, path.unwrap_or_default(), adapted.unwrap_or_default());
        let device = format!("{}{}", if adapter.software { "Software: " } else { "" }, adapter.name);
        for line in [device, setting] {
            ui.add(Label::new(RichText::new(line).small().weak()).truncate());
        }
        ui.add_space(4.0);
        if ui.available_height() > GRAPH_HEIGHT + ROOM_FOR_SETTINGS {
            self.graph(ui, budget_ms);
            ui.add_space(4.0);
        }
        if adapter.timestamps && ui.available_height() > LISTED_PASSES as f32 * LINE_HEIGHT + ROOM_FOR_SETTINGS {
            self.pass_bars(ui, budget_ms);
        }
    }

    /// Over the last second.
    fn rate(&self) -> f64 {
        let totals = self
            .frames
            .iter()
            .rev()
            .scan(0.0, |total, [interval, _]| (*total < 1e3).then(|| *total += interval).map(|()| *total));
        (1..).zip(totals).last().map_or(0.0, |(frames, total_ms)| 1e3 * f64::from(frames) / total_ms)
    }

    /// The device's time in colour, over the whole interval in grey.
    fn graph(&self, ui: &mut Ui, budget_ms: f64) {
        let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), GRAPH_HEIGHT), Sense::hover());
        response.on_hover_text(
            "Each frame's time on the device, over the time since the frame before. The line is the budget.",
        );
        let painter = ui.painter_at(area);
        let height_of = |ms: f64| area.bottom() - area.height() * (ms / budget_ms / GRAPH_RANGE).min(1.0) as f32;
        painter.rect_filled(area, 0, TRACK.gamma_multiply(0.6));
        for (age, &[interval_ms, busy_ms]) in self.frames.iter().rev().enumerate() {
            let right = area.right() - BAR_WIDTH * age as f32;
            for (ms, colour) in [(interval_ms, RAISED), (busy_ms, verdict(busy_ms, budget_ms))] {
                painter.rect_filled(
                    Rect::from_x_y_ranges(right - BAR_WIDTH..=right, height_of(ms)..=area.bottom()),
                    0,
                    colour,
                );
            }
        }
        painter.hline(area.x_range(), height_of(budget_ms), Stroke::new(1.0, TEXT));
    }

    /// A whole track is the whole budget.
    fn pass_bars(&self, ui: &mut Ui, budget_ms: f64) {
        let is_listed =
            |pass: &&PassTime| self.passes.iter().filter(|other| other.gpu_ms > pass.gpu_ms).count() < LISTED_PASSES;
        let mut listed = self.passes.iter().filter(is_listed);
        for _ in 0..LISTED_PASSES {
            let (line, _) = ui.allocate_exact_size(vec2(ui.available_width(), LINE_HEIGHT), Sense::hover());
            let Some(&PassTime { name, gpu_ms }) = listed.next() else { continue };
            let (painter, font) = (ui.painter(), FontId::proportional(12.0));
            painter.text(line.left_center(), Align2::LEFT_CENTER, name, font.clone(), FAINT);
            painter.text(line.right_center(), Align2::RIGHT_CENTER, format!("{gpu_ms:.2} ms"), font, TEXT);
            let across = line.left() + NAME_WIDTH..=line.right() - FIGURE_WIDTH - 18.0;
            let track = Rect::from_x_y_ranges(across, line.center().y - 2.0..=line.center().y + 2.0);
            let used = track.with_max_x(track.left() + track.width() * (gpu_ms / budget_ms).min(1.0) as f32);
            painter.rect_filled(track, 2, TRACK);
            painter.rect_filled(used, 2, verdict(gpu_ms, budget_ms));
        }
    }
}

fn verdict(ms: f64, budget_ms: f64) -> Color32 {
    if ms > budget_ms { ALARM } else { ACCENT }
}

/// Each colour, with the fewest particles on a pixel that it stands for.
pub fn overdraw_legend(ui: &mut Ui) {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::hover());
    response.on_hover_text(
        "How many particles were shaded on each pixel, the transparent corners of their shapes included.",
    );
    let width = area.width() / OVERDRAW_STEPS as f32;
    for step in 0..OVERDRAW_STEPS {
        let [red, green, blue] =
            [OVERDRAW_REDS, OVERDRAW_GREENS, OVERDRAW_BLUES].map(|ramp| (ramp >> (4 * step) & 0xf) as u8 * 17);
        let swatch =
            Rect::from_min_size(pos2(area.left() + width * step as f32, area.top() + 4.0), vec2(width - 1.0, 6.0));
        ui.painter().rect_filled(swatch, 0, Color32::from_rgb(red, green, blue));
        let count = format!("{}{}", 1 << step, if step + 1 == OVERDRAW_STEPS { "+" } else { "" });
        ui.painter().text(
            swatch.left_bottom() + vec2(0.0, 3.0),
            Align2::LEFT_TOP,
            count,
            FontId::proportional(11.0),
            FAINT,
        );
    }
}

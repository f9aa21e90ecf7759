//! Plots as inline SVG, coloured by the page's style sheet.

use super::{COLOURS, escape, legend};
use crate::app::measure::table::format_number;
use crate::core::math::statistics::greatest;

/// Room for the axes' labels: left, right, top and bottom.
const MARGINS: [f64; 4] = [44.0, 28.0, 26.0, 40.0];
const TICKS: f64 = 5.0;

pub struct Plot<'a> {
    pub size: [f64; 2],
    /// The names of x and y.
    pub axes: [&'a str; 2],
    /// Whether x is logarithmic.
    pub spans_decades: bool,
    /// A dashed line at a value of one axis.
    pub budget: Option<(usize, f64)>,
    pub series: Vec<Series>,
}

#[derive(Default)]
pub struct Series {
    /// For the legend; empty to stay out of it.
    pub name: String,
    pub colour: usize,
    pub is_joined: bool,
    pub dot_radius: f64,
    pub points: Vec<Point>,
}

pub struct Point {
    pub at: [f64; 2],
    /// Shown when the pointer rests on it.
    pub note: String,
}

struct Axis {
    ticks: Vec<f64>,
    is_logarithmic: bool,
    /// Where the first and last tick are drawn.
    ends: [f64; 2],
}

impl Axis {
    /// From zero, in steps of 1, 2 or 5 times a power of ten; or in whole decades.
    fn new(values: &[f64], is_logarithmic: bool, ends: [f64; 2]) -> Self {
        let most = greatest(values.iter().copied()).max(1e-3);
        let ticks = if is_logarithmic {
            let first = values.iter().copied().fold(most, f64::min).log10().floor() as i32;
            (first..=(most.log10().ceil() as i32).max(first + 1)).map(|power| 10f64.powi(power)).collect()
        } else {
            let unit = 10f64.powf((most / TICKS).log10().floor());
            let step =
                unit * [1.0, 2.0, 5.0].into_iter().find(|step| step * unit * (TICKS + 1.0) >= most).unwrap_or(10.0);
            (0..=(most / step).ceil() as u32).map(|tick| f64::from(tick) * step).collect()
        };
        Self { ticks, is_logarithmic, ends }
    }

    fn place(&self, value: f64) -> f64 {
        let warp = |value: f64| if self.is_logarithmic { value.ln() } else { value };
        let (first, last) = (warp(self.ticks[0]), warp(self.ticks[self.ticks.len() - 1]));
        let place = self.ends[0] + (self.ends[1] - self.ends[0]) * (warp(value) - first) / (last - first);
        (place * 10.0).round() / 10.0
    }
}

impl Plot<'_> {
    pub fn to_html(&self) -> String {
        let ([width, height], [x_name, y_name]) = (self.size, self.axes.map(escape));
        let [left, right, top, bottom] = [MARGINS[0], width - MARGINS[1], MARGINS[2], height - MARGINS[3]];
        let x = Axis::new(&self.values(0), self.spans_decades, [left, right]);
        let y = Axis::new(&self.values(1), false, [bottom, top]);
        let text = |x: f64, y: f64, anchor, text: &str| {
            format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>"#)
        };
        let label =
            |tick: f64| if tick < 1000.0 { ((tick * 1e4).round() / 1e4).to_string() } else { format_number(tick) };
        let mut svg = text(0.0, 11.0, "start", &y_name) + &text(right, height - 3.0, "end", &x_name);
        for &tick in &y.ticks {
            svg += &format!(r#"<path class="grid" d="M{left} {}H{right}"/>"#, y.place(tick));
            svg += &text(left - 8.0, y.place(tick) + 4.0, "end", &label(tick));
        }
        svg.extend(x.ticks.iter().map(|&tick| text(x.place(tick), bottom + 18.0, "middle", &label(tick))));
        if let Some((axis, budget)) = self.budget {
            let (line, label) = match axis {
                0 => (
                    format!("M{} {top}V{bottom}", x.place(budget)),
                    text(x.place(budget) + 6.0, top + 14.0, "start", "budget"),
                ),
                _ => (
                    format!("M{left} {}H{right}", y.place(budget)),
                    text(right, y.place(budget) - 6.0, "end", "budget"),
                ),
            };
            svg += &format!(r#"<g class="budget"><path d="{line}"/>{label}</g>"#);
        }
        svg.extend(self.series.iter().map(|series| series.to_svg(&x, &y)));
        let named = self.series.iter().filter(|series| !series.name.is_empty());
        let legend = legend(named.map(|series| (series.colour, series.name.clone())));
        format!(
            r#"<svg viewBox="0 0 {width} {height}" role="img" aria-label="{y_name} by {x_name}">{svg}</svg>{legend}"#
        )
    }

    fn values(&self, axis: usize) -> Vec<f64> {
        let budget = self.budget.filter(|&(on, _)| on == axis).map(|(_, budget)| budget);
        self.series.iter().flat_map(|series| &series.points).map(|point| point.at[axis]).chain(budget).collect()
    }
}

impl Series {
    fn to_svg(&self, x: &Axis, y: &Axis) -> String {
        let places = || self.points.iter().map(|point| (x.place(point.at[0]), y.place(point.at[1]), &point.note));
        let line = String::from_iter(places().filter(|_| self.is_joined).map(|(x, y, _)| format!("{x},{y} ")));
        let dots = places().map(|(x, y, note)| {
            format!(r#"<circle cx="{x}" cy="{y}" r="{}"><title>{}</title></circle>"#, self.dot_radius, escape(note))
        });
        format!(r#"<g class="c{}"><polyline points="{line}"/>{}</g>"#, self.colour % COLOURS, String::from_iter(dots))
    }
}

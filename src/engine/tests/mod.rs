//! Whole frames, drawn with validation on.

mod changes;
mod mixtures;
mod overrides;
mod paths;
mod resources;
mod stillness;
mod stirring;
mod title;
mod views;

use glam::{UVec2, Vec2, Vec4};

use super::*;
use crate::gpu::tests::{ValidationGuard, validated};
use crate::scene::RenderMode;
use crate::show::Show;
use crate::show::ShowSource;
use crate::show::tests::flags;

/// A playback and something to draw on.
struct Harness {
    playback: Playback,
    canvas: Canvas,
    _validation: ValidationGuard,
}

impl Harness {
    fn open(show: Show, mode: RenderMode, baseline: bool) -> Self {
        let ((gpu, _validation), frame) = (validated(baseline), show.size());
        let playback = Playback::new(&gpu, show, frame, mode).unwrap();
        Self { playback, canvas: Canvas::new(&gpu, frame).unwrap(), _validation }
    }

    fn of_title(written: &str) -> Self {
        Self::open(title(written), RenderMode::Export, false)
    }

    /// The next frame.
    fn draw(&mut self, time: f64) {
        self.playback.draw_at(time, Target::Canvas(&self.canvas)).unwrap();
    }

    /// As `--time` gives it.
    fn still(&mut self, time: f64) -> Frame {
        self.playback.preroll(time, self.playback.show().fps().time_of(1), None).unwrap();
        self.next(time)
    }

    /// The next frame's pixels.
    fn next(&mut self, time: f64) -> Frame {
        self.draw(time);
        self.last()
    }

    fn last(&mut self) -> Frame {
        Frame::new(self.playback.frame_size(), &self.playback.read(&self.canvas).unwrap())
    }
}

/// EMBER in a small frame, unless the flags say otherwise.
fn title(written: &str) -> Show {
    ShowSource::lone(&crate::scene::title::KIND, None, &flags(&format!("text=EMBER size=480x270 fps=30 {written}")))
        .read()
        .unwrap()
}

fn gallery(written: &str) -> Show {
    ShowSource::lone(
        &crate::scene::gallery::KIND,
        None,
        &flags(&format!("size=480x270 profile=mobile zoom=0.9 {written}")),
    )
    .read()
    .unwrap()
}

/// Premultiplied RGBA, from 0 to 255.
#[derive(Clone)]
pub struct Frame {
    pub size: UVec2,
    pub pixels: Vec<Vec4>,
}

impl Frame {
    pub fn new(size: UVec2, bytes: &[u8]) -> Self {
        Self { size, pixels: bytes.as_chunks().0.iter().map(|pixel| Vec4::from_array(pixel.map(f32::from))).collect() }
    }

    pub fn at(&self, x: u32, y: u32) -> Vec4 {
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// The largest difference in any channel of any pixel.
    pub fn difference(&self, other: &Self) -> f32 {
        assert_eq!(self.size, other.size);
        self.pixels.iter().zip(&other.pixels).fold(0.0, |most, (a, b)| (*a - *b).abs().max_element().max(most))
    }

    /// The means of squares of pixels.
    fn shrunk(&self, side: u32) -> Self {
        let size = self.size / side;
        let mut pixels = vec![Vec4::ZERO; size.element_product() as usize];
        for (place, pixel) in self.placed().filter(|(place, _)| place.cmplt(size * side).all()) {
            pixels[(place.y / side * size.x + place.x / side) as usize] += pixel / (side * side) as f32;
        }
        Self { size, pixels }
    }

    /// How many pixels' worth of alpha there is.
    pub fn ink(&self) -> f32 {
        self.pixels.iter().map(|pixel| f64::from(pixel.w) / 255.0).sum::<f64>() as f32
    }

    /// The centre of that ink, as shares of the frame.
    fn centre(&self) -> Vec2 {
        let moment: Vec2 = self.placed().map(|(place, pixel)| (place.as_vec2() + 0.5) * pixel.w / 255.0).sum();
        moment / self.ink() / self.size.as_vec2()
    }

    fn placed(&self) -> impl Iterator<Item = (UVec2, Vec4)> {
        (0..).zip(&self.pixels).map(|(index, pixel)| (UVec2::new(index % self.size.x, index / self.size.x), *pixel))
    }
}

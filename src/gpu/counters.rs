//! Counts what a frame asks of the device, as it is recorded. The counts are the same on any machine.

use std::cell::{Cell, RefCell};

use super::{Bind, Format, Image, Program, Shader, shaders};
use crate::core::layout::GROUP_SIZE;
use crate::core::math::PixelRect;

/// A particle, a terrain cell and an instance are all this large.
const RECORD_BYTES: u64 = 16;
/// What a pixel reads from a storage buffer.
const CELL_BYTES: u64 = 8;
/// More than any frame has, so that counting never allocates.
const USUAL_TASKS: usize = 64;

/// All of one pass's calls to one variant of a shader.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Task {
    pub pass: &'static str,
    /// The compute or fragment shader, or `clear` for what needs none.
    pub name: &'static str,
    pub variant: u32,
    pub calls: u64,
    pub threads: u64,
    pub vertices: u64,
    /// Shaded by draws that cover a rectangle. What other triangles cover is not known here.
    pub pixels: u64,
    /// Attachments and cleared buffers written once, and as much of each input as the calls can reach.
    pub bytes: u64,
}

pub(super) struct FrameCounters {
    pub pass: Cell<&'static str>,
    pub tasks: RefCell<Vec<Task>>,
}

impl FrameCounters {
    pub fn new() -> Self {
        Self { pass: Cell::new(""), tasks: RefCell::new(Vec::with_capacity(USUAL_TASKS)) }
    }

    pub fn dispatch(&self, shader: &Shader, variant: u32, binds: &[Bind], groups: u32) {
        #[cfg(test)]
        super::limit_usage::note(&[shader], binds, groups, None);
        let threads = u64::from(groups) * u64::from(GROUP_SIZE);
        self.add(Task { name: shader.name, variant, threads, bytes: records_read(binds, threads), ..Task::default() });
    }

    pub fn draw(&self, program: &Program, binds: &[Bind], within: PixelRect, target: &Image, triangles: u32) {
        #[cfg(test)]
        super::limit_usage::note(&[program.vertex, program.fragment], binds, 0, Some((target, program.blend)));
        let (name, variant, vertices) = (program.fragment.name, program.variant, 3 * u64::from(triangles));
        let (pixels, bytes) = if program.vertex.name == shaders::FULLSCREEN_VERT.name {
            let pixels = within.size().element_product().into();
            (pixels, pixels_read(binds, pixels, target.size.element_product().into()))
        } else {
            (0, records_read(binds, triangles.into()))
        };
        self.add(Task { name, variant, vertices, pixels, bytes, ..Task::default() });
    }

    pub fn attachment(&self, target: &Image) {
        self.clear(image_bytes(target));
    }

    pub fn clear(&self, bytes: u64) {
        self.add(Task { name: "clear", bytes, ..Task::default() });
    }

    fn add(&self, call: Task) {
        let (mut tasks, pass) = (self.tasks.borrow_mut(), self.pass.get());
        match tasks.iter_mut().rfind(|task| (task.pass, task.name, task.variant) == (pass, call.name, call.variant)) {
            None => tasks.push(Task { pass, calls: 1, ..call }),
            Some(task) => {
                task.calls += 1;
                task.threads += call.threads;
                task.vertices += call.vertices;
                task.pixels += call.pixels;
                task.bytes += call.bytes;
            }
        }
    }
}

/// Each thread or triangle touches one record of each input.
fn records_read(binds: &[Bind], readers: u64) -> u64 {
    inputs(binds).map(|(size, _)| size.min(readers * RECORD_BYTES)).sum()
}

/// Each pixel reads one texel of an input, or its whole share of one that is larger than the target.
fn pixels_read(binds: &[Bind], pixels: u64, target_pixels: u64) -> u64 {
    inputs(binds).map(|(size, texel)| size.min(pixels * texel).max(size * pixels / target_pixels)).sum()
}

/// The bytes of each bound buffer and image, and of one of its elements.
fn inputs(binds: &[Bind]) -> impl Iterator<Item = (u64, u64)> {
    binds.iter().filter_map(|bind| match bind {
        Bind::Storage(buffer) => Some((buffer.size() as u64, CELL_BYTES)),
        Bind::Image(image) | Bind::Tiled(image) | Bind::Texels(image) => Some((image_bytes(image), texel_bytes(image))),
        Bind::Uniform(_) | Bind::Unused => None,
    })
}

fn image_bytes(image: &Image) -> u64 {
    u64::from(image.size.element_product()) * texel_bytes(image)
}

fn texel_bytes(image: &Image) -> u64 {
    if matches!(image.format, Format::R16G16B16A16_SFLOAT | Format::R32G32_UINT) { 8 } else { 4 }
}

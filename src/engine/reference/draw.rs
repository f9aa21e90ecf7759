//! Draws a reference scene. It needs no playback, so that one can check a path before choosing it.

use std::rc::Rc;

use anyhow::Result;
use glam::{IVec2, UVec2, Vec2, Vec4};

use super::scenes::{Extra, ReferenceScene};
use crate::core::input::Event;
use crate::core::layout::UiVertex;
use crate::core::math::{PixelRect, Rotation};
use crate::engine::Canvas;
use crate::gpu::{Buffer, Commands, Format, Image, ImageUse, Queue};
use crate::render::{Overlay, RenderPath, Renderer, UiMesh, copy_rotated};
use crate::scene::{RenderMode, Scene, SceneContext};
use crate::show::{Show, ShowSource};

pub const FRAME: UVec2 = UVec2::new(384, 216);
const STEP_SECONDS: f64 = 1.0 / 30.0;
/// Drawn in a row with no wait between them, so that a frame which reads another's data shows it.
const FRAMES_IN_A_ROW: u32 = 4;

pub struct ReferenceRun<'a> {
    queue: &'a mut Queue,
    reference: &'a ReferenceScene,
    show: Show,
    scene: Option<Box<dyn Scene>>,
    renderer: Renderer,
    canvas: Canvas,
}

impl<'a> ReferenceRun<'a> {
    pub fn new(queue: &'a mut Queue, reference: &'a ReferenceScene, path: RenderPath) -> Result<Self> {
        let show = ShowSource::lone(reference.kind, None, &[]).parse(reference.settings)?;
        let renderer = Renderer::new(FRAME, if reference.extra == Extra::HalfScale { 0.5 } else { 1.0 }, path);
        Ok(Self { canvas: Canvas::new(queue.gpu(), FRAME)?, queue, reference, show, scene: None, renderer })
    }

    /// Draws the last frames up to the scene's time, and gives the last one's RGBA pixels.
    pub fn draw(&mut self) -> Result<Vec<u8>> {
        let ReferenceScene { seconds, extra, .. } = *self.reference;
        let mut scene = self.scene.take().map_or_else(|| self.build(), Ok)?;
        self.renderer.forget_trails();
        for frames_left in (0..FRAMES_IN_A_ROW).rev() {
            scene.advance((seconds - f64::from(frames_left) * STEP_SECONDS).max(0.0));
            if extra == Extra::Stirring {
                scene.handle(Event::PointerMove { at: Vec2::new(0.6 - 0.08 * frames_left as f32, 0.5) });
            }
            self.queue.submit(|commands| {
                let (drawable, canvas) = (scene.prepare(commands)?, &self.canvas.image);
                let mut draw = |commands: &mut Commands, output| {
                    self.renderer.draw(commands, drawable, &drawable.params(), STEP_SECONDS, Some(output))
                };
                if extra != Extra::Overlays {
                    return draw(commands, (canvas, &[]));
                }
                let upright = Image::new(commands.gpu(), "upright", FRAME, canvas.format, ImageUse::RenderTarget)?;
                let overlays = overlays(commands)?;
                draw(commands, (&upright, &overlays))?;
                copy_rotated(commands, &upright, PixelRect::covering(FRAME), Rotation::Half, canvas)
            })?;
        }
        // Stirring cannot be taken back.
        self.scene = (extra != Extra::Stirring).then_some(scene);
        self.canvas.read(self.queue)
    }

    fn build(&mut self) -> Result<Box<dyn Scene>> {
        let mode = if self.reference.extra == Extra::Stirring { RenderMode::Live } else { RenderMode::Export };
        let (spec, context) = (&self.show.scenes[0].spec, SceneContext { frame: FRAME, mode, ..self.show.context() });
        let (mut scene, _) = self.queue.submit(|commands| spec.build(&context)?(commands))?;
        scene.update(spec.settings(), &context);
        Ok(scene)
    }
}

fn overlays(commands: &Commands) -> Result<[Overlay; 3]> {
    let vertex = |x, y, uv, colour| UiVertex { pixel: Vec2::new(x, y), uv, colour };
    let triangle = [
        vertex(16.0, 8.0, 0, 0xff00_00ff),
        vertex(144.0, 8.0, 0xffff, 0xff00_ff00),
        vertex(16.0, 72.0, 0, 0xffff_0000),
    ];
    let texture =
        commands.texture("ramp", UVec2::new(2, 1), Format::R8G8B8A8_UNORM, &[&[[255; 4], [96; 4]].concat()])?;
    let mesh = UiMesh {
        vertices: Buffer::filled(commands.gpu(), "triangle", bytemuck::cast_slice(&triangle))?,
        texture: Rc::new(texture),
        // Its slanting edge is cut off, since GPUs may round that differently.
        batches: vec![(0..3, PixelRect { min: IVec2::new(16, 8), max: IVec2::new(76, 38) })],
    };
    let bar = PixelRect { min: IVec2::new(16, 180), max: IVec2::new(368, 200) };
    Ok([
        Overlay::Crumble { covered: 0.3 },
        Overlay::Flat { area: bar, colour: Vec4::new(0.5, 0.25, 0.0, 0.5) },
        Overlay::UiMesh(Rc::new(mesh)),
    ])
}

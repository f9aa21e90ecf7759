//! The afterimage pass: each frame's grains over the fading trails of those before.

use std::rc::Rc;

use anyhow::Result;
use glam::Vec4;

use super::{Grains, Layer};
use crate::gpu::{Bind, Blend, Commands, Gpu, Image, Program, shaders};
use crate::layout::{self, Afterimage};
use crate::look::Look;

pub struct Trails {
    layer: Layer,
    /// The latest frame, and the one to draw next.
    images: [Image; 2],
    remembers: bool,
}

impl Trails {
    pub fn new(gpu: &Rc<Gpu>, layer: Layer) -> Result<Self> {
        Ok(Self { layer, images: [layer.image(gpu, "trails")?, layer.image(gpu, "trails")?], remembers: false })
    }

    pub fn forget(&mut self) {
        self.remembers = false;
    }

    pub fn draw(
        &mut self,
        commands: &mut Commands,
        grains: Grains,
        look: &Look,
        elapsed: f64,
        blank: &Image,
    ) -> Result<&Image> {
        let trailing = look.afterimage.0 > 0.0;
        let remembered = std::mem::replace(&mut self.remembers, true) && trailing;
        self.images.swap(0, 1);
        let [latest, earlier] = &self.images;
        let (kept, subtracted) = if remembered { look.afterimage.decay(elapsed) } else { (0.0, 0.0) };
        let shader =
            if grains.in_accumulator { &shaders::AFTERIMAGE_FRAG_ACCUMULATOR } else { &shaders::AFTERIMAGE_FRAG_IMAGE };
        let program = Program::covering(
            shader,
            grains.variant | layout::variant([(remembered, layout::TRAILING)]),
            Blend::Replace,
        );
        let binds = [grains.binds[0], grains.binds[1], Bind::Texels(if remembered { earlier } else { blank })];
        let push = Afterimage { resolve: grains.resolve, kept, subtracted };
        commands.pass(c"afterimage", |commands| {
            commands.render(latest, Vec4::ZERO, |pass| pass.draw(&program, &binds, &push, self.layer.touched(look), 1))
        })?;
        Ok(latest)
    }
}

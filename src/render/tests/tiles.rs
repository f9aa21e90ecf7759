//! The tile mask changes no picture.

use super::*;
use crate::gpu::DrawPass;
use crate::scene::{SceneContext, title};
use crate::show::ShowSource;
use crate::show::tests::flags;

/// A drawable that claims to fill its bounds, and so is drawn without the mask.
struct Unmasked<'a>(&'a dyn Drawable);

impl Drawable for Unmasked<'_> {
    fn params(&self) -> FrameParams {
        FrameParams { fills_bounds: true, ..self.0.params() }
    }

    fn capacity(&self) -> usize {
        self.0.capacity()
    }

    fn simulate(&self, sink: &mut SpriteSink) -> Result<()> {
        self.0.simulate(sink)
    }

    fn draw_solids(&self, pass: &DrawPass) -> Result<()> {
        self.0.draw_solids(pass)
    }

    fn draw_radiance(&self, pass: &DrawPass) -> Result<()> {
        self.0.draw_radiance(pass)
    }
}

#[test]
fn a_title_looks_the_same_with_the_mask_and_without() {
    // The glow's blocks are 3, 2 and 1 pixels wide, and no frame is whole tiles.
    let cases = [
        ("size=650x730 afterimage=0.9", RenderPath::Compute, 1.0),
        ("size=710x520 background=transparent", RenderPath::Compute, 1.0),
        ("size=485x259 preset=embers", RenderPath::Compute, 1.0),
        ("size=485x259 preset=burst background-motion=breathe", RenderPath::Raster, 1.0),
        ("size=485x259 color=red,lime", RenderPath::Compute, 0.7),
    ];
    let mut harness = Harness::new(false);
    for (settings, path, scale) in cases {
        let given = flags(&format!("text=EMBER particles=6000 {settings}"));
        let show = ShowSource::lone(&title::KIND, None, &given).read().unwrap();
        let (spec, context): (_, SceneContext) = (&show.scenes[0].spec, show.context());
        let mut scene = harness.run(|commands| spec.build(&context)?(commands));
        scene.update(spec.settings(), &context);
        let mut renderers = [(); 2].map(|()| Renderer::new(show.size(), scale, path));
        let gpu = harness.queue.gpu().clone();
        let image = Image::new(&gpu, "frame", show.size(), Format::R8G8B8A8_UNORM, ImageUse::Output).unwrap();
        let bytes = show.size().element_product() as usize * 4;
        let readbacks = [(); 2].map(|()| Buffer::new(&gpu, "readback", bytes, Memory::Readback).unwrap());
        for frame in 8..38 {
            scene.advance(f64::from(frame) / 10.0);
            harness.run(|commands| {
                let masked = scene.prepare(commands)?;
                for ((drawable, renderer), readback) in
                    [masked, &Unmasked(masked)].into_iter().zip(&mut renderers).zip(&readbacks)
                {
                    renderer.draw(commands, drawable, &drawable.params(), 0.1, Some((&image, &[])))?;
                    commands.read_image(&image, readback);
                }
                Ok(())
            });
            let [masked, unmasked] = readbacks.each_ref().map(Buffer::to_vec::<u8>);
            let difference = masked.iter().zip(unmasked).map(|(a, b)| a.abs_diff(b)).max();
            assert!(difference <= Some(1), "{settings}, frame {frame}: {difference:?}");
        }
    }
}

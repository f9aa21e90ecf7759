//! A few particles, placed by hand.

use glam::UVec2;
use glam::Vec3;

use super::*;
use crate::core::layout::Motion;
use crate::core::math::Rect;
use crate::render::Afterimage;
use crate::scene::title::Animation;
use crate::scene::title::TitleDrawable;
use crate::scene::title::{ParticleBuffer, UnpackedParticle};

/// Its pixels are design pixels.
const STRIP: UVec2 = UVec2::new(16, 1080);
const BLACK: Vec4 = Vec4::new(0.0, 0.0, 0.0, 255.0);
const DEVICES: [(RenderPath, bool); 3] =
    [(RenderPath::Raster, true), (RenderPath::Compute, true), (RenderPath::Compute, false)];

/// Particles that stand on one point for a second, on black. A single colour is drawn as a tint.
fn pile(harness: &mut Harness, at: Vec2, diameter: f32, count: usize, colours: &[Vec4]) -> TitleDrawable {
    let motion = Motion { sizes: Vec2::splat(diameter), ..Motion::still(Rect { min: at, max: at }) };
    let particle = |&colour: &Vec4| {
        UnpackedParticle { origin: at, travel: Vec2::ZERO, birth: 0.0, rank: 0.0, colour: colour.into() }.pack(&motion)
    };
    let particles = colours.iter().cycle().take(count).map(particle).collect();
    let tint = (colours.len() == 1).then(|| colours[0].truncate());
    let title = Animation::of_particles(ParticleBuffer::new(particles, motion, 0), tint, Vec3::ZERO);
    harness.run(|commands| TitleDrawable::new(commands, title, STRIP))
}

#[test]
fn a_hundred_thousand_particles_on_one_pixel_do_not_overflow() {
    let (orange, purple) = (Vec4::new(255.0, 102.0, 0.0, 255.0), Vec4::new(127.5, 0.0, 127.5, 255.0));
    let red_and_blue = [Vec4::new(1.0, 0.0, 0.0, 1.0), Vec4::new(0.0, 0.0, 1.0, 1.0)];
    for (path, baseline) in DEVICES {
        let mut harness = Harness::new(baseline);
        // Hardware blending leaves the last colour on top, not the mean.
        let mixed = (path == RenderPath::Compute).then_some((&red_and_blue[..], purple));
        for (colours, expected) in
            [(&[orange / 255.0][..], orange), (&[orange / 255.0; 2], orange)].into_iter().chain(mixed)
        {
            let drawable = pile(&mut harness, Vec2::new(8.5, 8.5), 1.0, 100_000, colours);
            let frame = harness.draw(&mut Renderer::new(STRIP, 1.0, path), &drawable, 0.0);
            assert!(frame.at(8, 8).abs_diff_eq(expected, 1.0), "{path} {baseline}: {}", frame.at(8, 8));
            assert_eq!(frame.pixels.iter().filter(|&&pixel| pixel != BLACK).count(), 1, "{path} {baseline}");
        }
    }
}

#[test]
fn a_particle_is_a_soft_disc_of_its_diameter() {
    for (path, baseline) in DEVICES {
        let mut harness = Harness::new(baseline);
        let drawable = pile(&mut harness, Vec2::new(7.5, 7.5), 10.0, 1, &[Vec4::ONE]);
        let frame = harness.draw(&mut Renderer::new(STRIP, 1.0, path), &drawable, 0.0);
        for (x, y) in (0..16).flat_map(|x| (0..16).map(move |y| (x, y))) {
            let edge = ((UVec2::new(x, y).as_vec2().distance(Vec2::splat(7.0)) / 5.0 - 0.6) / 0.4).clamp(0.0, 1.0);
            let coverage = 1.0 - edge * edge * (3.0 - 2.0 * edge);
            assert!((frame.at(x, y).x - 255.0 * coverage).abs() <= 1.5, "{path} at {x}, {y}: {}", frame.at(x, y));
        }
    }
}

#[test]
fn a_particle_under_a_pixel_keeps_its_energy_wherever_it_lies() {
    let mut harness = Harness::new(false);
    for path in [RenderPath::Raster, RenderPath::Compute] {
        let mut renderer = Renderer::new(STRIP, 1.0, path);
        for at in [Vec2::splat(8.5), Vec2::splat(8.0), Vec2::new(8.25, 7.9)] {
            let drawable = pile(&mut harness, at, 0.8, 1, &[Vec4::ONE]);
            let light: f32 = harness.draw(&mut renderer, &drawable, 0.0).pixels.iter().map(|pixel| pixel.x).sum();
            // The disc's coverage integrates to 0.509 of its diameter squared.
            assert!((light - 255.0 * 0.509 * 0.64).abs() <= 2.5, "{path} at {at}: {light}");
        }
    }
}

#[test]
fn a_trail_decays_alike_at_30_and_144_frames_a_second_and_leaves_no_residue() {
    let mut harness = Harness::new(false);
    let mut drawable = pile(&mut harness, Vec2::splat(7.5), 10.0, 1, &[Vec4::ONE]);
    drawable.animation.afterimage = Afterimage(0.8);
    for rate in [30, 144] {
        let mut renderer = Renderer::new(STRIP, 1.0, RenderPath::Compute);
        let trail: Vec<_> = (0..=rate / 3)
            .map(|frame| {
                drawable.seconds = 0.9999 + f64::from(frame) / f64::from(rate);
                harness.draw(&mut renderer, &drawable, 1.0 / f64::from(rate)).at(7, 7).x
            })
            .collect();
        // After ten sixtieths, 0.8 to the tenth of 255, less the four or five steps that were taken off.
        let [first, later, last] = [0, rate / 6, rate / 3].map(|frame| trail[frame as usize]);
        assert!(first >= 254.0 && (22.0..=24.0).contains(&later) && last == 0.0, "{rate}: {trail:?}");
    }
}

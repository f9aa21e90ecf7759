//! Your own points as particles, here a spiral galaxy that flies apart: `cargo run --release --example points`

use std::f32::consts::PI;

use emberfield::{Error, Point, Renderer, Scene};

const STARS: u32 = 200_000;
/// In pixels of a frame 1080 high.
const RADIUS: f32 = 760.0;
const TILT: f32 = 0.5;

fn main() -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(1);
    let galaxy = Scene::points((0..STARS).map(|index| star(index % 2, &mut random)))
        .set("background", "#05040C")
        .set("blend", "add")
        .set("swirl", 260)
        .set("gravity", 0)
        .set("size", "1280x720");
    let mut renderer = Renderer::new(&galaxy)?;
    renderer.frame(0.0)?.save("points.png")?;
    renderer.frame(1.7)?.save("points-later.png")
}

fn star(arm: u32, random: &mut fastrand::Rng) -> Point {
    // Most stars keep to their arm, and one in three strays far from it.
    let spread = if random.u8(..3) == 0 { 190.0 } else { 60.0 };
    let [stray_x, stray_y] = [(); 2].map(|()| spread * (random.f32() + random.f32() + random.f32() - 1.5));
    let out = random.f32().powf(1.3);
    let (sin, cos) = (PI * arm as f32 + 8.5 * out.sqrt()).sin_cos();
    let (x, y) = (RADIUS * out * cos + stray_x, RADIUS * out * sin + stray_y);
    // Gold in the core, and blue at the rim.
    let shade = |core: f32, rim: f32| (core + (rim - core) * out.sqrt()) as u8;
    Point::new(x, TILT * y)
        .size(1.2 + 3.0 * random.f32().powi(12))
        .color([shade(255.0, 70.0), shade(170.0, 140.0), shade(60.0, 255.0), shade(110.0, 200.0)])
        .velocity(0.3 * x - 0.4 * y, TILT * (0.3 * y + 0.4 * x))
}

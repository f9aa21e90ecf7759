//! The `dust` workload of ../README.md on bevy_hanabi, off screen.
//! Usage: hanabi-peer PARTICLES FRAMES [PICTURE.png]

use std::time::Instant;

use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::render::view::screenshot::{Screenshot, save_to_disk};
use bevy::render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin};
use bevy::window::ExitCondition;
use bevy_hanabi::prelude::*;

/// Long enough that every particle keeps its progress for the whole run.
const LIFETIME: f32 = 1.0e6;
const WARM_UP_FRAMES: usize = 15;

fn dust(count: u32) -> EffectAsset {
    let w = ExprWriter::new();
    let between = |low: f32, high: f32| w.lit(low).uniform(w.lit(high));
    let position = between(-800., 800.).vec3(between(-300., 300.), w.lit(0.));
    let velocity = between(0.08, 0.16).vec3(between(-0.04, 0.04), w.lit(0.));
    let progress = w.attr(Attribute::AGE) / w.attr(Attribute::LIFETIME);
    let size = w.attr(Attribute::F32_0) * (w.lit(1.) - progress);
    let set = |attribute, value: WriterExpr| SetAttributeModifier::new(attribute, value.expr());
    let init = [
        set(Attribute::POSITION, position),
        set(Attribute::VELOCITY, velocity),
        set(Attribute::AGE, between(0., 0.999 * LIFETIME)),
        set(Attribute::LIFETIME, w.lit(LIFETIME)),
        set(Attribute::F32_0, between(2., 6.)),
    ];
    let shrink = set(Attribute::SIZE, size);
    let mut module = w.finish();
    let round = RoundModifier::ellipse(&mut module);
    let fade = bevy_hanabi::Gradient::linear(Vec4::ONE, Vec4::new(1., 1., 1., 0.));
    let asset = EffectAsset::new(count, SpawnerSettings::once((count as f32).into()), module)
        .with_simulation_condition(SimulationCondition::Always);
    init.into_iter()
        .fold(asset, |asset, modifier| asset.init(modifier))
        .update(shrink)
        .render(ColorOverLifetimeModifier::new(fade))
        .render(round)
}

fn frame(app: &mut App) -> f64 {
    let start = Instant::now();
    app.update();
    let device = app.world().resource::<RenderDevice>();
    device.poll(PollType::wait_indefinitely()).expect("the device finishes the frame");
    start.elapsed().as_secs_f64() * 1e3
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let count: u32 = args[1].parse().expect("PARTICLES is a number");
    let frames: usize = args[2].parse().expect("FRAMES is a number");

    let mut app = App::new();
    let window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    app.add_plugins(
        DefaultPlugins
            .set(window)
            .set(render)
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>(),
    )
    .add_plugins(HanabiPlugin)
    .insert_resource(ClearColor(Color::srgb_u8(0x1e, 0x1b, 0x4b)));
    app.finish();
    app.cleanup();

    let world = app.world_mut();
    let image = Image::new_target_texture(1920, 1080, TextureFormat::Rgba8UnormSrgb, None);
    let target = world.resource_mut::<Assets<Image>>().add(image);
    let effect = world.resource_mut::<Assets<EffectAsset>>().add(dust(count));
    world.spawn((
        Camera2d,
        RenderTarget::Image(target.clone().into()),
        Msaa::Off,
        Tonemapping::None,
        DebandDither::Disabled,
    ));
    world.spawn(ParticleEffect::new(effect));

    for _ in 0..WARM_UP_FRAMES {
        frame(&mut app);
    }
    let mut times: Vec<f64> = (0..frames).map(|_| frame(&mut app)).collect();
    times.sort_by(f64::total_cmp);

    if let Some(path) = args.get(3) {
        app.world_mut().spawn(Screenshot::image(target)).observe(save_to_disk(path.clone()));
        for _ in 0..5 {
            frame(&mut app);
        }
    }
    let device = &app.world().resource::<RenderAdapterInfo>().name;
    let median = times[times.len() / 2];
    println!(r#"{{"peer":"hanabi","workload":"dust","particles":{count},"frame_ms":{median:.2},"device":"{device}"}}"#);
}

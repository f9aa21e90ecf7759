//! The particles that a photo forms from and crumbles into. They are a title's morph, from the ground to the picture.

use std::sync::LazyLock;

use anyhow::Result;
use glam::{FloatExt, UVec2, Vec2, Vec3, Vec4};

use super::photos::Photos;
use crate::core::layout::{self, FIRST_LANDING, LAST_LANDING, MorphTarget, Motion, SETTLING};
use crate::core::math::packing::{pack_unorm_2x16, pack_unorm_4x8};
use crate::core::math::{Curve, DESIGN_HEIGHT, NoiseTile, Random, Rect, colour, design_size};
use crate::gpu::Commands;
use crate::media::picture::Picture;
use crate::render::{Drawable, SpriteSink};
use crate::scene::Scene;
use crate::scene::gallery::detail::{DetailLayout, DetailView, FORMING_SECONDS};
use crate::scene::gallery::look::Look;
use crate::scene::gallery::view::GalleryView;
use crate::scene::title::{Animation, Clip, ParticleBuffer, Phase, TitleDrawable, UnpackedParticle, over_life};

/// The patch of ground that they rise from, as shares of the frame's shorter side.
const GROUND: Vec2 = Vec2::new(0.8, 0.2);
/// The last one sets off at this share of the forming.
const LAST_BIRTH: f32 = 0.3;
/// The shape that is assumed of a photo that has not arrived yet.
const USUAL_ASPECT: f32 = 1.5;

static FLOW: LazyLock<Vec<Vec2>> = LazyLock::new(|| NoiseTile::new(7).curl());

pub struct PhotoParticles {
    pub capacity: usize,
    drawable: TitleDrawable,
    /// What they were made for; none while none fly.
    made_for: Option<(usize, bool, Vec2, Rect)>,
}

pub fn are_flying(detail: &DetailView) -> bool {
    detail.formed < 1.0
}

impl PhotoParticles {
    /// It starts with one particle, so that a dry run has something to compile.
    pub fn new(commands: &Commands, capacity: usize) -> Result<Self> {
        let place = Rect::around(Vec2::ZERO, Vec2::ONE);
        let drawable =
            upload(commands, buffer(1, place, Vec2::ZERO, None, &Look::benchmark(), UVec2::ONE), UVec2::ONE)?;
        Ok(Self { capacity, drawable, made_for: None })
    }

    pub fn are_shown(&self) -> bool {
        self.made_for.is_some()
    }

    pub fn prepare(
        &mut self,
        commands: &mut Commands,
        view: &GalleryView,
        photos: &Photos,
        look: &Look,
        shutter_seconds: f32,
    ) -> Result<()> {
        let Some(detail) = view.details.last().filter(|detail| are_flying(detail) && !view.reduces_motion) else {
            self.made_for = None;
            return self.drawable.prepare(commands).map(drop);
        };
        let whole = photos.whole(detail.photo);
        let layout = whole.map_or_else(
            || DetailLayout::new(view.frame, USUAL_ASPECT, 0.0, detail),
            |it| it.layout(view.frame, detail),
        );
        let wanted = Some((detail.photo, whole.is_some(), detail.origin, layout.resting));
        if std::mem::replace(&mut self.made_for, wanted) != wanted {
            let scale = DESIGN_HEIGHT / view.frame.y as f32;
            let (place, picture) = (layout.resting.placed(scale, Vec2::ZERO), whole.map(|whole| &whole.small));
            self.drawable = upload(
                commands,
                buffer(self.capacity, place, detail.origin * scale, picture, look, view.frame),
                view.frame,
            )?;
        }
        self.drawable.animation.clips[0].buffer.motion.shutter = 0.4 * shutter_seconds / FORMING_SECONDS as f32;
        self.drawable.advance(detail.formed.into());
        self.drawable.prepare(commands).map(drop)
    }

    pub fn simulate(&self, sink: &mut SpriteSink) -> Result<()> {
        if self.are_shown() || sink.commands.is_dry_run() { self.drawable.simulate(sink) } else { Ok(()) }
    }
}

fn upload(commands: &Commands, buffer: ParticleBuffer, frame: UVec2) -> Result<TitleDrawable> {
    TitleDrawable::new(
        commands,
        Animation::new(vec![Clip::new(buffer, Phase::Morph(0))], Vec::new(), FLOW.clone()),
        frame,
    )
}

/// Lengths are design pixels, and times are shares of the forming.
fn buffer(
    count: usize,
    place: Rect,
    node: Vec2,
    picture: Option<&Picture>,
    look: &Look,
    frame: UVec2,
) -> ParticleBuffer {
    let unit = design_size(frame).min_element();
    let columns = ((count as f32 * place.size().x / place.size().y).sqrt() as usize).clamp(1, count);
    let grid = Vec2::new(columns as f32, (count / columns) as f32);
    let spacing = (place.size() / grid).element_product().sqrt();
    let ground = Rect::around(node, 3.0 * GROUND * unit);
    let motion = Motion {
        births: Vec2::new(0.0, LAST_BIRTH),
        lives: Vec2::new(0.0, 1.0),
        sizes: Vec2::new(0.16, 1.25) * spacing,
        longest_travel: ground.union(place).size().max_element(),
        swirl_speed: 3.4 * unit,
        flow_size: 0.36 * unit * NoiseTile::CELLS_PER_SIDE,
        curves: over_life(|t| {
            // The last of a life is spent in place, while the picture takes over.
            let progress = Curve::Smoothstep.at(t / 0.86);
            Vec4::new(progress, 1.0, t.smoothstep(0.0, 0.1) * (1.0 - t.smoothstep(0.9, 1.0)), 1.0 - progress)
        }),
        ..Motion::still(ground)
    };
    let pairs = (0..columns * (count / columns)).map(|index| {
        let mut random = Random::new(0, index as u64);
        let share =
            (Vec2::new((index % columns) as f32, (index / columns) as f32) + 0.15 + 0.7 * random.in_square()) / grid;
        let (outward, blur) = (share * 2.0 - 1.0, random.in_disc() * random.unit());
        let origin = node + (outward * 0.6 * random.unit().sqrt() + blur * 0.8) * GROUND * unit;
        // As `photo.frag` has it, so that the picture appears where its particles land.
        let distance = outward.length() / std::f32::consts::SQRT_2;
        let birth = (0.5 * distance + 0.5 * random.unit()) * random.unit().sqrt();
        let death = FIRST_LANDING.lerp(LAST_LANDING, distance) + SETTLING * (0.8 + 0.7 * random.unit());
        let ember = look.ramp[(random.unit() * 3.6) as usize];
        let own = picture.map_or(ember, |picture| colour_at(picture, share));
        let travel = place.min + share * place.size() - origin;
        let particle = UnpackedParticle {
            origin,
            travel,
            birth,
            rank: 0.9 * random.unit().powi(14),
            colour: ember.extend(0.35 + 0.65 * random.unit()).into(),
        };
        let life_and_rank = pack_unorm_2x16(Vec2::new(death.min(1.0) - birth * LAST_BIRTH, 0.6 + 0.4 * random.unit()));
        (particle.pack(&motion), MorphTarget { life_and_rank, colour: pack_unorm_4x8(own.extend(0.72)) })
    });
    ParticleBuffer::morphing(pairs.collect(), motion, layout::SWIRLING)
}

fn colour_at(picture: &Picture, share: Vec2) -> Vec3 {
    let pixel = (share * picture.size.as_vec2()).as_uvec2().min(picture.size - 1);
    let [red, green, blue, _] = picture.rgba.as_chunks().0[(pixel.y * picture.size.x + pixel.x) as usize];
    colour::from_bytes([red, green, blue])
}

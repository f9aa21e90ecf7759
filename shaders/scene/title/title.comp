// Where a title's particle is at this moment: a function of the time, with no state unless it is being stirred.
// variants: PACK SPLAT SPLAT_64
#include "lib/simulation.glsl"
#include "scene/title/stirring.glsl"

layout(binding = 2) readonly buffer Particles { Particle particles[]; };
layout(binding = 3) buffer Extras { uvec2 extras[]; }; // any morph targets, then any offsets and velocities
layout(binding = 4) uniform Uniforms { Motion motion; };
layout(binding = 5) uniform sampler2D flow;
layout(binding = 6) uniform Ticks { Stir stir; };
layout(binding = 7) uniform sampler2D dissolve_mask;

#define PAINT motion.paint
#include "scene/title/paint.glsl"

const uint SWIRL_STEPS = 8u;

float across(vec2 range, float share) {
    return mix(range.x, range.y, share);
}

// How far the flow has carried a particle that is `progress` of the way along its travel, and how fast it is carrying
// it now, for each unit of progress. The path is integrated from birth, so it curls round the eddies that it meets.
vec2 swirl(vec2 origin, vec2 travel, float birth, float life, float progress, out vec2 slope) {
    float stride = progress / float(SWIRL_STEPS);
    vec2 carried = vec2(0.0);
    slope = vec2(0.0);
    for (uint i = 0u; i < SWIRL_STEPS; i++) {
        float along = (float(i) + 0.5) * stride;
        vec2 midpoint = origin + travel * along + carried + slope * (0.5 * stride);
        vec2 uv = midpoint / motion.flow_size + vec2(0.0, (birth + along * life) * motion.flow_drift);
        // The eddies take hold gradually, so that letters crumble where they stand and do not warp.
        slope = textureLod(flow, uv, 0.0).xy * (motion.swirl_speed * life * min(0.15 + 2.5 * along, 1.0));
        carried += slope * stride;
    }
    return carried;
}

// Integrates a particle whose place is `home` over this frame's ticks. Returns its offset, and its velocity.
vec4 stirred(uint index, vec2 home, vec4 random) {
    uint first = (has(MORPHING) ? particles.length() : 0u) + 2u * index;
    vec4 state = uintBitsToFloat(uvec4(extras[first], extras[first + 1u]));
    vec2 eddy = textureLod(flow, 2.0 * home / motion.flow_size, 0.0).xy;
    vec2 push = vec2(0.0);
    uint next = 0u;
    PointerSample pointer;
    // Lavapipe needs this shape. Under a uniform bound, Mesa 22 leaks a copy of the shader each frame; with the test at
    // the top, Mesa 26 runs a last round with no thread, and crashes.
    do {
        pointer = stir.pointers[next++];
        push += push_of(pointer, stir.radius, home + state.xy, state.zw, eddy, random);
        if (pointer.ends_tick != 0u) {
            state = sprung(state, push);
            push = vec2(0.0);
        }
    } while (pointer.is_followed != 0u);
    extras[first] = floatBitsToUint(state.xy);
    extras[first + 1u] = floatBitsToUint(state.zw);
    return vec4(state.xy + state.zw * stir.since_tick, state.zw) * stir.hold;
}

Sprite simulate_particle(uint index) {
    Particle particle = particles[index];
    MorphTarget morph_target = has(MORPHING) ? MorphTarget(extras[index].x, extras[index].y) : MorphTarget(0u, 0u);
    vec2 birth_and_rank = unpackUnorm2x16(particle.birth_and_rank);
    float birth = across(motion.births, birth_and_rank.x);
    float rank = birth_and_rank.y;
    vec2 life_and_rank = has(MORPHING) ? unpackUnorm2x16(morph_target.life_and_rank) : vec2(rank);
    float life = across(motion.lives, life_and_rank.x);
    life = has(MORPHING) ? max(life, motion.shortest_life) : life;
    float t = (motion.time - birth) / life;
    t = has(REBORN) ? fract(t) : t;
    if ((t < 0.0 && !has(RESTING | STIRRED)) || (t >= 1.0 && !(has(RESTING | STIRRED) && has(MORPHING)))) {
        return HIDDEN;
    }
    float moving = float(t > 0.0 && t < 1.0);
    t = clamp(t, 0.0, 1.0);

    uint point = min(uint(floor_to_int(vec2(t * float(CURVE_STEPS))).x), CURVE_STEPS - 1u);
    float between = t * float(CURVE_STEPS) - float(point);
    vec4 change = motion.curves[point + 1u] - motion.curves[point];
    vec4 curves = motion.curves[point] + change * between;
    vec4 rates = change * (float(CURVE_STEPS) / life);

    vec2 origin = mix(motion.origins.xy, motion.origins.zw, unpackUnorm2x16(particle.origin));
    vec2 travel = unpackSnorm2x16(particle.travel) * motion.longest_travel;
    travel *= has(MORPHING | REBORN) ? 1.0 : life / across(motion.packed_lives, rank);
    float age = t * life;
    vec2 position = origin + travel * curves.x + motion.gravity * (0.5 * age * age);
    vec2 velocity = travel * rates.x + motion.gravity * age;
    if (has(SWIRLING)) {
        vec2 slope;
        vec2 carried = swirl(origin, travel, birth, life, curves.x, slope);
        position += carried * curves.w;
        velocity += slope * (rates.x * curves.w) + carried * rates.w;
    }
    velocity *= moving;

    float shown = 1.0;
    if (has(STIRRED)) {
        vec4 state = stirred(index, position, random4(particle.origin + particle.travel));
        // A particle that stands for a part of a solid letter shows once that has given way, or it has left it.
        float freed = max(loosened(dissolve_mask, position / stir.extent, 0.0) * stir.hold, smoothstep(2.0, 6.0, length(state.xy)));
        shown = has(RESTING) ? 1.0 : max(moving, freed);
        position += state.xy;
        velocity += state.zw;
    }

    vec4 colour = unpack_colour(particle.colour);
    if (has(MORPHING)) {
        float arrived = clamp(curves.x, 0.0, 1.0);
        colour = mix(colour, unpack_colour(morph_target.colour), arrived);
        rank = mix(rank, life_and_rank.y, arrived);
    }
    if (has(TINTED_BY_AGE)) {
        vec4 tint = mix(motion.tints[point], motion.tints[point + 1u], between);
        colour.rgb = colour.rgb * (1.0 - tint.a) + tint.rgb;
    }
    // The few largest particles are motes: they stay bright, and drift towards the lens.
    float nearness = clamp(16.0 * rank - 15.0, 0.0, 1.0);
    if (has(TWINKLING)) {
        vec4 random = random4(particle.origin ^ particle.travel);
        float glint = 0.5 + 0.5 * sin(TAU * (random.x + age * mix(1.0, 3.0, random.y)));
        float aloft = min(12.0 * t * (1.0 - t), 1.0);
        colour.a *= (1.0 - motion.twinkle * glint * aloft) * (1.0 - motion.shade * sqrt(random.z) * aloft * float(nearness == 0.0));
    }

    float diameter = across(motion.sizes, rank) * curves.y;
    if (has(DEFOCUSED)) {
        float blurred = diameter + motion.defocus * mix(0.15, 1.0, pow(nearness, 6.0)) * nearness * sqrt(max(curves.x * curves.w, 0.0));
        // They dim less than they spread, as highlights do.
        colour.a *= min(1.6 * diameter / max(blurred, 1e-6), 1.0);
        diameter = blurred;
    }

    vec2 streak = vec2(0.0);
    if (has(STREAKED)) {
        streak = velocity * (0.5 * motion.shutter);
        streak *= min(0.5 * LONGEST_STREAK / max(length(streak), 1e-6), 1.0);
    }
    return Sprite(position * batch.scale, streak * batch.scale, diameter * batch.scale,
                  colour.a * curves.z * motion.opacity * shown, colour.rgb);
}

// Thinning takes each run's particles in an order of its own, so that a lower quality draws a subset of a higher one.
Sprite simulate_thinned(uint index) {
    if (!has(THINNED)) {
        return simulate_particle(index);
    }
    uint drawn = uint(ceil(motion.kept)), run = index / drawn, place = index - run * drawn;
    index = run * THINNING_RUN + (7u * place + hash(run)) % THINNING_RUN;
    if (index >= particles.length()) {
        return HIDDEN;
    }
    Sprite sprite = simulate_particle(index);
    sprite.diameter *= sqrt(float(THINNING_RUN) / motion.kept * min(motion.kept - float(place), 1.0));
    return sprite;
}

void simulate(uint index) {
    emit(0u, simulate_thinned(index));
}

// Particles that pointers have moved from their places, and that spring back.
#include "lib/common.glsl"

const float STIFFNESS = 14.0; // a second squared
const float DAMPING = 5.6; // a second
const float DRAG = 34.0; // how quickly a particle under a pointer takes on its velocity, a second
const float FASTEST_PUSH = 1100.0; // design pixels a second

// How far the solid letters have turned into particles at a point. `speck` in [0, 1] makes the edge crumbly.
float loosened(sampler2D dissolve_mask, vec2 uv, float speck) {
    return smoothstep(0.0, 0.15, textureLod(dissolve_mask, uv, 0.0).x - 0.15 * speck);
}

// What a pointer does to a particle at `position`: it sweeps it along, pushes it aside and stirs up the eddy that it lies in.
vec2 push_of(PointerSample pointer, float radius, vec2 position, vec2 velocity, vec2 eddy, vec4 random) {
    vec2 away = (position - pointer.at) / radius;
    float nearness = max(1.0 - dot(away, away), 0.0);
    vec2 aside = 1.2 * away + 1.5 * eddy + 0.45 * (random.zw - 0.5);
    vec2 wind = 0.6 * pointer.velocity + aside * pointer.strength;
    wind *= min(FASTEST_PUSH / max(length(wind), 1e-3), 1.0) * mix(0.45, 1.7, random.x * random.y);
    return (wind - velocity) * (DRAG * nearness * nearness * min(pointer.strength * 0.01, 1.0));
}

// One tick of a particle's offset, in xy, and its velocity.
vec4 sprung(vec4 state, vec2 push) {
    vec2 velocity = state.zw + (push - STIFFNESS * state.xy - DAMPING * state.zw) * STIR_TICK;
    vec2 offset = state.xy + velocity * STIR_TICK;
    return vec4(offset * min(FURTHEST_STIR / max(length(offset), 1e-3), 1.0), velocity);
}

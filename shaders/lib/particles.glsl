// This frame's particles as one premultiplied colour a pixel, with rgb <= alpha, from either drawing path.
// `particles_at` takes a pixel inside the region.
#include "lib/accumulator.glsl"

// Added light covers the background as much as its brightest channel, so that it survives a transparent export.
vec4 as_layer(vec3 light) {
    light = min(light, 1.0);
    return vec4(light, max(light.r, max(light.g, light.b)));
}

#ifdef ACCUMULATOR
layout(binding = 0) readonly buffer Cells { uint words[]; };
layout(binding = 1) readonly buffer Carries { uint carries[]; };

vec2 lanes(uint word) {
    return vec2(int(word & 0xffffu), int(word >> 16));
}

// The sums in one word of a cell.
vec2 sums_in(uint index) {
    uint word = words[index];
    vec2 sums = lanes(word & ~HAS_CARRIES);
    if ((word & HAS_CARRIES) != 0u) {
        // Each wrap of a lane also added one to the lane above it.
        vec2 wraps = lanes(carries[index]);
        float from_below = has(WIDE_ATOMICS) && (index & 1u) != 0u ? lanes(carries[index & ~1u]).y : 0.0;
        sums += wraps * 65536.0 - vec2(from_below, wraps.x);
    }
    return sums * (1.0 / LANE_UNITS);
}

vec4 particles_at(ivec2 pixel, Resolve resolve) {
    uint first = 2u * cell_index(resolve.region, cell_of(pixel - resolve.region.corner));
    vec4 sums;
    if (has(COLOURED)) {
        sums = vec4(sums_in(first), sums_in(first + 1u));
    } else {
        vec2 row = sums_in(first + uint(pixel.y & 1));
        sums = vec4(resolve.tint.rgb, 1.0) * ((pixel.x & 1) == 0 ? row.x : row.y);
    }
    if (has(ADDITIVE)) {
        return as_layer(sums.rgb);
    }
    vec3 colour = has(COLOURED) ? min(sums.rgb / max(sums.a, 1e-6), 1.0) : resolve.tint.rgb;
    return vec4(colour, 1.0) * (1.0 - exp(-sums.a));
}
#else
layout(binding = 0) uniform sampler2D layer;

vec4 particles_at(ivec2 pixel, Resolve resolve) {
    vec4 texel = texelFetch(layer, pixel, 0);
    return has(ADDITIVE) ? as_layer(texel.rgb) : texel;
}
#endif

// This frame's particles as one premultiplied colour a pixel, with rgb <= alpha, from either drawing path.
// `particles_at` takes a pixel inside the region.
#ifdef ACCUMULATOR_64
#extension GL_ARB_gpu_shader_int64 : require
#endif
#include "lib/accumulator.glsl"

layout(location = 0) flat in uint tile_bits;

bool tile_has(uint bits) {
    return !has(MASKED) || (tile_bits & bits) != 0u;
}

// Added light covers the background as much as its brightest channel, so that it survives a transparent export.
vec4 as_layer(vec3 light) {
    light = min(light, 1.0);
    return vec4(light, max(light.r, max(light.g, light.b)));
}

#ifndef IMAGE
layout(binding = 0) readonly buffer Cells { uint words[]; };
#ifdef ACCUMULATOR_64
layout(binding = 0) readonly buffer WideCells { uint64_t cells[]; };
#endif
layout(binding = 1) readonly buffer Carries { uint carries[]; };

vec2 lanes(uint word) {
    return vec2(int(word & 0xffffu), int(word >> 16));
}

// What the wraps of a word's lanes have taken from them. Each also added one to the lane above it.
vec2 carried(uint index) {
    vec2 wraps = lanes(carries[index]);
    float from_below = has(WIDE_ATOMICS) && (index & 1u) != 0u ? lanes(carries[index & ~1u]).y : 0.0;
    return wraps * 65536.0 - vec2(from_below, wraps.x);
}

vec2 word_sums(uint index) {
    uint word = words[index];
    vec2 sums = lanes(word & ~HAS_CARRIES);
    if ((word & HAS_CARRIES) != 0u) {
        sums += carried(index);
    }
    return sums * (1.0 / LANE_UNITS);
}

vec4 cell_sums(uint index) {
#ifdef ACCUMULATOR_64
    uvec2 cell = unpackUint2x32(cells[index]);
#else
    uvec2 cell = uvec2(words[2u * index], words[2u * index + 1u]);
#endif
    vec4 sums = vec4(lanes(cell.x & ~HAS_CARRIES), lanes(cell.y & ~HAS_CARRIES));
    if ((cell.x & HAS_CARRIES) != 0u) {
        sums += vec4(carried(2u * index), carried(2u * index + 1u));
    }
    return sums * (1.0 / LANE_UNITS);
}

vec4 resolved(vec4 sums, vec3 tint) {
    if (has(ADDITIVE)) {
        return as_layer(sums.rgb);
    }
    return vec4(has(COLOURED) ? min(sums.rgb / max(sums.a, 1e-6), 1.0) : tint, 1.0) * (1.0 - exp(-sums.a));
}

vec4 resolved(float weight, vec3 tint) {
    return resolved(vec4(tint, 1.0) * weight, tint);
}

vec4 particles_at(ivec2 pixel, Resolve resolve) {
    uint cell = cell_index(resolve.region, cell_of(pixel - resolve.region.corner));
    if (has(COLOURED)) {
        return resolved(cell_sums(cell), resolve.tint.rgb);
    }
    vec2 row = word_sums(2u * cell + uint(pixel.y & 1));
    return resolved((pixel.x & 1) == 0 ? row.x : row.y, resolve.tint.rgb);
}
#else
layout(binding = 0) uniform sampler2D layer;

vec4 particles_at(ivec2 pixel, Resolve resolve) {
    vec4 texel = texelFetch(layer, pixel, 0);
    return has(ADDITIVE) ? as_layer(texel.rgb) : texel;
}
#endif

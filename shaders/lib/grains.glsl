// This frame's grains as one premultiplied colour a pixel, with rgb <= alpha, from either drawing path.
#include "lib/accumulator.glsl"

// Added light covers the background as much as its brightest channel, so that it survives a transparent export.
vec4 as_layer(vec3 light) {
    light = min(light, 1.0);
    return vec4(light, max(light.r, max(light.g, light.b)));
}

#ifdef ACCUMULATOR
layout(binding = 0) readonly buffer Cells { uvec2 cells[]; };
layout(binding = 1) readonly buffer Carries { uvec2 carries[]; };

vec4 cell_sums(uint cell) {
    uvec2 words = cells[cell];
    vec4 sums = vec4(ivec4(unpack_lanes(words & ~uvec2(HAS_CARRIES, 0u))));
    if ((words.x & HAS_CARRIES) != 0u) {
        // Each wrap of a lane also added one to the lane above it in the same word.
        vec4 wraps = vec4(ivec4(unpack_lanes(carries[cell])));
        sums += wraps * 65536.0 - vec4(0.0, wraps.x, has(WIDE_ATOMICS) ? wraps.y : 0.0, wraps.z);
    }
    return sums / LANE_UNITS;
}

vec4 grains_at(ivec2 pixel, Resolve resolve) {
    pixel -= resolve.region.corner;
    bool inside = all(lessThan(uvec2(pixel), uvec2(resolve.region.size)));
    vec4 sums = cell_sums(inside ? cell_index(resolve.region, cell_of(pixel)) : 0u) * float(inside);
    if (!has(COLOURED)) {
        vec2 row = (pixel.y & 1) == 0 ? sums.xy : sums.zw;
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

vec4 grains_at(ivec2 pixel, Resolve resolve) {
    vec4 texel = texelFetch(layer, pixel, 0);
    return has(ADDITIVE) ? as_layer(texel.rgb) : texel;
}
#endif

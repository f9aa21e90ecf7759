// This frame's particles over the fading trails of earlier frames, which are updated in place.
#include "lib/particles.glsl"

// One word a pixel is enough for added light or for one colour. Mixed paint needs the second buffer too.
layout(binding = 2) buffer Trails { uint trails[]; };
layout(binding = 3) buffer MoreTrails { uint more_trails[]; };

const vec3 LIGHT_STEPS = vec3(2047.0, 2047.0, 1023.0);

vec4 unpack_trail(uvec2 words, vec4 tint) {
    if (has(ADDITIVE)) {
        return as_layer(vec3(ivec3(words.x & 2047u, words.x >> 11 & 2047u, words.x >> 22)) * (1.0 / LIGHT_STEPS));
    }
    return has(COLOURED) ? vec4(ivec4(unpack_lanes(words))) * (1.0 / 65535.0) : tint * uintBitsToFloat(words.x);
}

uvec2 pack_trail(vec4 colour) {
    if (has(ADDITIVE)) {
        uvec4 steps = uvec4(nearest(vec4(colour.rgb * LIGHT_STEPS, 0.0)));
        return uvec2(steps.r | steps.g << 11 | steps.b << 22, 0u);
    }
    return has(COLOURED) ? pack_lanes(uvec4(nearest(colour * 65535.0))) : uvec2(floatBitsToUint(colour.a), 0u);
}

// Takes a pixel inside the region.
vec4 trailed_particles_at(ivec2 pixel, Afterimage afterimage) {
    vec4 particles = particles_at(pixel, afterimage.resolve);
    if (!has(TRAILING)) {
        return particles;
    }
    bool is_wide = has(COLOURED) && !has(ADDITIVE);
    uint index = tiled_index(pixel, afterimage.width, TILE_BITS);
    uvec2 before = uvec2(trails[index], is_wide ? more_trails[index] : 0u);
    particles = max(particles, unpack_trail(before, afterimage.resolve.tint) * afterimage.kept - afterimage.subtracted);
    uvec2 after = pack_trail(particles);
    if (after != before) {
        trails[index] = after.x;
        if (is_wide) {
            more_trails[index] = after.y;
        }
    }
    return particles;
}

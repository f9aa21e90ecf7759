// The per-channel maximum of this frame's particles and the fading trails of earlier frames, which are updated in place.
#include "lib/particles.glsl"

// One word a pixel is enough for additive blending or for one colour. Alpha blending of several colours needs two.
layout(binding = 2) buffer LowWords { uint low_words[]; };
layout(binding = 3) buffer HighWords { uint high_words[]; };

const vec3 R11G11B10_MAX = vec3(2047.0, 2047.0, 1023.0);

vec4 unpack_trail(uvec2 words, vec4 tint) {
    if (has(ADDITIVE)) {
        return as_layer(vec3(ivec3(words.x & 2047u, words.x >> 11 & 2047u, words.x >> 22)) * (1.0 / R11G11B10_MAX));
    }
    return has(COLOURED) ? vec4(ivec4(unpack_lanes(words))) * (1.0 / 65535.0) : tint * uintBitsToFloat(words.x);
}

uvec2 pack_trail(vec4 colour) {
    if (has(ADDITIVE)) {
        uvec4 steps = uvec4(round_to_int(vec4(colour.rgb * R11G11B10_MAX, 0.0)));
        return uvec2(steps.r | steps.g << 11 | steps.b << 22, 0u);
    }
    return has(COLOURED) ? pack_lanes(uvec4(round_to_int(colour * 65535.0))) : uvec2(floatBitsToUint(colour.a), 0u);
}

// Without the tile mask, it takes only a pixel inside the region.
vec4 trailed_particles_at(ivec2 pixel, Afterimage afterimage) {
    vec4 particles = vec4(0.0);
    if (tile_has(TILE_PARTICLES)) {
        particles = particles_at(pixel, afterimage.resolve);
    }
    if (!has(TRAILING) || !tile_has(TILE_PARTICLES | TILE_TRAILS)) {
        return particles;
    }
    bool is_wide = has(COLOURED) && !has(ADDITIVE);
    uint index = tiled_index(pixel, afterimage.width, TILE_BITS);
    uvec2 before = uvec2(low_words[index], is_wide ? high_words[index] : 0u);
    particles = max(particles, unpack_trail(before, afterimage.resolve.tint) * afterimage.kept - afterimage.subtracted);
    uvec2 after = pack_trail(particles);
    // On a CPU, a store is cheaper than a branch that cannot be predicted.
    if (ON_CPU || after != before) {
        low_words[index] = after.x;
        if (is_wide) {
            high_words[index] = after.y;
        }
    }
    return particles;
}

// The entry point of every simulation. The including file defines `simulate`, with its inputs from binding 2 on;
// the variant decides what becomes of the sprite.
#ifdef SPLAT_64
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#endif
#include "lib/sprite.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(push_constant) uniform Push { Batch batch; };

#ifdef PACK
layout(binding = 0) writeonly buffer Instances { Instance instances[]; };
#else
#include "lib/splat.glsl"
#endif

Sprite simulate(uint index);

bool is_visible(Sprite sprite) {
    vec2 half_size = 0.5 * vec2(batch.region.size);
    vec2 outside = abs(sprite.centre - vec2(batch.region.corner) - half_size) - half_size - abs(sprite.streak);
    return sprite.alpha * sprite.diameter > 0.0 && max(outside.x, outside.y) < sprite_reach(sprite.diameter);
}

void main() {
    uint thread = gl_GlobalInvocationID.x;
    if (thread >= batch.count) {
        return;
    }
    Sprite sprite = simulate(batch.first + thread);
    sprite.colour = has(OVERDRAW) ? vec3(1.0) : sprite.colour;
    // The instance buffer's grid, on both paths, so that they agree.
    sprite.centre = round(sprite.centre * SUBPIXELS) / SUBPIXELS;
#ifdef PACK
    // A culled particle keeps its place, so the order of drawing never changes.
    instances[batch.first_instance + thread] = pack_sprite(is_visible(sprite) ? sprite : HIDDEN);
#else
    if (is_visible(sprite)) {
        splat(sprite, batch.region, float(int((batch.first + thread) * 0x9e3779b9u) >> 24) / 258.0);
    }
#endif
}

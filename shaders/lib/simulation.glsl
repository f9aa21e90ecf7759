// The entry point of every simulation. The including file defines `simulate`, with its inputs from binding 2 on,
// and calls `emit` for each sprite. The variant decides what becomes of those.
#ifdef SPLAT_64
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#endif
#include "lib/sprite.glsl"
#include "lib/tile_mask.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(push_constant) uniform Push { Batch batch; };

#ifdef PACK
layout(binding = 0) writeonly buffer Instances { Instance instances[]; };
#else
#include "lib/splat.glsl"
#endif

void simulate(uint index);

bool is_visible(Sprite sprite) {
    vec2 half_size = 0.5 * vec2(batch.region.size);
    vec2 outside = abs(sprite.centre - vec2(batch.region.corner) - half_size) - half_size - abs(sprite.streak);
    return sprite.alpha * sprite.diameter > 0.0 && max(outside.x, outside.y) < sprite_reach(sprite.diameter);
}

void mark_tiles(Sprite sprite) {
    // One pixel more, for filtering when the layer is scaled up.
    vec2 reach = abs(sprite.streak) + (sprite_reach(sprite.diameter)  + 1.0);
    ivec2 first = max(floor_to_int(sprite.centre - reach), batch.region.corner) >> TILE_BITS;
    ivec2 last = min(floor_to_int(sprite.centre + reach), batch.region.corner + batch.region.size - 1) >> TILE_BITS;
    for (ivec2 tile = first; tile.y <= last.y; tile = tile.x < last.x ? ivec2(tile.x + 1, tile.y) : ivec2(first.x, tile.y + 1)) {
        // Nearly always it is marked already, and a read is far cheaper than an atomic.
        if ((TILE_WORD(tile) & TILE_TOUCHED) == 0u) {
            atomicOr(TILE_WORD(tile), TILE_TOUCHED);
        }
    }
}

// `part` tells one thread's sprites apart, and is less than `batch.sprites_per_thread`.
void emit(uint part, Sprite sprite) {
    uint slot = batch.first_slot + gl_GlobalInvocationID.x * batch.sprites_per_thread + part;
    sprite.colour = has(OVERDRAW) ? vec3(1.0) : sprite.colour;
    // The instance buffer's grid, on both paths, so that they agree.
    sprite.centre = round(sprite.centre * SUBPIXELS) / SUBPIXELS;
    if (is_visible(sprite)) {
        if (has(MASKED)) {
            mark_tiles(sprite);
        }
#ifdef PACK
        instances[slot % SEGMENT_SLOTS] = pack_sprite(sprite);
        atomicOr(visible_bits[slot / 32u], 1u << slot % 32u);
    } else if (has(KEEPS_CULLED)) {
        instances[slot % SEGMENT_SLOTS] = pack_sprite(HIDDEN);
#else
        uint seed = (batch.first + gl_GlobalInvocationID.x) * batch.sprites_per_thread + part;
        splat(sprite, batch.region, float(int(seed * 0x9e3779b9u) >> 24) / 258.0);
#endif
    }
}

void main() {
    if (gl_GlobalInvocationID.x < batch.count) {
        simulate(batch.first + gl_GlobalInvocationID.x);
    }
}

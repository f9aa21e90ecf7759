// Adds a sprite to the accumulator.
#include "lib/accumulator.glsl"
#include "lib/sprite.glsl"
#include "lib/tile_mask.glsl"

#ifdef SPLAT_64
layout(binding = 0) buffer Cells { uint64_t cells[]; };
#else
layout(binding = 0) buffer Cells { uint cells[]; };
#endif


void add_to_cell(Region region, ivec2 place, uvec2 amount) {
    uint cell = cell_index(region, place);
#ifdef SPLAT_64
    uvec2 before = unpackUint2x32(atomicAdd(cells[cell], packUint2x32(amount)));
    uvec2 after = unpackUint2x32(packUint2x32(before) + packUint2x32(amount));
#else
    uvec2 before = uvec2(atomicAdd(cells[2u * cell], amount.x), atomicAdd(cells[2u * cell + 1u], amount.y));
    uvec2 after = before + amount;
#endif
    // An amount is under half a lane, so a lane has wrapped exactly when its top bit has dropped.
    uvec2 wrapped = (before & ~after & 0x80008000u) >> 15;
    if ((wrapped.x | wrapped.y) != 0u) {
        atomicOr(TILE_WORD((region.corner + (has(COLOURED) ? place : place * 2)) >> TILE_BITS), TILE_WRAPPED);
        atomicAdd(carries[2u * cell], wrapped.x);
        atomicAdd(carries[2u * cell + 1u], wrapped.y);
#ifdef SPLAT_64
        atomicOr(cells[cell], packUint2x32(uvec2(HAS_CARRIES)));
#else
        atomicOr(cells[2u * cell], HAS_CARRIES);
        atomicOr(cells[2u * cell + 1u], HAS_CARRIES);
#endif
    }
}

// -log(1 - alpha), from the float's exponent and a cubic in its mantissa. The coverage that it resolves to is
// within 0.0001, and it is exact as alpha nears zero, where many particles add up.
vec4 optical_depth(vec4 alpha) {
    ivec4 below_one = floatBitsToInt(1.0) - floatBitsToInt(1.0 - alpha);
    vec4 fraction = vec4(below_one & 0x7fffff) * (1.0 / 8388608.0);
    vec4 bend = fraction * (1.0 - fraction) * (0.19315 + fraction * (0.0616 + fraction * 0.0476));
    return vec4(below_one) * (0.69314718 / 8388608.0) - bend;
}

// `rounding`, within a half either way, differs between particles, so that millions of faint ones still add up to the right amount.
void splat(Sprite sprite, Region region, float rounding) {
    vec2 centre = sprite.centre - vec2(region.corner) - 0.5;
    vec2 reach = sprite_reach(sprite.diameter) + abs(sprite.streak);
    ivec2 first = cell_of(max(floor_to_int(centre - reach) + 1, 0));
    ivec2 last = cell_of(min(-floor_to_int(-centre - reach) - 1, region.size - 1));
    // One flat loop: neighbouring threads then wait for the largest box, not for the widest times the tallest.
    for (ivec2 cell = first; cell.y <= last.y && first.x <= last.x;) {
        vec2 offset = vec2(has(COLOURED) ? cell : cell * 2) - centre;
        vec4 alpha = sprite_alpha(sprite, offset.x + vec4(0, 1, 0, 1), offset.y + vec4(0, 0, 1, 1));
        vec4 weight = has(ADDITIVE) ? alpha : optical_depth(alpha);
        vec4 values = has(COLOURED) ? vec4(sprite.colour, 1.0) * weight.x : weight;
        uvec2 amount = pack_lanes(uvec4(round_to_int(values * (0.5 * LANE_UNITS) + rounding))) << 1;
        // On a CPU, adding nothing is cheaper than a branch that cannot be predicted.
        if (ON_CPU || (amount.x | amount.y) != 0u) {
            add_to_cell(region, cell, amount);
        }
        cell = cell.x < last.x ? ivec2(cell.x + 1, cell.y) : ivec2(first.x, cell.y + 1);
    }
}

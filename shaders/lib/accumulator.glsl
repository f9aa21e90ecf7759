// The compute path's accumulator: cells of four 16-bit lanes, so that one atomic adds four values.
// Where particles differ in colour a cell is one pixel's weighted (r, g, b) and its weight; else the weights of 2x2
// pixels. The weight is optical depth, -log(1 - alpha), whose sum is exactly "over"; or alpha, for added light.
//
// A lane that wraps is counted in a second buffer, and the lowest bit of each word says to look there. Every step is an
// integer sum, so the result is exact and does not depend on the order of the particles.
#include "lib/tiles.glsl"

// To a weight of one. Values are even, which keeps the lowest bit free. Added light is often faint, and so has finer steps.
#define LANE_UNITS (has(ADDITIVE) ? 4096.0 : 2048.0)
const uint HAS_CARRIES = 1u;

ivec2 cell_of(ivec2 pixel) {
    return has(COLOURED) ? pixel : pixel >> 1;
}

uint cell_index(Region region, ivec2 cell) {
    return tiled_index(cell, cell_of(region.size).x, has(COLOURED) ? TILE_BITS : TILE_BITS - 1);
}

uvec2 pack_lanes(uvec4 lanes) {
    return lanes.xz | lanes.yw << 16;
}

uvec4 unpack_lanes(uvec2 words) {
    return uvec4(words.x & 0xffffu, words.x >> 16, words.y & 0xffffu, words.y >> 16);
}

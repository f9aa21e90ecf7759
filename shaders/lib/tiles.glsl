// Per-pixel buffers are laid out tile by tile, so that what is near on screen is near in memory.
#include "lib/common.glsl"

// Where an item is stored, in a grid that is `width` items wide and has tiles of 2^bits items a side.
uint tiled_index(ivec2 item, int width, int bits) {
    ivec2 tile = item >> bits, within = item - (tile << bits);
    // Inside a tile, strips four pixels tall are stored column by column: the order in which they are shaded.
    int strip_bits = bits - TILE_BITS + 2, strip = within.y >> strip_bits;
    int in_tile = (((strip << bits) + within.x - strip) << strip_bits) + within.y;
    return uint(((tile.y * width + (tile.x << bits)) << bits) + in_tile);
}

bool is_inside(ivec2 pixel, Region region) {
    return all(lessThan(uvec2(pixel - region.corner), uvec2(region.size)));
}

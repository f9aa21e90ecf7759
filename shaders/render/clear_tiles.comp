// Zeroes the carries that the last frame left, and under the tile mask its cells too. One thread clears one tile.
#include "lib/accumulator.glsl"
#include "lib/tile_mask.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(binding = 0) writeonly buffer Cells { uvec4 cell_pairs[]; };
layout(push_constant) uniform Push { Region region; }; // the last frame's

void main() {
    int index = int(gl_GlobalInvocationID.x), columns = region.size.x >> TILE_BITS;
    ivec2 tile = ivec2(index % columns, index / columns);
    if (tile.y << TILE_BITS >= region.size.y) {
        return;
    }
    tile += region.corner >> TILE_BITS;
    uint word = TILE_WORD(tile);
    int words = (has(COLOURED) ? 8 : 2) << (2 * TILE_BITS - 2), first = index * words;
    for (int i = 0; has(MASKED) && (word & TILE_PARTICLES) != 0u && i < words; i += 4) {
        cell_pairs[(first + i) >> 2] = uvec4(0u);
    }
    if ((word & TILE_WRAPPED) != 0u) {
        for (int i = 0; i < words; i++) {
            carries[first + i] = 0u;
        }
        TILE_WORD(tile) = word & ~TILE_WRAPPED;
    }
}

// A point for each tile that a pass needs: a square with one vertex, and no diagonal along which pixels are shaded twice.
// Without the tile mask, one triangle over the whole target.
#define MASK_ACCESS readonly
#include "lib/tile_mask.glsl"

layout(binding = 5) uniform Grid { TileGrid grid; };

layout(location = 0) flat out uint tile_bits;

void main() {
    if (!has(MASKED)) {
        tile_bits = ~0u;
        gl_Position = vec4(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0, 0.0, 1.0);
        return;
    }
    ivec2 tile = grid.first + ivec2(gl_VertexIndex % grid.columns, gl_VertexIndex / grid.columns);
    tile_bits = TILE_WORD(tile) | TILE_ANY;
    // A tile that is not wanted lies off screen.
    gl_Position = vec4((tile_bits & grid.wanted) != 0u ? (vec2(tile) + 0.5) * grid.tile_to_clip - 1.0 : vec2(-64.0), 0.0, 1.0);
    gl_PointSize = grid.point_size;
}

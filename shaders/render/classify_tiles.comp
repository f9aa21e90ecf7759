// Works out what each tile shows in this frame: particles, trails or glow.
#include "lib/tile_mask.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(binding = 0) uniform sampler2D glow;
layout(push_constant) uniform Push { TileClassification classification; };

void main() {
    int index = int(gl_GlobalInvocationID.x);
    ivec2 tile = ivec2(index % classification.tiles.x, index / classification.tiles.x);
    if (tile.y >= classification.tiles.y) {
        return;
    }
    uint word = TILE_WORD(tile);
    bool is_touched = (word & TILE_TOUCHED) != 0u;
    float trail = unpackUnorm2x16(word).y, brightest_glow = 0.0;
    for (int y = 0; has(GLOWING) && y <= classification.steps; y++) {
        for (int x = 0; x <= classification.steps; x++) {
            vec4 halo = textureLod(glow, (vec2(tile) + vec2(x, y) / float(classification.steps)) * classification.tile_to_uv, 0.0);
            brightest_glow = max(brightest_glow, has(MONO_GLOW) ? halo.r : halo.a);
        }
    }
    uint bits = (word & TILE_WRAPPED) | (is_touched ? TILE_PARTICLES : 0u) | (trail > 0.0 ? TILE_TRAILS : 0u)
                | (brightest_glow > classification.faintest_glow ? TILE_GLOW : 0u);
    // It fades more slowly than its pixels, whose rounding may hold them back.
    trail = is_touched ? 1.0 : trail * classification.kept - 0.5 * classification.subtracted;
    TILE_WORD(tile) = bits | packUnorm2x16(vec2(0.0, has(TRAILING) ? trail : 0.0));
}

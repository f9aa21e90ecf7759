// Evaluates the noise for a chunk that has come into view, once. One workgroup fills one slot.
#extension GL_EXT_control_flow_attributes : require
#include "lib/common.glsl"
#include "scene/gallery/simplex.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(binding = 0) writeonly buffer Cells { Cell cells[]; };
layout(binding = 1) uniform NoiseTable { Noise table; };
layout(binding = 2) uniform List { ChunkFills fills; };
layout(push_constant) uniform Push { Region land; }; // in cells; outside it there are only holes

const uint CELLS_PER_THREAD = CHUNK_CELLS / GROUP_SIZE;

shared float densities[CHUNK_CELLS];

// The density, the height, and the jitter along x and z.
vec4 sums_of_layers(ivec2 cell) {
    vec4 sums = vec4(0.0);
    // Unrolled, this would be the longest shader by far.
    [[dont_unroll]] for (uint i = 0u; i < LAYER_COUNT; i++) {
        bvec4 belongs = bvec4(i < FIRST_HEIGHT_LAYER, i >= FIRST_HEIGHT_LAYER && i < JITTER_X_LAYER, i == JITTER_X_LAYER, i == JITTER_Z_LAYER);
        sums += vec4(belongs) * (table.layers[i].weight * simplex(table.layers[i], cell) + table.layers[i].bias);
    }
    return sums;
}

Cell evaluate(ivec2 chunk, uint index) {
    ivec2 within = ivec2(index % CHUNK_SIDE, index / CHUNK_SIDE);
    ivec2 cell = chunk * int(CHUNK_SIDE) + within;
    vec4 sums = sums_of_layers(cell);
    bool on_land = all(lessThan(uvec2(cell - land.corner), uvec2(land.size)));
    float density = on_land ? sums.x : -1.0;
    // From integers, since the last bits of a float differ between drivers.
    uint seed = hash(hash(uint(cell.x)) + uint(cell.y));
    return Cell(vec2(within) * CELL_SIZE + sums.zw, sums.y, packSnorm2x16(vec2(0.5 * density, 0.0)) | seed << 16);
}

void main() {
    ChunkFill fill = fills.entries[gl_WorkGroupID.x];
    Cell own[CELLS_PER_THREAD];
    uvec2 indices = gl_LocalInvocationID.x + uvec2(0u, GROUP_SIZE);
    for (uint i = 0u; i < CELLS_PER_THREAD; i++) {
        own[i] = evaluate(fill.chunk, indices[i]);
        densities[indices[i]] = unpackSnorm2x16(own[i].density_and_seed).x;
    }
    barrier();
    // Sorted, threads side by side draw particles of like size, and those that meet only holes all stop at once.
    uvec2 ranks = uvec2(0u);
    for (uint other = 0u; other < CHUNK_CELLS; other++) {
        for (uint i = 0u; i < CELLS_PER_THREAD; i++) {
            float lead = densities[other] - densities[indices[i]];
            ranks[i] += uint(lead > 0.0 || (lead == 0.0 && other < indices[i]));
        }
    }
    for (uint i = 0u; i < CELLS_PER_THREAD; i++) {
        cells[fill.slot * CHUNK_CELLS + ranks[i]] = own[i];
    }
}

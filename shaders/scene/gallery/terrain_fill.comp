// Evaluates the noise for a chunk that has come into view, once. One workgroup fills one slot.
#include "lib/common.glsl"
#include "scene/gallery/simplex.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(binding = 0) writeonly buffer Cells { Cell cells[]; };
layout(binding = 1) uniform NoiseTable { Noise table; };
layout(binding = 2) uniform List { ChunkFills fills; };
layout(push_constant) uniform Push { Region land; }; // in cells; outside it there are only holes

const uint CELLS_PER_THREAD = CHUNK_CELLS / GROUP_SIZE;

shared float densities[CHUNK_CELLS];

float sum_of_layers(uint first, uint end, ivec2 cell) {
    float sum = 0.0;
    for (uint i = first; i < end; i++) {
        sum += table.layers[i].weight * simplex(table.layers[i], cell) + table.layers[i].bias;
    }
    return sum;
}

Cell evaluate(ivec2 chunk, uint index) {
    ivec2 within = ivec2(index % CHUNK_SIDE, index / CHUNK_SIDE);
    ivec2 cell = chunk * int(CHUNK_SIDE) + within;
    vec2 jitter = vec2(sum_of_layers(JITTER_X_LAYER, JITTER_Z_LAYER, cell), sum_of_layers(JITTER_Z_LAYER, LAYER_COUNT, cell));
    bool on_land = all(lessThan(uvec2(cell - land.corner), uvec2(land.size)));
    float density = on_land ? sum_of_layers(0u, FIRST_HEIGHT_LAYER, cell) : -1.0;
    // From integers, since the last bits of a float differ between drivers.
    uint seed = hash(hash(uint(cell.x)) + uint(cell.y));
    return Cell(vec2(within) * CELL_SIZE + jitter, sum_of_layers(FIRST_HEIGHT_LAYER, JITTER_X_LAYER, cell),
                packSnorm2x16(vec2(0.5 * density, 0.0)) | seed << 16);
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

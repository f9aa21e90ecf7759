// Numbers the visible instances in their order, so that a draw can skip the culled ones. One workgroup does one batch.
#define MASK_ACCESS readonly
#include "lib/tile_mask.glsl"

layout(local_size_x = GROUP_SIZE) in;
// For each word of visible bits: how many are set before it in its batch. Then the word that holds every 32nd of them.
layout(binding = 0) writeonly buffer Ranks { uvec2 ranks[]; };
layout(binding = 2) writeonly buffer Draws { uvec4 draws[]; };
layout(push_constant) uniform Push { Compaction compaction; };

shared uint counts[GROUP_SIZE];

void main() {
    uint thread = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * compaction.words_per_batch;
    uint words = min(compaction.words_per_batch, compaction.words - first), share = (words + GROUP_SIZE - 1u) / GROUP_SIZE;
    uint start = first + min(thread * share, words), end = first + min((thread + 1u) * share, words), count = 0u;
    for (uint word = start; word < end; word++) {
        count += bitCount(visible_bits[word]);
    }
    counts[thread] = count;
    barrier();
    uint rank = 0u;
    for (uint earlier = 0u; earlier < thread; earlier++) {
        rank += counts[earlier];
    }
    for (uint word = start; word < end; word++) {
        uint next_32nd = (rank + 31u) / 32u;
        ranks[word].x = rank;
        rank += bitCount(visible_bits[word]);
        if (32u * next_32nd < rank) {
            ranks[first + next_32nd].y = word;
        }
    }
    if (thread == GROUP_SIZE - 1u) {
        draws[gl_WorkGroupID.x] = uvec4(3u * rank, 1u, 0u, 0u);
        // Ends the last search, where there is room for that.
        if ((rank + 31u) / 32u < words) {
            ranks[first + (rank + 31u) / 32u].y = first + words - 1u;
        }
    }
}

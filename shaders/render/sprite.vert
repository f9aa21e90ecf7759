// One triangle around each instance: half the vertices of a quad, and no instancing, which some drivers run slowly.
#define MASK_ACCESS readonly
#include "lib/sprite.glsl"
#include "lib/tile_mask.glsl"

layout(binding = 0) readonly buffer Instances { Instance instances[]; };
layout(binding = 2) readonly buffer Ranks { uvec2 ranks[]; }; // from compact.comp
layout(push_constant) uniform Push { SpriteBatch batch; };

// All but the centre were stored in 16 bits or fewer, so half precision loses nothing, and a tiler stores less.
layout(location = 0) flat out vec2 centre;
layout(location = 1) flat out mediump vec4 colour_and_alpha;
layout(location = 2) flat out mediump vec3 streak_and_diameter;

// The slot of the batch's visible instance with this rank.
uint slot_of(uint rank) {
    uint entry = batch.first_word + rank / 32u;
    uint word = ranks[entry].y, last = entry < batch.last_word ? ranks[entry + 1u].y : batch.last_word;
    while (word < last) {
        uint middle = (word + last + 1u) / 2u;
        bool is_past = ranks[middle].x > rank;
        word = is_past ? word : middle;
        last = is_past ? middle - 1u : last;
    }
    uint bits = visible_bits[word], before = rank - ranks[word].x, bit = 0u;
    for (uint stride = 16u; stride > 0u; stride /= 2u) {
        bit += bitCount(bits << (32u - bit - stride)) <= before ? stride : 0u;
    }
    return 32u * word + bit;
}

void main() {
    Sprite sprite = unpack_sprite(instances[slot_of(gl_VertexIndex / 3) % SEGMENT_SLOTS]);
    float side = float(gl_VertexIndex % 3 - 1);
    // The corners of a small particle's tent lie outside its circle.
    float radius = max(0.5 * sprite.diameter, 1.42);
    vec2 corner = vec2(side == 0.0 ? 2.0 : -1.0, side * sqrt(3.0)) * radius;
    float half_length = length(sprite.streak);
    if (has(STREAKED) && half_length > 0.0) {
        vec2 along = sprite.streak / half_length;
        corner = along * ((side == 0.0 ? 3.0 : -1.0) * (radius + half_length)) + vec2(-along.y, along.x) * (2.0 * side * radius);
    }
    gl_Position = vec4((sprite.centre + corner) * batch.pixel_to_clip - 1.0, 0.0, 1.0);
    centre = sprite.centre;
    colour_and_alpha = vec4(sprite.colour, sprite.alpha);
    streak_and_diameter = vec3(sprite.streak, sprite.diameter);
}

// One triangle around each instance: half the vertices of a quad, and no instancing, which some drivers run slowly.
#include "lib/sprite.glsl"

layout(binding = 0) readonly buffer Instances { Instance instances[]; };
layout(push_constant) uniform Push { vec2 pixel_to_clip; };

layout(location = 0) flat out vec4 centre_and_streak;
layout(location = 1) flat out vec4 colour_and_alpha;
layout(location = 2) flat out float diameter;

void main() {
    Sprite sprite = unpack_sprite(instances[gl_VertexIndex / 3]);
    float side = float(gl_VertexIndex % 3 - 1);
    // The corners of a small particle's tent lie outside its circle.
    float radius = sprite.diameter > 0.0 ? max(0.5 * sprite.diameter, 1.42) : 0.0;
    vec2 corner = vec2(side == 0.0 ? 2.0 : -1.0, side * sqrt(3.0)) * radius;
    float half_length = length(sprite.streak);
    if (has(STREAKED) && half_length > 0.0) {
        vec2 along = sprite.streak / half_length;
        corner = along * ((side == 0.0 ? 3.0 : -1.0) * (radius + half_length)) + vec2(-along.y, along.x) * (2.0 * side * radius);
    }
    gl_Position = vec4((sprite.centre + corner) * pixel_to_clip - 1.0, 0.0, 1.0);
    centre_and_streak = vec4(sprite.centre, sprite.streak);
    colour_and_alpha = vec4(sprite.colour, sprite.alpha);
    diameter = sprite.diameter;
}

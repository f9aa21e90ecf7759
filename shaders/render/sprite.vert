// One triangle around each instance: half the vertices of a quad, and no instancing, which some drivers run slowly.
#include "lib/sprite.glsl"

layout(binding = 0) readonly buffer Instances { Instance instances[]; };
layout(push_constant) uniform Push { SpriteBatch batch; };

// All but the centre were stored in 16 bits or fewer, so half precision loses nothing, and a tiler stores less.
layout(location = 0) flat out vec2 centre;
layout(location = 1) flat out mediump vec4 colour_and_alpha;
layout(location = 2) flat out mediump vec3 streak_and_diameter;

void main() {
    Sprite sprite = unpack_sprite(instances[batch.first + gl_VertexIndex / 3]);
    float side = float(gl_VertexIndex % 3 - 1);
    // The corners of a small particle's tent lie outside its circle.
    float radius = sprite.diameter > 0.0 ? max(0.5 * sprite.diameter, 1.42) : 0.0;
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

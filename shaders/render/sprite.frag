#include "lib/sprite.glsl"

layout(location = 0) flat in vec4 centre_and_streak;
layout(location = 1) flat in vec4 colour_and_alpha;
layout(location = 2) flat in float diameter;

layout(location = 0) out vec4 premultiplied;

void main() {
    Sprite sprite = Sprite(centre_and_streak.xy, centre_and_streak.zw, diameter, colour_and_alpha.a, colour_and_alpha.rgb);
    vec2 offset = gl_FragCoord.xy - sprite.centre;
    premultiplied = vec4(sprite.colour, 1.0) * sprite_alpha(sprite, vec4(offset.x), vec4(offset.y)).x;
}

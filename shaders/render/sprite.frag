#include "lib/sprite.glsl"

layout(location = 0) flat in vec2 centre;
layout(location = 1) flat in mediump vec4 colour_and_alpha;
layout(location = 2) flat in mediump vec3 streak_and_diameter;

layout(location = 0) out mediump vec4 premultiplied;

void main() {
    Sprite sprite = Sprite(centre, streak_and_diameter.xy, streak_and_diameter.z, colour_and_alpha.a, colour_and_alpha.rgb);
    vec2 offset = gl_FragCoord.xy - sprite.centre;
    premultiplied = vec4(sprite.colour, 1.0) * sprite_alpha(sprite, vec4(offset.x), vec4(offset.y)).x;
}

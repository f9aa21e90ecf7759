// The picture crumbles to black along a wide front that crosses it from right to left, a speck at a time.
#include "lib/common.glsl"

layout(push_constant) uniform Push { vec2 frame_size; float covered; };

layout(location = 0) out vec4 premultiplied;

// Specks across the frame's shorter side.
const float SPECKS = 540.0;
// The shares of the transition in which the front's specks start to go, and in which each one goes.
const float RAGGEDNESS = 0.45;
const float SPECK_FADE = 0.12;

void main() {
    uvec2 speck = uvec2(gl_FragCoord.xy / ceil(min(frame_size.x, frame_size.y) / SPECKS));
    float turn = mix(1.0 - gl_FragCoord.x / frame_size.x, random4(speck.x | speck.y << 16).x, RAGGEDNESS);
    float start = turn * (1.0 - SPECK_FADE);
    premultiplied = vec4(0.0, 0.0, 0.0, smoothstep(start, start + SPECK_FADE, covered));
}

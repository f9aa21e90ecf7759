// Light that falls off quickly from its middle, and then slowly to nothing.
#include "lib/layout.glsl"

layout(push_constant) uniform Push { HaloSprite halo; };

layout(location = 0) out vec4 premultiplied;

void main() {
    vec2 offset = (gl_FragCoord.xy - halo.centre) / halo.half_size;
    float squared = dot(offset, offset), inside = max(1.0 - squared, 0.0);
    premultiplied = halo.colour * (inside * inside / (1.0 + 14.0 * squared));
}

// The light that a node gives off, before it is blurred into the glow.
#include "lib/layout.glsl"

layout(push_constant) uniform Push { NodeSprite node; };

layout(location = 0) out vec4 premultiplied;

const vec3 WARM_WHITE = vec3(1.0, 0.74, 0.46);
const float RADIANCE = 0.75;

void main() {
    float radial = length((gl_FragCoord.xy - node.centre) / node.half_size);
    premultiplied = vec4(WARM_WHITE, 1.0) * ((1.0 - smoothstep(0.5, 1.2, radial)) * node.visibility * RADIANCE);
}

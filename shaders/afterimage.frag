// This frame's grains over the fading trails of earlier frames.
// variants: ACCUMULATOR IMAGE
#include "lib/grains.glsl"

layout(binding = 2) uniform sampler2D trails;
layout(push_constant) uniform Push { Afterimage afterimage; };

layout(location = 0) out vec4 premultiplied;

void main() {
    ivec2 pixel = whole(gl_FragCoord.xy);
    premultiplied = grains_at(pixel, afterimage.resolve);
    if (has(TRAILING)) {
        premultiplied = max(premultiplied, texelFetch(trails, pixel, 0) * afterimage.kept - afterimage.subtracted);
    }
}

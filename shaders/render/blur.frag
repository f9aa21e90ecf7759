// Four bilinear taps. Chained down a pyramid and back up, it becomes a wide, smooth glow.
#include "lib/layout.glsl"

layout(binding = 0) uniform mediump sampler2D source;
layout(push_constant) uniform Push { Blur blur; };

layout(location = 0) out mediump vec4 premultiplied;

void main() {
    vec2 uv = gl_FragCoord.xy * blur.pixel_to_uv, rising = 0.5 * blur.tap_spacing, falling = rising * vec2(1.0, -1.0);
    mediump float weight = 0.25 * blur.weight;
    premultiplied = weight * (textureLod(source, uv + rising, 0.0) + textureLod(source, uv - rising, 0.0)
                              + textureLod(source, uv + falling, 0.0) + textureLod(source, uv - falling, 0.0));
}

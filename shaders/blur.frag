// A weighted box of bilinear taps. Chained down a pyramid and back up, it becomes a wide, smooth glow.
#include "lib/common.glsl"

layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform Push { Blur blur; };

layout(location = 0) out vec4 premultiplied;

// The variant is the number of taps along each axis.
void main() {
    vec2 first = gl_FragCoord.xy * blur.pixel_to_uv - blur.tap_spacing * (0.5 * float(VARIANT - 1u));
    vec4 sum = vec4(0.0);
    for (uint y = 0u; y < VARIANT; y++) {
        for (uint x = 0u; x < VARIANT; x++) {
            sum += textureLod(source, first + blur.tap_spacing * vec2(x, y), 0.0);
        }
    }
    premultiplied = sum * (blur.weight / float(VARIANT * VARIANT));
}

// The mean of a block of this frame's particles: the first level of the glow.
// variants: ACCUMULATOR IMAGE
#include "lib/particles.glsl"

layout(push_constant) uniform Push { Downsample shrink; };

layout(location = 0) out vec4 premultiplied;

void main() {
    Region region = shrink.resolve.region;
    ivec2 corner = whole(gl_FragCoord.xy) * shrink.block;
    vec4 sum = vec4(0.0);
    for (int y = 0; y < shrink.block; y++) {
        for (int x = 0; x < shrink.block; x++) {
            ivec2 pixel = clamp(corner + ivec2(x, y), region.corner, region.corner + region.size - 1);
            sum += particles_at(pixel, shrink.resolve);
        }
    }
    premultiplied = sum / float(shrink.block * shrink.block);
}

// The mean of a block of this frame's particles: the first level of the glow.
// variants: ACCUMULATOR IMAGE
#include "lib/particles.glsl"

layout(push_constant) uniform Push { Downsample downsample; };

layout(location = 0) out vec4 premultiplied;

void main() {
    Region region = downsample.resolve.region;
    ivec2 corner = floor_to_int(gl_FragCoord.xy) * downsample.block;
    vec4 sum = vec4(0.0);
    for (int y = 0; y < downsample.block; y++) {
        for (int x = 0; x < downsample.block; x++) {
            ivec2 pixel = clamp(corner + ivec2(x, y), region.corner, region.corner + region.size - 1);
            sum += particles_at(pixel, downsample.resolve);
        }
    }
    premultiplied = sum / float(downsample.block * downsample.block);
}

// 2D simplex noise over integer cells, exact at any distance. The twin of src/core/math/simplex.rs; a test holds them equal.
#include "lib/layout.glsl"

// 64-bit numbers are pairs of words, low first, and wrap.
uvec2 add64(uvec2 a, uvec2 b) {
    uint carry;
    uint low = uaddCarry(a.x, b.x, carry);
    return uvec2(low, a.y + b.y + carry);
}

uvec2 multiply64(uvec2 a, int factor) {
    uint high, low;
    umulExtended(a.x, uint(factor), high, low);
    return uvec2(low, high + a.y * uint(factor) + a.x * uint(factor >> 31));
}

uvec3 permute(uvec3 value) {
    return value * (34u * value + 1u) % NOISE_PERIOD;
}

float simplex(NoiseLayer layer, ivec2 cell) {
    uvec2 skewed = uvec2(add64(add64(multiply64(layer.a, cell.x), multiply64(layer.b, cell.y)), layer.c).y,
                         add64(add64(multiply64(layer.a, cell.y), multiply64(layer.b, cell.x)), layer.c).y);
    uvec2 lattice, fraction;
    umulExtended(skewed, uvec2(NOISE_PERIOD), lattice, fraction);
    vec2 within = vec2(fraction) / 4294967296.0;

    uint lower = uint(within.x >= within.y);
    uvec3 step_x = uvec3(0u, lower, 1u), step_y = uvec3(0u, 1u - lower, 1u);
    vec3 u = within.x - vec3(step_x), v = within.y - vec3(step_y);
    vec3 x = u - (u + v) * NOISE_UNSKEW, y = v - (u + v) * NOISE_UNSKEW;
    vec3 ring = vec3(permute(permute(lattice.y + step_y) + lattice.x + step_x) % 41u) * (2.0 / 41.0) - 1.0;
    vec3 gradient_x = ring - floor(ring + 0.5), gradient_y = abs(ring) - 0.5;
    vec3 kernel = max(0.5 - x * x - y * y, 0.0);
    kernel *= kernel;
    kernel *= kernel * (1.7928429 - 0.85373473 * (gradient_x * gradient_x + gradient_y * gradient_y));
    return 130.0 * dot(kernel, gradient_x * x + gradient_y * y);
}

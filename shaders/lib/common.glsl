#include "lib/layout.glsl"

const float TAU = 6.28318531;
const float MOST_OVERDRAW = float(1u << (OVERDRAW_STEPS - 1u));

layout(constant_id = 0) const uint VARIANT = 0u;
layout(constant_id = 1) const bool ON_CPU = false; // the driver is software

// The driver sees a constant, and drops the other branch.
bool has(uint bits) {
    return (VARIANT & bits) != 0u;
}

// Software drivers convert floats to integers one lane at a time, with a range check each. There, a value under four
// million is read out of the mantissa of its sum with this.
const float ONE_IS_THE_LAST_BIT = 12582912.0;

// For values from -0.5 up. The `max` stops the compiler from reordering the sum, as `precise` would at a cost on Metal.
ivec4 round_to_int(vec4 value) {
    return ON_CPU ? floatBitsToInt(max(value, -0.5) + ONE_IS_THE_LAST_BIT) - floatBitsToInt(ONE_IS_THE_LAST_BIT) : ivec4(roundEven(value));
}

ivec2 floor_to_int(vec2 value) {
    return ON_CPU ? floatBitsToInt(floor(value) + ONE_IS_THE_LAST_BIT) - floatBitsToInt(ONE_IS_THE_LAST_BIT) : ivec2(floor(value));
}

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

// Four independent values in [0, 1], of eight bits each.
vec4 random4(uint seed) {
    return unpackUnorm4x8(hash(seed));
}

// Even, fine-grained noise in [0, 1): the R2 sequence over the pixel grid.
float dither(vec2 pixel) {
    return fract(dot(pixel, vec2(0.75487767, 0.56984029)));
}

// The contrast guard's adaptation of a premultiplied colour.
vec4 contrast_tinted(vec4 colour, vec4 contrast_tint) {
    return vec4(mix(colour.rgb, contrast_tint.rgb * colour.a, contrast_tint.a), colour.a);
}

// A particle as it is drawn. Both drawing paths take its shape from here.
#include "lib/common.glsl"

// In layer pixels.
struct Sprite {
    vec2 centre;
    vec2 streak; // from the centre to one end of its motion blur
    float diameter;
    float alpha;
    vec3 colour;
};

const Sprite HIDDEN = Sprite(vec2(0.0), vec2(0.0), 0.0, 0.0, vec3(0.0));

const float MOST_OPAQUE = 0.998; // keeps optical depth finite
const float DISC_AREA = 0.50894; // the integral of a disc's coverage, over its diameter squared

// A disc that is too small for the pixel grid would flicker as it moves. Such particles are drawn as a bilinear tent
// of the same energy, which sums to the same wherever it lies.
float disc_share(float diameter) {
    return smoothstep(1.4, 2.4, diameter);
}

// How far from its centre line a particle has any coverage, along each axis.
float sprite_reach(float diameter) {
    return max(0.5 * diameter, 1.0);
}

// The alpha of four pixels, given their offsets from the centre.
vec4 sprite_alpha(Sprite sprite, vec4 x, vec4 y) {
    if (has(OVERDRAW)) {
        return vec4(1.0 / MOST_OVERDRAW);
    }
    float disc = disc_share(sprite.diameter);
    float alpha = sprite.alpha;
    if (has(STREAKED)) {
        float length_squared = dot(sprite.streak, sprite.streak);
        vec4 along = clamp((x * sprite.streak.x + y * sprite.streak.y) / max(length_squared, 1e-6), -1.0, 1.0);
        x -= along * sprite.streak.x;
        y -= along * sprite.streak.y;
        // The same light is spread over a longer shape.
        float width_over_area = mix(1.0, 0.8 / (DISC_AREA * max(sprite.diameter, 1.0)), disc);
        alpha /= 1.0 + 2.0 * sqrt(length_squared) * width_over_area;
    }
    vec4 radius = sqrt(x * x + y * y) * (2.0 / max(sprite.diameter, 1.0));
    vec4 edge = clamp((1.0 - radius) * 2.5, 0.0, 1.0);
    vec4 tent = max(1.0 - abs(x), 0.0) * max(1.0 - abs(y), 0.0);
    float tent_energy = DISC_AREA * sprite.diameter * sprite.diameter;
    vec4 coverage = edge * edge * (3.0 - 2.0 * edge) * (alpha * disc) + tent * (alpha * tent_energy * (1.0 - disc));
    return has(ADDITIVE) ? min(coverage, 4.0) : min(coverage, MOST_OPAQUE);
}

Instance pack_sprite(Sprite sprite) {
    uvec2 centre = uvec2(floor_to_int((sprite.centre - LEAST_COORDINATE) * SUBPIXELS));
    ivec4 bytes = round_to_int(vec4(sprite.colour * 255.0, 0.0));
    uint colour = uint(bytes.r | bytes.g << 8 | bytes.b << 16);
    return Instance(centre << 12 | uvec2(colour & 0xfffu, colour >> 12),
                    packHalf2x16(vec2(sprite.diameter, sprite.alpha)), packHalf2x16(sprite.streak));
}

Sprite unpack_sprite(Instance instance) {
    uvec2 colour = instance.centre_and_colour & 0xfffu;
    vec2 diameter_and_alpha = unpackHalf2x16(instance.diameter_and_alpha);
    return Sprite(vec2(instance.centre_and_colour >> 12) / SUBPIXELS + LEAST_COORDINATE,
                  unpackHalf2x16(instance.streak), diameter_and_alpha.x, diameter_and_alpha.y,
                  unpackUnorm4x8(colour.x | colour.y << 12).rgb);
}

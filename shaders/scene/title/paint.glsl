// The colour of a title's particle or texel. A word is RGBA8, unless its alpha is 0: then it takes the title's colour,
// and holds a unorm16 place along the gradient, and then its alpha. The including file defines PAINT.
#include "lib/common.glsl"

vec4 unpack_colour(uint word) {
    vec4 own = unpackUnorm4x8(word);
    vec3 painted = PAINT.stops[0].rgb;
    if (has(GRADIENT)) {
        float place = unpackUnorm2x16(word).x * PAINT.stops[0].w;
        int stop = floor_to_int(vec2(place)).x;
        painted = mix(PAINT.stops[stop].rgb, PAINT.stops[stop + 1].rgb, place - float(stop));
    }
    return own.a > 0.0 ? own : vec4(painted, own.b);
}

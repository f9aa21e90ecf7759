// Solid letters. Each texel goes at the moment that the particle standing on it sets off, so there is no seam.
#include "scene/title/stirring.glsl"

layout(binding = 0) uniform usampler2D mask;
layout(binding = 1) uniform sampler2D dissolve_mask;
layout(binding = 2) uniform Colours { Paint paint; };
layout(push_constant) uniform Push { Letters letters; };

layout(location = 0) out vec4 premultiplied;

#define PAINT paint
#include "scene/title/paint.glsl"

void main() {
    ivec2 texel = floor_to_int(gl_FragCoord.xy * letters.pixel_to_frame - letters.corner);
    uvec2 words = texelFetch(mask, clamp(texel, ivec2(0), textureSize(mask, 0) - 1), 0).xy;
    vec4 ink = unpack_colour(words.x);
    float turn = unpackUnorm2x16(words.y).x;
    float to_front = min(letters.time - mix(letters.forms.x, letters.forms.y, turn),
                         mix(letters.crumbles.x, letters.crumbles.y, turn) - letters.time);
    // Most of the rectangle is empty, or has crumbled already.
    if (ink.a == 0.0 || to_front <= -letters.fade) {
        discard;
    }
    float heat = clamp(1.0 - to_front / max(letters.scorch.a, 1e-6), 0.0, 1.0) * float(letters.scorch.a > 0.0);
    vec3 colour = mix(ink.rgb, letters.scorch.rgb, heat * heat);
    float alpha = ink.a * smoothstep(-letters.fade, 0.0, to_front) * mix(letters.opacity, 1.0, heat * heat);
    if (has(STIRRED)) {
        vec2 uv = gl_FragCoord.xy * letters.pixel_to_frame * letters.frame_to_dissolve_mask;
        alpha *= 1.0 - letters.hold * loosened(dissolve_mask, uv, random4(uint(texel.x >> 1) + (uint(texel.y >> 1) << 16)).x);
    }
    premultiplied = contrast_tinted(vec4(colour, 1.0) * alpha, letters.contrast_tint);
}

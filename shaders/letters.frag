// Solid letters. Each texel goes at the moment that the particle standing on it sets off, so there is no seam.
#include "lib/stirring.glsl"

layout(binding = 0) uniform usampler2D mask;
layout(binding = 1) uniform sampler2D dissolve_mask;
layout(push_constant) uniform Push { Letters letters; };

layout(location = 0) out vec4 premultiplied;

void main() {
    ivec2 texel = whole(gl_FragCoord.xy * letters.pixel_to_frame - letters.corner);
    uvec2 words = texelFetch(mask, clamp(texel, ivec2(0), textureSize(mask, 0) - 1), 0).xy;
    vec4 ink = unpackUnorm4x8(words.x);
    vec2 span = unpackUnorm2x16(words.y);
    // A span that runs to the title's start or end has no front there.
    vec2 margins = (span * letters.title_length - letters.time) * vec2(-1.0, 1.0);
    float to_front = min(span.x > 0.0 ? margins.x : 1e6, span.y < 1.0 ? margins.y : 1e6);
    float heat = clamp(1.0 - to_front / max(letters.scorch.a, 1e-6), 0.0, 1.0) * float(letters.scorch.a > 0.0);
    vec3 colour = mix(ink.rgb, letters.scorch.rgb, heat * heat);
    float alpha = ink.a * smoothstep(-letters.fade, 0.0, to_front) * mix(letters.opacity, 1.0, heat * heat);
    if (has(STIRRED)) {
        vec2 uv = gl_FragCoord.xy * letters.pixel_to_frame * letters.frame_to_dissolve_mask;
        alpha *= 1.0 - letters.hold * loosened(dissolve_mask, uv, random4(uint(texel.x >> 1) + (uint(texel.y >> 1) << 16)).x);
    }
    premultiplied = contrast_tinted(vec4(colour, 1.0) * alpha, letters.contrast_tint);
}

// A photo of the detail view. While it forms, it appears a speck at a time where its particles have landed.
#include "lib/common.glsl"
#include "scene/gallery/shapes.glsl"

layout(binding = 0) uniform sampler2D picture;
layout(push_constant) uniform Push { PhotoSprite photo; };

layout(location = 0) out vec4 premultiplied;

void main() {
    vec2 offset = gl_FragCoord.xy - photo.centre, outward = offset / photo.half_size;
    vec4 texel = texture(picture, 0.5 + 0.5 * outward, -0.6);
    float alpha = clamp(0.5 - outside_of(offset, photo.half_size, photo.corner_radius), 0.0, 1.0) * photo.opacity;
    if (photo.formed < 1.0) {
        uvec2 speck = uvec2(floor_to_int(gl_FragCoord.xy / photo.speck));
        float landing = mix(FIRST_LANDING, LAST_LANDING, length(outward) * sqrt(0.5));
        float turn = landing + SETTLING * (1.5 * random4(speck.x | speck.y << 16).x - 1.0);
        alpha *= smoothstep(0.0, SETTLING, photo.formed - turn);
    }
    premultiplied = vec4(mix(photo.backing.rgb, srgb_encoded(texel.rgb), texel.a), 1.0) * alpha;
}

#include "lib/layout.glsl"

layout(binding = 0) uniform mediump sampler2D picture;
layout(push_constant) uniform Push { TextSprite text; };

layout(location = 0) out mediump vec4 premultiplied;

void main() {
    mediump vec4 texel = texture(picture, (gl_FragCoord.xy - text.corner) / text.size, -0.3);
    premultiplied = vec4(texel.rgb, 1.0) * (texel.a * text.opacity);
}

#include "lib/common.glsl"

layout(binding = 0) uniform mediump sampler2D caption_image;
layout(push_constant) uniform Push { CaptionSprite caption; };

layout(location = 0) out mediump vec4 premultiplied;

void main() {
    premultiplied = texelFetch(caption_image, floor_to_int(gl_FragCoord.xy) - caption.corner, 0) * caption.opacity;
}

layout(binding = 1) uniform mediump sampler2D atlas;

layout(location = 0) in vec2 uv;
layout(location = 1) in mediump vec4 colour;

layout(location = 0) out mediump vec4 premultiplied;

void main() {
    premultiplied = colour * textureLod(atlas, uv, 0.0);
}

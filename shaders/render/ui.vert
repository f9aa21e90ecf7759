// The panel's triangles, pulled from a buffer.
#include "lib/layout.glsl"

layout(binding = 0) readonly buffer Vertices { UiVertex vertices[]; };
layout(push_constant) uniform Push { UiBatch batch; };

layout(location = 0) out vec2 uv;
layout(location = 1) out mediump vec4 colour;

void main() {
    UiVertex vertex = vertices[batch.first + gl_VertexIndex];
    gl_Position = vec4(vertex.pixel * batch.pixel_to_clip - 1.0, 0.0, 1.0);
    uv = unpackUnorm2x16(vertex.uv);
    colour = unpackUnorm4x8(vertex.colour);
}

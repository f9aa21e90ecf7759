// Copies the upright picture to a window that shows it turned.

layout(binding = 0) uniform mediump sampler2D upright;
layout(push_constant) uniform Push { vec2 corner, across, down; };

layout(location = 0) out mediump vec4 premultiplied;

void main() {
    premultiplied = texelFetch(upright, ivec2(corner + across * gl_FragCoord.x + down * gl_FragCoord.y), 0);
}

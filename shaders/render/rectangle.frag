layout(push_constant) uniform Push { vec4 colour; };

layout(location = 0) out vec4 premultiplied;

void main() {
    premultiplied = colour;
}

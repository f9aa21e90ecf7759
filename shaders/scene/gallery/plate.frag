// A button's plate, or a stroke of its icon.
#include "lib/layout.glsl"
#include "scene/gallery/shapes.glsl"

layout(push_constant) uniform Push { PlateSprite plate; };

layout(location = 0) out vec4 premultiplied;

void main() {
    vec2 offset = gl_FragCoord.xy - plate.centre;
    vec2 turned = vec2(dot(offset, plate.axis), dot(offset, vec2(-plate.axis.y, plate.axis.x)));
    float outside = outside_of(turned, plate.half_size, plate.corner_radius);
    float shape = clamp(0.5 - outside, 0.0, 1.0);
    vec4 outline = plate.outline * (shape - clamp(0.5 - outside - plate.width, 0.0, 1.0));
    premultiplied = outline + plate.fill * (shape * (1.0 - outline.a));
}

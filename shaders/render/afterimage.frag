// The trailed particles as an image of their own. Usually the compose pass does this work on its way.
// variants: ACCUMULATOR ACCUMULATOR_64 IMAGE
#include "lib/afterimage.glsl"

layout(push_constant) uniform Push { Afterimage afterimage; };

layout(location = 0) out vec4 premultiplied;

void main() {
    premultiplied = trailed_particles_at(floor_to_int(gl_FragCoord.xy), afterimage);
}

// A node: a light that turns into its photo, inside a rim that is eaten away.
#include "lib/common.glsl"
#include "scene/gallery/shapes.glsl"

layout(binding = 0) uniform sampler2DArray photos;
layout(push_constant) uniform Push { NodeSprite node; };

layout(location = 0) out vec4 premultiplied;

const float CORE = 0.8;
const float SPECKS_ACROSS_RADIUS = 26.0;

// Noise in [0, 1] that is smooth in space and changes slowly, so the rim smoulders and does not hiss.
float speckle(vec2 point) {
    uvec2 cell = uvec2(floor_to_int(point));
    vec2 between = smoothstep(0.0, 1.0, fract(point));
    uvec4 corners = cell.x + uvec4(0, 1, 0, 1) + ((cell.y + uvec4(0, 0, 1, 1)) << 10) + node.seed;
    vec4 phases = vec4(random4(corners.x).x, random4(corners.y).x, random4(corners.z).x, random4(corners.w).x);
    vec4 values = abs(2.0 * fract(phases + node.erosion_time) - 1.0);
    return mix(mix(values.x, values.y, between.x), mix(values.z, values.w, between.x), between.y);
}

// Outside the solid core: the radial edge, the speckle, and the erosion that is stronger from some sides.
float dissolving_shape(vec2 centred, float radial) {
    float angle = atan(centred.y, centred.x + 1e-9) + TAU / 8.0;
    float side = 0.5 + 0.25 * (cos(2.0 * angle) + cos(angle));
    float falloff = 1.0 - smoothstep(CORE, 1.0, radial);
    float erosion = (1.0 - falloff) * (0.75 + 0.25 * side);
    float speck = smoothstep(0.2, 0.8, speckle(centred * SPECKS_ACROSS_RADIUS));
    return mix(1.0, speck, erosion) * falloff;
}

void main() {
    vec2 centred = (gl_FragCoord.xy - node.centre) / node.radius;
    vec4 photo = texture(photos, vec3(0.5 + 0.5 * centred, node.layer), -0.4);
    float radial = length(centred);
    vec3 light = mix(node.core.rgb, node.rim.rgb, min(radial, 1.0));
    float alpha = node.visibility;
    if (radial >= CORE) {
        alpha *= dissolving_shape(centred, radial);
    }
    // Some light stays in the rim, or a dark photo would be a hole in the ground.
    float shown = node.photo * photo.a * (1.0 - 0.7 * smoothstep(CORE, 0.95, radial));
    premultiplied = vec4(mix(light, srgb_encoded(photo.rgb), shown), 1.0) * (alpha < 0.012 ? 0.0 : alpha);
}

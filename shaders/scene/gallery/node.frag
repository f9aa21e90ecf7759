// A node: warm paper that turns into its photo, inside a rim that is eaten away.
// variants: THUMBNAIL WHOLE
#include "lib/common.glsl"

#ifdef THUMBNAIL
layout(binding = 0) uniform sampler2DArray photos;
#else
layout(binding = 0) uniform sampler2D photos;
#endif
layout(push_constant) uniform Push { NodeSprite node; };

layout(location = 0) out vec4 premultiplied;

const vec3 PAPER_RIM = vec3(252.0, 222.0, 184.0) / 255.0;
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

vec3 srgb_encoded(vec3 light) {
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

void main() {
    vec2 offset = gl_FragCoord.xy - node.centre;
    vec2 uv = 0.5 + 0.5 * offset / node.half_size * node.crop;
#ifdef THUMBNAIL
    vec4 photo = texture(photos, vec3(uv, node.layer), -0.4);
#else
    vec4 photo = texture(photos, uv, -0.6);
#endif
    photo.rgb = srgb_encoded(photo.rgb);
    vec2 past_corner = abs(offset) - node.half_size + node.corner_radius;
    float outside = length(max(past_corner, 0.0)) + min(max(past_corner.x, past_corner.y), 0.0) - node.corner_radius;
    float radial = 1.0 + outside / min(node.half_size.x, node.half_size.y);

    vec3 paper = mix(vec3(1.0), PAPER_RIM, clamp(radial, 0.0, 1.0));
    float shape = clamp(0.5 - outside, 0.0, 1.0);
    // An open photo fills much of the frame, and neither it nor a node's core has any rim to erode.
    if (node.detail < 1.0 && radial >= CORE) {
        shape = mix(dissolving_shape(offset / node.half_size, radial), shape, node.detail);
    }
    float alpha = shape * node.visibility;
    premultiplied = vec4(mix(paper, photo.rgb, node.photo * photo.a), 1.0) * (alpha < 0.012 ? 0.0 : alpha);
}

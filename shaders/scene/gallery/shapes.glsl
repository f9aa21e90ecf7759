// What the gallery's solids share.

// How far a point is outside a rounded rectangle around the origin.
float outside_of(vec2 point, vec2 half_size, float corner_radius) {
    vec2 past_corner = abs(point) - half_size + corner_radius;
    return length(max(past_corner, 0.0)) + min(max(past_corner.x, past_corner.y), 0.0) - corner_radius;
}

vec3 srgb_encoded(vec3 light) {
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

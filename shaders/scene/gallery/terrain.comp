// Where a particle of the terrain is on screen, and how brightly it burns.
// variants: PACK SPLAT SPLAT_64
#include "lib/simulation.glsl"

layout(binding = 2) readonly buffer Terrain { Cell terrain[]; };
layout(binding = 3) uniform Uniforms { TerrainUniforms ground; };
layout(binding = 4) uniform List { ChunkInstances chunk_instances; };
layout(binding = 5) uniform Map { LightMap light_map; };
layout(binding = 6) uniform LightList { Lights lights; };

// Design pixels.
const float LARGEST_PARTICLE = 32.0;
const float WIDEST_BLUR = 36.0;
const float LONGEST_SMEAR = 32.0;
const float USUAL_PARTICLE = 4.0;

const vec3 SCATTER = vec3(11.0, 3.0, 11.0);

// What the particles of one cell share. Halves, since the Raspberry Pi has too few registers for floats.
struct Heap {
    vec3 position; // from the eye
    uint density_and_seed;
    float details; // how many of them may show; the last is fading
    uint blur_and_gain; // the gain makes up for those that a blur or a streak leaves out
    uint streak;
    uvec2 light; // the way from the nearest node in its reaches, and its strength
};

float density_of(uint density_and_seed) {
    return min(2.0 * unpackSnorm2x16(density_and_seed).x, 1.0);
}

// Light reaches twice as far up as along the ground.
vec3 in_reaches(vec3 offset) {
    return offset * vec3(1.0, 0.5, 1.0) / ground.light_reach;
}

vec3 ramp_at(float share) {
    return share < 0.25 ? ground.ramp[0].rgb : share < 0.62 ? ground.ramp[1].rgb : share < 0.93 ? ground.ramp[2].rgb : ground.ramp[3].rgb;
}

Sprite particle_of(Heap heap, uint detail) {
    uint cell_seed = heap.density_and_seed >> 16;
    float density = density_of(heap.density_and_seed);
    uint seed = hash(cell_seed + detail * 0x9e3779b9u);
    vec4 random = unpackUnorm4x8(seed);
    vec3 position = heap.position;
    float size = mix(2.0, 5.0, density);
    float twinkle = sin(TAU * (random.y + ground.twinkle_phase));
    float light = mix(0.45, 1.0, density) * (0.8 + 0.2 * twinkle);
    float reach = ground.reach, heat = random.x;

    if (detail > 0u) {
        // The difference of two even spreads is densest in the middle, so each cell is a soft heap.
        vec4 a = random4(seed), b = random4(seed + 1u);
        position += (a.xyz - b.xyz) * SCATTER;
        // Ever more particles show from ever nearer, each finer, which keeps their number on screen about constant.
        float fineness = inversesqrt(float(detail));
        size *= ground.detail_size * sqrt(fineness) * mix(0.55, 1.7, a.w * a.w * a.w);
        light *= mix(0.4, 1.0, b.w) * smoothstep(0.0, 0.5, density);
        reach = min(reach, ground.detail_reach * fineness);
    }

    if (has(SCENIC)) {
        vec4 node = vec4(unpackHalf2x16(heap.light.x), unpackHalf2x16(heap.light.y));
        vec3 from_node = node.xyz + in_reaches(position - heap.position);
        float squared = dot(from_node, from_node);
        float lit = node.w * max(1.0 - squared, 0.0) / (1.0 + 5.0 * squared);
        // Crests are hotter and brighter than hollows.
        float crest = clamp((heap.position.y - ground.target_height) / 70.0, -1.0, 1.0);
        light *= (0.8 + 0.3 * crest + 1.7 * lit) * unpackHalf2x16(heap.blur_and_gain).y * clamp(heap.details - float(detail), 0.0, 1.0);
        heat = heat * 0.94 + 0.13 * crest + 0.45 * lit;
        if (detail == 0u && density < NODE_DENSITY && random.w < 0.3 * density) {
            float age = fract(random.z + ground.rise_phase * (random.y < 0.5 ? 1.0 : 2.0));
            position += vec3(mix(-10.0, 10.0, random.x) + 9.0 * age + 1.5 * twinkle, RISE, mix(-8.0, 8.0, random.y) * age) * age;
            light *= 9.0 * age * (1.0 - age) * (1.0 - age);
            size *= mix(1.7, 0.8, smoothstep(300.0, 1200.0, length(heap.position.xz))) * (1.0 - 0.45 * age);
            heat = 1.05 - 0.6 * age;
        }
    }

    vec4 clip = ground.particles_to_clip * vec4(position, 1.0);
    float depth = clip.w;
    float fog = exp(-(ground.fog_density * depth) * (ground.fog_density * depth)) * smoothstep(0.0, 0.25, 1.0 - depth / reach);
    // Far away a cell's own particle stands in for those that no longer show, so the ridges keep their light.
    float stands_in = detail == 0u ? smoothstep(0.1, 0.75, depth / ground.stand_in_reach) : 0.0;
    size *= mix(ground.particle_scale, 1.0, stands_in);
    light *= mix(ground.exposure, 1.0, stands_in);
    // Low integrity hides a share of the particles, and dims the rest.
    float integrity = smoothstep(0.0, 0.1, mix(0.2, 1.1, ground.integrity) - random.z) * mix(0.3, 1.0, ground.integrity);
    if (depth < 1.0) {
        return HIDDEN;
    }
    float diameter = size * ground.focal / depth;
    vec3 colour = ramp_at(heat);
    if (has(SCENIC)) {
        // Near particles grow more slowly than perspective has it, or they would be blots.
        diameter *= inversesqrt(1.0 + diameter * (1.0 / 5.0));
        // From afar, some of the cells that will hold nodes are lights already.
        if (detail == 0u && density > NODE_DENSITY && cell_seed < ground.hint_seeds) {
            float hint = smoothstep(0.9, 1.25, depth / max(ground.hints_from, 1.0));
            diameter = mix(diameter, 2.6 + 2600.0 / (depth + 200.0), hint);
            light = mix(light, 1.7 + 0.8 * twinkle, hint);
            colour = hint > 0.5 ? ground.node_colour.rgb : colour;
        }
        float blur = unpackHalf2x16(heap.blur_and_gain).x;
        float squared = diameter * diameter + blur * blur, sharpness = diameter * inversesqrt(squared);
        // They dim less than they spread, as highlights do, and some much less.
        light *= ground.brightness * sharpness * mix(0.25 + 0.75 * sharpness, 1.6 - 0.6 * sharpness, random.w * random.w);
        diameter /= sharpness;
    } else {
        diameter = min(diameter, LARGEST_PARTICLE);
    }
    return Sprite((clip.xy / depth + 1.0) * ground.half_frame * batch.scale, unpackHalf2x16(heap.streak),
                  diameter * batch.scale, light * fog * integrity, colour);
}

// How many of a cell's particles may show: none if it is out of view, and fewer the further away it is.
float details_in_view(vec4 clip) {
    mat4 to_clip = ground.eye_relative_to_clip;
    vec4 scatter = abs(to_clip[0]) * SCATTER.x + abs(to_clip[1]) * SCATTER.y + abs(to_clip[2]) * SCATTER.z;
    float margin = 0.5 * (has(SCENIC) ? WIDEST_BLUR + LONGEST_SMEAR : LARGEST_PARTICLE) + 1.0 / batch.scale;
    vec2 edge = (clip.w + scatter.w) * (1.0 + margin / ground.half_frame);
    float nearest = max(clip.w - scatter.w, 1.0), ratio = ground.detail_reach / nearest;
    if (nearest >= ground.reach || clip.w + scatter.w < 1.0) {
        return 0.0;
    }
    if (all(lessThan(abs(clip.xy) - scatter.xy, edge))) {
        return min(floor(ratio * ratio) + 1.0, ground.most_details);
    }
    // An ember may rise into view from below the frame.
    vec2 half_rise = 0.5 * RISE * to_clip[1].xy;
    return has(SCENIC) && all(lessThan(abs(clip.xy + half_rise) - abs(half_rise) - 2.0 * scatter.xy, edge)) ? 1.0 : 0.0;
}

// Blurs and streaks cover more pixels, so the finest particles are left out in proportion, and a cell costs the same.
void add_scenery(inout Heap heap, vec4 clip) {
    float depth = max(clip.w, 1.0);
    float blur = min(ground.defocus * max(ground.focus / depth - 1.1, 0.0) / 0.9 + ground.least_blur * min(ground.focus / depth, 1.0), WIDEST_BLUR);
    float smear = 0.0;
    if (has(STREAKED)) {
        vec4 earlier = ground.earlier_to_clip * vec4(heap.position, 1.0);
        vec2 moved = (clip.xy / depth - earlier.xy / max(earlier.w, 1.0)) * ground.half_frame * ground.shutter;
        smear = clamp(length(moved) - 0.8 * USUAL_PARTICLE, 0.0, LONGEST_SMEAR);
        heap.streak = packHalf2x16(moved * (0.5 * batch.scale * smear / max(length(moved), 1e-3)));
    }
    float width = USUAL_PARTICLE + 0.7 * blur;
    float kept = USUAL_PARTICLE * USUAL_PARTICLE / ((width + smear) * (width + 0.7 * smear));
    float ratio = ground.detail_reach / max(depth, FULL_DETAIL_DEPTH);
    heap.details = min(heap.details, 1.0 + sqrt(kept) + ratio * ratio * kept);
    heap.blur_and_gain = packHalf2x16(vec2(blur, min(inversesqrt(kept), 3.0)));

    uvec2 texel = uvec2(floor_to_int((heap.position.xz + ground.eye_on_map) / LIGHT_TEXEL)) % LIGHT_MAP_SIDE;
    uint index = texel.y * LIGHT_MAP_SIDE + texel.x;
    vec4 node = lights.entries[light_map.bytes[index / 16u][index / 4u % 4u] >> 8u * (index % 4u) & 255u];
    vec3 from_node = in_reaches(heap.position - node.xyz);
    heap.light = uvec2(packHalf2x16(from_node.xy), packHalf2x16(vec2(from_node.z, node.w)));
}

// One thread takes a run of one cell's particles, so that the cell is read and culled once for all of them.
void simulate(uint index) {
    // By the workgroup, which lies within one chunk, so that the driver sees one load for all its threads.
    ChunkInstance instance = chunk_instances.entries[(batch.first + gl_WorkGroupID.x * GROUP_SIZE) / CHUNK_CELLS];
    Cell cell = terrain[instance.slot * CHUNK_CELLS + index % CHUNK_CELLS];
    vec3 position = vec3(instance.corner + cell.ground, cell.height - ground.eye_height).xzy;
    vec4 clip = ground.eye_relative_to_clip * vec4(position, 1.0);
    float details = density_of(cell.density_and_seed) < 0.0 ? 0.0 : details_in_view(clip);
    Heap heap = Heap(position, cell.density_and_seed, details, 0u, 0u, uvec2(0u));
    if (has(SCENIC) && heap.details > float(instance.detail)) {
        add_scenery(heap, clip);
    }
    uint end = min(uint(floor_to_int(vec2(ceil(heap.details))).x), instance.detail + batch.sprites_per_thread);
    for (uint detail = instance.detail; detail < end; detail++) {
        emit(detail - instance.detail, particle_of(heap, detail));
    }
}

// The constants and structs that Rust and GLSL share. The build translates this file into the `layout` module.

const uint GROUP_SIZE = 128u; // the most that every phone runs in one workgroup

// Bits of the one specialisation constant.
const uint COLOURED = 1u; // grains differ in colour
const uint ADDITIVE = 2u; // grains add their light instead of covering each other
const uint STREAKED = 4u; // grains are smeared along their motion
const uint WIDE_ATOMICS = 8u; // an accumulator cell was added to as one 64-bit word
const uint RESTING = 16u; // grains are drawn while they wait
const uint REBORN = 32u; // grains start over when they die
const uint SWIRLING = 64u;
const uint TWINKLING = 128u;
const uint LANDING = 256u; // grains turn into those of the next text
const uint TINTED_BY_AGE = 512u;
const uint TRAILING = 1024u;
const uint GLOWING = 2048u;
const uint RESAMPLED = 4096u; // the particle layer is smaller than the frame
const uint BREATHING = 8192u;
const uint STATIC = 16384u; // the background crackles
const uint CHECKERED = 32768u;

// The part of the particle layer that grains may touch, in pixels. The accumulator covers just this.
struct Region {
    ivec2 corner;
    ivec2 size;
};

// One dispatch of a simulation.
struct Batch {
    Region region;
    uint first;
    uint count;
    uint first_instance;
    float scale; // layer pixels to a design pixel
};

// A grain on the raster path.
struct Instance {
    uvec2 centre_and_colour; // 20 bits each of x and y in fixed point, since Float16 steps by a pixel past 1,024
    uint diameter_and_alpha; // 2 x Float16
    uint streak; // 2 x Float16
};

// A title's grain. It never changes: where it is follows from the time.
struct Particle {
    uint origin; // 2 x unorm16 across Motion.origins
    uint travel; // 2 x snorm16 of Motion.longest_travel
    uint birth_and_rank; // 2 x unorm16, across Motion.births and across Motion.sizes and Motion.lives
    uint colour; // RGBA8
};

// What a grain has become when it lands in the next text.
struct Landing {
    uint life_and_rank; // 2 x unorm16, across Motion.lives and Motion.sizes
    uint colour;
};

const uint CURVE_STEPS = 128u;
const uint CURVE_POINTS = 129u;
const uint SWIRL_STEPS = 8u;
const float LONGEST_STREAK = 48.0; // design pixels

// How a title's grains move. Lengths are design pixels, times are seconds, and each pair is (least, greatest).
struct Motion {
    vec4 origins;
    vec2 births;
    vec2 lives;
    vec2 sizes;
    vec2 gravity;
    float time;
    float longest_travel;
    float shutter;
    float swirl_speed;
    float flow_size; // the side of one tile of the flow field
    float flow_drift; // tiles a second
    float twinkle;
    float opacity;
    vec4 curves[CURVE_POINTS]; // over a life: the share of its travel, size, alpha and swirl
    vec4 tints[CURVE_POINTS]; // over a life: a premultiplied colour, laid over the grain's own
};

// Reads this frame's grains back out of the accumulator.
struct Resolve {
    Region region;
    vec4 tint;
};

struct Afterimage {
    Resolve resolve;
    float kept;
    float subtracted;
};

struct Blur {
    vec2 pixel_to_uv;
    vec2 tap_spacing; // in uv
    float weight;
};

struct Compose {
    Resolve resolve;
    vec4 background;
    vec4 swing; // the background where its motion is strongest
    vec4 lift; // the contrast guard: a colour, and how far the ink is moved towards it
    vec2 frame_size;
    vec2 pixel_to_layer;
    float glow;
    uint tick; // changes the static
};

// Solid letters, whose texels hold RGBA8 and then 2 x unorm16 of the title's length: when it forms and crumbles.
struct Letters {
    vec4 scorch; // a colour, and how many seconds ahead of the front the letters take it on
    vec4 lift;
    vec2 corner;
    vec2 pixel_to_frame;
    float time;
    float title_length;
    float fade;
    float opacity;
};

// The constants and structs that Rust and GLSL share. The build translates this file into the `layout` module.

const uint GROUP_SIZE = 128u; // the most that every phone runs in one workgroup

// Bits of the specialisation constant VARIANT.
const uint COLOURED = 1u; // particles differ in colour
const uint ADDITIVE = 2u; // particles add their light instead of covering each other
const uint STREAKED = 4u; // particles are smeared along their motion
const uint WIDE_ATOMICS = 8u; // an accumulator cell was added to as one 64-bit word
const uint RESTING = 16u; // particles are drawn while they wait
const uint REBORN = 32u; // particles start over when they die
const uint SWIRLING = 64u;
const uint TWINKLING = 128u;
const uint MORPHING = 256u; // particles turn into those of the next text
const uint TINTED_BY_AGE = 512u;
const uint TRAILING = 1024u;
const uint GLOWING = 2048u;
const uint RESAMPLED = 4096u; // the particle layer is smaller than the frame
const uint BREATHING = 8192u;
const uint STATIC = 16384u; // the background crackles
const uint CHECKERED = 32768u;
const uint CONTRAST_TINTED = 65536u; // the contrast guard may adapt the ink
const uint MASKED = 131072u; // per-pixel passes run only on the tiles that need them
const uint DEFOCUSED = 262144u;
const uint GRADIENT = 524288u; // a title's colour has several stops
const uint THINNED = 1048576u; // only some of a title's particles are drawn
const uint STIRRED = 4194304u; // pointers are moving a title's particles
const uint IN_CELLS = 8388608u; // the glow's blocks are whole accumulator cells of 2x2 pixels
const uint MONO_GLOW = 16777216u; // the glow's images hold only alpha, in their one channel
const uint KEEPS_CULLED = 33554432u; // culled particles are packed too, to be counted
const uint SCENIC = 67108864u; // the terrain has depth of field, rising embers, and the light of nodes
const uint OVERDRAW = 2097152u; // particles count the pixels that they shade, in place of drawing them

// The overdraw view has a colour for each doubling of the count. Each channel takes a hexadecimal digit for each.
const uint OVERDRAW_STEPS = 7u;
const uint OVERDRAW_REDS = 0xfffc842u;
const uint OVERDRAW_GREENS = 0xfa53222u;
const uint OVERDRAW_BLUES = 0xb237996u;

const int TILE_BITS = 5; // per-pixel buffers are stored, and per-pixel passes are skipped, in tiles of 32 x 32 pixels
const int MOST_TILES_ACROSS = 1024;

// Bits of a tile's word in the tile mask. Its upper half is the brightest that the tile's trails can be, as a unorm16.
const uint TILE_TOUCHED = 1u; // the simulation has drawn here

const uint TILE_PARTICLES = 4u; // what TILE_TOUCHED becomes once the tiles are classified
const uint TILE_TRAILS = 8u;
const uint TILE_GLOW = 16u;
const uint TILE_ANY = 32u; // every tile has it

// The part of the particle layer that particles may touch, in pixels. The accumulator covers just this, in whole tiles.
struct Region {
    ivec2 corner;
    ivec2 size;
};

// Particles to a buffer. At 16 bytes each they fit the 128 MiB that every device allows, and one dispatch.
const uint SEGMENT_SLOTS = 4194304u;

// One dispatch of a simulation.
struct Batch {
    Region region;
    uint first;
    uint count;
    uint first_slot; // among all of the frame's sprites
    uint sprites_per_thread;
    float scale; // layer pixels to a design pixel
    uint unused;
};

// The fixed point of an instance's centre.
const float SUBPIXELS = 64.0;
const float LEAST_COORDINATE = -4096.0;

// A particle on the raster path.
struct Instance {
    uvec2 centre_and_colour; // 20 bits each of x and y in fixed point, since Float16 steps by a pixel past 1,024
    uint diameter_and_alpha; // 2 x Float16
    uint streak; // 2 x Float16
};

// One draw of instances. Each word of visible bits stands for 32 of them.
struct SpriteBatch {
    vec2 pixel_to_clip;
    uint first_word;
    uint last_word;
};

struct Compaction {
    uint words;
    uint words_per_batch;
};

// A title's particle. It never changes: where it is follows from the time.
struct Particle {
    uint origin; // 2 x unorm16 across Motion.origins
    uint travel; // 2 x snorm16 of Motion.longest_travel
    uint birth_and_rank; // 2 x unorm16, across Motion.births and across Motion.sizes and Motion.lives
    uint colour; // see scene/title/paint.glsl
};

// What a particle has become when it lands in the next text.
struct MorphTarget {
    uint life_and_rank; // 2 x unorm16, across Motion.lives and Motion.sizes
    uint colour;
};

const uint CURVE_STEPS = 128u;
const uint CURVE_POINTS = 129u;
const uint THINNING_RUN = 16u; // particles are thinned within runs of this many
const float LONGEST_STREAK = 48.0; // design pixels

const uint PAINT_STOPS = 17u;

// A title's colour: evenly spaced stops, with the last one repeated to the end. Each w is the index of that last one.
struct Paint {
    vec4 stops[PAINT_STOPS];
};

// How a title's particles move. Lengths are design pixels, times are seconds, and each pair is (least, greatest).
struct Motion {
    vec4 origins;
    vec2 births;
    vec2 lives;
    vec2 packed_lives; // travel is packed for these lives, and scales with the real ones
    vec2 sizes;
    vec2 gravity;
    vec2 unused;
    float time;
    float longest_travel;
    float shutter;
    float swirl_speed;
    float flow_size; // the side of one tile of the flow field
    float flow_drift; // tiles a second
    float twinkle;
    float opacity;
    float defocus; // how wide the largest particles blur by the end of their travel
    float shade; // how much dimmer than the rest a particle may be
    float kept; // how many particles of each run are drawn, where they are thinned; the last may be fading
    float shortest_life; // of a particle that morphs
    Paint paint;
    vec4 curves[CURVE_POINTS]; // over a life: the share of its travel, size, alpha and swirl
    vec4 tints[CURVE_POINTS]; // over a life: a premultiplied colour, laid over the particle's own
};

const float STIR_TICK = 0.008333333; // seconds
const uint MOST_STIR_ENTRIES = 128u;
const float FURTHEST_STIR = 240.0; // design pixels

// A pointer or a finger during one tick, in design pixels. With no strength it does nothing.
struct PointerSample {
    vec2 at;
    vec2 velocity;
    float strength; // its speed, or the like of it for a tap
    uint ends_tick;
    uint is_followed; // by another entry
    uint unused;
};

// The ticks of stirring since the last frame, pointer after pointer.
struct Stir {
    vec2 extent; // of the dissolve mask, in design pixels
    float radius;
    float since_tick; // seconds
    float hold; // falls to 0 as a clip ends, since the next has other particles
    float unused;
    vec2 also_unused;
    PointerSample pointers[MOST_STIR_ENTRIES];
};

// A rectangle of tiles, of which those with any of some bits are drawn.
struct TileGrid {
    vec2 tile_to_clip;
    ivec2 first;
    int columns;
    uint wanted;
    float point_size;
    uint unused;
};

struct TileClassification {
    ivec2 tiles;
    vec2 tile_to_uv;
    int steps; // between the samples of the glow along a tile's side
    float kept; // as in Afterimage
    float subtracted;
    float faintest_glow; // the least alpha of the glow's image that shows
};

// Reads this frame's particles back out of the accumulator.
struct Resolve {
    Region region;
    vec4 tint;
};

struct Afterimage {
    Resolve resolve;
    float kept;
    float subtracted;
    int width; // of the trails, in pixels
    int unused;
};

struct Downsample {
    Resolve resolve;
    int block;
    int inset; // of the first pixel that is read
    int stride; // between the pixels, or cells, of a block that are read
    float weight; // of each pixel that is read
};

struct Blur {
    vec2 pixel_to_uv;
    vec2 tap_spacing; // in uv
    float weight;
};

struct Compose {
    Afterimage afterimage;
    vec4 background;
    vec4 pattern_colour; // the background where its motion is strongest
    vec4 contrast_tint; // the contrast guard: a colour, and how far the ink is moved towards it
    vec2 pixel_to_uv;
    vec2 pixel_to_layer;
    float aspect;
    float glow;
    float bloom;
    uint tick; // changes the static
};

// Solid letters, whose texels hold a colour (see scene/title/paint.glsl), and then their turn in the sweep as a unorm16.
struct Letters {
    vec4 scorch; // a colour, and how many seconds ahead of the front the letters take it on
    vec4 contrast_tint;
    vec2 corner;
    vec2 pixel_to_frame;
    vec2 frame_to_dissolve_mask;
    vec2 forms; // the times for the first turn and for the last
    vec2 crumbles;
    float time;
    float fade;
    float opacity;
    float hold; // as in Stir
};

// The terrain. Lengths are world units.
const float CELL_SIZE = 10.0;
const float FOG_DENSITY = 0.0006; // fog leaves exp(-(FOG_DENSITY * view depth)^2) of the light
const float FULL_DETAIL_DEPTH = 195.0; // all of a cell's particles show at this view depth
const float RISE = 44.0; // how high an ember gets
const float NODE_DENSITY = 0.75; // only a denser cell can hold a node
const uint NOISE_PERIOD = 289u;
const float NOISE_UNSKEW = 0.21132487;
const uint CHUNK_SIDE = 16u; // cells
const uint CHUNK_CELLS = 256u;

// The table of layers holds the density's terms, then the height's, then the jitter along x and along z.
const uint FIRST_HEIGHT_LAYER = 4u;
const uint JITTER_X_LAYER = 7u;
const uint JITTER_Z_LAYER = 8u;
const uint LAYER_COUNT = 9u;

// weight * noise + bias. Each pair of words is a 64-bit fraction of the period, low word first.
struct NoiseLayer {
    uvec2 a;
    uvec2 b;
    uvec2 c;
    float weight;
    float bias;
};

struct Noise {
    NoiseLayer layers[LAYER_COUNT];
};

// A cell's first particle, from its chunk's corner. A chunk holds its cells densest first, so its holes come last.
struct Cell {
    vec2 ground;
    float height;
    uint density_and_seed; // snorm16 of half the density, then 16 bits hashed from the integer cell
};

// As many 16-byte entries as the smallest uniform block holds.
const uint LIST_LENGTH = 1024u;

// A chunk that moves into a slot.
struct ChunkFill {
    ivec2 chunk;
    uint slot;
    uint unused;
};

struct ChunkFills {
    ChunkFill entries[LIST_LENGTH];
};

// A run of particles for each cell of a chunk.
struct ChunkInstance {
    vec2 corner; // the chunk's, from the eye
    uint slot;
    uint detail; // the first: 0 is the cell's own; later ones are scattered around it, and show only from nearer
};

struct ChunkInstances {
    ChunkInstance entries[LIST_LENGTH];
};

const uint RAMP_STOPS = 4u;

struct TerrainUniforms {
    mat4 eye_relative_to_clip;
    mat4 particles_to_clip; // a copy for the loop: with one matrix, V3DV holds it in registers throughout, and spills
    mat4 earlier_to_clip; // the same, a moment ago
    vec4 ramp[RAMP_STOPS];
    vec4 node_colour;
    vec2 half_frame; // design pixels
    vec2 eye_on_map;
    float focal; // design pixels that one unit covers at a depth of one
    float eye_height;
    float twinkle_phase;
    float integrity;
    float reach;
    float particle_scale;
    float exposure;
    float detail_reach; // where a cell's second particle appears
    float detail_size; // that particle's size, over the first's
    float stand_in_reach; // the first grows, on the way out to this, to stand in for the rest
    float fog_density;
    float brightness;
    float light_reach;
    float shutter; // over the time since `earlier_to_clip`
    float focus; // the view depth that is sharp
    float target_height; // from the eye
    float defocus; // design pixels of blur at half that depth
    float least_blur;
    float rise_phase;
    float hints_from; // the view depth from which distant lights show
    uint hint_seeds; // a dense cell with a lesser seed is one
    float most_details; // of one cell
};

const uint MOST_LIGHTS = 256u;
const uint LIGHT_MAP_SIDE = 128u;
const uint LIGHT_MAP_VECTORS = 1024u;
const float LIGHT_TEXEL = 10.0;

// For each texel of ground, a byte with the index of its light. It repeats.
struct LightMap {
    uvec4 bytes[LIGHT_MAP_VECTORS];
};

// Each is a node's position from the eye, and its strength.
struct Lights {
    vec4 entries[MOST_LIGHTS];
};

// The gallery's solids. Lengths are pixels.
struct NodeSprite {
    vec4 core;
    vec4 rim;
    vec2 centre;
    float radius;
    float photo; // 0 is a light
    float visibility;
    float layer;
    float erosion_time;
    uint seed;
};

struct HaloSprite {
    vec4 colour; // premultiplied
    vec2 centre;
    vec2 half_size;
};

// As a photo forms, from 0 to 1, its particles land from its middle to its corners, and the picture settles in after them.
const float FIRST_LANDING = 0.5;
const float LAST_LANDING = 0.84;
const float SETTLING = 0.1;

struct PhotoSprite {
    vec4 backing; // shows where the photo is transparent
    vec2 centre;
    vec2 half_size;
    float corner_radius;
    float formed;
    float opacity;
    float speck; // the side of the specks that it settles in
};

struct TextSprite {
    vec2 corner;
    vec2 size;
    float opacity;
};

// A rounded rectangle. Its colours are premultiplied.
struct PlateSprite {
    vec4 fill;
    vec4 outline;
    vec2 centre;
    vec2 half_size;
    vec2 axis; // along its width
    float corner_radius;
    float width; // of the outline
};

// A corner of one of the panel's triangles.
struct UiVertex {
    vec2 pixel;
    uint uv; // 2 x unorm16
    uint colour; // premultiplied RGBA8
};

struct UiBatch {
    vec2 pixel_to_clip;
    uint first;
};

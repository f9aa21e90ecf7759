// The tile mask: a word for each tile of the particle layer. A phone binds only four storage buffers to a shader, so
// the mask is stored backwards from the end of a buffer whose start holds the accumulator's carries, or on the raster
// path a bit for each visible instance.
#include "lib/tiles.glsl"

#ifndef MASK_ACCESS
#define MASK_ACCESS
#endif
layout(binding = 1) MASK_ACCESS buffer SharedWords { uint shared_words[]; };

const uint TILE_WRAPPED = 2u; // one more bit of a tile's word: it has carries to clear

#define carries shared_words
#define visible_bits shared_words
#define TILE_WORD(tile) shared_words[shared_words.length() - 1 - (tile).y * MOST_TILES_ACROSS - (tile).x]

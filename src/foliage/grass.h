// Grass that is made a little at a time.
#ifndef VASTI_GRASS_H
#define VASTI_GRASS_H

#include <vast/foliage/grass.h>

// A tile is this many times narrower than its level reaches.
enum { VASTI_GRASS_TILES_OUT = 4 };

// Makes up to `most` of the tiles that are missing or outdated, nearest first, and counts those that are left. Levels
// that do not reach as far as `clear_m` are passed over.
vast_result vasti_grass_grow(vast_grass *grass, const vast_pos *eye, double clear_m, uint32_t most, uint32_t *missing,
                             vast_error *error);
// As `vast_grass_forget`, but each tile is still drawn until it is made again.
void vasti_grass_outdate(vast_grass *grass, const vast_pos *corner, double size_m);

#endif

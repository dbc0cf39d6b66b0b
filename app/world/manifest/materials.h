// A world's ground materials. They are in the order that a land has them, with the one that covers the rest first.
#ifndef APP_WORLD_MANIFEST_MATERIALS_H
#define APP_WORLD_MANIFEST_MATERIALS_H

#include "world/manifest/world.h"

// Each of these fails if there is none. The first then names the near match.
bool world_material_named(const world *w, const char *name, size_t *index, vast_error *error);
bool world_material_keyed(const world *w, uint64_t key, size_t *index, vast_error *error);

// Adds it, or replaces the one that has its key, and gives its place. One with no limits goes first if no other covers
// the world, and is otherwise only painted. Rules keep the materials that they had.
bool world_material_put(world *w, const world_material *material, size_t *index, vast_error *error);
// No rule or shape may name it. Its texture and its image stay in the folder.
void world_material_remove(world *w, size_t index);

// From the least and the most, in degrees. 0 and 90 are no limit.
void material_set_slopes(vast_ground_material *ground, const double degrees[2]);
// Whether it lies wherever no other does.
bool material_covers_all(const world_material *material);

// What a name such as "wet sand" suggests.
typedef struct material_guess {
    uint8_t colour[3];
    double grass_share;
} material_guess;
material_guess material_guess_from(const char *name);

// From "#rrggbb", or the same with no #.
bool colour_parse(const char *text, uint8_t colour[3], vast_error *error);

#endif

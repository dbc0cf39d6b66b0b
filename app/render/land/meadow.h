// Grass, flowers and ferns: the library's points, stood on the terrain and drawn as blades.
#ifndef APP_MEADOW_H
#define APP_MEADOW_H

#include "gpu/batch.h"
#include "render/land/flora.h"
#include "render/land/pass.h"

#include <vast/foliage/grass.h>
#include <vast/land.h>

typedef struct meadow_detail {
    double reach_m, per_m2;
    uint32_t levels, segments;
    float width_m;
} meadow_detail;

typedef struct meadow_desc {
    meadow_detail detail;
    vast_surface surface;
    vast_layout layout;
    float lowest_m, highest_m;
} meadow_desc;

typedef struct meadow {
    meadow_desc desc;
    vast_pos corner; // Of terrain sample 0, 0, in flat metres.
    vast_grass *grass;
    ARRAY(vast_grass_range) ranges;
    batch blades;
    GLuint store, program;
    flora flora;
    // In flat metres. Round a ring it goes on counting, since grass does not repeat there and would have a seam.
    vast_pos eye;

    bool is_whole; // False until it has been made, and once the ground under it has changed.

    // During an update.
    double tiles_allowed;
    vast_terrain_eye *terrain;
    vast_camera around;
    vast_tile_draws tiles;
} meadow;

// `m` must not move afterwards.
bool meadow_create(meadow *m, const meadow_desc *desc, flavour kind, vast_error *error);
void meadow_destroy(meadow *m);
// Call it for each tile that arrives.
void meadow_note_tile(meadow *m, const vast_land_cell *tile);
// Grows what is missing round `eye`, which is in flat metres, and lists what the camera sees. Each tile's `user` is an
// outdoors_cell. It selects terrain tiles.
bool meadow_choose(meadow *m, vast_terrain_eye *terrain, const vast_pos *eye, const vast_camera *camera,
                   uint64_t *blades, vast_error *error);
// Draws that list, and forgets it.
void meadow_draw(meadow *m, draw_stats *stats);

#endif

// Drawing the ranges of a cull. A plant's 16 bytes go to the GPU once, when its cell arrives.
#ifndef APP_PLANTS_H
#define APP_PLANTS_H

#include "render/land/looks.h"
#include "render/pool.h"

typedef struct plants {
    pool store;
    ARRAY(look) looks;
    batch meshes, billboards;
    GLuint mesh_program, billboard_program, shadow_program, portrait_program;
    ARRAY(vast_range) sorted;
    ARRAY(size_t) ends;
} plants;

bool plants_create(plants *p, vast_error *error);
void plants_destroy(plants *p);
void plants_add_species(plants *p, const vast_model *m, int billboard_side);
// Each range's `user` points at its patch's span of the store. Shadows are all cast by billboards.
void plants_draw(plants *p, const vast_visible *visible, const vast_origin *origin, bool shadow, draw_stats *stats);

#endif

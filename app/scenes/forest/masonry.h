// Buildings of stone: what is drawn of them, what is solid, and their fires.
#ifndef APP_MASONRY_H
#define APP_MASONRY_H

#include "render/land/outdoors.h"

#include <vast/motion.h>

#define DOOR_WIDTH_M 2.2f
#define DOORSTEP_M 0.25f

typedef struct block {
    vast_dvec3 centre, half;
} block;

typedef struct fire {
    vast_dvec3 place;
    vec3s colour;
    float radius_m;
} fire;

typedef struct masonry {
    vast_pos pos; // Of the middle of its doorway's sill.
    ARRAY(block) blocks;
    ARRAY(fire) fires;
    shape walls; // Those that hide plants.
    prop_mesh mesh;
} masonry;

// `gpu` may be NULL.
void masonry_build_barrow(masonry *m, const vast_pos *pos, props *gpu);
void masonry_build_crypt(masonry *m, const vast_pos *pos, props *gpu);
void masonry_destroy(masonry *m, props *gpu);
void masonry_collide(const masonry *m, vast_probe *probe);
void masonry_show(const masonry *m, double time_s, bool with_fires, outdoors_view *view);

#endif

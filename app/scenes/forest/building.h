// Buildings of stone: what is drawn of them, what is solid, and their fires.
#ifndef APP_SCENES_FOREST_BUILDING_H
#define APP_SCENES_FOREST_BUILDING_H

#include "render/land/land_renderer.h"

#include <vast/motion.h>
#include <vast/physics.h>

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

typedef struct building {
    vast_pos pos; // Of the middle of its doorway's sill.
    ARRAY(block) blocks;
    ARRAY(fire) fires;
    shape walls; // Those that hide plants.
    structure_mesh mesh;
} building;

void building_make_barrow(building *b, const vast_pos *pos);
void building_make_crypt(building *b, const vast_pos *pos);
void building_destroy(building *b);
void building_collide(const building *b, vast_probe *probe);
// As bodies that nothing can push.
bool building_add_to(const building *b, vast_physics *physics, vast_error *error);
void building_show(const building *b, double time_s, bool with_fires, land_view *view);

#endif

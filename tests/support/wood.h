// A foliage to test on, far from zero, and cameras in it.
#ifndef TEST_WOOD_H
#define TEST_WOOD_H

#include "support/test.h"

enum { WOOD_PATCHES = 16 };

typedef struct wood {
    vast_origin origin; // Everything is placed from here.
    vast_foliage *foliage;
    vast_eye *eye;
    vast_patch *patches[WOOD_PATCHES];
    size_t patch_count;
} wood;

// With no plants yet. Call `wood_destroy` whatever it returns.
vast_result wood_create(wood *w, const vast_host *host, const vast_species *species, size_t species_count);
void wood_destroy(wood *w);
// Adds a patch whose `pos` is `place` from the origin.
vast_result wood_add(wood *w, vast_dvec3 place, vast_patch_desc desc);
// A patch at the origin.
void wood_plant(wood *w, const vast_placement *plants, size_t count);
// Anywhere within `reach_m` on each axis, turned any way, and from half to twice the size.
vast_placement random_plant(uint64_t id, double reach_m, uint32_t species_count);
// Adds patches within `reach_m`, every other one turned. Ids count up from 0 across them all.
vast_result wood_fill(wood *w, size_t patch_count, size_t plants_each, double reach_m, uint32_t species_count);
vast_pos wood_pos(const wood *w, vast_dvec3 place);

// 60° from top to bottom at 16:9, looking along its own −Z.
typedef struct lens {
    float view_projection[16];
    vast_plane planes[6];
    vast_camera camera;
} lens;

// The depth runs from −1 to 1.
void lens_aim(lens *l, const vast_origin *origin, vast_dvec3 eye, vast_dquat turn, double near, double far);

#endif

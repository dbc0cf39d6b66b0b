// What hides things from a camera on a land: its ground, and the host's own occluders.
#ifndef VASTI_LAND_OCCLUDE_H
#define VASTI_LAND_OCCLUDE_H

#include "terrain/eye.h"

#include <vast/foliage/occlusion.h>

vast_result vasti_land_occlusion_create(const vast_host *host, vast_occlusion **out, vast_error *error);
// As `vast_occlusion_draw`, with the ground within `reach_m` as well. `camera` is the one that chooses the tiles.
vast_result vasti_land_occlude(vast_occlusion *occlusion, vast_terrain_eye *terrain_eye, const vast_camera *camera,
                               const float *view_projection, uint32_t depth_range, double reach_m,
                               const vast_occluder *occluders, size_t count, vast_error *error);
// Which of some blocks of a tile that then hides.
uint32_t vasti_land_hidden_blocks(const vast_occlusion *occlusion, const vast_origin *origin, const vasti_leaf *leaf,
                                  uint32_t blocks);

#endif

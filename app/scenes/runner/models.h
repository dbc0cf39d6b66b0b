// The runner's meshes. Each function adds to a shape, in metres, with −Z ahead.
#ifndef APP_SCENES_RUNNER_MODELS_H
#define APP_SCENES_RUNNER_MODELS_H

#include "render/shapes.h"

#define RUNNER_WING_TIP VEC3(4.05f, 0.12f, -0.35f)
#define RUNNER_EXHAUST_PIPE VEC3(0.45f, -0.55f, -1.2f)

// A paint's `pattern`, as shaders/air.glsl reads it.
enum { RUNNER_PLAIN, RUNNER_GROUND };
// The ground that is in or by the water; the rest of it, with the balloons over it; and what stands on either.
typedef enum tile_part { TILE_SHORE, TILE_DRY, TILE_THINGS, TILE_PARTS } tile_part;
#define TALLEST_THING_M 14

void runner_model_plane(shape *s);
// In the plane's own coordinates, to be turned about Z.
void runner_model_propeller(shape *s);
// One tile of the valley and all that stands on it, from the tile's corner.
void runner_model_tile(shape parts[TILE_PARTS], uint64_t seed, int column, int row);

#endif

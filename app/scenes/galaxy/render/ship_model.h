// The ship's meshes, in metres from the top of one bolt, with the nose towards −Z.
#ifndef APP_SCENES_GALAXY_RENDER_SHIP_MODEL_H
#define APP_SCENES_GALAXY_RENDER_SHIP_MODEL_H

#include "render/shapes.h"

#define SHIP_BOLT_M 0.017
// The middle of the right engine's mouth. The left is its mirror image.
#define SHIP_NOZZLE VEC3(5.6f, -2.1f, 21)
#define SHIP_MIDDLE VEC3(0, -2, 3)

shape ship_hull_shape(void);
shape ship_lid_shape(void);
// The bolts of the hatch, which are worth drawing only from a few metres.
shape ship_bolts_shape(void);

#endif

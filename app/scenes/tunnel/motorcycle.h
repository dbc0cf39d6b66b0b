// A sports motorcycle with its rider, standing on the origin and facing −Z.
#ifndef APP_SCENES_TUNNEL_MOTORCYCLE_H
#define APP_SCENES_TUNNEL_MOTORCYCLE_H

#include "render/shapes.h"

// shaders/beams.glsl has these too.
#define HEAD_LAMP VEC3(0, 0.85f, -0.95f)
#define TAIL_LAMP VEC3(0, 0.95f, 0.95f)

shape motorcycle_build(void);

#endif

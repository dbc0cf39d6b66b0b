// The cylinder's meshes.
#ifndef APP_SCENES_VOYAGE_MODELS_H
#define APP_SCENES_VOYAGE_MODELS_H

#include "render/mesh_renderer.h"

typedef enum tube_pattern { TUBE_RINGS, TUBE_STRIPS, TUBE_GALLERY, TUBE_PATTERNS } tube_pattern;

// In the drum's frame.
shape drum_hull_shape(void);
// From its start on the tunnel's middle line, along −Z.
shape drum_segment_shape(tube_pattern pattern);
// A disc across the tunnel that faces +Z.
shape drum_end_shape(void);

#endif

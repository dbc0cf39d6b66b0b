// The towers and overpasses that stand by a segment of the road. All are boxes, sized and placed from its random bits.
#ifndef APP_SCENES_TUNNEL_CITY_H
#define APP_SCENES_TUNNEL_CITY_H

#include "render/shapes.h"

#include <vast/track.h>

enum { MOST_CITY_BLOCKS = 24 };

// shaders/road.glsl has these too.
typedef enum block_kind { BLOCK_TOWER, BLOCK_BEAM, BLOCK_SIGN } block_kind;

typedef struct city_block {
    vec3s low, high; // From the segment's start.
    block_kind kind;
    float luck; // From 0 to 1.
} city_block;

typedef struct city_plot {
    city_block blocks[MOST_CITY_BLOCKS];
    size_t count;
} city_plot;

void city_plan(const vast_segment *segment, city_plot *out);

#endif

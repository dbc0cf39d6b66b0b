// Point lights. They are added up once a pixel, so they light plants, grass and ground alike.
#ifndef APP_LAMPS_H
#define APP_LAMPS_H

#include "render/batch.h"
#include "render/glow.h"

#include <vast/space.h>

typedef struct point_light {
    vast_pos pos;
    vec3s colour;   // Linear, as from a metre away.
    float radius_m; // Where its light ends.
    float halo_m;
} point_light;

typedef struct lamps {
    batch quads;
    GLuint program;
} lamps;

bool lamps_create(lamps *l, vast_error *error);
void lamps_destroy(lamps *l);
// Adds them to the bound buffer, and their halos to `halos`.
void lamps_draw(lamps *l, const point_light *lights, size_t count, const vast_origin *origin, const lens *camera,
                glow *halos, draw_stats *stats);

#endif

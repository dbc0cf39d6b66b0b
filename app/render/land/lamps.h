// Point lights. They are added up once a pixel, so they light plants, grass and ground alike.
#ifndef APP_LAMPS_H
#define APP_LAMPS_H

#include "gpu/batch.h"
#include "render/glow.h"

#include <vast/space.h>

typedef struct point_light {
    vast_pos pos;
    vec3s colour;   // Linear, as from a metre away.
    float radius_m; // Where its light ends.
    float halo_m;
} point_light;

enum { LAMP_TIERS = 3 };

typedef struct lamps {
    batch quads[LAMP_TIERS]; // By how far off their light ends.
    GLuint program, beyond_program;
} lamps;

bool lamps_create(lamps *l, vast_error *error);
void lamps_destroy(lamps *l);
// Lists those that the lens sees, and adds their halos to `halos`.
void lamps_choose(lamps *l, const point_light *lights, size_t count, const vast_origin *origin, const lens *camera,
                  glow *halos);
// Adds that list to the bound buffer, and forgets it.
void lamps_draw(lamps *l, const lens *camera, draw_stats *stats);

#endif

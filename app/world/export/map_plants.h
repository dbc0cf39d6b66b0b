// The plants and props of a map. Close up, each is seen from above; from afar, plants are a density and props are dots.
#ifndef APP_WORLD_EXPORT_MAP_PLANTS_H
#define APP_WORLD_EXPORT_MAP_PLANTS_H

#include "world/export/map_samples.h"
#include "world/folder/folder.h"

#include <cglm/struct.h>

typedef struct canopy_point {
    float top_m;       // Of what is seen here, above its own foot.
    uint8_t colour[3]; // sRGB.
    uint8_t cover, shadow;
} canopy_point;

typedef struct map_species {
    bool is_known, is_seen; // The rest is read when the first of it is met.
    char name[WORLD_NAME_SIZE];
    vec3s colour;
    float radius_m, height_m;
    const vast_prop_mesh *mesh; // May be NULL.
} map_species;

typedef struct canopy {
    canopy_point *points; // As in the relief. NULL if nothing is drawn.
    map_species *species; // One for each of the pack's.
} canopy;

// Whether single plants would be large enough to see, and few enough to load.
bool canopy_is_close(const relief *map, const exporting *e);
// Unless it is close, this adds the placed plants to the relief's density. Call `canopy_destroy` whatever it returns.
bool canopy_draw(canopy *c, const relief *map, exporting *e, vast_error *error);
void canopy_destroy(canopy *c);

#endif

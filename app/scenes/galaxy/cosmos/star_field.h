// The stars that can be seen from where a camera is. Its memory is all taken at the start.
#ifndef APP_SCENES_GALAXY_COSMOS_STAR_FIELD_H
#define APP_SCENES_GALAXY_COSMOS_STAR_FIELD_H

#include "scenes/galaxy/cosmos/stars.h"

typedef struct star_field star_field;

typedef struct star_cell {
    const star_list *stars;
    vast_dvec3 low, high; // In light years from the eye: a box round those of them that are in reach.
    float weight;         // From 0 to 1. It fades a level in and out.
} star_cell;
typedef void star_visitor(void *user, const star_cell *cell);

star_field *star_field_create(const star_source *source);
void star_field_destroy(star_field *f);
// Makes the cells that are in reach of `eye` and are missing, and visits all that are in reach. `visit` may be NULL.
// Levels that are small beside `focus_ly`, the distance to what the camera looks at, would only streak past it as it
// zooms, and are left out.
void star_field_visit(star_field *f, vast_dvec3 eye, double focus_ly, star_visitor *visit, void *user);
uint64_t star_field_cells_made(const star_field *f);

#endif

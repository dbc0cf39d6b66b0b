// The traversal from groups to the plants whose shapes touch a region.
#ifndef VASTI_SEARCH_H
#define VASTI_SEARCH_H

#include "foliage/patch.h"

typedef struct vasti_found {
    const vast_patch *patch;
    uint32_t index, species;
    uint32_t kind;     // Of its shape.
    vasti_solid solid; // From the patch's corner, in its axes.
} vasti_found;

// Beside the VAST_QUERY_*: props alone, solid or not, as the boxes round what is drawn of them.
enum { VASTI_QUERY_PROPS = VAST_QUERY_ALL + 1 };

// A failure ends the search.
typedef vast_result vasti_take(void *user, const vasti_found *found);

// The region has been checked, and its rotation is unit.
vast_result vasti_search(const vast_foliage *foliage, const vast_volume *region, uint32_t which, vasti_take *take,
                         void *user);
vast_obstacle vasti_obstacle_of(const vasti_found *found);

#endif

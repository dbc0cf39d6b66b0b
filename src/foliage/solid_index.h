// The solid plants of a crowded patch in order of place, so that a small query costs what is near it, however many
// share its subcell. The plants themselves stay in the order that is drawn.
#ifndef VASTI_SOLID_INDEX_H
#define VASTI_SOLID_INDEX_H

#include "foliage/foliage.h"

// Sets `solids` of a patch whose plants are in place. It has no keys if the patch is not crowded.
vast_result vasti_solid_index_build(vast_patch *patch, vast_error *error);
// The same for `grown`, which is `patch` and a new plant at `index`.
vast_result vasti_solid_index_insert(vast_patch *grown, const vast_patch *patch, uint32_t index, vast_error *error);
void vasti_solid_index_remove(vasti_solid_index *solids, uint32_t index);
void vasti_solid_index_release(const vast_patch *patch);

// Visits each solid plant that may come within the x and z of a box, which is measured from the patch's corner.
// A failure ends the visits.
typedef vast_result vasti_solid_visitor(void *user, const vast_patch *patch, uint32_t index);
vast_result vasti_solid_index_visit(const vast_patch *patch, vasti_box box, vasti_solid_visitor *visit, void *user);

#endif

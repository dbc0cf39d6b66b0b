// What building, editing and searching a patch share.
#ifndef VASTI_PATCH_H
#define VASTI_PATCH_H

#include "foliage/plant.h"
#include "foliage/runs.h"
#include "foliage/shape.h"

// Subcells that a patch may span on each axis: what the 16 bits of a subcell code hold.
static inline uint32_t vasti_span(int axis) {
    return axis == 1 ? 64 : 32;
}

// `index` is for the message, and `shape` may be NULL.
vast_result vasti_placement_check(const vast_foliage *foliage, const vast_placement *plant, const vast_shape *shape,
                                  size_t index, vast_error *error);
// Sets `corner` from the pose and `corner_steps`.
vast_result vasti_patch_place_corner(vast_patch *patch, vast_error *error);
// Gives a patch whose counts are set a new, zeroed block of arrays.
vast_result vasti_patch_allocate(vast_patch *patch, vast_error *error);
// Sets the patch's bounds from its subcells'.
void vasti_patch_bound(vast_patch *patch);
// Frees it without telling its group.
void vasti_patch_release(vast_patch *patch);
// A box round a plant's sphere and its shape.
vasti_box vasti_plant_bounds(const vast_patch *patch, size_t index, const vasti_kind *kind);
// A ball round where the turns of some plants of one species put its centre, at scale 1.
vast_sphere vasti_plants_lean(const vast_plant *plants, size_t count, const vasti_kind *kind);

static inline const vasti_kind *vasti_slot_kind(const vast_patch *patch, size_t slot) {
    return &patch->foliage->kinds[vasti_slot_species(patch, slot)];
}

// The slot of the species of the plant at `index`.
size_t vasti_slot_of(const vast_patch *patch, size_t index);

static inline bool vasti_slot_may_be_solid(const vast_patch *patch, size_t slot) {
    return patch->shapes || vasti_shape_solid(&vasti_slot_kind(patch, slot)->shape);
}

static inline bool vasti_has_own_shape(const vast_patch *patch, size_t index) {
    return patch->shapes && patch->shapes[index].kind != VAST_SHAPE_DEFAULT;
}

static inline const vast_shape *vasti_plant_shape(const vast_patch *patch, size_t index, const vasti_kind *kind) {
    return vasti_has_own_shape(patch, index) ? &patch->shapes[index] : &kind->shape;
}

// Where a plant puts its shape, from the patch's corner.
static inline vasti_placing vasti_plant_placing(const vast_patch *patch, size_t index) {
    const vast_plant *plant = &patch->plants[index];
    vast_quat q = vasti_plant_rotation(plant);
    return (vasti_placing){vasti_widen(vasti_plant_pos(plant, patch->step_m)),
                           {q.x, q.y, q.z, q.w},
                           vasti_has_own_shape(patch, index) ? 1 : vasti_plant_scale(plant)};
}

#endif

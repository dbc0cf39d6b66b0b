// What is worked out once for a species that is a prop.
#ifndef VASTI_PROP_H
#define VASTI_PROP_H

#include "foliage/foliage.h"
#include "foliage/prop_footprint.h"
#include "foliage/triangle_tree.h"

struct vasti_prop {
    vasti_triangle_tree solid; // Empty unless its shape is VAST_SHAPE_TRIANGLES.
    vasti_mesh occluder;
    vasti_prop_footprint footprint;
    bool has_mesh;
};

// Gives a kind that is read, and is a prop, what one with no mesh has.
vast_result vasti_prop_create(vast_foliage *foliage, vasti_kind *kind, vast_error *error);
vast_result vasti_props_read_meshes(vast_foliage *foliage, const vast_foliage_desc *desc, vast_error *error);
void vasti_prop_destroy(const vast_host *host, vasti_prop *prop);

// Round all that is drawn of it.
static inline vast_shape vasti_prop_box(const vasti_prop *prop) {
    return (vast_shape){VAST_SHAPE_BOX, 0, vasti_narrow(prop->footprint.bounds.low),
                        vasti_narrow(prop->footprint.bounds.high)};
}

#endif

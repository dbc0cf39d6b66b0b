// A land's shapes, found by key or by place. The land's thread changes them, while loaders look at them.
#ifndef VASTI_SHAPES_SET_H
#define VASTI_SHAPES_SET_H

#include "base/memory.h"
#include "base/spin_lock.h"
#include "shapes/shape.h"
#include "space/cell_map.h"

typedef struct vasti_shape_set {
    vast_host host;
    vasti_lattice lattice;
    vasti_spin_lock lock; // Over the tree, the revision and each shape's holders.
    struct vasti_shape_node *root;
    VASTI_ARRAY(vasti_land_shape *) all; // In no useful order.
    vasti_cell_map by_key;
    uint64_t revision;
    double farthest_look_m; // Of any shape that it has had.
} vasti_shape_set;

// ---- For the land's thread

// Takes the shape, unless it fails. `old` gets the one that had its key, or NULL: let go of that.
vast_result vasti_shape_set_put(vasti_shape_set *set, vasti_land_shape *shape, vasti_land_shape **old,
                                vast_error *error);
// Returns the shape that had this key, or NULL: let go of that.
vasti_land_shape *vasti_shape_set_remove(vasti_shape_set *set, uint64_t key);
void vasti_shape_set_release(vasti_shape_set *set);

// ---- For any thread

// Frees a shape that has left the set, once no view holds it. Accepts NULL.
void vasti_shape_set_let_go(vasti_shape_set *set, vasti_land_shape *shape);

// Is given each shape that a search finds, in no useful order. False ends the search.
typedef bool vasti_shape_finder(void *user, vasti_land_shape *shape);
// Finds the shapes whose boxes come near a square, and whose `level` is below `level`. Returns false if `find` did.
// Hold the lock, unless the set cannot change meanwhile.
bool vasti_shape_set_search(const vasti_shape_set *set, vasti_site corner, double size_m, int32_t level,
                            vasti_shape_finder *find, void *user);

// ---- For any thread, while the set does not change

// The finest `level` of any shape, or zero.
int32_t vasti_shape_set_level(const vasti_shape_set *set);
// NULL if there is none.
const vasti_land_shape *vasti_shape_set_find(const vasti_shape_set *set, uint64_t key);

// Is given a shape that reaches a point, and how far its effects go there: above 0, and up to 1.
typedef void vasti_shape_visitor(void *user, const vast_land_shape *shape, double weight);
// Visits, in their order, the shapes at a site that have any of `effects`. Does not allocate.
void vasti_shape_set_visit(const vasti_shape_set *set, vasti_site site, uint32_t effects, vasti_shape_visitor *visit,
                           void *user);

#endif

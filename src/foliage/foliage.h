// The hierarchy that culls and queries traverse: groups, patches, subcells.
#ifndef VASTI_FOLIAGE_H
#define VASTI_FOLIAGE_H

#include "base/cpu.h"
#include "base/memory.h"
#include "foliage/boxes.h"
#include "space/cell_map.h"

#include <vast/foliage.h>

typedef struct vasti_prop vasti_prop;

// What a cull reads of each comes first.
typedef struct vasti_kind {
    float lod_m[VAST_MAX_LODS]; // Infinite past the count.
    uint32_t lod_count;
    bool fades;
    vast_sphere sphere; // With the sway.
    float fade_m[VAST_MAX_LODS];
    vast_shape shape;
    vasti_prop *prop; // NULL for a plant.
} vasti_kind;

// One species in one batch of a patch's subcells. See runs.h.
typedef struct vasti_occupancy {
    uint64_t subcells;  // Those that hold any of it.
    uint32_t first_run; // Where their runs start in `firsts`.
    uint32_t species;
} vasti_occupancy;

typedef struct vasti_members vasti_members;

// See solid_index.h.
typedef struct vasti_solid_index {
    uint64_t *keys; // NULL if the patch has no index.
    uint32_t count, capacity;
    uint32_t classes; // A bit for each size class that may have keys.
} vasti_solid_index;

// What a cull reads comes first.
struct vast_patch {
    vast_dvec3 offset; // Of the corner, from its group's.
    vast_vec3 centre, half;
    vast_vec3 turned_centre, turned_half; // The box round that one in the frame's axes, once it is added.
    float size_m;                         // The first box's vasti_box_size_m.
    float widest_subcell_m;               // A box's diagonal.
    uint32_t plant_count, subcell_count, species_count, run_count;
    bool turned, has_shapes;
    bool dense; // Each of its species is in each of its subcells.
    void *user;
    // The arrays are in one block.
    vasti_boxes *boxes;
    vasti_occupancy *occupancy; // For each batch, of each species that the patch has. Those rise, and each is a slot.
    uint32_t *firsts;           // Where each run starts, and at the end the plant count.
    vast_plant *plants;
    vast_sphere *leans; // For each species, a ball round where its plants' turns put its centre, at scale 1.
    uint64_t *ids;
    vast_shape *shapes; // For each plant, or NULL.
    uint16_t *codes;    // Of each subcell, rising.
    void *block;
    size_t block_bytes;
    vasti_solid_index solids;

    float step_m;
    vast_dquat rotation;
    vast_pos pos, corner;   // The caller's pose, and the point that plants' steps count from.
    double corner_steps[3]; // From the one to the other: whole numbers.
    const vast_foliage *foliage;
    vast_foliage *added_to;
    vasti_members *members;
    uint64_t serial; // Tells it from every other patch that was ever added.
};

struct vasti_members {
    vasti_boxes boxes[VASTI_BATCH / 8];
    vast_patch *patches[VASTI_BATCH];
    size_t group;
    vasti_members *next_in_cube;
};

// Up to a batch of patches whose corners lay in one cube when they were added. A crowded cube has several groups.
typedef struct vasti_group {
    vast_pos corner;
    vast_vec3 centre, half;
    float size_m;
    size_t count;
    vasti_members *members;
} vasti_group;

// A ball round a patch that came, went or was edited.
typedef struct vasti_dirty_region {
    vast_pos corner;
    vast_dvec3 centre;
    double radius_m;
} vasti_dirty_region;

enum { VASTI_DIRTY_REGIONS_KEPT = 32 };

struct vast_foliage {
    vast_host host;
    vasti_simd simd;
    bool fades, has_props;
    unsigned group_bits;  // A cube is 2^group_bits steps wide.
    double farthest_m;    // The longest draw distance.
    double widest_prop_m; // From its root, at scale 1.
    vasti_kind *kinds;
    size_t kind_count;
    VASTI_ARRAY(vasti_group) groups;
    vasti_cell_map group_by_cube; // See group_index.h.
    vasti_box group_span;         // Holds zero, and every box that a group has had, from its corner.
    uint64_t dirty_count;
    vasti_dirty_region dirty_regions[VASTI_DIRTY_REGIONS_KEPT]; // The latest, in a ring.
    // The same, for the changes that brought or took a prop.
    uint64_t prop_change_count;
    vasti_dirty_region prop_changes[VASTI_DIRTY_REGIONS_KEPT];
};

void vasti_foliage_remove(vast_patch *patch);
// After an edit to a patch, whether it was added or not.
void vasti_foliage_refresh(vast_patch *patch);
// While the patch has the prop that comes or goes.
void vasti_foliage_note_prop(const vast_patch *patch);

static inline uint32_t vasti_slot_species(const vast_patch *patch, size_t slot) {
    return patch->occupancy[slot].species;
}

static inline uint32_t vasti_slot_start(const vast_patch *patch, size_t slot) {
    return slot < patch->species_count ? patch->firsts[patch->occupancy[slot].first_run] : patch->plant_count;
}

#endif

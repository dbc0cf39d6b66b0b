// Sorting a cull's ranges into groups of one species and LOD.
#ifndef VASTI_PLANT_GROUPS_H
#define VASTI_PLANT_GROUPS_H

#include "foliage/foliage.h"

// A group's key is its LOD above its species. Between sorts the counts and the bits are all zero.
typedef struct vasti_group_sorter {
    size_t species_count, key_count;
    unsigned species_bits;
    uint16_t *drawn_as;
    uint32_t *counts; // Of each key's ranges, and then where its next one goes.
    uint64_t *used;   // A bit for each key.
    VASTI_ARRAY(uint16_t) keys;
    VASTI_ARRAY(uint32_t) order;
} vasti_group_sorter;

typedef struct vasti_plant_groups {
    VASTI_ARRAY(vast_range) ranges;
    VASTI_ARRAY(vast_plant_group) groups;
} vasti_plant_groups;

// `drawn_as` may be NULL. Release the sorter whatever this returns.
vast_result vasti_group_sorter_init(vasti_group_sorter *sorter, const vast_host *host, size_t species_count,
                                    const uint32_t *drawn_as, vast_error *error);
void vasti_group_sorter_release(vasti_group_sorter *sorter, const vast_host *host);

// Each group keeps the order of its ranges. The time does not depend on how many species are out of sight.
vast_result vasti_plant_groups_sort(vasti_plant_groups *out, vasti_group_sorter *sorter, const vast_host *host,
                                    const vast_visible *visible, vast_error *error);

#endif

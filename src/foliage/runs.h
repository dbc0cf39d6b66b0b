// Where a patch's plants of one species in one subcell lie. Such plants are a run.
//
// With many species most pairs have no plant, so only those that do are kept. A bit of an occupancy marks each, and the
// count of the bits before it finds its place in `firsts`.
#ifndef VASTI_RUNS_H
#define VASTI_RUNS_H

#include "foliage/foliage.h"

typedef struct vasti_run {
    uint32_t first, end;
} vasti_run;

// A batch's species lie together, as a cull reads them.
static inline vasti_occupancy *vasti_occupancy_of(const vast_patch *patch, size_t slot, size_t subcell) {
    return &patch->occupancy[subcell / VASTI_BATCH * patch->species_count + slot];
}

// The index into `firsts` of that run, or of the next if there is none.
static inline size_t vasti_run_index(const vast_patch *patch, size_t slot, size_t subcell) {
    const vasti_occupancy *o = vasti_occupancy_of(patch, slot, subcell);
    return o->first_run + vasti_count_bits(o->subcells & vasti_low_bits(subcell % VASTI_BATCH));
}

// Both ends are zero if there is none.
static inline vasti_run vasti_run_of(const vast_patch *patch, size_t slot, size_t subcell) {
    if (!(vasti_occupancy_of(patch, slot, subcell)->subcells >> subcell % VASTI_BATCH & 1))
        return (vasti_run){0, 0};
    const uint32_t *first = &patch->firsts[vasti_run_index(patch, slot, subcell)];
    return (vasti_run){first[0], first[1]};
}

static inline void vasti_mark_run(vast_patch *patch, size_t slot, size_t subcell) {
    vasti_occupancy_of(patch, slot, subcell)->subcells |= UINT64_C(1) << subcell % VASTI_BATCH;
}

// Completes the occupancies, from their subcells and the first batch's species. Sets `run_count` and `dense`.
static inline void vasti_number_runs(vast_patch *patch) {
    uint32_t count = 0;
    for (size_t slot = 0; slot < patch->species_count; slot++)
        for (size_t start = 0; start < patch->subcell_count; start += VASTI_BATCH) {
            vasti_occupancy *o = vasti_occupancy_of(patch, slot, start);
            o->species = vasti_slot_species(patch, slot);
            o->first_run = count;
            count += vasti_count_bits(o->subcells);
        }
    patch->run_count = count;
    patch->dense = count == patch->species_count * patch->subcell_count;
}

#endif

// Where a patch's plants of one species in one subcell lie. Such plants are a run.
//
// With many species most pairs have no plant, so only those that do are kept. A bit of `occupied` marks each, and the
// count of the bits before it finds its place in `firsts`.
#ifndef VASTI_RUNS_H
#define VASTI_RUNS_H

#include "foliage/foliage.h"

typedef struct vasti_run {
    uint32_t first, end;
} vasti_run;

static inline size_t vasti_batch_count(const vast_patch *patch) {
    return (patch->subcell_count + VASTI_BATCH - 1) / VASTI_BATCH;
}

// The index into `occupied` and `first_runs`. A batch's species lie together, as a cull reads them.
static inline size_t vasti_mask_index(const vast_patch *patch, size_t slot, size_t subcell) {
    return subcell / VASTI_BATCH * patch->species_count + slot;
}

static inline bool vasti_has_run(const vast_patch *patch, size_t slot, size_t subcell) {
    return patch->occupied[vasti_mask_index(patch, slot, subcell)] >> subcell % VASTI_BATCH & 1;
}

// The index into `firsts` of that run, or of the next if there is none.
static inline size_t vasti_run_index(const vast_patch *patch, size_t slot, size_t subcell) {
    size_t mask = vasti_mask_index(patch, slot, subcell);
    return patch->first_runs[mask] + vasti_count_bits(patch->occupied[mask] & vasti_low_bits(subcell % VASTI_BATCH));
}

// Both ends are zero if there is none.
static inline vasti_run vasti_run_of(const vast_patch *patch, size_t slot, size_t subcell) {
    if (!vasti_has_run(patch, slot, subcell))
        return (vasti_run){0, 0};
    const uint32_t *first = &patch->firsts[vasti_run_index(patch, slot, subcell)];
    return (vasti_run){first[0], first[1]};
}

static inline void vasti_mark_run(vast_patch *patch, size_t slot, size_t subcell) {
    patch->occupied[vasti_mask_index(patch, slot, subcell)] |= UINT64_C(1) << subcell % VASTI_BATCH;
}

// Sets `first_runs`, `run_count` and `dense` from `occupied`.
static inline void vasti_number_runs(vast_patch *patch) {
    const size_t species = patch->species_count, masks = vasti_batch_count(patch) * species;
    uint32_t count = 0;
    for (size_t slot = 0; slot < species; slot++)
        for (size_t mask = slot; mask < masks; mask += species) {
            patch->first_runs[mask] = count;
            count += vasti_count_bits(patch->occupied[mask]);
        }
    patch->run_count = count;
    patch->dense = count == species * patch->subcell_count;
}

#endif

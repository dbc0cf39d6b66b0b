// One rule in one cell.
#ifndef VASTI_SCATTER_H
#define VASTI_SCATTER_H

#include "base/hash.h"
#include "foliage/candidates.h"

#include <vast/foliage.h>

// Checks element `index` of the caller's rules for cells of this size, and fills in its defaults.
vast_result vasti_rule_read(vast_scatter_rule *ours, const vast_scatter_rule *theirs, size_t index, double cell_m,
                            vast_error *error);

// How many candidates a cell has, on average.
static inline double vasti_rule_candidates(const vast_scatter_rule *rule, double cell_m) {
    return rule->per_hectare * cell_m * cell_m / 10000;
}

// The share of its density that a rule's slope and altitudes allow.
double vasti_rule_ground_share(const vast_scatter_rule *rule, vast_ground ground);

typedef struct vasti_grower {
    vast_scatter_rule rule;
    vast_scatter_cell cell;
    int clump_level; // Stands are 2^clump_level cells wide.
    const vast_density_image *image;
    vasti_sequence sequence;
    bool is_spaced;
    bool is_mapped;        // By an image, or by clumps.
    vasti_spacing spacing; // Only its limit, unless `is_spaced`.
    double candidates;
    uint32_t next, with_room; // The first candidate that has not been looked at, and how many before it had room.
} vasti_grower;

// A candidate that may grow: it does if its rank is less than `allowed` times the share that the ground gives it.
typedef struct vasti_seedling {
    uint32_t index;
    uint64_t luck;
    double u_m, v_m;
    double rank, allowed;
} vasti_seedling;

// From 0 up to 1. It is added to a rank, so that a density comes out right on average, however low it is.
static inline double vasti_seedling_fraction(const vasti_seedling *seedling) {
    return (double)(seedling->luck >> 48) * 0x1p-16;
}

// For a rule and a cell that have been read.
vast_result vasti_grower_start(vasti_grower *g, const vast_scatter_rule *rule, const vast_scatter_cell *cell,
                               vast_error *error);
// The share of the density that can be told without the ground, which may be slow to ask.
double vasti_grower_map_share(const vasti_grower *g, double u_m, double v_m);
vast_placement vasti_grower_dress(const vasti_grower *g, const vasti_seedling *seedling, double height_m);
// Asks the cell's own callback.
vast_result vasti_cell_ground(const vast_scatter_cell *cell, double u_m, double v_m, vast_ground *out,
                              vast_error *error);

static inline vasti_seedling vasti_grower_seedling(const vasti_grower *g, uint32_t index, vasti_spot spot,
                                                   double rank) {
    const double u_m = spot.u * g->cell.size_m, v_m = spot.v * g->cell.size_m,
                 allowed = g->is_mapped ? g->candidates * vasti_grower_map_share(g, u_m, v_m) : g->candidates;
    return (vasti_seedling){index, vasti_combine(g->sequence.seed, index), u_m, v_m, rank, allowed};
}

// The next candidate that has room, or false once there have been as many as the density asks for. A density counts
// only those, so spacing does not thin it.
static inline bool vasti_grower_next(vasti_grower *g, vasti_seedling *seedling) {
    while (g->with_room < g->candidates && g->next < g->spacing.limit) {
        const uint32_t index = g->next++;
        const vasti_spot spot = vasti_candidate(&g->sequence, index);
        if (g->is_spaced && !vasti_has_room(&g->spacing, &g->sequence, index, spot))
            continue;
        *seedling = vasti_grower_seedling(g, index, spot, g->with_room++);
        seedling->rank += vasti_seedling_fraction(seedling);
        return true;
    }
    return false;
}

#endif

#ifndef VASTI_SCATTER_H
#define VASTI_SCATTER_H

#include <vast/foliage.h>

// Checks element `index` of the caller's rules for cells of this size, and fills in its defaults.
vast_result vasti_rule_read(vast_scatter_rule *ours, const vast_scatter_rule *theirs, size_t index, double cell_m,
                            vast_error *error);

// How many candidates a cell has, on average.
static inline double vasti_rule_candidates(const vast_scatter_rule *rule, double cell_m) {
    return rule->per_hectare * cell_m * cell_m / 10000;
}

#endif

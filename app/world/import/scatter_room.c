#include "world/import/scatter_room.h"
#include "base/number.h"
#include "world/bake/species_fit.h"

#include <math.h>

// A hectare holds this many at a spacing of 1 m.
#define SPACED_PER_HECTARE 4500
#define NEARLY_ALL 0.95
// The trial is a square with about this many candidates, of one of these widths.
enum { TRIAL_PLANTS = 4000, LEAST_TRIAL_M = 16, MOST_TRIAL_M = 1000, DENSEST_TRIAL = 1000000 };

// By growing them. A model that cannot be read is for the world's check to report.
static double trunks_per_hectare(const world *w, const vast_scatter_rule *rule) {
    vast_species species;
    if (!species_measure(w, &w->species.items[rule->species], &species, &(vast_error){0}))
        return rule->per_hectare;
    const vast_scatter_rule even = {.struct_size = sizeof even,
                                    .version = rule->version,
                                    .per_hectare = fmin(rule->per_hectare, DENSEST_TRIAL),
                                    .min_scale = rule->min_scale,
                                    .max_scale = rule->max_scale,
                                    .min_tilt = rule->min_tilt,
                                    .max_tilt = rule->max_tilt};
    const vast_scatter_stand stand = {sizeof stand, NULL, &even, 1, &species, 1};
    const vast_scatter_cell cell = {
        .struct_size = sizeof cell,
        .size_m = clamp(sqrt(TRIAL_PLANTS * 1e4 / even.per_hectare), LEAST_TRIAL_M, MOST_TRIAL_M)};
    const double hectares = cell.size_m * cell.size_m / 1e4;
    size_t count;
    if (vast_scatter_grow_stand(&stand, &cell, NULL, 0, &count, NULL) != VAST_OK ||
        (double)count + 1 >= NEARLY_ALL * even.per_hectare * hectares)
        return rule->per_hectare;
    return (double)count / hectares;
}

static double to_two_digits(double value) {
    const double step = pow(10, floor(log10(value)) - 1);
    return round(value / step) * step;
}

double scatter_room_report(const world *w, const vast_scatter_rule *rule) {
    const double spaced = rule->spacing_m > 0 ? SPACED_PER_HECTARE / (rule->spacing_m * rule->spacing_m) : INFINITY,
                 trunks = trunks_per_hectare(w, rule);
    if (spaced < trunks)
        notice("only about %g a hectare fit at a spacing of %g m, not %g", to_two_digits(spaced), rule->spacing_m,
               rule->per_hectare);
    else if (trunks < rule->per_hectare)
        notice("only about %g a hectare fit, not %g, since their trunks keep apart", to_two_digits(trunks),
               rule->per_hectare);
    return fmin(spaced, trunks);
}

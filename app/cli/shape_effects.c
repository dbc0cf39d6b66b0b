#include "cli/shape_effects.h"

bool read_multiple(const char *text, void *out, vast_error *error) {
    const double *share = out;
    return read_number(text, out, error) &&
           ((*share >= 0 && *share <= VAST_MAX_PLANT_SHARE) ||
            fail(error, "it is from 0 to %d, and 1 changes nothing", VAST_MAX_PLANT_SHARE));
}

bool read_strength(const char *text, void *out, vast_error *error) {
    return read_positive(text, out, error) && (*(double *)out <= 1 || fail(error, "it is at most 1"));
}

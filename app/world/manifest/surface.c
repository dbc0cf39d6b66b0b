#include "world/manifest/surface.h"
#include "world/manifest/fields.h"

#include <math.h>
#include <string.h>

#define SMALLEST_RING_M 10.0
#define LARGEST_RING_M 1e9
#define MOST_DETAIL 4.0

static bool settle_ring(world *w, vast_error *error) {
    if (!(w->ring_radius_m >= SMALLEST_RING_M && w->ring_radius_m <= LARGEST_RING_M))
        return fail(error, "a ring's radius is from %g to %g m, not %g", SMALLEST_RING_M, LARGEST_RING_M,
                    w->ring_radius_m);
    if (!(w->ring_length_m >= SMALLEST_RING_M && w->ring_length_m <= LARGEST_RING_M))
        return fail(error, "a ring's length is from %g to %g m, not %g", SMALLEST_RING_M, LARGEST_RING_M,
                    w->ring_length_m);
    vast_layout layout = {.struct_size = sizeof layout, .cell_m = w->cell_m, .ring_radius_m = w->ring_radius_m};
    TRY_VAST(vast_layout_resolve(&layout, &layout, error));
    w->cell_m = layout.cell_m;
    return true;
}

bool surface_settle(world *w, vast_error *error) {
    if (w->has_sea && !(fabs(w->sea_m) <= MAP_HEIGHT_M))
        return fail(error, "the sea must be within %.0f km of zero, not at %g m", MAP_HEIGHT_M / 1000, w->sea_m);
    if (!(w->detail >= 0 && w->detail <= MOST_DETAIL))
        return fail(error, "detail is from 0 to %g, where 1 is like real ground, not %g", MOST_DETAIL, w->detail);
    TRY((w->ring_radius_m == 0 && w->ring_length_m == 0) || settle_ring(w, error));
    if (w->ring_radius_m > 0 && w->has_sea && w->sea_m >= w->ring_radius_m)
        return fail(error, "a sea at %g m would fill a ring whose radius is %g m", w->sea_m, w->ring_radius_m);
    return true;
}

static bool ring_from_json(world *w, json_t *ring, vast_error *error) {
    const field fields[] = {{"radius_m", FIELD_NUMBER, &w->ring_radius_m, true},
                            {"length_m", FIELD_NUMBER, &w->ring_length_m, true}};
    return fields_read(ring, fields, COUNT_OF(fields), error) && settle_ring(w, error);
}

static bool detail_from_json(world *w, json_t *detail, vast_error *error) {
    w->detail_version = 1;
    const field fields[] = {{"share", FIELD_NUMBER, &w->detail, true},
                            {"seed", FIELD_WHOLE, &w->detail_seed, false},
                            {"version", FIELD_WHOLE, &w->detail_version, false}};
    TRY(fields_read(detail, fields, COUNT_OF(fields), error));
    return (w->detail_version >= 1 && w->detail_version <= VAST_DETAIL_VERSION) ||
           fail(error, "it has version %llu, and this vast knows 1 to %d", (unsigned long long)w->detail_version,
                VAST_DETAIL_VERSION);
}

bool surface_from_json(world *w, const surface_keys *keys, vast_error *error) {
    bool is_ring = strcmp(keys->surface, "ring") == 0;
    if (!is_ring && strcmp(keys->surface, "flat") != 0)
        return fail(error, "the surface must be \"flat\" or \"ring\", not \"%s\"", keys->surface);
    if (is_ring != (keys->ring != NULL))
        return fail(error, "a surface that is \"ring\" needs a \"ring\" with its size, and one that is flat has none");
    TRY(!is_ring || ring_from_json(w, keys->ring, error) || blame(error, "\"ring\""));
    TRY(!keys->detail || detail_from_json(w, keys->detail, error) || blame(error, "\"detail\""));
    w->has_sea = !isnan(keys->sea_m);
    w->sea_m = w->has_sea ? keys->sea_m : 0;
    return surface_settle(w, error);
}

json_t *ring_to_json(const world *w) {
    return w->ring_radius_m > 0 ? json_pack("{s:f, s:f}", "radius_m", w->ring_radius_m, "length_m", w->ring_length_m)
                                : NULL;
}

json_t *sea_to_json(const world *w) {
    return w->has_sea ? json_real(w->sea_m) : NULL;
}

json_t *detail_to_json(const world *w) {
    return w->detail_version ? json_pack("{s:f, s:I, s:I}", "share", w->detail, "seed", (json_int_t)w->detail_seed,
                                         "version", (json_int_t)w->detail_version)
                             : NULL;
}

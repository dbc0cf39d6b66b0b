#include "base/desc.h"
#include "base/trig.h"
#include "space/vector.h"

#include <float.h>
#include <string.h>
#include <vast/foliage.h>

// A coarser LOD may happen to stray no farther than the one before it, and distances must still rise.
#define LEAST_STEP 1.1
#define LEAST_M 0.001

static vast_result read_desc(vast_lod_desc *own, const vast_lod_desc *desc, vast_error *error) {
    VASTI_READ(vast_lod_desc, own, desc, error);
    own->fov_y = vasti_or(own->fov_y, VASTI_TAU / 6);
    own->height_px = vasti_or(own->height_px, 1080);
    own->tolerance_px = vasti_or(own->tolerance_px, 1);
    own->draw_m = vasti_or(own->draw_m, HUGE_VAL);
    if (own->lod_count - 1 >= VAST_MAX_LODS || !own->errors_m)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "give the errors of 1 to %d LODs", VAST_MAX_LODS);
    if (!(own->fov_y > 0 && own->fov_y < VASTI_TAU / 2))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "fov_y must be in radians, between 0 and pi");
    if (!vasti_positive(own->height_px) || !vasti_positive(own->tolerance_px) || !(own->draw_m > 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "height_px, tolerance_px and draw_m must be positive");
    for (size_t lod = 1; lod < own->lod_count; lod++)
        if (!(own->errors_m[lod] >= 0 && own->errors_m[lod] <= FLT_MAX))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "the error of LOD %zu is negative or not finite", lod);
    return VAST_OK;
}

vast_result vast_species_set_lods(const vast_lod_desc *desc, vast_species *species, vast_error *error) {
    vast_lod_desc own;
    vast_species made;
    VASTI_TRY(read_desc(&own, desc, error));
    if (!species)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the species is NULL");
    VASTI_READ(vast_species, &made, species, error);
    vasti_angle half = vasti_sincos_turns(own.fov_y / (2 * VASTI_TAU));
    double metres_away_a_metre = own.height_px * half.cosine / (2 * half.sine * own.tolerance_px), before_m = 0;
    memset(made.lod_m, 0, sizeof made.lod_m);
    for (size_t lod = 0; lod < own.lod_count; lod++) {
        double end_m = own.draw_m;
        if (lod + 1 < own.lod_count) {
            double least_m = lod ? LEAST_STEP * before_m : vasti_max(made.radius_m, LEAST_M);
            end_m = vasti_min(vasti_max(own.errors_m[lod + 1] * metres_away_a_metre, least_m), (before_m + end_m) / 2);
        }
        made.lod_m[lod] = end_m > FLT_MAX ? HUGE_VALF : (float)end_m;
        if (!(made.lod_m[lod] > before_m))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "the LOD distances are too large or too small for floats");
        before_m = made.lod_m[lod];
    }
    vasti_desc_write(species, &made, sizeof made);
    return VAST_OK;
}

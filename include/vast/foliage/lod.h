/// LOD distances from how far each LOD strays on the screen.
#ifndef VAST_FOLIAGE_LOD_H
#define VAST_FOLIAGE_LOD_H

#include <vast/foliage/patch.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vast_lod_desc {
    uint64_t struct_size;
    /// For each LOD, how far its surface strays from the true one at scale 1, as a simplifier or a pack's `vast_model`
    /// gives it. The first is not used.
    const float *errors_m;
    size_t lod_count;    ///< From 1 to VAST_MAX_LODS.
    double fov_y;        ///< Radians from the top of the screen to the bottom, below π. Default 60°.
    double height_px;    ///< Default 1,080.
    double tolerance_px; ///< How large an error may look. Default 1. Leaves bear 5 or more.
    double draw_m;       ///< Where the last LOD ends. Default: never.
} vast_lod_desc;

/// Sets a species' `lod_m` alone, so that each LOD ends where the next one's error looks as large as the tolerance.
/// The first lasts for at least the species' radius, and each other for a tenth of its distance. But none takes more
/// than half of what is left of `draw_m`. Threads: any.
VAST_API vast_result vast_species_set_lods(const vast_lod_desc *desc, vast_species *species, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif

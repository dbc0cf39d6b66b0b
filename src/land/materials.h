// Where a land's materials lie by altitude, slope and image, before any shape paints over them.
#ifndef VASTI_MATERIALS_H
#define VASTI_MATERIALS_H

#include <stdbool.h>
#include <vast/land/ground.h>

enum { VASTI_BY_ALTITUDE, VASTI_BY_SLOPE, VASTI_MEASURES };

// An altitude or a slope where a material ends, and one over the width of the blend that is centred on it.
typedef struct vasti_material_limit {
    double at, sharpness;
} vasti_material_limit;

typedef struct vasti_material {
    vasti_material_limit lows[VASTI_MEASURES], highs[VASTI_MEASURES];
    const vast_density_image *image; // May be NULL.
    double bare_share;
} vasti_material;

// Sets of materials have a bit for each.
typedef struct vasti_materials {
    vasti_material items[VAST_MAX_MATERIALS];
    uint64_t unpainted; // Those that lie somewhere by themselves.
    bool go_by_slope;   // Whether any of those has a limit of slope.
    double lap_m;       // Round a ring, where images repeat, or zero.
} vasti_materials;

// Checks the materials of a desc that has been read.
vast_result vasti_materials_read(vasti_materials *materials, const vast_ground_desc *ground,
                                 const vast_scatter_cell *images, vast_error *error);

// The altitudes and slopes that some ground has.
typedef struct vasti_ground_range {
    double lows[VASTI_MEASURES], highs[VASTI_MEASURES];
} vasti_ground_range;

// Those of a set that may show on such ground. `is_even` tells that they are the same all over it.
uint64_t vasti_materials_within(const vasti_materials *materials, uint64_t set, const vasti_ground_range *range,
                                bool *is_even);

// How much of a point each material covers. Start it with a count of zero.
typedef struct vasti_blend {
    uint32_t count;
    uint8_t materials[VAST_MAX_MATERIALS + 1]; // Each once, VAST_NO_MATERIAL too.
    double weights[VAST_MAX_MATERIALS + 1];
} vasti_blend;

void vasti_blend_add(vasti_blend *blend, uint32_t material, double weight);
vast_material_mix vasti_blend_mix(const vasti_blend *blend);

typedef struct vasti_ground_point {
    double x_m, z_m; // In the land's flat metres.
    double height_m, slope;
} vasti_ground_point;

// Shares `weight` among the materials of a set that lie at a point.
void vasti_materials_blend(const vasti_materials *materials, uint64_t set, const vasti_ground_point *point,
                           double weight, vasti_blend *blend);

#endif

// What a land's shapes, materials and water leave of a rule's density at a point.
#ifndef VASTI_HABITAT_H
#define VASTI_HABITAT_H

#include "land/sample.h"

typedef struct vasti_plot {
    vasti_cover cover;
    bool is_covered; // Whether a shape has changed that.
    uint32_t species;
    double thickening, thinning; // The products of the shares that are over 1, and of those under.
} vasti_plot;

// The effects that matter to a rule.
static inline uint32_t vasti_rule_effects(const vast_scatter_rule *rule) {
    return VAST_EFFECT_PLANTS | VAST_EFFECT_WATER | (rule->materials ? VAST_EFFECT_MATERIAL : 0u);
}

// Start it, and then let `vasti_plot_visit` see the shapes at the point.
static inline void vasti_plot_start(vasti_plot *plot, const vast_land *land, const vast_scatter_rule *rule) {
    vasti_cover_start(&plot->cover, land);
    plot->is_covered = false;
    plot->species = rule->species;
    plot->thickening = plot->thinning = 1;
}

vasti_shape_visitor vasti_plot_visit;

static inline bool vasti_shape_changes_species(const vast_land_shape *shape, uint32_t species) {
    return shape->effects & VAST_EFFECT_PLANTS && (!shape->only_species || shape->only_species == species + 1);
}

static inline double vasti_plot_share(const vasti_plot *plot) {
    return vasti_min(plot->thickening * plot->thinning, VAST_MAX_PLANT_SHARE);
}

static inline bool vasti_rule_bears_water(const vast_scatter_rule *rule, double water_m, double height_m) {
    if (water_m > height_m)
        return water_m - height_m >= rule->min_depth_m && water_m - height_m <= rule->max_depth_m;
    return rule->min_depth_m < 0 || rule->max_depth_m == 0;
}

// For a rule that has `materials`: from 0 to 1. It finishes the cover.
double vasti_rule_material_share(const vast_scatter_rule *rule, const vast_land *land, vasti_cover *cover,
                                 const vasti_ground_point *point);

#endif

#include "land/habitat.h"

// Far past any share that counts, and short of infinity, which a share of zero could not clear.
#define MOST_PRODUCT 1e100

void vasti_plot_visit(void *user, const vast_land_shape *shape, double weight) {
    vasti_plot *plot = user;
    if (shape->effects & (VAST_EFFECT_MATERIAL | VAST_EFFECT_WATER)) {
        vasti_cover_visit(&plot->cover, shape, weight);
        plot->is_covered = true;
    }
    if (!vasti_shape_changes_species(shape, plot->species))
        return;
    const double share = 1 + (shape->plant_share - 1) * weight;
    if (share > 1)
        plot->thickening = vasti_min(plot->thickening * share, MOST_PRODUCT);
    else
        plot->thinning *= share;
}

// Nothing grows until the rule's materials have most of the ground.
double vasti_rule_material_share(const vast_scatter_rule *rule, const vast_land *land, vasti_cover *cover,
                                 const vasti_ground_point *point) {
    vasti_cover_finish(cover, land, land->materials.unpainted, point);
    double weight = 0;
    for (uint32_t i = 0; i < cover->blend.count; i++)
        if (cover->blend.materials[i] != VAST_NO_MATERIAL && rule->materials >> cover->blend.materials[i] & 1)
            weight += cover->blend.weights[i];
    return vasti_clamp((weight - 0.5) * 4, 0, 1);
}

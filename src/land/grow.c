#include "land/grow.h"
#include "foliage/foliage.h"
#include "land/habitat.h"

_Static_assert((int)VASTI_MOST_THICKENING == VAST_MAX_PLANT_SHARE, "a stand leaves room for all that shapes can add");

// Slopes that differ by less are one triangle's, worked out twice.
#define SAME_SLOPE 1e-6

typedef struct nursery {
    vast_loader *loader;
    const vast_land *land;
    const vasti_shape_view *shapes;
    vast_land_point corner; // Of the cell.
} nursery;

static void look_at_plot(const nursery *n, const vast_scatter_rule *rule, double u_m, double v_m, vasti_plot *plot) {
    vasti_plot_start(plot, n->land, rule);
    if (n->shapes->effects)
        vasti_shape_view_visit(n->shapes, u_m, v_m, vasti_rule_effects(rule), vasti_plot_visit, plot);
}

static double thickening(void *user, const vast_scatter_rule *rule, double u_m, double v_m) {
    vasti_plot plot;
    look_at_plot(user, rule, u_m, v_m, &plot);
    return plot.thickening;
}

// The slopes of the source's own tile at a seedling.
typedef struct slopes {
    double of_triangle, smooth;
} slopes;

static slopes slopes_on(const vasti_on_tile *on) {
    const vasti_ground_tile tile = {.heights = on->heights, .spacing_m = on->spacing_m};
    return (slopes){vast_tile_ground(on->heights, on->spacing_m, on->x_m, on->z_m).slope,
                    vasti_ground_tile_point(&tile, vasti_clamp(on->x_m / on->spacing_m, 0, VAST_TILE_QUADS),
                                            vasti_clamp(on->z_m / on->spacing_m, 0, VAST_TILE_QUADS))
                        .slope};
}

// The rank that a seedling must be under to grow on this ground, if no shape thins or thickens.
static double most_rank(const nursery *n, const vast_scatter_rule *rule, const vasti_seedling *seedling,
                        vast_ground ground, slopes stored, vasti_cover *cover) {
    if (!vasti_rule_bears_water(rule, cover->water_m, ground.height_m))
        return 0;
    double share = vasti_rule_ground_share(rule, ground);
    if (rule->materials && share > 0) {
        // Materials go by a smooth slope. Where the ground is finer than the source's, its small triangles will do.
        const vasti_ground_point point = {n->corner.x_m + seedling->u_m, n->corner.z_m + seedling->v_m, ground.height_m,
                                          fabs(ground.slope - stored.of_triangle) < SAME_SLOPE ? stored.smooth
                                                                                               : ground.slope};
        share *= vasti_rule_material_share(rule, n->land, cover, &point);
    }
    return seedling->allowed * share;
}

static vast_result judge(void *user, const vast_scatter_rule *rule, const vasti_seedling *seedling, vasti_verdict *out,
                         vast_error *error) {
    const nursery *n = user;
    vast_loader *loader = n->loader;
    *out = (vasti_verdict){0};
    vasti_plot plot;
    look_at_plot(n, rule, seedling->u_m, seedling->v_m, &plot);
    const double thickest = vasti_min(plot.thickening, VAST_MAX_PLANT_SHARE);
    if (seedling->rank >= seedling->allowed * thickest ||
        !vasti_layout_covers(&n->land->layout, loader->home.x, loader->home.z, loader->offset.x + seedling->u_m,
                             loader->offset.z + seedling->v_m))
        return VAST_OK;
    vasti_on_tile on;
    vasti_footing footing;
    VASTI_TRY(vasti_loader_source_tile(loader, seedling->u_m, seedling->v_m, &on, error));
    const slopes stored = rule->materials ? slopes_on(&on) : (slopes){0, 0};
    // Where a shape has cleared, it matters only whether it takes room, and a wild one does so on any ground.
    if (vasti_plot_share(&plot) == 0) {
        vasti_cover wild;
        vasti_cover_start(&wild, n->land);
        VASTI_TRY(vasti_derive_ground(&loader->shaper.sculptor.deriver, &on, &footing.unshaped, error));
        out->is_wild = seedling->rank < most_rank(n, rule, seedling, footing.unshaped, stored, &wild);
        if (out->is_wild)
            return VAST_OK;
    }
    VASTI_TRY(vasti_shaper_point(&loader->shaper, &on, &footing, error));
    const double most = most_rank(n, rule, seedling, footing.judged, stored, &plot.cover);
    *out = (vasti_verdict){.is_wild = seedling->rank < most,
                           .is_shaped = seedling->rank < most * thickest,
                           .grows = seedling->rank < most * vasti_plot_share(&plot) &&
                                    vasti_rule_bears_water(rule, plot.cover.water_m, footing.ground.height_m),
                           .height_m = footing.ground.height_m};
    if (!footing.is_reshaped && !plot.is_covered)
        return VAST_OK;
    vasti_cover_start(&plot.cover, n->land);
    out->is_wild = seedling->rank < most_rank(n, rule, seedling, footing.unshaped, stored, &plot.cover);
    return VAST_OK;
}

// Room has been settled by now, so a plant that is dropped here changes no other.
static vast_result plant(void *user, const vast_scatter_rule *rule, const vasti_seedling *seedling,
                         vast_placement *placement, vast_error *error) {
    (void)rule, (void)seedling;
    vast_loader *loader = ((const nursery *)user)->loader;
    VASTI_TRY(VASTI_RESERVE(&loader->land->host, loader->plants, loader->plants.count + 1, error));
    loader->plants.items[loader->plants.count++] = *placement;
    return VAST_OK;
}

static double most_thickening(const vasti_shape_view *view, uint32_t species) {
    double most = 1;
    for (int block = 0; view->effects & VAST_EFFECT_PLANTS && block < VASTI_VIEW_BLOCKS; block++) {
        double product = 1;
        for (uint32_t i = view->block_starts[block]; i < view->block_starts[block + 1]; i++) {
            const vast_land_shape *shape = &view->by_block.items[i].shape->desc;
            if (vasti_shape_changes_species(shape, species))
                product *= vasti_max(shape->plant_share, 1);
        }
        most = vasti_max(most, product);
    }
    return vasti_min(most, VAST_MAX_PLANT_SHARE);
}

vast_result vasti_loader_grow(vast_loader *loader, const vast_cell_key *key, const vasti_rules *rules,
                              vast_error *error) {
    const vast_land *land = loader->land;
    const vast_scatter_cell cell = vasti_land_scatter_cell(land, key, NULL, NULL);
    uint32_t effects = 0;
    for (size_t i = 0; i < rules->count; i++)
        effects |= vasti_rule_effects(&rules->items[i]);
    vasti_stand_clear(&loader->stand);
    if (!effects)
        return VAST_OK;
    VASTI_TRY(
        vasti_shape_view_open(&loader->cover, land->shapes, vasti_loader_site(loader), cell.size_m, 0, effects, error));
    for (const vast_scatter_rule *rule = rules->items; rule < rules->items + rules->count; rule++) {
        const vasti_kind *kind = &land->foliage->kinds[rule->species];
        const vast_shape trunk = vasti_trunk_shape(&kind->shape, kind->prop != NULL, kind->sphere);
        VASTI_TRY(vasti_stand_add(&loader->stand, &land->host, rule, &cell, &trunk,
                                  most_thickening(&loader->cover, rule->species), error));
    }
    nursery n = {loader, land, &loader->cover, {(double)key->x * cell.size_m, (double)key->z * cell.size_m}};
    return vasti_stand_grow(&loader->stand, &land->host, &(vasti_habitat){&n, judge, thickening, plant}, error);
}

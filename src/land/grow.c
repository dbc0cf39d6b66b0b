#include "land/grow.h"
#include "foliage/foliage.h"
#include "land/habitat.h"

_Static_assert((int)VASTI_MOST_THICKENING == VAST_MAX_PLANT_SHARE, "a stand leaves room for all that shapes can add");

_Static_assert((int)VASTI_THICKENING_SIDE == VASTI_VIEW_SIDE, "a stand's squares are a view's blocks");

// Slopes that differ by less are one triangle's, worked out twice.
#define SAME_SLOPE 1e-6

enum { MOST_TILES_A_SIDE = 5 };

// What the shapes leave for one rule in a block of their view, if that is the same all over it.
typedef struct block_plot {
    const vast_scatter_rule *rule;
    bool is_even, is_covered;
    double thickening, thinning, water_m;
} block_plot;

typedef struct nursery {
    vast_loader *loader;
    const vast_land *land;
    const vasti_shape_view *shapes;
    vast_land_point corner; // Of the cell.
    bool is_plain;          // Whether its ground is only the source's samples.
    // The source's tiles at hand, from the loader's home tile on, and how many it had read when each was found.
    vasti_on_tile tiles[MOST_TILES_A_SIDE][MOST_TILES_A_SIDE];
    uint64_t reads[MOST_TILES_A_SIDE][MOST_TILES_A_SIDE];
    block_plot blocks[VASTI_VIEW_BLOCKS];
} nursery;

static bool is_even(const vasti_shape_view *view, unsigned block, uint32_t effects) {
    for (uint32_t i = view->block_starts[block]; i < view->block_starts[block + 1]; i++) {
        const vasti_block_shape *here = &view->by_block.items[i];
        if (here->effects & effects &&
            (here->most_m > here->shape->desc.radius_m || here->effects & effects & VAST_EFFECT_MATERIAL))
            return false;
    }
    return true;
}

static void look_at_plot(nursery *n, const vast_scatter_rule *rule, double u_m, double v_m, vasti_plot *plot) {
    vasti_plot_start(plot, n->land, rule);
    if (!n->shapes->effects)
        return;
    const unsigned block = vasti_shape_view_block(n->shapes, u_m, v_m);
    block_plot *known = &n->blocks[block];
    if (known->rule == rule && known->is_even) {
        plot->is_covered = known->is_covered;
        plot->thickening = known->thickening;
        plot->thinning = known->thinning;
        plot->cover.water_m = known->water_m;
        return;
    }
    vasti_shape_view_visit(n->shapes, u_m, v_m, vasti_rule_effects(rule), vasti_plot_visit, plot);
    if (known->rule != rule)
        *known = (block_plot){rule,
                              is_even(n->shapes, block, vasti_rule_effects(rule)),
                              plot->is_covered,
                              plot->thickening,
                              plot->thinning,
                              plot->cover.water_m};
}

static double thickening(void *user, const vast_scatter_rule *rule, double u_m, double v_m) {
    vasti_plot plot;
    look_at_plot(user, rule, u_m, v_m, &plot);
    return plot.thickening;
}

static bool has_plain_ground(const vast_loader *loader) {
    const vast_land *land = loader->land;
    const vasti_shaper *shaper = &loader->shaper;
    const vasti_site own = vasti_loader_site(loader), *seen = &shaper->round_points.corner;
    if (land->detail_level || land->ground.inset_count)
        return false;
    return !shaper->has_shapes || (shaper->is_looking && !shaper->round_points.effects && seen->tile_x == own.tile_x &&
                                   seen->tile_z == own.tile_z && seen->u == own.u && seen->v == own.v);
}

// As `vasti_loader_source_tile`, for a point on the samples.
static vast_result find_tile(nursery *n, double u_m, double v_m, vasti_on_tile *on, vast_error *error) {
    vast_loader *loader = n->loader;
    const uint64_t *reads = &loader->shaper.sculptor.deriver.tiles.reads;
    const double width_m = n->land->tiles.grid.cell_m.x, x_m = loader->offset.x + u_m, z_m = loader->offset.z + v_m;
    const int across = (int)(x_m / width_m), along = (int)(z_m / width_m);
    if (across >= MOST_TILES_A_SIDE || along >= MOST_TILES_A_SIDE)
        return vasti_loader_source_tile(loader, u_m, v_m, on, error);
    if (!n->tiles[along][across].heights || n->reads[along][across] != *reads) {
        VASTI_TRY(vasti_loader_source_tile(loader, u_m, v_m, &n->tiles[along][across], error));
        n->reads[along][across] = *reads;
    }
    *on = n->tiles[along][across];
    on->x_m = x_m - across * width_m;
    on->z_m = z_m - along * width_m;
    return VAST_OK;
}

static vast_result find_footing(const nursery *n, const vasti_on_tile *on, vasti_footing *out, vast_error *error) {
    if (!n->is_plain)
        return vasti_shaper_point(&n->loader->shaper, on, out, error);
    const vast_ground ground = vast_tile_ground(on->heights, on->spacing_m, on->x_m, on->z_m);
    *out = (vasti_footing){.ground = ground, .judged = ground, .unshaped = ground};
    return VAST_OK;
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

static bool is_wild(const nursery *n, const vast_scatter_rule *rule, const vasti_seedling *seedling,
                    vast_ground unshaped, slopes stored) {
    vasti_cover cover;
    vasti_cover_start(&cover, n->land);
    return seedling->rank < most_rank(n, rule, seedling, unshaped, stored, &cover);
}

static vast_result judge(void *user, const vast_scatter_rule *rule, const vasti_seedling *seedling, vasti_verdict *out,
                         vast_error *error) {
    nursery *n = user;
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
    VASTI_TRY(find_tile(n, seedling->u_m, seedling->v_m, &on, error));
    const slopes stored = rule->materials ? slopes_on(&on) : (slopes){0, 0};
    // Where a shape has cleared, it matters only whether it takes room, and a wild one does so on any ground.
    if (vasti_plot_share(&plot) == 0) {
        VASTI_TRY(vasti_derive_ground(&loader->shaper.sculptor.deriver, &on, &footing.unshaped, error));
        out->is_wild = is_wild(n, rule, seedling, footing.unshaped, stored);
        if (out->is_wild)
            return VAST_OK;
    }
    VASTI_TRY(find_footing(n, &on, &footing, error));
    const double most = most_rank(n, rule, seedling, footing.judged, stored, &plot.cover);
    *out = (vasti_verdict){.is_wild = seedling->rank < most,
                           .is_shaped = seedling->rank < most * thickest,
                           .grows = seedling->rank < most * vasti_plot_share(&plot) &&
                                    vasti_rule_bears_water(rule, plot.cover.water_m, footing.ground.height_m),
                           .height_m = footing.ground.height_m};
    if (footing.is_reshaped || plot.is_covered)
        out->is_wild = is_wild(n, rule, seedling, footing.unshaped, stored);
    return VAST_OK;
}

// Room has been settled by now, so a plant that is dropped here changes no other.
static vast_result plant(void *user, const vast_placement *placement, vast_error *error) {
    vast_loader *loader = ((const nursery *)user)->loader;
    VASTI_TRY(VASTI_RESERVE(&loader->land->host, loader->plants, loader->plants.count + 1, error));
    loader->plants.items[loader->plants.count++] = *placement;
    return VAST_OK;
}

static double thickest_in(void *user, const vast_scatter_rule *rule, int block) {
    const vasti_shape_view *view = ((const nursery *)user)->shapes;
    double product = 1;
    for (uint32_t i = view->block_starts[block]; i < view->block_starts[block + 1]; i++) {
        const vast_land_shape *shape = &view->by_block.items[i].shape->desc;
        if (vasti_shape_changes_species(shape, rule->species))
            product *= vasti_max(shape->plant_share, 1);
    }
    return vasti_min(product, VAST_MAX_PLANT_SHARE);
}

static double most_thickening(nursery *n, const vast_scatter_rule *rule) {
    double most = 1;
    for (int block = 0; n->shapes->effects & VAST_EFFECT_PLANTS && block < VASTI_VIEW_BLOCKS; block++)
        most = vasti_max(most, thickest_in(n, rule, block));
    return most;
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
    nursery n = {.loader = loader,
                 .land = land,
                 .shapes = &loader->cover,
                 .corner = {(double)key->x * cell.size_m, (double)key->z * cell.size_m},
                 .is_plain = has_plain_ground(loader)};
    for (const vast_scatter_rule *rule = rules->items; rule < rules->items + rules->count; rule++) {
        const vasti_kind *kind = &land->foliage->kinds[rule->species];
        const vast_shape trunk = vasti_trunk_shape(&kind->shape, kind->prop != NULL, kind->sphere);
        VASTI_TRY(vasti_stand_add(&loader->stand, &land->host, rule, &cell, &trunk, most_thickening(&n, rule), error));
    }
    return vasti_stand_grow(&loader->stand, &land->host, &(vasti_habitat){&n, judge, thickening, thickest_in, plant},
                            error);
}

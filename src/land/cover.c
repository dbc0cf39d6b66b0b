// Where a rule grows on a tile, for ground that is too far to have plants.
#include "base/error.h"
#include "land/habitat.h"
#include "shapes/view.h"
#include "space/fixed.h"

#include <math.h>
#include <string.h>

typedef struct tile_ground {
    const vast_layout *layout;
    const vast_land_cell *tile;
    vast_dvec3 corner; // Of the tile, from the corner of the cell of plants that holds it.
} tile_ground;

static vast_result ground_of_tile(void *user, double u_m, double v_m, vast_ground *out, vast_error *error) {
    (void)error;
    const tile_ground *on = user;
    const vast_cell_key *key = &on->tile->key;
    double x_m = u_m - on->corner.x, z_m = v_m - on->corner.z, width = on->tile->spacing_m * VAST_TILE_QUADS;
    *out = vast_tile_ground(on->tile->heights, on->tile->spacing_m, x_m, z_m);
    if (!vasti_layout_covers(on->layout, 0, 0, (double)key->x * width + x_m, (double)key->z * width + z_m))
        out->height_m = NAN;
    return VAST_OK;
}

// Each vertex stands for the ground within half a square of it.
static vast_result heed_habitat(const vast_land *land, const vast_land_cell *cell, const vast_scatter_rule *rule,
                                float *shares, vast_error *error) {
    const vasti_ground_tile tile = vasti_ground_tile_of(land, &cell->key, cell->heights);
    vasti_shape_view view = {0};
    const vast_result result = vasti_shape_view_open(&view, land->shapes, tile.corner, VAST_TILE_QUADS * tile.spacing_m,
                                                     tile.spacing_m, vasti_rule_effects(rule), error);
    const bool matters = view.effects || land->ground.has_sea || rule->materials || rule->max_depth_m > 0;
    for (int i = 0; result == VAST_OK && matters && i < VAST_TILE_VERTICES; i++) {
        const int column = i % (VAST_TILE_QUADS + 1), row = i / (VAST_TILE_QUADS + 1);
        if (shares[i] == 0)
            continue;
        vasti_plot plot;
        vasti_plot_start(&plot, land, rule);
        vasti_shape_view_visit(&view, column * tile.spacing_m, row * tile.spacing_m, view.effects, vasti_plot_visit,
                               &plot);
        double share = vasti_rule_bears_water(rule, plot.cover.water_m, vasti_tile_height(tile.heights, column, row))
                           ? vasti_plot_share(&plot)
                           : 0;
        if (rule->materials) {
            const vasti_ground_point point = vasti_ground_tile_point(&tile, column, row);
            share *= vasti_rule_material_share(rule, land, &plot.cover, &point);
        }
        shares[i] = (float)(shares[i] * share);
    }
    vasti_shape_view_release(&view);
    return result;
}

static vast_result cover_by_rule(const vast_land *land, const vast_land_cell *tile, const vast_scatter_rule *rule,
                                 float *shares, vast_error *error) {
    tile_ground on = {.layout = &land->layout, .tile = tile};
    vast_pos corner;
    vast_cell_key home = {0};
    if (vast_grid_corner(&land->tiles.grid, &tile->key, &corner) != VAST_OK ||
        vast_grid_locate(&land->cells.grid, 0, &corner, &home, &on.corner) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the tile is " VASTI_RANGE_TEXT);
    vast_scatter_cell cell = vasti_land_scatter_cell(land, &home, &on, ground_of_tile);
    VASTI_TRY(
        vast_scatter_cover(rule, &cell, on.corner.x, on.corner.z, tile->spacing_m, VAST_TILE_QUADS + 1, shares, error));
    return heed_habitat(land, tile, rule, shares, error);
}

vast_result vast_land_cover(const vast_land *land, const vast_land_cell *tile, size_t rule, float *shares,
                            vast_error *error) {
    if (!tile->heights || !vasti_land_knows_rule(land, rule))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "cover needs a terrain tile and one of the land's rules");
    const vasti_rules *rules = vasti_land_hold_rules(land);
    const vast_scatter_rule *own = vasti_rules_numbered(rules, rule);
    vast_result result = own ? cover_by_rule(land, tile, own, shares, error) : VAST_OK;
    if (!own)
        memset(shares, 0, VAST_TILE_VERTICES * sizeof *shares);
    vasti_land_let_go_rules(land, rules);
    return result;
}

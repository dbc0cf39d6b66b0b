// Making one cell: a tile from the source, or scattered and placed plants stood on the finest ground.
#include "land/loader.h"
#include "base/desc.h"
#include "land/changes.h"
#include "land/descent.h"
#include "land/fine_slopes.h"
#include "land/grow.h"
#include "land/prop_clearing.h"
#include "space/fixed.h"
#include "space/grid.h"
#include "space/vector.h"
#include "terrain/terrain.h"

#define DEFAULT_SUBCELL_M 32.0
#define WIDEST_SUBCELL_M 0x1p29
// A patch is filled to a little under its span, so that no rounding can stretch it past that.
#define SPAN_USED (31.9999 / 32)

vast_result vast_loader_create(const vast_land *land, const vast_land_source *source, vast_loader **out,
                               vast_error *error) {
    vast_loader made = {.land = land};
    VASTI_READ(vast_land_source, &made.source, source, error);
    vast_loader *loader = vasti_allocate(&land->host, 1, sizeof *loader, error);
    if (!loader)
        return VAST_ERR_MEMORY;
    *loader = made;
    vasti_shaper_init(&loader->shaper, land, &loader->source);
    *out = loader;
    return VAST_OK;
}

void vast_loader_destroy(vast_loader *loader) {
    if (!loader)
        return;
    const vast_host *host = &loader->land->host;
    vasti_shaper_release(&loader->shaper);
    vasti_shape_view_release(&loader->cover);
    vasti_stand_release(&loader->stand, host);
    vasti_placed_memory_release(&loader->placed, host);
    VASTI_RELEASE_ARRAY(host, loader->plants);
    vasti_release(host, loader, 1, sizeof *loader);
}

// Forgets what a change has outdated.
static void begin(vast_loader *loader) {
    const uint64_t source_revision = vasti_land_source_revision(loader->land);
    if (source_revision != loader->source_revision)
        vasti_shaper_forget(&loader->shaper);
    loader->source_revision = source_revision;
    vasti_shaper_begin(&loader->shaper);
}

vast_result vasti_loader_measure_from(vast_loader *loader, const vast_pos *flat, vast_error *error) {
    begin(loader);
    if (vast_grid_locate(&loader->land->tiles.grid, 0, flat, &loader->home, &loader->offset) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the position is out of range, or past the land's last 64-bit cell");
    return VAST_OK;
}

vast_result vasti_loader_footing(vast_loader *loader, double x_m, double z_m, vasti_footing *out, vast_error *error) {
    vasti_on_tile on;
    VASTI_TRY(vasti_loader_source_tile(loader, x_m, z_m, &on, error));
    return vasti_shaper_point(&loader->shaper, &on, out, error);
}

vast_result vasti_loader_ground(vast_loader *loader, double x_m, double z_m, vast_ground *out, vast_error *error) {
    vasti_footing footing;
    VASTI_TRY(vasti_loader_footing(loader, x_m, z_m, &footing, error));
    *out = footing.ground;
    return VAST_OK;
}

vast_result vast_loader_ground(vast_loader *loader, const vast_pos *pos, vast_ground *out, vast_error *error) {
    vast_pos flat;
    if (vast_surface_flatten(&loader->land->surface, pos, &flat, NULL) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the position is " VASTI_RANGE_TEXT);
    VASTI_TRY(vasti_loader_measure_from(loader, &flat, error));
    return vasti_loader_ground(loader, 0, 0, out, error);
}

vast_result vasti_loader_finest_tile(vast_loader *loader, vast_land_cell *tile, vast_dvec3 *offset_m,
                                     vast_error *error) {
    const vast_land *land = loader->land;
    vasti_on_tile on;
    VASTI_TRY(vasti_loader_source_tile(loader, 0, 0, &on, error));
    vast_cell_key key = {VAST_GRID_TERRAIN, (uint32_t)on.level,
                         .x = vasti_index_up(on.corner.tile_x, (unsigned)on.level),
                         .z = vasti_index_up(on.corner.tile_z, (unsigned)on.level)};
    vasti_tiling_wrap(&land->tiles, &key);
    vasti_lock(&land->shapes->lock);
    while (on.level == 0 && vasti_descent_goes_below(land, &key)) {
        const double half_m = VAST_TILE_QUADS * (on.spacing_m /= 2);
        const bool across = on.x_m >= half_m, along = on.z_m >= half_m;
        key = (vast_cell_key){key.grid, key.level - 1, .x = 2 * key.x + across, .z = 2 * key.z + along};
        on.x_m -= across * half_m;
        on.z_m -= along * half_m;
    }
    vasti_unlock(&land->shapes->lock);
    *tile = (vast_land_cell){.key = key, .spacing_m = on.spacing_m};
    *offset_m = (vast_dvec3){on.x_m, 0, on.z_m};
    return vasti_shaper_kept_tile(&loader->shaper, &key, &tile->heights, error);
}

// Leaves out those that were felled, in whatever cell they stood then.
static vast_result gather_placed(vast_loader *loader, vasti_cell *cell, const vast_placed *placed, vast_error *error) {
    const vast_land *land = loader->land;
    loader->plants.count = 0;
    cell->has_placed = placed->count > 0;
    for (size_t i = 0; i < placed->count; i++) {
        vast_ground ground = {0, 0};
        vast_placement plant = placed->plants[i];
        if (vasti_loader_was_felled(loader, placed, i)) {
            VASTI_TRY(VASTI_RESERVE(&land->host, cell->met_ids, cell->met_ids.count + 1, error));
            cell->met_ids.items[cell->met_ids.count++] = plant.id;
            continue;
        }
        if (i < placed->grounded_count)
            VASTI_TRY(vasti_loader_ground(loader, plant.pos.x, plant.pos.z, &ground, error));
        plant.pos.y = (float)(plant.pos.y + ground.height_m);
        loader->plants.items[loader->plants.count++] = plant;
    }
    return VAST_OK;
}

static vast_result gather_plants(vast_loader *loader, const vasti_rules *rules, vasti_cell *made, vast_error *error) {
    const vast_land *land = loader->land;
    const vast_cell_key *key = &made->shown.key;
    vast_placed placed;
    VASTI_TRY(vasti_loader_placed(loader, key, &placed, error));
    VASTI_TRY(VASTI_RESERVE(&land->host, loader->plants, placed.count, error));
    VASTI_TRY(gather_placed(loader, made, &placed, error));
    const size_t first_scattered = loader->plants.count;
    VASTI_TRY(vasti_loader_grow(loader, key, rules, error));
    return vasti_loader_clear_under_props(loader, made, first_scattered, error);
}

void vasti_land_bend(const vast_land *land, const vasti_cell *cell, vast_placement *plant) {
    if (vasti_surface_is_plane(&land->surface))
        return;
    vast_dquat lean, own = {plant->rotation.x, plant->rotation.y, plant->rotation.z, plant->rotation.w};
    plant->pos = vasti_narrow(vasti_tiling_bend(&land->cells, &cell->shown.key, vasti_widen(plant->pos), &lean));
    own = vasti_quat_multiply(lean, vasti_quat_unit(own));
    plant->rotation = (vast_quat){(float)own.x, (float)own.y, (float)own.z, (float)own.w};
}

bool vasti_fits_a_patch(vasti_box bounds, double subcell_m) {
    const vast_dvec3 span = vasti_sub(bounds.high, bounds.low);
    const double used_m = SPAN_USED * subcell_m;
    return span.x < vasti_span(0) * used_m && span.y < vasti_span(1) * used_m && span.z < vasti_span(2) * used_m;
}

double vasti_cell_subcell_m(const vasti_cell *cell, vasti_box bounds) {
    double subcell_m = DEFAULT_SUBCELL_M;
    while (cell->is_reshaped && subcell_m < WIDEST_SUBCELL_M && !vasti_fits_a_patch(bounds, subcell_m))
        subcell_m *= 2;
    return subcell_m;
}

vast_result vasti_land_make_patch(const vast_land *land, vasti_cell *cell, const vast_placement *plants, size_t count,
                                  vast_error *error) {
    vasti_box bounds = VASTI_NO_BOX;
    for (size_t i = 0; cell->is_reshaped && i < count; i++)
        bounds = vasti_box_with_plant(bounds, &plants[i]);
    vast_patch_desc patch = {.struct_size = sizeof patch,
                             .plants = plants,
                             .plant_count = count,
                             .subcell_m = vasti_cell_subcell_m(cell, bounds)};
    if (vasti_tiling_pose(&land->cells, &cell->shown.key, &patch.pos, &patch.rotation) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the cell is " VASTI_RANGE_TEXT);
    VASTI_TRY(vast_patch_create(land->foliage, &patch, &cell->patch, error));
    cell->shown.patch = cell->patch;
    return VAST_OK;
}

// The land has no source to ask, so these tell it how high the ground was round a planting that has no fine tile
// loaded.
static vast_result measure_spot_heights(vast_loader *loader, vasti_cell *cell, vast_error *error) {
    double step_m = loader->land->layout.cell_m / VASTI_SPOT_SIDE;
    for (int row = 0; row < VASTI_SPOT_SIDE; row++)
        for (int column = 0; column < VASTI_SPOT_SIDE; column++) {
            vast_ground ground;
            VASTI_TRY(vasti_loader_ground(loader, (column + 0.5) * step_m, (row + 0.5) * step_m, &ground, error));
            cell->heights[row * VASTI_SPOT_SIDE + column] = (float)ground.height_m;
        }
    return VAST_OK;
}

float vasti_cell_spot_height(const vast_land *land, const vasti_cell *cell, vast_vec3 pos) {
    double step_m = land->layout.cell_m / VASTI_SPOT_SIDE;
    return cell->heights[(int)vasti_clamp(pos.z / step_m, 0, VASTI_SPOT_SIDE - 1) * VASTI_SPOT_SIDE +
                         (int)vasti_clamp(pos.x / step_m, 0, VASTI_SPOT_SIDE - 1)];
}

static vast_result load_plants(vast_loader *loader, vasti_cell *cell, vast_error *error) {
    vast_pos corner;
    if (vast_grid_corner(&loader->land->cells.grid, &cell->shown.key, &corner) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the cell is " VASTI_RANGE_TEXT);
    VASTI_TRY(vasti_loader_measure_from(loader, &corner, error));
    VASTI_TRY(vasti_shaper_look(&loader->shaper, vasti_loader_site(loader), loader->land->layout.cell_m, error));
    cell->is_reshaped = loader->shaper.is_looking && loader->shaper.round_points.effects;
    // First, so that a cell whose ground is not here yet finds that out before it grows anything.
    if (loader->land->species_count)
        VASTI_TRY(measure_spot_heights(loader, cell, error));
    const vasti_rules *rules = vasti_land_hold_rules(loader->land);
    vast_result gathered = gather_plants(loader, rules, cell, error);
    vasti_land_let_go_rules(loader->land, rules);
    VASTI_TRY(gathered);
    for (size_t i = 0; i < loader->plants.count; i++)
        vasti_land_bend(loader->land, cell, &loader->plants.items[i]);
    VASTI_TRY(vasti_loader_replay(loader, cell, error));
    return loader->plants.count
               ? vasti_land_make_patch(loader->land, cell, loader->plants.items, loader->plants.count, error)
               : VAST_OK;
}

static vast_result load_tile(vast_loader *loader, vasti_cell *cell, vast_error *error) {
    cell->shown.heights = cell->heights;
    cell->shown.spacing_m = loader->land->layout.spacing_m * vasti_level_scale(cell->shown.key.level);
    cell->stands_for_none = !loader->source.heights && loader->source.placed;
    begin(loader);
    VASTI_TRY(vasti_shaper_tile(&loader->shaper, &cell->shown.key, cell->heights, error));
    if (!vasti_tile_has_slopes(loader->land, &cell->shown.key))
        return VAST_OK;
    return vasti_loader_fine_slopes(loader, &cell->shown, (vasti_vertex_range){0, 0, VAST_TILE_QUADS, VAST_TILE_QUADS},
                                    cell->heights + VAST_TILE_SAMPLES, error);
}

static size_t floats_of(const vast_land *land, const vast_cell_key *key) {
    if (key->grid != VAST_GRID_TERRAIN)
        return (size_t)VASTI_SPOT_SIDE * VASTI_SPOT_SIDE;
    return VAST_TILE_SAMPLES + (vasti_tile_has_slopes(land, key) ? VAST_TILE_VERTICES : 0);
}

vast_result vast_loader_load(vast_loader *loader, const vast_cell_key *key, vast_land_cell **out, vast_error *error) {
    bool is_tile = key->grid == VAST_GRID_TERRAIN;
    if (is_tile ? !vasti_terrain_has_level(loader->land->terrain, key->level)
                : key->grid != VAST_GRID_PLANTS || key->level != 0)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "a land has no level %d of grid %u", (int)vasti_level(key),
                          key->grid);
    size_t bytes = sizeof(vasti_cell) + floats_of(loader->land, key) * sizeof(float);
    vasti_cell *cell = vasti_allocate(&loader->land->host, bytes, 1, error);
    if (!cell)
        return VAST_ERR_MEMORY;
    cell->shown.key = *key;
    cell->bytes = bytes;
    vast_result result = is_tile ? load_tile(loader, cell, error) : load_plants(loader, cell, error);
    if (result == VAST_OK)
        *out = &cell->shown;
    else
        vast_land_discard(loader->land, &cell->shown);
    return result;
}

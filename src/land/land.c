// A streamer, a terrain and a foliage, kept in step.
#include "land/land.h"
#include "base/desc.h"
#include "land/changes.h"
#include "land/descent.h"
#include "land/relief.h"
#include "space/fixed.h"
#include "space/vector.h"

static vast_result read_species_keys(vast_land *land, const vast_land_desc *desc, vast_error *error) {
    land->species_keys = vasti_allocate(&land->host, land->species_count, sizeof *land->species_keys, error);
    if (!land->species_keys)
        return VAST_ERR_MEMORY;
    VASTI_TRY(vasti_cell_map_reserve(&land->species_by_key, &land->host, land->species_count, error));
    for (size_t i = 0; i < land->species_count; i++) {
        land->species_keys[i] = desc->species_keys ? desc->species_keys[i] : i;
        const vast_cell_key key = vasti_number_key(land->species_keys[i]);
        size_t twin = vasti_cell_map_get(&land->species_by_key, &key);
        if (twin)
            return vasti_fail(error, VAST_ERR_ARGUMENT,
                              "species %zu and %zu have one key, so a save could not tell them apart", twin - 1, i);
        vasti_cell_map_put(&land->species_by_key, &key, i + 1);
    }
    return VAST_OK;
}

uint32_t vasti_land_species_keyed(const vast_land *land, uint64_t key) {
    const vast_cell_key number = vasti_number_key(key);
    return (uint32_t)vasti_cell_map_get(&land->species_by_key, &number) - 1;
}

static void unload(void *owner, void *held) {
    vast_land *land = owner;
    vast_land_cell *cell = held;
    if (cell->heights) {
        vast_terrain_remove(land->terrain, &cell->key);
        vasti_descent_remove_tile(land, &cell->key);
    }
    vast_land_discard(land, cell);
}

static vast_result create_streamer(vast_land *land, const vast_land_desc *desc, vast_error *error) {
    const vast_layout *layout = &land->layout;
    vast_stream_layer layers[VAST_MAX_TERRAIN_LEVELS + 1 + VAST_MAX_FINE_LEVELS];
    vast_cell_range ranges[VAST_MAX_TERRAIN_LEVELS];
    vasti_descent_tile_layers(land, vasti_or(desc->horizon_m, 80000), layers, ranges);
    double expected = vasti_rules_candidates(land, land->rules->current), radius = vasti_or(desc->plant_radius_m, 1024);
    layers[layout->levels] =
        (vast_stream_layer){.struct_size = sizeof *layers,
                            .grid = land->cells.grid,
                            .load_radius_m = radius,
                            .unload_radius_m = radius + layout->cell_m / 2,
                            .cell_bytes = (uint64_t)expected * (sizeof(vast_plant) + sizeof(uint64_t)),
                            .wrap = {vasti_tiling_period(&land->cells, 0)}};
    vast_streamer_desc streamer = {.struct_size = sizeof streamer,
                                   .host = &land->host,
                                   .layers = layers,
                                   .layer_count = (size_t)layout->levels + 1 + VAST_MAX_FINE_LEVELS,
                                   .budget_bytes = desc->budget_bytes,
                                   .max_loads = desc->max_loads};
    VASTI_TRY(vast_streamer_create(&streamer, &land->streamer, error));
    land->streamer->owner = vasti_descent_owner(land, unload);
    land->headroom_m = vasti_descent_headroom(land);
    return VAST_OK;
}

static vast_result lay_grids(vast_land *land, const vast_pos *origin, vast_error *error) {
    const vast_layout *layout = &land->layout;
    double tile_m = layout->spacing_m * VAST_TILE_QUADS;
    vast_grid tiles = {.cell_m = {tile_m, 0, tile_m}, .id = VAST_GRID_TERRAIN},
              cells = {.cell_m = {layout->cell_m, 0, layout->cell_m}, .id = VAST_GRID_PLANTS};
    if (vast_pos_from_metres(&(vast_dvec3){layout->corner_x_m, 0, layout->corner_z_m}, &tiles.origin) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the land is " VASTI_RANGE_TEXT);
    land->surface = vasti_layout_surface(layout, *origin);
    VASTI_TRY(vasti_tiling_make(&land->tiles, &land->surface, &tiles, (uint32_t)layout->levels, error));
    return vasti_tiling_make(&land->cells, &land->surface, &cells, 1, error);
}

static vast_result create_parts(vast_land *land, const vast_land_desc *desc, vast_error *error) {
    const vast_layout *layout = &land->layout;
    VASTI_TRY(vasti_layout_read(&land->layout, desc->layout, error));
    VASTI_TRY(lay_grids(land, &desc->origin, error));
    land->scatter = (vast_scatter_cell){.struct_size = sizeof land->scatter,
                                        .size_m = layout->cell_m,
                                        .wrap_u = vasti_tiling_period(&land->cells, 0),
                                        .images = desc->images,
                                        .image_count = desc->image_count};
    vast_terrain_desc terrain = {.struct_size = sizeof terrain,
                                 .host = &land->host,
                                 .spacing_m = layout->spacing_m,
                                 .levels = layout->levels,
                                 .split = desc->split,
                                 .ring_radius_m = layout->ring_radius_m};
    if (vast_pos_sum(&desc->origin, &land->tiles.grid.origin, &terrain.origin) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the land is " VASTI_RANGE_TEXT);
    VASTI_TRY(vast_terrain_create(&terrain, &land->terrain, error));
    vast_foliage_desc foliage = {.struct_size = sizeof foliage,
                                 .host = &land->host,
                                 .species = desc->species,
                                 .species_count = desc->species_count,
                                 .group_m = 8 * layout->cell_m,
                                 .prop_mesh_count = desc->prop_mesh_count,
                                 .prop_meshes = desc->prop_meshes};
    VASTI_TRY(vast_foliage_create(&foliage, &land->foliage, error));
    VASTI_TRY(vasti_land_ground_read(land, desc->ground, error));
    VASTI_TRY(vasti_materials_read(&land->materials, &land->ground, &land->scatter, error));
    VASTI_TRY(vasti_land_read_rules(land, desc, error));
    VASTI_TRY(read_species_keys(land, desc, error));
    land->log = vasti_allocate(&land->host, 1, sizeof *land->log, error);
    if (!land->log)
        return VAST_ERR_MEMORY;
    *land->log = (vasti_edit_log){.host = land->host, .follows_ids = desc->unique_placed_ids};
    VASTI_TRY(create_streamer(land, desc, error));
    return vasti_changes_create(land, error);
}

vast_result vast_land_create(const vast_land_desc *desc, vast_land **out, vast_error *error) {
    vast_land_desc own;
    vast_host host;
    VASTI_READ(vast_land_desc, &own, desc, error);
    VASTI_TRY(vasti_host_read(&host, own.host, error));
    own.split = vasti_or(own.split, 1.5);
    vast_land *land = vasti_allocate(&host, 1, sizeof *land, error);
    if (!land)
        return VAST_ERR_MEMORY;
    land->host = host;
    land->species_count = own.species_count;
    vast_result result = create_parts(land, &own, error);
    if (result == VAST_OK)
        *out = land;
    else
        vast_land_destroy(land);
    return result;
}

void vast_land_discard(const vast_land *land, vast_land_cell *cell) {
    if (!cell)
        return;
    vasti_cell *whole = (vasti_cell *)cell;
    vast_patch_destroy(whole->patch);
    vasti_cell_release_edits(land, whole);
    vasti_release(&land->host, whole, whole->bytes, 1);
}

void vast_land_destroy(vast_land *land) {
    if (!land)
        return;
    vast_host host = land->host;
    vasti_loading_stop(land->loading);
    for (size_t i = 0; land->streamer && i < land->streamer->cells.count; i++) {
        vast_land_discard(land, land->streamer->cells.items[i].held);
        vast_land_discard(land, land->streamer->cells.items[i].held_back.held);
    }
    vasti_changes_destroy(land);
    vast_streamer_destroy(land->streamer);
    vast_terrain_destroy(land->terrain);
    vast_foliage_destroy(land->foliage);
    vasti_land_release_rules(land);
    vasti_land_ground_release(land);
    vasti_release(&host, land->species_keys, land->species_count, sizeof *land->species_keys);
    VASTI_RELEASE_ARRAY(&host, land->observers);
    vasti_cell_map_release(&land->species_by_key, &host);
    if (land->log)
        vasti_edit_log_release(land->log);
    vasti_release(&host, land->log, 1, sizeof *land->log);
    vasti_release(&host, land, 1, sizeof *land);
}

static vast_result flatten_observer(const vast_land *land, const vast_observer *observers, size_t index,
                                    vast_observer *flat, vast_error *error) {
    vast_dquat turn;
    VASTI_TRY(vasti_observer_read(land->streamer, flat, observers, index, error));
    if (vast_surface_flatten(&land->surface, &flat->pos, &flat->pos, &turn) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "observer %zu, measured from the land, is " VASTI_RANGE_TEXT, index);
    flat->velocity = vasti_unrotate(turn, flat->velocity);
    return VAST_OK;
}

vast_result vasti_land_update(vast_land *land, const vast_observer *observers, size_t observer_count, double elapsed_s,
                              vast_stream_tasks *tasks, vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(&land->host, land->observers, observer_count, error));
    for (size_t i = 0; i < observer_count; i++)
        VASTI_TRY(flatten_observer(land, observers, i, &land->observers.items[i], error));
    VASTI_TRY(vasti_land_catch_up(land, error));
    VASTI_TRY(vast_streamer_update(land->streamer, land->observers.items, observer_count, elapsed_s, tasks, error));
    // The tasks must reach the host, so a failure is left for the next update to meet.
    vasti_land_catch_up(land, NULL);
    return VAST_OK;
}

vast_result vast_land_update(vast_land *land, const vast_observer *observers, size_t observer_count, double elapsed_s,
                             vast_stream_tasks *tasks, vast_error *error) {
    if (land->loading)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the land has a loading; update that, or wait for it");
    return vasti_land_update(land, observers, observer_count, elapsed_s, tasks, error);
}

vasti_cell *vasti_land_loaded(const vast_land *land, const vast_cell_key *key) {
    const vasti_tracked *tracked = vasti_streamer_cell(land->streamer, key);
    return tracked ? tracked->held : NULL;
}

uint64_t vasti_cell_cost(const vasti_cell *cell) {
    vast_patch_info info = {.struct_size = sizeof info};
    if (cell->patch)
        vast_patch_describe(cell->patch, &info);
    return cell->bytes + info.bytes;
}

vast_result vast_land_finish(vast_land *land, const vast_stream_task *load, vast_land_cell *cell, void *user,
                             vast_error *error) {
    vasti_cell *whole = (vasti_cell *)cell;
    vasti_tracked *tracked = vasti_streamer_loading(land->streamer, load);
    if (!tracked)
        return vasti_fail(error, VAST_ERR_STALE, "the load was cancelled");
    if (!vasti_cell_equal(&cell->key, &load->key))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the cell is not the one that the task asked for");
    if (!vasti_land_edits_current(land, whole)) {
        tracked->edited_meanwhile++;
        vasti_streamer_put_back(land->streamer, tracked);
        return vasti_fail(error, VAST_ERR_STALE, "the cell's edits changed while it loaded, so it will load again");
    }
    whole->user = user;
    if (vasti_cell_is_loaded(tracked) || vasti_land_round_holds(land, &cell->key))
        return vasti_land_hold_back(land, tracked, whole, error);
    if (cell->heights)
        VASTI_TRY(vast_terrain_add(land->terrain, &cell->key, cell->heights, user, error));
    if (whole->patch)
        VASTI_TRY(vast_foliage_add(land->foliage, whole->patch, user, error));
    if (cell->heights)
        vasti_descent_add_tile(land, tracked, whole);
    vasti_land_adopt_edits(land, whole);
    land->prop_loads += whole->prop_reach_m > 0;
    tracked->held = whole;
    return vast_streamer_finish(land->streamer, load, vasti_cell_cost(whole), user);
}

vast_result vast_land_fail(vast_land *land, const vast_stream_task *load) {
    return vast_streamer_fail(land->streamer, load);
}

vast_result vast_land_status(const vast_land *land, const vast_observer *around, double radius_m,
                             vast_stream_status *status, vast_error *error) {
    vast_observer flat;
    if (around)
        VASTI_TRY(flatten_observer(land, around, 0, &flat, error));
    vast_stream_status counts = {.struct_size = sizeof counts};
    VASTI_TRY(vasti_desc_check(status, "vast_stream_status", error));
    VASTI_TRY(vast_streamer_status(land->streamer, around ? &flat : NULL, radius_m, &counts, error));
    counts.outdated += vasti_land_changes_waiting(land);
    vasti_desc_write(status, &counts, sizeof counts);
    return VAST_OK;
}

vast_result vast_land_pin(vast_land *land, const vast_cell_key *key, vast_error *error) {
    if (!vasti_land_has_cell(land, key))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "the key is of no tile or cell of plants of this land; give other cells a streamer");
    return vast_streamer_pin(land->streamer, key, error);
}

vast_result vast_land_unpin(vast_land *land, const vast_cell_key *key) {
    return vast_streamer_unpin(land->streamer, key);
}

const vast_surface *vast_land_surface(const vast_land *land) {
    return &land->surface;
}
const vast_terrain *vast_land_terrain(const vast_land *land) {
    return land->terrain;
}
const vast_foliage *vast_land_foliage(const vast_land *land) {
    return land->foliage;
}
const vast_streamer *vast_land_streamer(const vast_land *land) {
    return land->streamer;
}

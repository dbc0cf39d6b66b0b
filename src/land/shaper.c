#include "land/shaper.h"

enum { QUADS = VAST_TILE_QUADS, SIDE = VAST_TILE_SIDE, SAMPLES = VAST_TILE_SAMPLES };

// The floats are for one window and the one above it, in turn.
typedef struct vasti_tile_work {
    float bare[2][SAMPLES], shaped[2][SAMPLES];
    double heights[SAMPLES];
    bool claimed[SAMPLES];
    float kept[SAMPLES];
    vast_cell_key kept_key; // Its grid is zero while there is none.
    uint64_t kept_epoch;
} tile_work;

void vasti_shaper_init(vasti_shaper *shaper, const vast_land *land, const vast_land_source *source) {
    *shaper = (vasti_shaper){.sculptor.deriver.tiles = {.land = land, .source = source}};
}

void vasti_shaper_release(vasti_shaper *shaper) {
    const vast_host *host = &vasti_shaper_land(shaper)->host;
    vasti_shape_view_release(&shaper->on_tile);
    vasti_shape_view_release(&shaper->round_points);
    VASTI_RELEASE_ARRAY(host, shaper->near);
    vasti_release(host, shaper->work, 1, sizeof *shaper->work);
    vasti_sculptor_release(&shaper->sculptor);
}

void vasti_shaper_begin(vasti_shaper *shaper) {
    vasti_shape_set *set = vasti_shaper_land(shaper)->shapes;
    vasti_lock(&set->lock);
    const uint64_t revision = set->revision;
    shaper->has_shapes = set->root != NULL;
    vasti_unlock(&set->lock);
    shaper->sculptor.misses = 0;
    if (revision == shaper->revision)
        return;
    shaper->revision = revision;
    shaper->sculptor.epoch++;
    shaper->is_looking = false;
}

void vasti_shaper_forget(vasti_shaper *shaper) {
    vasti_source_tiles_forget(&shaper->sculptor.deriver.tiles);
    shaper->sculptor.epoch++;
}

// Samples in rows and columns, of any level.
typedef struct sample_grid {
    vasti_site first;
    double step; // In samples of level 0.
    int32_t columns, rows;
} sample_grid;

// Some of those, from the first up to the end.
typedef struct sample_box {
    int32_t first_i, end_i, first_j, end_j;
} sample_box;

static vasti_site site_at(const sample_grid *grid, int32_t i, int32_t j) {
    return (vasti_site){grid->first.tile_x, grid->first.tile_z, grid->first.u + i * grid->step,
                        grid->first.v + j * grid->step};
}

// Those within so many samples of a shape's box.
static sample_box samples_near(const vasti_shape_view *view, const vasti_seen_shape *seen, const sample_grid *grid,
                               double margin) {
    const double step_m = grid->step * view->set->lattice.spacing_m, i = (grid->first.u - view->corner.u) / grid->step,
                 j = (grid->first.v - view->corner.v) / grid->step;
    return (sample_box){(int32_t)vasti_clamp(seen->box.min_x / step_m - i - margin + 1, 0, grid->columns),
                        (int32_t)vasti_clamp(seen->box.max_x / step_m - i + margin + 1, 0, grid->columns),
                        (int32_t)vasti_clamp(seen->box.min_z / step_m - j - margin + 1, 0, grid->rows),
                        (int32_t)vasti_clamp(seen->box.max_z / step_m - j + margin + 1, 0, grid->rows)};
}

// Only the samples that the level above lacks can be claimed.
static void claim(const vasti_shape_view *view, const vasti_window *window, const sample_grid *grid, bool *claimed) {
    for (size_t place = 0; place < view->shapes.count; place++) {
        const vasti_seen_shape *seen = &view->shapes.items[place];
        if (window->level < seen->shape->height_level)
            continue;
        const sample_box box = samples_near(view, seen, grid, VASTI_CLAIM_SAMPLES);
        for (int32_t j = box.first_j; j < box.end_j; j++)
            for (int32_t i = box.first_i; i < box.end_i; i++)
                if (((window->first_i + i) | (window->first_j + j)) & 1 && !claimed[j * grid->columns + i])
                    claimed[j * grid->columns + i] =
                        vasti_shape_claims(seen->shape, &view->set->lattice, site_at(grid, i, j), window->level);
    }
}

// Writes the samples that are claimed, which with NULL is all of them.
static vast_result sculpt_grid(vasti_shaper *shaper, const sample_grid *grid, const bool *claimed, const float *bare,
                               float *shaped, vast_error *error) {
    const vasti_shape_view *view = &shaper->on_tile;
    double *heights = shaper->work->heights;
    const int32_t count = grid->columns * grid->rows;
    for (int32_t i = 0; i < count; i++)
        heights[i] = bare[i];
    for (size_t n = 0; n < view->shapes.count; n++) {
        const vasti_land_shape *shape = view->shapes.items[n].shape;
        const sample_box box = samples_near(view, &view->shapes.items[n], grid, 0);
        for (int32_t j = box.first_j; j < box.end_j; j++)
            for (int32_t i = box.first_i; i < box.end_i; i++) {
                if (claimed && !claimed[j * grid->columns + i])
                    continue;
                const vasti_shape_point at =
                    vasti_land_shape_point(shape, &view->set->lattice, site_at(grid, i, j), shape->faded_m);
                VASTI_TRY(vasti_sculpt(&shaper->sculptor, shape, &at, &heights[j * grid->columns + i], error));
            }
    }
    for (int32_t i = 0; i < count; i++)
        shaped[i] = !claimed || claimed[i] ? (float)heights[i] : shaped[i];
    return VAST_OK;
}

static vast_result reserve_work(vasti_shaper *shaper, vast_error *error) {
    if (!shaper->work)
        shaper->work = vasti_allocate(&vasti_shaper_land(shaper)->host, 1, sizeof *shaper->work, error);
    return shaper->work ? VAST_OK : VAST_ERR_MEMORY;
}

static vast_result coarse_tile(vasti_shaper *shaper, const vast_cell_key *key, float *heights, vast_error *error) {
    const vast_land *land = vasti_shaper_land(shaper);
    const vast_land_source *source = shaper->sculptor.deriver.tiles.source;
    if (source->heights)
        VASTI_TRY(source->heights(source->user, key, heights, error));
    for (int i = 0; !source->heights && i < SAMPLES; i++)
        heights[i] = 0;
    if (!shaper->has_shapes)
        return VAST_OK;
    sample_grid grid = {vasti_site_of_tile(key), 1u << key->level, SIDE, SIDE};
    grid.first = site_at(&grid, -1, -1);
    VASTI_TRY(vasti_shape_view_list(&shaper->on_tile, land->shapes, grid.first,
                                    (SIDE - 1) * grid.step * land->layout.spacing_m, grid.step, VASTI_HEIGHT_EFFECTS,
                                    error));
    if (!shaper->on_tile.shapes.count)
        return VAST_OK;
    VASTI_TRY(reserve_work(shaper, error));
    return sculpt_grid(shaper, &grid, NULL, heights, heights, error);
}

static sample_grid grid_of(const vasti_window *window) {
    return (sample_grid){vasti_window_site(window, 0, 0), vasti_fine_step(window->level), window->columns,
                         window->rows};
}

// Each level above has only the samples that the tile is derived from, so all of them together are half as many again.
static vast_result fine_tile(vasti_shaper *shaper, const vast_cell_key *key, float *heights, vast_error *error) {
    const vast_land *land = vasti_shaper_land(shaper);
    const int depth = -vasti_level(key);
    const vasti_site corner = vasti_site_of_tile(key);
    vasti_window windows[VAST_MAX_FINE_LEVELS + 1];
    windows[depth] = (vasti_window){corner.tile_x,
                                    corner.tile_z,
                                    -depth,
                                    (int32_t)(corner.u * (1 << depth)) - 1,
                                    (int32_t)(corner.v * (1 << depth)) - 1,
                                    SIDE,
                                    SIDE};
    for (int i = depth; i > 0; i--)
        windows[i - 1] = vasti_window_above(&windows[i]);
    VASTI_TRY(reserve_work(shaper, error));
    tile_work *work = shaper->work;
    vasti_deriver *deriver = &shaper->sculptor.deriver;
    const float *stored;
    VASTI_TRY(vasti_source_tiles_fetch(
        &deriver->tiles, (vast_cell_key){VAST_GRID_TERRAIN, .x = corner.tile_x, .z = corner.tile_z}, &stored, error));
    vasti_window_copy(windows, stored, work->bare[0]);
    sample_grid grid = grid_of(windows);
    // One more sample all round takes in every shape that claims one.
    VASTI_TRY(
        vasti_shape_view_list(&shaper->on_tile, land->shapes, site_at(&grid, -1, -1),
                              ((grid.columns > grid.rows ? grid.columns : grid.rows) + 1) * land->layout.spacing_m, 0,
                              VASTI_HEIGHT_EFFECTS, error));
    VASTI_TRY(sculpt_grid(shaper, &grid, NULL, work->bare[0], work->shaped[0], error));
    for (int i = 1; i <= depth; i++) {
        float *bare = work->bare[i % 2], *shaped = i < depth ? work->shaped[i % 2] : heights;
        grid = grid_of(&windows[i]);
        VASTI_TRY(
            vasti_derive(deriver, &windows[i - 1], work->bare[1 - i % 2], &windows[i], bare, work->claimed, error));
        vasti_window_halve(&windows[i - 1], work->shaped[1 - i % 2], &windows[i], shaped);
        claim(&shaper->on_tile, &windows[i], &grid, work->claimed);
        VASTI_TRY(sculpt_grid(shaper, &grid, work->claimed, bare, shaped, error));
    }
    return VAST_OK;
}

vast_result vasti_shaper_tile(vasti_shaper *shaper, const vast_cell_key *key, float *heights, vast_error *error) {
    return vasti_level(key) < 0 ? fine_tile(shaper, key, heights, error) : coarse_tile(shaper, key, heights, error);
}

vast_result vasti_shaper_kept_tile(vasti_shaper *shaper, const vast_cell_key *key, const float **heights,
                                   vast_error *error) {
    VASTI_TRY(reserve_work(shaper, error));
    tile_work *work = shaper->work;
    if (work->kept_epoch != shaper->sculptor.epoch || !vasti_cell_equal(&work->kept_key, key)) {
        work->kept_key.grid = 0;
        VASTI_TRY(vasti_shaper_tile(shaper, key, work->kept, error));
        work->kept_key = *key;
        work->kept_epoch = shaper->sculptor.epoch;
    }
    *heights = work->kept;
    return VAST_OK;
}

#include "world/pack_check/steep_cells.h"
#include "base/number.h"

#include <inttypes.h>
#include <string.h>

enum { TRIED_SLOTS = 4096 };

bool load_cell_to_check(const land_reader *ground, const vast_cell_key *key, vast_error *error) {
    vast_land_cell *loaded;
    if (vast_loader_load(ground->loader, key, &loaded, error) == VAST_OK) {
        vast_land_discard(ground->land, loaded);
        return true;
    }
    // The library's advice is for a program that makes its own patches.
    vast_error cause = *error;
    char *axis = cause.code == VAST_ERR_LIMIT ? strstr(cause.message, " in y,") : NULL;
    if (axis)
        error_set(
            error,
            "%.*s in height, and a cell spans under %d m; correct any elevation that is wrong, or if a number such "
            "as -9999 marks the terrain's voids, import it with --nodata",
            (int)(axis - cause.message), cause.message, MOST_RELIEF_M);
    return blame(error, "cell %" PRId64 "_%" PRId64 " could never load", key->x, key->z);
}

typedef struct quad_span {
    int first, last;
} quad_span;

// Those of a tile that starts at `start_m`, which a cell lies on.
static quad_span quads_under(const vast_layout *layout, double start_m, int64_t cell) {
    double from = ((double)cell * layout->cell_m - start_m) / layout->spacing_m;
    return (quad_span){(int)clamp(floor(from), 0, VAST_TILE_QUADS - 1),
                       (int)clamp(floor(from + layout->cell_m / layout->spacing_m), 0, VAST_TILE_QUADS - 1)};
}

// Across a cell, the ground rises by no more than the steepest step in x and the steepest in z, each for its width.
static bool has_steep_step(const vast_layout *layout, const float *heights, quad_span x, quad_span z) {
    double steep_m = SAFE_RELIEF_M / 2 * layout->spacing_m / layout->cell_m;
    for (int row = z.first; row <= z.last + 1; row++)
        for (int column = x.first; column <= x.last + 1; column++) {
            const float *at = &heights[(row + 1) * VAST_TILE_SIDE + column + 1];
            if ((column <= x.last && fabsf(at[1] - *at) >= steep_m) ||
                (row <= z.last && fabsf(at[VAST_TILE_SIDE] - *at) >= steep_m))
                return true;
        }
    return false;
}

// Where a cell is wider than a tile, every wall and crag has such a step. But the way from the cell's lowest point to
// its highest crosses only so many tiles, and one of them must rise by its share.
static bool has_share_of_relief(const vast_layout *layout, const float *heights) {
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < VAST_TILE_SAMPLES; i++)
        low = heights[i] < low ? heights[i] : low, high = heights[i] > high ? heights[i] : high;
    return high - low >= SAFE_RELIEF_M / (2 * ceil(layout->cell_m / (layout->spacing_m * VAST_TILE_QUADS)) + 1);
}

typedef struct search {
    const land_reader *ground;
    const vast_layout *layout;
    cell_fault_handler *fault;
    void *user;
    // A cell may lie on many tiles. Those that failed are all kept, and others until another takes their slot.
    cell_keys failed;
    vast_cell_key *tried;
} search;

static bool try_cell(search *s, vast_cell_key key, vast_error *error) {
    vast_cell_key *slot = &s->tried[((uint64_t)key.x * 2 + (uint64_t)key.z * 257) % TRIED_SLOTS];
    if (slot->grid && cell_compare(slot, &key) == 0)
        return true;
    *slot = key;
    for (size_t i = 0; i < s->failed.count; i++)
        if (cell_compare(&s->failed.items[i], &key) == 0)
            return true;
    if (load_cell_to_check(s->ground, &key, error))
        return true;
    PUSH(s->failed, key);
    return s->fault(s->user, &key, error);
}

static bool search_tile(search *s, const vast_cell_key *tile, vast_error *error) {
    const vast_layout *layout = s->layout;
    const quad_span whole = {0, VAST_TILE_QUADS - 1};
    float heights[VAST_TILE_SAMPLES];
    TRY_VAST(s->ground->source.heights(s->ground->source.user, tile, heights, error));
    double width = layout->spacing_m * VAST_TILE_QUADS, cell_m = layout->cell_m;
    bool by_steps = cell_m < width;
    if (by_steps ? !has_steep_step(layout, heights, whole, whole) : !has_share_of_relief(layout, heights))
        return true;
    double west = layout->corner_x_m + (double)tile->x * width, north = layout->corner_z_m + (double)tile->z * width;
    for (int64_t z = (int64_t)floor(north / cell_m); (double)z * cell_m < north + width; z++)
        for (int64_t x = (int64_t)floor(west / cell_m); (double)x * cell_m < west + width; x++)
            if (!by_steps ||
                has_steep_step(layout, heights, quads_under(layout, west, x), quads_under(layout, north, z)))
                TRY(try_cell(s, (vast_cell_key){.grid = VAST_GRID_PLANTS, .x = x, .z = z}, error));
    return true;
}

bool steep_cells_load(const land_reader *ground, const vast_layout *layout, const vast_cell_range *tiles,
                      cell_fault_handler *fault, void *user, vast_error *error) {
    search s = {.ground = ground,
                .layout = layout,
                .fault = fault,
                .user = user,
                .tried = allocate(TRIED_SLOTS, sizeof *s.tried)};
    bool ok = true;
    for (int64_t z = tiles->min[2]; ok && z <= tiles->max[2]; z++)
        for (int64_t x = tiles->min[0]; ok && x <= tiles->max[0]; x++)
            ok = search_tile(&s, &(vast_cell_key){.grid = VAST_GRID_TERRAIN, .x = x, .z = z}, error);
    free(s.failed.items);
    free(s.tried);
    return ok;
}

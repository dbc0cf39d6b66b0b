// The area is halved until its shapes cannot make a cell fail, or it is one cell.
#include "world/pack_check/shaped_cells.h"
#include "base/number.h"
#include "world/shapes/shape_reach.h"

typedef struct near_shape {
    const vast_land_shape *shape;
    shape_reach reach;
} near_shape;

typedef struct cell_block {
    int64_t min[2], max[2];
} cell_block;

double rules_cell_plants(const vast_scatter_rule *rules, size_t count, double cell_m) {
    double plants = 0;
    for (size_t i = 0; i < count; i++)
        plants += ceil(rules[i].per_hectare * cell_m * cell_m / 1e4);
    return plants;
}

static bool is_safe(const shaped_search *s, const near_shape *near, size_t count) {
    shape_reach all = NO_REACH;
    for (size_t i = 0; i < count; i++)
        shape_reach_add(&all, &near[i].reach);
    return s->cell_plants * all.plant_share <= VAST_MAX_PATCH_PLANTS;
}

static bool load(shaped_search *s, const int64_t cell[2], vast_error *error) {
    vast_cell_key key = {.grid = VAST_GRID_PLANTS, .x = cell[0], .z = cell[1]};
    if (s->layout->ring_radius_m != 0) {
        int64_t period = llround(2 * M_PI * s->layout->ring_radius_m / s->layout->cell_m);
        key.x = (key.x % period + period) % period;
    }
    s->loads++;
    return load_cell_to_check(s->ground, &key, error) || s->fault(s->user, &key, error);
}

// Moves those that reach the block to the front, and counts them.
static size_t gather(const shaped_search *s, const cell_block *block, near_shape *near, size_t count) {
    const double cell_m = s->layout->cell_m, lap_m = 2 * M_PI * s->layout->ring_radius_m;
    const double west_m = (double)block->min[0] * cell_m, east_m = (double)(block->max[0] + 1) * cell_m;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const near_shape next = near[i];
        const double *box = next.reach.box, laps_m = lap_m > 0 ? ceil((west_m - box[2]) / lap_m) * lap_m : 0;
        if (box[0] + laps_m > east_m || box[2] + laps_m < west_m || box[1] > (double)(block->max[1] + 1) * cell_m ||
            box[3] < (double)block->min[1] * cell_m)
            continue;
        near[i] = near[kept];
        near[kept++] = next;
    }
    return kept;
}

static bool search_block(shaped_search *s, cell_block block, near_shape *near, size_t count, vast_error *error) {
    count = s->loads < MOST_SHAPED_LOADS ? gather(s, &block, near, count) : 0;
    if (!count || is_safe(s, near, count))
        return true;
    int axis = block.max[1] - block.min[1] > block.max[0] - block.min[0];
    if (block.min[axis] == block.max[axis])
        return load(s, block.min, error);
    cell_block rest = block;
    block.max[axis] = block.min[axis] + (block.max[axis] - block.min[axis]) / 2;
    rest.min[axis] = block.max[axis] + 1;
    return search_block(s, block, near, count, error) && search_block(s, rest, near, count, error);
}

// False if it is empty. Rules grow only on the terrain.
static bool block_of(const shaped_search *s, const double box[4], cell_block *block) {
    const vast_layout *layout = s->layout;
    double terrain[4];
    terrain_bounds(layout, terrain);
    for (size_t axis = 0; axis < 2; axis++) {
        double from_m = fmax(fmax(box[axis], s->area[axis]), terrain[axis]),
               to_m = fmin(fmin(box[axis + 2], s->area[axis + 2]), terrain[axis + 2]);
        if (!(from_m <= to_m))
            return false;
        block->min[axis] = (int64_t)clamp(floor(from_m / layout->cell_m), -0x1p60, 0x1p60);
        block->max[axis] = (int64_t)clamp(floor(to_m / layout->cell_m), -0x1p60, 0x1p60);
    }
    return true;
}

bool shaped_cells_load(shaped_search *search, vast_error *error) {
    ARRAY(near_shape) near = {0};
    shape_reach all = NO_REACH;
    for (size_t i = 0; i < search->shape_count; i++) {
        const near_shape next = {&search->shapes[i], shape_reach_of(&search->shapes[i])};
        shape_reach_add(&all, &next.reach);
        if (!shape_reach_is_empty(&next.reach))
            PUSH(near, next);
    }
    cell_block block;
    bool ok = !block_of(search, all.box, &block) || search_block(search, block, near.items, near.count, error);
    free(near.items);
    return ok;
}

// The area is halved until its shapes cannot make a cell fail, or it is one cell.
#include "world/pack_check/shaped_cells.h"
#include "base/number.h"
#include "world/shapes/shape_reach.h"

// A fade is half as steep again in its middle, and a cell's diagonal is longer than its side.
#define STEEPEST_FADE (1.5 * M_SQRT2)

enum { FIRST_EDGES = 16, MOST_TILES_READ = 64 };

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

// A shape moves the ground by no more than the span of all, and within a cell by a part of that if it fades slowly.
static bool is_safe(const shaped_search *s, const near_shape *near, size_t count, double low_m, double high_m) {
    shape_reach all = NO_REACH;
    double relief_m = high_m - low_m;
    for (size_t i = 0; i < count; i++)
        shape_reach_add(&all, &near[i].reach);
    shape_reach_widen(&all, &low_m, &high_m);
    for (size_t i = 0; i < count; i++) {
        const vast_land_shape *shape = near[i].shape;
        bool sets_height = shape->effects & (VAST_EFFECT_LEVEL | VAST_EFFECT_SMOOTH | VAST_EFFECT_GRADE);
        double share = shape->falloff_m > 0 ? fmin(STEEPEST_FADE * s->layout->cell_m / shape->falloff_m, 1) : 1;
        // These two bring in the ground from round about.
        if (shape->effects & (VAST_EFFECT_SMOOTH | VAST_EFFECT_GRADE) && shape->smooth_m > s->layout->cell_m)
            relief_m += s->high_m - s->low_m, low_m = fmin(low_m, s->low_m), high_m = fmax(high_m, s->high_m);
        relief_m += share * (sets_height ? high_m - low_m : near[i].reach.down_m + near[i].reach.up_m);
    }
    return fmin(relief_m, high_m - low_m) < DOUBTFUL_RELIEF_M &&
           s->cell_plants * all.plant_share <= VAST_MAX_PATCH_PLANTS;
}

// Of the tiles under a cell and its neighbours. It leaves them as they are where that would be slower than a load.
static bool narrow_heights(const shaped_search *s, const int64_t cell[2], double *low_m, double *high_m,
                           vast_error *error) {
    const vast_layout *layout = s->layout;
    const vast_land_source *source = &s->ground->source;
    const double width_m = layout->spacing_m * VAST_TILE_QUADS, corner[] = {layout->corner_x_m, layout->corner_z_m};
    vast_cell_range all;
    if (!source->heights || layout->ring_radius_m != 0 || pow(3 * layout->cell_m / width_m + 2, 2) > MOST_TILES_READ)
        return true;
    TRY_VAST(vast_layout_tiles(layout, 0, &all, error));
    cell_block tiles;
    for (size_t axis = 0; axis < 2; axis++) {
        double first = (double)all.min[2 * axis], last = (double)all.max[2 * axis],
               from_m = (double)(cell[axis] - 1) * layout->cell_m - corner[axis];
        tiles.min[axis] = (int64_t)clamp(floor(from_m / width_m), first, last);
        tiles.max[axis] = (int64_t)clamp(floor((from_m + 3 * layout->cell_m) / width_m), first, last);
    }
    float heights[VAST_TILE_SAMPLES];
    *low_m = INFINITY, *high_m = -INFINITY;
    for (vast_cell_key key = {.grid = VAST_GRID_TERRAIN, .z = tiles.min[1]}; key.z <= tiles.max[1]; key.z++)
        for (key.x = tiles.min[0]; key.x <= tiles.max[0]; key.x++) {
            TRY_VAST(source->heights(source->user, &key, heights, error));
            for (size_t i = 0; i < VAST_TILE_SAMPLES; i++)
                *low_m = heights[i] < *low_m ? heights[i] : *low_m,
                *high_m = heights[i] > *high_m ? heights[i] : *high_m;
        }
    return true;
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
    double low_m = s->low_m, high_m = s->high_m;
    if (!count || is_safe(s, near, count, low_m, high_m))
        return true;
    int axis = block.max[1] - block.min[1] > block.max[0] - block.min[0];
    if (block.min[axis] == block.max[axis])
        return narrow_heights(s, block.min, &low_m, &high_m, error) &&
               (is_safe(s, near, count, low_m, high_m) || load(s, block.min, error));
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

// A large shape's box is mostly flat ground, so the limit could come before its edge does.
static bool search_edges(shaped_search *s, near_shape *near, size_t count, vast_error *error) {
    double spots[FIRST_EDGES][4];
    size_t found = 0;
    for (size_t i = 0; i < count && found < FIRST_EDGES; i++) {
        const vast_land_shape *shape = near[i].shape;
        const double *box = near[i].reach.box, cell_m = s->layout->cell_m;
        vast_land_point edge = shape->point_count ? *shape->points : (vast_land_point){0};
        for (size_t j = 1; j < shape->point_count; j++)
            edge = shape->points[j].x_m > edge.x_m ? shape->points[j] : edge;
        double x_m = vast_fixed_to_double(shape->anchor.x) + edge.x_m + shape->radius_m + shape->falloff_m / 2,
               z_m = vast_fixed_to_double(shape->anchor.z) + edge.z_m, *spot = spots[found];
        spot[0] = x_m - cell_m, spot[1] = z_m - 8 * cell_m, spot[2] = x_m + cell_m, spot[3] = z_m + 8 * cell_m;
        found += (box[2] - box[0]) * (box[3] - box[1]) > MOST_SHAPED_LOADS * cell_m * cell_m &&
                 !is_safe(s, &near[i], 1, s->low_m, s->high_m);
    }
    cell_block block;
    for (size_t i = 0; i < found; i++)
        TRY(!block_of(s, spots[i], &block) || search_block(s, block, near, count, error));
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
    bool ok = !block_of(search, all.box, &block) || (search_edges(search, near.items, near.count, error) &&
                                                     search_block(search, block, near.items, near.count, error));
    free(near.items);
    return ok;
}

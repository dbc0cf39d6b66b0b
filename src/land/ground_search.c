// It goes down the quadtree from the top, whether the tiles on the way are loaded or not.
#include "land/ground_search.h"
#include "land/descent.h"
#include "land/relief.h"
#include "space/fixed.h"

// No ground is taken to be higher or lower than this, until some that is has loaded.
#define FARTHEST_GROUND_M 1e5
// Between a coarse tile's samples, the finest ground is taken to stay within so many of their spacings of them, or
// within VASTI_UNSEEN_M if that is more.
#define STEEPEST 2.0
// Each bit is a quarter of a tile, counted along X first.
enum { WHOLE_TILE = 15, MOST_VISITS = 1 << 20, MOST_BALLS = 8 };
// The children of any tile within this have indices that fit.
#define LAST_PARENT (INT64_C(1) << 61)

typedef struct walk {
    vasti_ground_search *search;
    vast_pos flat; // The ball's centre.
    double height_m, radius_m;
    double outer_m; // With the fringe.
    double squeeze; // Takes a way along flat X to no more than the true one.
    bool may_split;
    // What the shapes round the ball may do to the ground, once that has been asked.
    bool knows_shapes;
    double shaped_low_m, shaped_high_m, lowered_m, raised_m;
    size_t visits;
    vast_error *error;
} walk;

typedef struct node {
    vast_cell_key key;
    double x_m, z_m, width_m; // Its corner is measured from the ball.
    const vasti_tile *tile;   // NULL if it is not loaded.
    const struct node *parent;
} node;

static double square_gap(const walk *w, double x_m, double z_m, double width_m) {
    const double across = vasti_axis_gap(x_m, width_m) * w->squeeze, along = vasti_axis_gap(z_m, width_m);
    return across * across + along * along;
}

static bool is_within(const walk *w, double x_m, double z_m, double width_m, double reach_m) {
    return square_gap(w, x_m, z_m, width_m) <= reach_m * reach_m;
}

static void watch(const walk *w, const node *n) {
    if (w->search->watch)
        vasti_tile_watch_add(w->search->watch, w->search->terrain, &n->key);
}

// Of the samples from `first` to `last`, along X and along Z.
static void measure(const vasti_tile *tile, const int first[2], const int last[2], double *low_m, double *high_m) {
    float low = INFINITY, high = -INFINITY;
    for (int j = first[1]; j <= last[1]; j++)
        for (int i = first[0]; i <= last[0]; i++) {
            low = vasti_minf(low, vasti_tile_height(tile->heights, i, j));
            high = vasti_maxf(high, vasti_tile_height(tile->heights, i, j));
        }
    *low_m = low;
    *high_m = high;
}

// From the ball's centre up or down to ground between two heights.
static double height_gap(const walk *w, const vasti_tile *tile, double low_m, double high_m) {
    const vasti_ground_search *s = w->search;
    high_m += vasti_surface_sag(&s->terrain->tiling.surface, vasti_tile_spacing(s->terrain, tile->key.level));
    if (s->headroom_m > 0 && s->land && vasti_land_loaded(s->land, &tile->key)->stands_for_none)
        high_m += VASTI_HIGHEST_ELEVATION_M;
    return vasti_max(vasti_max(w->height_m - high_m, low_m - w->height_m) - s->headroom_m, 0);
}

// ---- Judging by coarse tiles

static bool note_shape(void *user, vasti_land_shape *shape) {
    walk *w = user;
    if (shape->desc.effects & VAST_EFFECT_LEVEL) {
        w->shaped_low_m = vasti_min(w->shaped_low_m, shape->desc.level_m);
        w->shaped_high_m = vasti_max(w->shaped_high_m, shape->desc.level_m);
    }
    if (shape->desc.effects & VAST_EFFECT_RAISE) {
        w->lowered_m += vasti_max(-shape->desc.raise_m, 0);
        w->raised_m += vasti_max(shape->desc.raise_m, 0);
    }
    return true;
}

// A tower may stand between a coarse tile's samples.
static void learn_shapes(walk *w) {
    const vast_land *land = w->search->land;
    const double reach_m = w->radius_m / w->squeeze;
    vasti_site site;
    w->knows_shapes = true;
    if (land && land->shapes->root && vasti_site_locate(&land->shapes->lattice, &w->flat, &site, NULL) == VAST_OK)
        vasti_shape_set_search(land->shapes, vasti_site_moved(&land->shapes->lattice, site, -reach_m, -reach_m),
                               2 * reach_m, 1, note_shape, w);
}

// Whether a loaded tile shows that the finest ground in it is far from the ball.
static bool is_clear_of(walk *w, const node *n) {
    const double spacing_m = n->width_m / VAST_TILE_QUADS, corner_m[2] = {n->x_m, n->z_m},
                 reach_m[2] = {w->radius_m / w->squeeze, w->radius_m};
    int first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = (int)vasti_clamp(floor((-reach_m[axis] - corner_m[axis]) / spacing_m), 0, VAST_TILE_QUADS);
        last[axis] = (int)vasti_clamp(ceil((reach_m[axis] - corner_m[axis]) / spacing_m), 0, VAST_TILE_QUADS);
    }
    double low_m, high_m;
    measure(n->tile, first, last, &low_m, &high_m);
    if (!w->knows_shapes)
        learn_shapes(w);
    const double unseen_m = vasti_max(STEEPEST * spacing_m, VASTI_UNSEEN_M);
    return height_gap(w, n->tile, vasti_min(low_m - unseen_m, w->shaped_low_m) - w->lowered_m,
                      vasti_max(high_m + unseen_m, w->shaped_high_m) + w->raised_m) > w->radius_m;
}

// For finest ground that is not loaded.
static void note_missing(walk *w, const node *n) {
    if (!is_within(w, n->x_m, n->z_m, n->width_m, w->radius_m)) {
        watch(w, n);
        return;
    }
    for (const node *above = n->parent; above; above = above->parent)
        if (above->tile && is_clear_of(w, above)) {
            w->search->is_guessed = true;
            watch(w, above);
            return;
        }
    w->search->lacks = true;
    watch(w, n);
}

// ---- The finest tiles

static vast_result take_blocks(walk *w, const node *n, unsigned quarters) {
    vasti_ground_search *s = w->search;
    const double side_m = n->width_m / VASTI_BLOCKS_A_SIDE;
    watch(w, n);
    for (int block = 0; block < VAST_TILE_BLOCKS; block++) {
        const int i = block % VASTI_BLOCKS_A_SIDE, j = block / VASTI_BLOCKS_A_SIDE;
        const double along = square_gap(w, n->x_m + i * side_m, n->z_m + j * side_m, side_m);
        if (!(quarters >> (j / 2 * 2 + i / 2) & 1) || along > w->outer_m * w->outer_m || (s->is_near && !s->take))
            continue;
        const int first[2] = {i * VASTI_BLOCK_QUADS, j * VASTI_BLOCK_QUADS},
                  last[2] = {first[0] + VASTI_BLOCK_QUADS, first[1] + VASTI_BLOCK_QUADS};
        double low_m, high_m;
        measure(n->tile, first, last, &low_m, &high_m);
        const double up = height_gap(w, n->tile, low_m, high_m), gap_m = sqrt(along + up * up) - w->radius_m;
        s->is_near |= gap_m <= 0;
        if (s->take && gap_m <= s->fringe_m)
            VASTI_TRY(s->take(s->user, n->tile, block, gap_m));
    }
    return VAST_OK;
}

// Of a level from 0 up.
static bool exists(const walk *w, uint32_t level, int64_t x, int64_t z) {
    const vast_cell_range *range = w->search->land ? &w->search->land->streamer->layers[level].range : NULL;
    return !range || (x >= range->min[0] && x <= range->max[0] && z >= range->min[2] && z <= range->max[2]);
}

// The quarters of a tile whose ground is on finer tiles. Until a shape is in the land, the ground is the old.
static unsigned finer_quarters(const walk *w, const node *n) {
    const vasti_ground_search *s = w->search;
    const vast_cell_key *key = &n->key;
    if (key->x <= -LAST_PARENT || key->x >= LAST_PARENT || key->z <= -LAST_PARENT || key->z >= LAST_PARENT)
        return 0;
    if (vasti_level(key) > 0)
        return exists(w, key->level - 1, 2 * key->x, 2 * key->z) ? WHOLE_TILE : 0;
    if (w->may_split && vasti_descent_goes_below(s->land, key) && !vasti_land_split_is_new(s->land, key))
        return WHOLE_TILE;
    if (!vasti_terrain_is_finer_in(s->terrain, key->level, key->x, key->z))
        return 0;
    unsigned quarters = 0;
    for (int i = 0; i < 4; i++) {
        const vast_cell_key child = vasti_child_key(key, i);
        if (vasti_terrain_tile(s->terrain, child.level, child.x, child.z) ||
            vasti_terrain_is_finer_in(s->terrain, child.level, child.x, child.z))
            quarters |= 1u << i;
    }
    return quarters;
}

static vast_result too_many_tiles(const walk *w) {
    return vasti_fail(w->error, VAST_ERR_LIMIT, "a reach of %g m spans more than %d tiles", w->radius_m, MOST_VISITS);
}

// NOLINTNEXTLINE(misc-no-recursion): once for each level.
static vast_result visit(walk *w, node *n) {
    vasti_ground_search *s = w->search;
    if (!is_within(w, n->x_m, n->z_m, n->width_m, w->outer_m))
        return VAST_OK;
    if (++w->visits > MOST_VISITS)
        return too_many_tiles(w);
    n->tile = vasti_terrain_tile(s->terrain, n->key.level, n->key.x, n->key.z);
    const unsigned finer = s->level && n->key.level == s->level ? 0 : finer_quarters(w, n);
    if (s->level && !finer) {
        watch(w, n);
        s->lacks |= !n->tile;
        s->is_near |= n->tile && !is_clear_of(w, n);
        return VAST_OK;
    }
    // Above all that has ever loaded, there is nothing finer to find.
    if (!s->level && finer && n->tile && height_gap(w, n->tile, -HUGE_VAL, s->terrain->highest_m) > w->outer_m &&
        is_clear_of(w, n)) {
        s->is_guessed = true;
        watch(w, n);
        return VAST_OK;
    }
    if (finer != WHOLE_TILE && n->tile)
        VASTI_TRY(take_blocks(w, n, WHOLE_TILE & ~finer));
    else if (!finer)
        note_missing(w, n);
    for (int i = 0; finer && i < 4; i++) {
        const double half_m = n->width_m / 2;
        node child = {vasti_child_key(&n->key, i), n->x_m + (i % 2 ? half_m : 0), n->z_m + (i / 2 ? half_m : 0), half_m,
                      .parent = n};
        if (finer >> i & 1 || !n->tile)
            VASTI_TRY(visit(w, &child));
    }
    return VAST_OK;
}

static vast_result visit_top_tiles(walk *w, const vasti_tiling *tiling) {
    const vast_terrain *terrain = w->search->terrain;
    const uint32_t level = terrain->levels - 1;
    const double width_m = vasti_tile_width(terrain, level);
    vast_cell_key home;
    vast_dvec3 at;
    // There is no ground past the last 64-bit tile.
    if (vasti_tiling_locate(tiling, level, &w->flat, &home, &at) != VAST_OK)
        return VAST_OK;
    const double across_m = w->outer_m / w->squeeze, first_x = floor((at.x - across_m) / width_m),
                 last_x = floor((at.x + across_m) / width_m), first_z = floor((at.z - w->outer_m) / width_m),
                 last_z = floor((at.z + w->outer_m) / width_m);
    if (!((last_x - first_x + 1) * (last_z - first_z + 1) <= MOST_VISITS))
        return too_many_tiles(w);
    for (int64_t j = (int64_t)first_z; j <= (int64_t)last_z; j++)
        for (int64_t i = (int64_t)first_x; i <= (int64_t)last_x; i++) {
            node top = {.x_m = (double)i * width_m - at.x, .z_m = (double)j * width_m - at.z, .width_m = width_m};
            if (vasti_tiling_neighbour(tiling, &home, i, j, &top.key, NULL) && exists(w, level, top.key.x, top.key.z))
                VASTI_TRY(visit(w, &top));
        }
    return VAST_OK;
}

vast_result vasti_search_ground(vasti_ground_search *search, const vast_pos *centre, double radius_m,
                                vast_error *error) {
    const vast_terrain *terrain = search->terrain;
    const vasti_tiling *tiling = search->land ? &search->land->tiles : &terrain->tiling;
    walk w = {.search = search,
              .radius_m = radius_m,
              .outer_m = radius_m + search->fringe_m,
              .may_split = search->land && vasti_land_may_split(search->land),
              .shaped_low_m = HUGE_VAL,
              .shaped_high_m = -HUGE_VAL,
              .error = error};
    if (!vasti_pos_valid(centre))
        return vasti_fail(error, VAST_ERR_RANGE, "an actor is " VASTI_RANGE_TEXT);
    if (vast_surface_flatten(&tiling->surface, centre, &w.flat, NULL) != VAST_OK)
        return VAST_OK;
    w.height_m = vast_fixed_to_double(w.flat.y);
    if (fabs(w.height_m) - w.outer_m - search->headroom_m >
        vasti_max(FARTHEST_GROUND_M, vasti_maxf(terrain->highest_m, -terrain->lowest_m))) {
        search->is_guessed = true;
        return VAST_OK;
    }
    const double ball_m = vasti_max(w.outer_m, 1e-3);
    w.squeeze = ball_m / vasti_surface_reach(&tiling->surface, w.height_m, ball_m).x;
    return visit_top_tiles(&w, tiling);
}

vast_result vasti_search_ground_along(vasti_ground_search *search, const vast_pos *from, vast_dvec3 travel_m,
                                      double radius_m, vast_error *error) {
    const double length_m = vasti_length(travel_m);
    const int count = length_m <= 2 * radius_m ? 1 : (int)vasti_min(ceil(length_m / (2 * radius_m)), MOST_BALLS);
    for (int i = 0; i < count; i++) {
        const vast_dvec3 way = vasti_scale(travel_m, (i + 0.5) / count);
        vast_pos centre;
        if (vast_pos_add(from, &way, &centre) != VAST_OK)
            return vasti_fail(error, VAST_ERR_RANGE, "an actor is " VASTI_RANGE_TEXT);
        VASTI_TRY(vasti_search_ground(search, &centre, radius_m + length_m / (2 * count), error));
    }
    return VAST_OK;
}

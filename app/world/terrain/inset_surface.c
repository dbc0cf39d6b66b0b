// The files of one level make a layer, which lies on the coarser layers and the base. Where it has a height, that is
// the ground's. Elsewhere the ground under it is lifted by what the layer lifts it nearby: the push of pull-push
// (Gortler et al., "The Lumigraph", 1996), with quadratic B-splines, from a top level at which the lift fades to
// nothing. A height thus depends only on the data within `inset_reach` for each layer, and not on what else has been
// asked.
#include "world/terrain/inset_surface.h"
#include "base/number.h"
#include "base/scratch.h"
#include "world/terrain/block_map.h"
#include "world/terrain/insets.h"

#include <string.h>

// Places are counted in samples of the finest level that there can be.
enum { FINEST = VAST_MAX_FINE_LEVELS, MOST_DEPTH = FINEST + MOST_BLEND_LEVEL };
enum { SAMPLE_BITS = 8, SAMPLE_SIDE = 1 << SAMPLE_BITS, CELL_BITS = 5, CELL_SIDE = 1 << CELL_BITS, PAGE_BLOCKS = 16 };
_Static_assert(SAMPLE_SIDE == (int)BASE_BLOCK_SIDE, "a change to a file is taken to reach one such block");
#define BLOCK_FLOATS ((size_t)SAMPLE_SIDE * SAMPLE_SIDE)
#define PAGE_BYTES (PAGE_BLOCKS * BLOCK_FLOATS * sizeof(float))

// A square of 2^depth samples of a layer.
typedef struct cell {
    float lift_m; // The mean over all of them, with a void as zero.
    float share;  // Of them that have a height. Negative until it is known.
    int top;      // The highest level at which it counts: lower on a coarser inset than on the base.
} cell;

typedef struct layer {
    int level, blend_level; // The second is for what lies on it.
    bool *chosen;
    mosaic files;
    sample_boxes boxes;
    size_t last_met;                  // Of the boxes.
    block_map blocks[MOST_DEPTH + 1]; // Of samples at depth 0, and then of cells.
} layer;

struct inset_surface {
    base_grid *base;
    int64_t lap; // The base's columns once round a ring. Otherwise zero.
    double reach;
    int base_blend_level;
    layer layers[FINEST];
    size_t layer_count;
    ARRAY(float *) pages;
    size_t block_count;
    uint64_t drawn_count;
};

static void add_layer(inset_surface *s, int level) {
    const terrain_source *source = &s->base->source;
    const world *w = source->w;
    layer *l = &s->layers[s->layer_count];
    *l = (layer){.level = level,
                 .blend_level = inset_blend_level(&source->layout, level),
                 .chosen = allocate(w->rasters.count, sizeof *l->chosen)};
    l->files = (mosaic){.w = w, .footprints = source->footprints, .chosen = l->chosen};
    for (size_t i = 0; i < w->rasters.count; i++) {
        l->chosen[i] = inset_level(w, i, &source->layout) == level;
        for (int laps = -(s->lap > 0); l->chosen[i] && laps <= (s->lap > 0); laps++) {
            sample_box box;
            inset_file_box(w, &source->footprints[i].extent, &source->layout, box.at);
            box.at[0] += (double)(laps * s->lap), box.at[2] += (double)(laps * s->lap);
            PUSH(l->boxes, box);
        }
    }
    if (l->boxes.count)
        s->layer_count++;
    else
        free(l->chosen);
}

inset_surface *inset_surface_create(base_grid *base) {
    inset_surface *s = allocate(1, sizeof *s);
    s->base = base;
    s->reach = inset_reach(&base->source.layout);
    s->base_blend_level = inset_blend_level(&base->source.layout, 0);
    s->lap = base->source.layout.ring_radius_m > 0 ? (int64_t)base->source.layout.columns - 1 : 0;
    for (int level = -1; level >= -FINEST; level--)
        add_layer(s, level);
    return s;
}

void inset_surface_destroy(inset_surface *s) {
    if (!s)
        return;
    for (layer *l = s->layers; l < s->layers + s->layer_count; l++) {
        for (int depth = 0; depth <= MOST_DEPTH; depth++) {
            for (size_t i = 0; depth > 0 && i < l->blocks[depth].capacity; i++)
                free(l->blocks[depth].slots[i].block);
            free(l->blocks[depth].slots);
        }
        mosaic_close(&l->files);
        free(l->chosen);
        free(l->boxes.items);
    }
    for (size_t i = 0; i < s->pages.count; i++)
        scratch_unmap(s->pages.items[i], PAGE_BYTES);
    free(s->pages.items);
    free(s);
}

// ---- A layer's own heights

// Whether a square of the base's columns and rows meets one of the layer's files.
static bool meets(layer *l, double column, double row, double side) {
    const double square[] = {column, row, column + side, row + side};
    for (size_t tried = 0; tried < l->boxes.count; tried++, l->last_met = (l->last_met + 1) % l->boxes.count)
        if (boxes_meet(square, l->boxes.items[l->last_met].at))
            return true;
    return false;
}

// NULL if it has only voids.
static float *draw_block(inset_surface *s, layer *l, int64_t x, int64_t z) {
    const terrain_source *source = &s->base->source;
    vast_error *fault = &s->base->fault;
    double side = ldexp(SAMPLE_SIDE, l->level);
    if (fault->code || !meets(l, (double)x * side, (double)z * side, side))
        return NULL;
    if (s->block_count == s->pages.count * PAGE_BLOCKS) {
        float *page = scratch_map(source->scratch, PAGE_BYTES, fault);
        if (!page)
            return NULL;
        PUSH(s->pages, page);
    }
    map_grid grid =
        map_grid_at(source->w, &source->layout, l->level, x * SAMPLE_SIDE, z * SAMPLE_SIDE, SAMPLE_SIDE, SAMPLE_SIDE);
    grid.heights = s->pages.items[s->pages.count - 1] + s->block_count % PAGE_BLOCKS * BLOCK_FLOATS;
    s->drawn_count += BLOCK_FLOATS;
    if (!mosaic_draw(&l->files, &grid, fault))
        return NULL;
    for (size_t i = 0; i < BLOCK_FLOATS; i++)
        if (!isnan(grid.heights[i])) {
            s->block_count++;
            return grid.heights;
        }
    return NULL;
}

static int64_t wrapped(int64_t index, int64_t period) {
    return period ? (index % period + period) % period : index;
}

// NaN where it has none.
static float own_height(inset_surface *s, layer *l, int64_t column, int64_t row) {
    column = wrapped(column, s->lap << -l->level);
    int64_t x = column >> SAMPLE_BITS, z = row >> SAMPLE_BITS;
    const block_slot *slot = block_map_find(&l->blocks[0], x, z);
    float *block = slot ? slot->block : draw_block(s, l, x, z);
    if (!slot)
        block_map_put(&l->blocks[0], x, z, block);
    return block ? block[(row & (SAMPLE_SIDE - 1)) * SAMPLE_SIDE + (column & (SAMPLE_SIDE - 1))] : NAN;
}

// ---- The blend

// Of the base and this many layers.
static double surface_at(inset_surface *s, size_t layer_count, int64_t x, int64_t z);

static double height_under(inset_surface *s, const layer *l, int64_t column, int64_t row) {
    int64_t step = INT64_C(1) << (FINEST + l->level);
    return surface_at(s, (size_t)(l - s->layers), column * step, row * step);
}

static int blend_level_at(inset_surface *s, layer *l, int64_t column, int64_t row) {
    for (size_t i = (size_t)(l - s->layers); i-- > 0;) {
        int shift = s->layers[i].level - l->level;
        if (!isnan(own_height(s, &s->layers[i], column >> shift, row >> shift)))
            return s->layers[i].blend_level;
    }
    return s->base_blend_level;
}

static cell *cell_slot(layer *l, int depth, int64_t column, int64_t row) {
    const block_slot *slot = block_map_find(&l->blocks[depth], column >> CELL_BITS, row >> CELL_BITS);
    cell *block = slot ? slot->block : allocate((size_t)CELL_SIDE * CELL_SIDE, sizeof *block);
    if (!slot) {
        for (int i = 0; i < CELL_SIDE * CELL_SIDE; i++)
            block[i].share = -1;
        block_map_put(&l->blocks[depth], column >> CELL_BITS, row >> CELL_BITS, block);
    }
    return &block[(row & (CELL_SIDE - 1)) * CELL_SIDE + (column & (CELL_SIDE - 1))];
}

static cell cell_at(inset_surface *s, layer *l, int depth, int64_t column, int64_t row) {
    const cell empty = {.top = -FINEST};
    if (depth == 0) {
        float height = own_height(s, l, column, row);
        return isnan(height)
                   ? empty
                   : (cell){(float)(height - height_under(s, l, column, row)), 1, blend_level_at(s, l, column, row)};
    }
    cell *known = cell_slot(l, depth, column, row), sum = empty;
    if (known->share >= 0)
        return *known;
    double side = ldexp(1, l->level + depth);
    bool has_files = meets(l, (double)column * side, (double)row * side, side);
    for (int i = 0; has_files && i < 4; i++) {
        cell part = cell_at(s, l, depth - 1, 2 * column + i % 2, 2 * row + i / 2);
        sum.lift_m += part.lift_m / 4, sum.share += part.share / 4;
        sum.top = part.top > sum.top ? part.top : sum.top;
    }
    return *known = sum;
}

static void spline_weights(int64_t sample, int depth, double weights[3]) {
    double t = ((double)(sample & ((1 << depth) - 1)) + 0.5) / (1 << depth);
    weights[0] = (1 - t) * (1 - t) / 2, weights[1] = 0.5 + t * (1 - t), weights[2] = t * t / 2;
}

// A cell with any height at all counts in full, so that a small file, or a thin one, is blended as widely as any.
static double lift_at(inset_surface *s, layer *l, int64_t column, int64_t row) {
    double lift_m = 0;
    for (int depth = s->base_blend_level - l->level; depth > 0; depth--) {
        double across[3], down[3], sum_m = 0, share = 0, nearness = 0;
        bool has_any = false;
        spline_weights(column, depth, across);
        spline_weights(row, depth, down);
        for (int j = 0; j < 3; j++)
            for (int i = 0; i < 3; i++) {
                cell each = cell_at(s, l, depth, (column >> depth) + i - 1, (row >> depth) + j - 1);
                has_any |= each.share > 0;
                double weight = each.top >= l->level + depth ? across[i] * down[j] : 0;
                sum_m += weight * each.lift_m, share += weight * each.share, nearness += weight;
            }
        if (!has_any)
            break;
        double farness = 1 - nearness;
        lift_m = share > 0 ? mix(sum_m / share, lift_m, farness * farness * farness) : lift_m;
    }
    return lift_m;
}

// `l` is NULL for the base.
static double sample_at(inset_surface *s, layer *l, int64_t column, int64_t row) {
    if (!l)
        return base_grid_at(s->base, column, row);
    float own = own_height(s, l, column, row);
    return !isnan(own) ? own : height_under(s, l, column, row) + lift_at(s, l, column, row);
}

// Between samples, it is the triangles of a tile.
static double surface_at(inset_surface *s, size_t layer_count, int64_t x, int64_t z) {
    const double unit = 1.0 / (1 << FINEST);
    while (layer_count &&
           !meets(&s->layers[layer_count - 1], (double)x * unit - s->reach, (double)z * unit - s->reach, 2 * s->reach))
        layer_count--;
    layer *l = layer_count ? &s->layers[layer_count - 1] : NULL;
    int bits = FINEST + (l ? l->level : 0);
    int64_t column = x >> bits, row = z >> bits, step = INT64_C(1) << bits;
    double u = (double)(x & (step - 1)) / (double)step, v = (double)(z & (step - 1)) / (double)step;
    double first = sample_at(s, l, column, row), height = first;
    if (u != v)
        height += fabs(u - v) * (sample_at(s, l, column + (u > v), row + (u < v)) - first);
    if (u > 0 && v > 0)
        height += fmin(u, v) * (sample_at(s, l, column + 1, row + 1) - first);
    return height;
}

float inset_surface_at(inset_surface *s, int level, int64_t column, int64_t row) {
    int64_t step = INT64_C(1) << (FINEST + level);
    return (float)surface_at(s, s->layer_count, wrapped(column * step, s->lap << FINEST), row * step);
}

bool inset_surface_changes(const inset_surface *s, const double box[4]) {
    const double reach[] = {box[0] - s->reach, box[1] - s->reach, box[2] + s->reach, box[3] + s->reach};
    for (const layer *l = s->layers; l < s->layers + s->layer_count; l++)
        for (size_t i = 0; i < l->boxes.count; i++)
            if (boxes_meet(reach, l->boxes.items[i].at))
                return true;
    return false;
}

uint64_t inset_surface_drawn(const inset_surface *s) {
    return s->drawn_count;
}

#include "world/terrain/base_grid.h"
#include "base/scratch.h"
#include "world/terrain/insets.h"
#include "world/terrain/ring_seam.h"
#include "world/terrain/voids.h"

#include <math.h>
#include <string.h>

enum { SIDE = BASE_BLOCK_SIDE, HELD_SAMPLES = 16 };

static mosaic files_of(const base_grid *g) {
    const terrain_source *s = &g->source;
    return (mosaic){
        .w = s->w, .footprints = s->footprints, .chosen = g->chosen, .as_version_1 = s->w->terrain_version < 2};
}

bool base_grid_open(base_grid *g, const terrain_source *source, vast_error *error) {
    const world *w = source->w;
    *g = (base_grid){.source = *source,
                     .chosen = allocate(w->rasters.count, sizeof *g->chosen),
                     .only_whole = w->ring_radius_m > 0 || w->terrain_version < 2,
                     .across = (source->layout.columns + SIDE - 1) / SIDE,
                     .down = (source->layout.rows + SIDE - 1) / SIDE};
    g->blocks = allocate(g->across * g->down, sizeof *g->blocks);
    bool any = false;
    for (size_t i = 0; i < w->rasters.count; i++)
        any |= g->chosen[i] = inset_level(w, i, &source->layout) == 0;
    // A ring may have nothing but insets, and the rest of its floor then follows from their edges.
    if (!any)
        memset(g->chosen, true, w->rasters.count);
    g->files = files_of(g);
    return w->ring_radius_m > 0 || gaps_find_region(w, source->footprints, &g->region, error);
}

static size_t byte_count(const base_grid *g) {
    return g->source.layout.columns * g->source.layout.rows * sizeof *g->heights;
}

void base_grid_close(base_grid *g) {
    for (size_t i = 0; i < g->across * g->down; i++)
        free(g->blocks[i].heights);
    mosaic_close(&g->files);
    scratch_unmap(g->heights, byte_count(g));
    free(g->blocks);
    free(g->chosen);
    free(g->edge_sums);
}

// ---- Drawing

map_grid base_grid_block(const base_grid *g, size_t index) {
    const vast_layout *layout = &g->source.layout;
    size_t column = index % g->across * SIDE, row = index / g->across * SIDE;
    return map_grid_at(g->source.w, layout, 0, (int64_t)column, (int64_t)row,
                       (int)fmin((double)(layout->columns - column), SIDE),
                       (int)fmin((double)(layout->rows - row), SIDE));
}

static bool draw_block(base_grid *g, mosaic *files, size_t index, vast_error *error) {
    base_block *block = &g->blocks[index];
    if (block->heights)
        return true;
    map_grid grid = base_grid_block(g, index);
    size_t count = (size_t)grid.columns * (size_t)grid.rows, voids = 0;
    grid.heights = allocate(count, sizeof *grid.heights);
    if (!mosaic_draw(files, &grid, error)) {
        free(grid.heights);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        voids += isnan(grid.heights[i]) != 0;
    *block = (base_block){grid.heights, voids == count ? BLOCK_ALL_VOIDS : voids ? BLOCK_SOME_VOIDS : BLOCK_NO_VOIDS};
    return true;
}

static void move_block(base_grid *g, size_t index, float *whole) {
    map_grid grid = base_grid_block(g, index);
    size_t columns = g->source.layout.columns, width = (size_t)grid.columns;
    float *corner = whole + index / g->across * SIDE * columns + index % g->across * SIDE;
    for (size_t row = 0; row < (size_t)grid.rows; row++)
        memcpy(corner + row * columns, g->blocks[index].heights + row * width, width * sizeof *corner);
    free(g->blocks[index].heights);
    g->blocks[index].heights = NULL;
}

// Each band of blocks is one job, which opens its own files.
typedef struct drawing {
    base_grid *g;
    const bool *wanted; // NULL: all of them, into `whole`.
    float *whole;
    size_t band_count;
    vast_error *faults; // For each band.
} drawing;

static void draw_band(void *context, size_t band) {
    const drawing *d = context;
    mosaic files = files_of(d->g);
    size_t count = d->g->across * d->g->down;
    for (size_t i = count * band / d->band_count; i < count * (band + 1) / d->band_count; i++) {
        if (d->wanted && !d->wanted[i])
            continue;
        vast_error error;
        if (!draw_block(d->g, &files, i, &error)) {
            d->faults[band] = error;
            break;
        }
        if (d->whole)
            move_block(d->g, i, d->whole);
    }
    mosaic_close(&files);
}

uint64_t base_grid_drawn(const base_grid *g) {
    uint64_t count = 0;
    for (size_t i = 0; i < g->across * g->down; i++) {
        map_grid grid = base_grid_block(g, i);
        count += g->heights || g->blocks[i].heights ? (uint64_t)grid.columns * (uint64_t)grid.rows : 0;
    }
    return count;
}

static bool draw_bands(drawing d, vast_error *error) {
    thread_pool *workers = d.g->source.workers;
    d.band_count = workers ? 2 * (size_t)processor_count() : 1;
    d.faults = allocate(d.band_count, sizeof *d.faults);
    if (workers)
        thread_pool_run(workers, d.band_count, draw_band, &d);
    else
        draw_band(&d, 0);
    size_t band = 0;
    while (band < d.band_count && !d.faults[band].code)
        band++;
    if (band < d.band_count)
        *error = d.faults[band];
    free(d.faults);
    return band == d.band_count;
}

bool base_grid_draw(base_grid *g, const bool *wanted, vast_error *error) {
    return g->heights ||
           (g->only_whole ? base_grid_complete(g, error) : draw_bands((drawing){.g = g, .wanted = wanted}, error));
}

static bool draw_whole(base_grid *g, float *heights, vast_error *error) {
    if (!g->only_whole)
        return draw_bands((drawing){.g = g, .whole = heights}, error);
    const vast_layout *layout = &g->source.layout;
    map_grid grid = map_grid_at(g->source.w, layout, 0, 0, 0, (int)layout->columns, (int)layout->rows);
    grid.heights = heights;
    return mosaic_draw(&g->files, &grid, error);
}

static bool fill_ring(const base_grid *g, float *heights, vast_error *error) {
    const terrain_source *s = &g->source;
    TRY(ring_fill_voids(heights, s->layout.columns, s->layout.rows, s->scratch, error));
    // All of its files may lie between the samples.
    const world_raster *first = &s->w->rasters.items[0];
    for (size_t i = 0; i < s->layout.columns * s->layout.rows && isnan(heights[i]); i++)
        heights[i] = (float)((first->min_m + first->max_m) / 2);
    // A file that is projected is cut off at the seam, and any other is filtered across it.
    double coarsest_m = 0;
    for (size_t i = 0; i < s->w->rasters.count; i++)
        if (g->chosen[i] && s->footprints[i].extent.crs != RASTER_OWN_CRS)
            coarsest_m = fmax(coarsest_m, s->footprints[i].step_m[0]);
    ring_ease_seam(heights, s->layout.columns, s->layout.rows, s->layout.spacing_m, 1.5 * coarsest_m);
    return true;
}

static bool fill_plane(base_grid *g, float *heights, vast_error *error) {
    const terrain_source *s = &g->source;
    g->gap_count = gaps_count(s->w, s->footprints, &g->region, &s->layout, heights);
    TRY(voids_fill(heights, s->layout.columns, s->layout.rows, s->scratch, error));
    return !isnan(heights[0]) || fail(error, "no terrain sample falls on a grid of %g m", s->layout.spacing_m);
}

static void sum_edge(base_grid *g);

bool base_grid_complete(base_grid *g, vast_error *error) {
    if (g->heights)
        return true;
    bool is_ring = g->source.w->ring_radius_m > 0;
    float *heights = scratch_map(g->source.scratch, byte_count(g), error);
    bool ok = heights && draw_whole(g, heights, error);
    mosaic_close(&g->files);
    if (!ok || !(is_ring ? fill_ring(g, heights, error) : fill_plane(g, heights, error))) {
        scratch_unmap(heights, byte_count(g));
        return false;
    }
    g->heights = heights;
    if (!is_ring && !g->edge_sums)
        sum_edge(g);
    return true;
}

// ---- Asking

static float draw_sample(base_grid *g, size_t column, size_t row) {
    size_t index = row / SIDE * g->across + column / SIDE, left = g->source.layout.columns - column / SIDE * SIDE;
    const base_block *block = &g->blocks[index];
    if (!g->only_whole && !block->heights && !g->fault.code)
        draw_block(g, &g->files, index, &g->fault);
    float height = block->heights ? block->heights[row % SIDE * (left < SIDE ? left : SIDE) + column % SIDE] : NAN;
    if (!isnan(height))
        return height;
    return !g->fault.code && base_grid_complete(g, &g->fault) ? g->heights[row * g->source.layout.columns + column] : 0;
}

static float sample_at(base_grid *g, int64_t column, int64_t row) {
    return g->heights ? g->heights[row * (int64_t)g->source.layout.columns + column]
                      : draw_sample(g, (size_t)column, (size_t)row);
}

// Samples round the edge are numbered clockwise from the north-west.
static int64_t edge_length(const vast_layout *layout) {
    return 2 * (int64_t)(layout->columns + layout->rows - 2);
}

static int64_t edge_index(const vast_layout *layout, int64_t column, int64_t row) {
    return row == 0 || column == (int64_t)layout->columns - 1 ? column + row : edge_length(layout) - column - row;
}

static void sum_edge(base_grid *g) {
    const vast_layout *layout = &g->source.layout;
    int64_t columns = (int64_t)layout->columns, rows = (int64_t)layout->rows;
    double *sums = g->edge_sums = allocate((size_t)edge_length(layout) + 1, sizeof *sums);
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < columns; column += row == 0 || row == rows - 1 ? 1 : columns - 1)
            sums[edge_index(layout, column, row) + 1] = sample_at(g, column, row);
    for (int64_t i = 0; i < edge_length(layout); i++)
        sums[i + 1] += sums[i];
}

static double edge_sum_before(const base_grid *g, int64_t index) {
    int64_t length = edge_length(&g->source.layout), laps = (index + length) / length - 1;
    return (double)laps * g->edge_sums[length] + g->edge_sums[index - laps * length];
}

// Outside, the edge's height holds at first, for plants that stray over it. Further out it is the mean of ever more of
// the edge, so that the ground runs to the horizon as a plain and not in furrows.
float base_grid_find(base_grid *g, int64_t column, int64_t row) {
    const vast_layout *layout = &g->source.layout;
    int64_t columns = (int64_t)layout->columns, rows = (int64_t)layout->rows;
    int64_t x = column < 0 ? 0 : column < columns ? column : columns - 1, z = row < 0 ? 0 : row < rows ? row : rows - 1;
    if (layout->ring_radius_m > 0)
        return sample_at(g, (column % (columns - 1) + columns - 1) % (columns - 1), z);
    int64_t reach = 2 * (llabs(column - x) + llabs(row - z) - HELD_SAMPLES), length = edge_length(layout);
    if (reach <= 0)
        return sample_at(g, x, z);
    if (!g->edge_sums)
        sum_edge(g);
    if (2 * reach >= length)
        return (float)(g->edge_sums[length] / (double)length);
    int64_t middle = edge_index(layout, x, z);
    return (float)((edge_sum_before(g, middle + reach + 1) - edge_sum_before(g, middle - reach)) /
                   (double)(2 * reach + 1));
}

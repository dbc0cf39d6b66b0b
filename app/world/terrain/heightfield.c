#include "world/terrain/heightfield.h"
#include "base/scratch.h"
#include "world/manifest/manifest.h"
#include "world/terrain/gaps.h"
#include "world/terrain/mosaic.h"
#include "world/terrain/terrain_file.h"
#include "world/terrain/voids.h"

#include <math.h>

enum { HELD_SAMPLES = 16 };

// `footprints` is NULL to go by what world.json remembers.
static bool lay_out(const world *w, const footprint *footprints, vast_layout *layout, vast_error *error) {
    *layout = (vast_layout){
        .struct_size = sizeof *layout, .cell_m = w->cell_m, .spacing_m = w->rasters.count ? w->spacing_m : 32};
    if (!w->rasters.count)
        return true;
    if (w->rasters.count > MOST_TERRAIN_FILES)
        return fail(error, "a world has at most %d terrain files; join some with gdalwarp", MOST_TERRAIN_FILES);
    double box[4] = EMPTY_BOX;
    map_point anchor = {w->map_x, w->map_y}; // The grid passes through it.
    for (size_t i = 0, grid_file = terrain_grid_file(w); i < w->rasters.count; i++) {
        raster_extent extent;
        if (footprints)
            extent = footprints[i].extent;
        else
            TRY(footprint_extent(w, i, &extent, error));
        map_box_add(box, extent.area[0], extent.area[1]);
        map_box_add(box, extent.area[2], extent.area[3]);
        if (i == grid_file && extent.crs != RASTER_OWN_CRS)
            GDALApplyGeoTransform(extent.place, 0.5, 0.5, &anchor.x, &anchor.y);
    }
    double step = w->spacing_m, slack = 1e-6;
    double west = floor((box[0] - anchor.x) / step + slack), east = ceil((box[2] - anchor.x) / step - slack);
    double south = floor((box[1] - anchor.y) / step + slack), north = ceil((box[3] - anchor.y) / step - slack);
    if (!(east - west < MOST_TERRAIN_SIDE && north - south < MOST_TERRAIN_SIDE && east > west && north > south))
        return fail(error,
                    "the terrain spans %.0f by %.0f samples of %g m, and a side has from 2 to %d; do its files lie "
                    "together, and is --spacing right?",
                    east - west + 1, north - south + 1, step, MOST_TERRAIN_SIDE);
    layout->corner_x_m = anchor.x - w->map_x + west * step;
    layout->corner_z_m = w->map_y - anchor.y - north * step;
    layout->columns = (uint64_t)(east - west + 1);
    layout->rows = (uint64_t)(north - south + 1);
    return true;
}

bool heightfield_layout(const world *w, vast_layout *layout, vast_error *error) {
    return lay_out(w, NULL, layout, error);
}

bool heightfield_covers(const vast_layout *layout, double x_m, double z_m) {
    double column = (x_m - layout->corner_x_m) / layout->spacing_m,
           row = (z_m - layout->corner_z_m) / layout->spacing_m;
    return column >= -0.5 && row >= -0.5 && column <= (double)layout->columns - 0.5 &&
           row <= (double)layout->rows - 0.5;
}

double heightfield_hectares(const vast_layout *layout) {
    double quads = fmax((double)layout->columns - 1, 0) * fmax((double)layout->rows - 1, 0);
    return quads * layout->spacing_m * layout->spacing_m / 1e4;
}

bool heightfield_check(const world *w, vast_error *error) {
    return manifest_check(w, error) && heightfield_layout(w, &(vast_layout){0}, error);
}

static size_t byte_count(const heightfield *field) {
    return field->layout.columns * field->layout.rows * sizeof *field->heights;
}

// Samples round the edge are numbered clockwise from the north-west.
static int64_t edge_length(const heightfield *field) {
    return 2 * (int64_t)(field->layout.columns + field->layout.rows - 2);
}

static int64_t edge_index(const heightfield *field, int64_t column, int64_t row) {
    return row == 0 || column == (int64_t)field->layout.columns - 1 ? column + row : edge_length(field) - column - row;
}

static void sum_edge(heightfield *field) {
    int64_t columns = (int64_t)field->layout.columns, rows = (int64_t)field->layout.rows;
    double *sums = field->edge_sums = allocate((size_t)edge_length(field) + 1, sizeof *sums);
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < columns; column += row == 0 || row == rows - 1 ? 1 : columns - 1)
            sums[edge_index(field, column, row) + 1] = field->heights[row * columns + column];
    for (int64_t i = 0; i < edge_length(field); i++)
        sums[i + 1] += sums[i];
}

static bool draw_files(heightfield *field, const world *w, footprint *footprints, const char *scratch,
                       vast_error *error) {
    for (size_t i = 0; i < w->rasters.count; i++)
        TRY(footprint_measure(w, i, &footprints[i], error));
    TRY(lay_out(w, footprints, &field->layout, error));
    field->heights = scratch_map(scratch, byte_count(field), error);
    return field->heights && mosaic_draw(w, footprints, &field->layout, field->heights, error) &&
           gaps_count(w, footprints, &field->layout, field->heights, &field->gap_count, error);
}

bool heightfield_create(heightfield *field, const world *w, const char *scratch, vast_error *error) {
    *field = (heightfield){0};
    if (!w->rasters.count)
        return heightfield_layout(w, &field->layout, error);
    footprint *footprints = allocate(w->rasters.count, sizeof *footprints);
    bool drawn = draw_files(field, w, footprints, scratch, error);
    free(footprints);
    TRY(drawn && voids_fill(field->heights, field->layout.columns, field->layout.rows, scratch, error));
    if (isnan(field->heights[0]))
        return fail(error, "no terrain sample falls on a grid of %g m", field->layout.spacing_m);
    sum_edge(field);
    return true;
}

void heightfield_destroy(heightfield *field) {
    scratch_unmap(field->heights, byte_count(field));
    free(field->edge_sums);
}

static double edge_sum_before(const heightfield *field, int64_t index) {
    int64_t length = edge_length(field), laps = (index + length) / length - 1;
    return (double)laps * field->edge_sums[length] + field->edge_sums[index - laps * length];
}

// Outside, the edge's height holds at first, for plants that stray over it. Further out it is the mean of ever more of
// the edge, so that the ground runs to the horizon as a plain and not in furrows.
float heightfield_at(const heightfield *field, int64_t column, int64_t row) {
    int64_t columns = (int64_t)field->layout.columns, rows = (int64_t)field->layout.rows;
    int64_t x = column < 0 ? 0 : column < columns ? column : columns - 1, z = row < 0 ? 0 : row < rows ? row : rows - 1;
    int64_t reach = 2 * (llabs(column - x) + llabs(row - z) - HELD_SAMPLES), length = edge_length(field);
    if (reach <= 0)
        return field->heights[z * columns + x];
    if (2 * reach >= length)
        return (float)(field->edge_sums[length] / (double)length);
    int64_t middle = edge_index(field, x, z);
    return (float)((edge_sum_before(field, middle + reach + 1) - edge_sum_before(field, middle - reach)) /
                   (double)(2 * reach + 1));
}

void heightfield_cut_tile(const heightfield *field, const vast_cell_key *tile, float *heights) {
    int64_t step = INT64_C(1) << tile->level;
    for (int64_t j = -1; j <= VAST_TILE_QUADS + 1; j++)
        for (int64_t i = -1; i <= VAST_TILE_QUADS + 1; i++)
            *heights++ =
                heightfield_at(field, (tile->x * VAST_TILE_QUADS + i) * step, (tile->z * VAST_TILE_QUADS + j) * step);
}

#include "world/terrain/heightfield.h"
#include "base/scratch.h"
#include "world/geo/crs.h"
#include "world/manifest/manifest.h"
#include "world/terrain/mosaic.h"
#include "world/terrain/voids.h"

#include <math.h>

enum { HELD_SAMPLES = 16, EDGE_POINTS = 32 };

typedef struct bounds {
    double west, east, south, north;
    double anchor_x, anchor_y; // A point that the grid passes through.
} bounds;

static bool add_outline(const world *w, terrain_file *file, bounds *box, vast_error *error) {
    double width = file->width - 1, height = file->height - 1;
    geo_route route;
    bool ok = geo_route_open(&route, file->crs, w->crs, error);
    for (int i = 0; ok && i < 4 * (EDGE_POINTS + 1); i++) {
        int point = i / 4;
        double along = (double)point / EDGE_POINTS, side = i % 2, x, y;
        GDALApplyGeoTransform(file->place, 0.5 + width * (i % 4 < 2 ? along : side),
                              0.5 + height * (i % 4 < 2 ? side : along), &x, &y);
        ok = geo_route_apply(&route, &x, &y, error);
        if (isinf(box->west) && !route.transform)
            box->anchor_x = x, box->anchor_y = y;
        *box = (bounds){fmin(box->west, x),  fmax(box->east, x), fmin(box->south, y),
                        fmax(box->north, y), box->anchor_x,      box->anchor_y};
    }
    geo_route_close(&route);
    return ok;
}

bool heightfield_layout(const world *w, vast_layout *layout, vast_error *error) {
    *layout = (vast_layout){
        .struct_size = sizeof *layout, .cell_m = w->cell_m, .spacing_m = w->rasters.count ? w->spacing_m : 32};
    if (!w->rasters.count)
        return true;
    if (w->rasters.count > MOST_TERRAIN_FILES)
        return fail(error, "a world has at most %d terrain files; join some with gdalwarp", MOST_TERRAIN_FILES);
    bounds box = {INFINITY, -INFINITY, INFINITY, -INFINITY, w->map_x, w->map_y};
    for (size_t i = 0; i < w->rasters.count; i++) {
        terrain_file file;
        bool ok = terrain_file_open(w, i, &file, error) && add_outline(w, &file, &box, error);
        terrain_file_close(&file);
        TRY(ok);
    }
    double step = w->spacing_m, slack = 1e-6;
    double west = floor((box.west - box.anchor_x) / step + slack),
           east = ceil((box.east - box.anchor_x) / step - slack);
    double south = floor((box.south - box.anchor_y) / step + slack),
           north = ceil((box.north - box.anchor_y) / step - slack);
    if (!(east - west < MOST_TERRAIN_SIDE && north - south < MOST_TERRAIN_SIDE && east > west && north > south))
        return fail(error,
                    "the terrain spans %.0f by %.0f samples of %g m, and a side has from 2 to %d; do its files lie "
                    "together, and is --spacing right?",
                    east - west + 1, north - south + 1, step, MOST_TERRAIN_SIDE);
    layout->corner_x_m = box.anchor_x - w->map_x + west * step;
    layout->corner_z_m = w->map_y - box.anchor_y - north * step;
    layout->columns = (uint64_t)(east - west + 1);
    layout->rows = (uint64_t)(north - south + 1);
    return true;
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

bool heightfield_create(heightfield *field, const world *w, const char *scratch, vast_error *error) {
    *field = (heightfield){0};
    TRY(heightfield_layout(w, &field->layout, error));
    size_t columns = field->layout.columns, rows = field->layout.rows;
    if (!columns)
        return true;
    field->heights = scratch_map(scratch, byte_count(field), error);
    TRY(field->heights && mosaic_draw(w, &field->layout, field->heights, error) &&
        voids_fill(field->heights, columns, rows, scratch, error));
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

#include "world/heightfield.h"
#include "base/number.h"
#include "world/geo.h"
#include "world/import.h"
#include "world/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <gdalwarper.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HELD_SAMPLES = 16, EDGE_POINTS = 32 };

typedef struct bounds {
    double west, east, south, north;
    double anchor_x, anchor_y; // A point that the grid passes through.
} bounds;

static bool open_raster(const world *w, size_t index, GDALDatasetH *out, vast_error *error) {
    path name = path_format("terrain/%s", w->rasters.items[index].file), file = folder_staged(&w->folder, name.text);
    if (access(file.text, F_OK))
        file = path_format("%s/%s", w->folder.root.text, name.text);
    return geo_open_raster(file.text, out, error);
}

static bool add_outline(const world *w, GDALDatasetH raster, bounds *box, vast_error *error) {
    double place[6], width = GDALGetRasterXSize(raster) - 1, height = GDALGetRasterYSize(raster) - 1;
    char *crs = geo_crs_of(raster);
    geo_route route;
    GDALGetGeoTransform(raster, place);
    bool ok = geo_route_open(&route, crs, w->crs, error);
    for (int i = 0; ok && i < 4 * (EDGE_POINTS + 1); i++) {
        int point = i / 4;
        double along = (double)point / EDGE_POINTS, side = i % 2, x, y;
        GDALApplyGeoTransform(place, 0.5 + width * (i % 4 < 2 ? along : side),
                              0.5 + height * (i % 4 < 2 ? side : along), &x, &y);
        ok = geo_route_apply(&route, &x, &y, error);
        if (isinf(box->west) && !route.transform)
            box->anchor_x = x, box->anchor_y = y;
        *box = (bounds){fmin(box->west, x),  fmax(box->east, x), fmin(box->south, y),
                        fmax(box->north, y), box->anchor_x,      box->anchor_y};
    }
    geo_route_close(&route);
    free(crs);
    return ok;
}

bool heightfield_layout(const world *w, vast_layout *layout, vast_error *error) {
    *layout = (vast_layout){
        .struct_size = sizeof *layout, .cell_m = w->cell_m, .spacing_m = w->rasters.count ? w->spacing_m : 32};
    if (!w->rasters.count)
        return true;
    bounds box = {INFINITY, -INFINITY, INFINITY, -INFINITY, w->map_x, w->map_y};
    for (size_t i = 0; i < w->rasters.count; i++) {
        GDALDatasetH raster;
        TRY(open_raster(w, i, &raster, error));
        bool ok = add_outline(w, raster, &box, error);
        GDALClose(raster);
        TRY(ok);
    }
    double step = w->spacing_m, slack = 1e-6;
    double west = floor((box.west - box.anchor_x) / step + slack),
           east = ceil((box.east - box.anchor_x) / step - slack);
    double south = floor((box.south - box.anchor_y) / step + slack),
           north = ceil((box.north - box.anchor_y) / step - slack);
    if (!(east - west < MOST_TERRAIN_SIDE && north - south < MOST_TERRAIN_SIDE && east > west && north > south))
        return fail(
            error,
            "the terrain spans %.0f by %.0f samples of %g m, and a side has from 2 to %d; do its files lie together?",
            east - west + 1, north - south + 1, step, MOST_TERRAIN_SIDE);
    layout->corner_x_m = box.anchor_x - w->map_x + west * step;
    layout->corner_z_m = w->map_y - box.anchor_y - north * step;
    layout->columns = (uint64_t)(east - west + 1);
    layout->rows = (uint64_t)(north - south + 1);
    return true;
}

bool heightfield_check(const world *w, vast_error *error) {
    return manifest_check(w, error) && heightfield_layout(w, &(vast_layout){0}, error);
}

static size_t byte_count(const heightfield *field) {
    return field->layout.columns * field->layout.rows * sizeof *field->heights;
}

static bool map_scratch(heightfield *field, const char *scratch, vast_error *error) {
    path name = path_format("%s/.heights-XXXXXX", scratch);
    int file = mkstemp(name.text);
    if (file < 0)
        return fail_on_file(error, scratch);
    unlink(name.text);
    // Taken now, since a full disk under a mapping is a crash and not an error.
    errno = posix_fallocate(file, 0, (off_t)byte_count(field));
    void *memory = errno ? MAP_FAILED : mmap(NULL, byte_count(field), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    bool ok = memory != MAP_FAILED || fail_on_file(error, scratch);
    close(file);
    if (ok)
        field->heights = memory;
    return ok;
}

static bool resample(heightfield *field, const world *w, vast_error *error) {
    const vast_layout *layout = &field->layout;
    double step = layout->spacing_m;
    char pointer[64];
    snprintf(pointer, sizeof pointer, "DATAPOINTER=%p", (void *)field->heights);
    GDALDatasetH grid =
        GDALCreate(GDALGetDriverByName("MEM"), "", (int)layout->columns, (int)layout->rows, 0, GDT_Float32, NULL);
    GDALAddBand(grid, GDT_Float32, (char *[]){pointer, NULL});
    GDALSetGeoTransform(grid, (double[]){w->map_x + layout->corner_x_m - step / 2, step, 0,
                                         w->map_y - layout->corner_z_m + step / 2, 0, -step});
    GDALFillRaster(GDALGetRasterBand(grid, 1), NAN, 0);
    bool ok = true;
    for (size_t i = 0; ok && i < w->rasters.count; i++) {
        GDALDatasetH raster;
        ok = open_raster(w, i, &raster, error);
        if (!ok)
            break;
        char *crs = geo_crs_of(raster);
        ok = GDALReprojectImage(raster, crs, grid, crs ? w->crs : NULL, GRA_Cubic, 0, 0.01, NULL, NULL, NULL) ==
                 CE_None ||
             fail_in_gdal(error, w->rasters.items[i].file);
        free(crs);
        GDALClose(raster);
    }
    GDALClose(grid);
    return ok;
}

// Bridges the gaps of one row or column, and holds its ends.
static void fill_line(float *line, size_t count, size_t stride) {
    for (size_t start = 0; start < count; start++) {
        size_t end = start;
        while (end < count && isnan(line[end * stride]))
            end++;
        if (end == start)
            continue;
        if (start == 0 && end == count)
            return;
        double from = line[(start ? start - 1 : end) * stride], to = end < count ? line[end * stride] : from;
        for (size_t i = start; i < end; i++)
            line[i * stride] = (float)mix(from, to, (double)(i - start + 1) / (double)(end - start + 1));
        start = end;
    }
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
    TRY(map_scratch(field, scratch, error) && resample(field, w, error));
    bool empty_rows = false;
    for (size_t row = 0; row < rows; row++) {
        fill_line(field->heights + row * columns, columns, 1);
        empty_rows |= isnan(field->heights[row * columns]);
    }
    for (size_t column = 0; empty_rows && column < columns; column++)
        fill_line(field->heights + column, rows, columns);
    if (isnan(field->heights[0]))
        return fail(error, "no terrain sample falls on a grid of %g m", field->layout.spacing_m);
    sum_edge(field);
    return true;
}

void heightfield_destroy(heightfield *field) {
    if (field->heights)
        munmap(field->heights, byte_count(field));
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

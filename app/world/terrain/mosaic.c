// Files on the map's own grid are copied, so their heights stay exact. The others are resampled, and those that share a
// grid are joined first: resampled one by one, each would lack its neighbour's samples at the edge, and leave a seam.
// That draws a file before its turn, so it is drawn again if an earlier one has covered it by then.
#include "world/terrain/mosaic.h"
#include "base/number.h"
#include "world/geo/crs.h"
#include "world/terrain/terrain_file.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal_vrt.h>
#include <gdalwarper.h>
#include <string.h>

// In samples: what a header's few decimals may put a tile out by, and what the warper may.
#define LATTICE_SLACK 1e-3
#define WARP_SLACK 0.01

enum { BLOCK_SIDE = 1024 };

// Whether a file's samples fall on those of the grid at `place`, and then which is its first.
static bool lies_on(const terrain_file *file, double *place, int *column, int *row) {
    double inverse[6], at[2];
    if (!GDALInvGeoTransform(place, inverse))
        return false;
    for (int corner = 2; corner >= 0; corner--) {
        double across = corner == 1 ? file->width : 0, down = corner == 2 ? file->height : 0, x, y;
        GDALApplyGeoTransform((double *)file->place, across, down, &x, &y);
        GDALApplyGeoTransform(inverse, x, y, &x, &y);
        x -= across, y -= down;
        if (corner == 2)
            at[0] = round(x), at[1] = round(y);
        if (!(fabs(x - at[0]) < LATTICE_SLACK && fabs(y - at[1]) < LATTICE_SLACK && fabs(x) + fabs(y) < 1 << 28))
            return false;
    }
    *column = (int)at[0], *row = (int)at[1];
    return true;
}

typedef struct grid {
    int columns, rows;
    float *heights;
    double place[6];
} grid;

typedef struct layer {
    terrain_file file;   // Open from when it is first looked at, until it and those joined to it are drawn.
    size_t first;        // Of the files that it is joined to, which may be itself alone.
    int column, row;     // Of its first sample, on the grid of that file.
    size_t drawn_at;     // The turn, from 1, in which it was last drawn. Zero: not yet.
    GDALDatasetH joined; // Held by the first.
} layer;

typedef struct drawing {
    const world *w;
    const footprint *footprints;
    grid map;
    layer *layers;
} drawing;

static void clear(const grid *g) {
    for (size_t i = 0; i < (size_t)g->columns * (size_t)g->rows; i++)
        g->heights[i] = NAN;
}

static bool copy_file(const grid *map, const terrain_file *file, int column, int row) {
    float *samples = allocate((size_t)file->width, sizeof *samples);
    bool ok = true;
    for (int j = row < 0 ? -row : 0; ok && j < file->height && row + j < map->rows; j++) {
        ok = GDALRasterIO(GDALGetRasterBand(file->dataset, 1), GF_Read, 0, j, file->width, 1, samples, file->width, 1,
                          GDT_Float32, 0, 0) == CE_None;
        float *line = map->heights + (size_t)(row + j) * (size_t)map->columns;
        for (int i = column < 0 ? -column : 0; i < file->width && column + i < map->columns; i++)
            if (isfinite(samples[i]))
                line[column + i] = samples[i];
    }
    free(samples);
    return ok;
}

static bool warp(const drawing *d, GDALDatasetH source, const char *crs, GDALResampleAlg filter, const grid *onto) {
    char pointer[64];
    snprintf(pointer, sizeof pointer, "DATAPOINTER=%p", (void *)onto->heights);
    GDALDatasetH target = GDALCreate(GDALGetDriverByName("MEM"), "", onto->columns, onto->rows, 0, GDT_Float32, NULL);
    GDALAddBand(target, GDT_Float32, (char *[]){pointer, NULL});
    GDALSetGeoTransform(target, (double *)onto->place);
    GDALWarpOptions *options = GDALCreateWarpOptions();
    options->papszWarpOptions = CSLSetNameValue(NULL, "NUM_THREADS", "ALL_CPUS");
    bool ok = GDALReprojectImage(source, crs, target, crs ? d->w->crs : NULL, filter, 0, WARP_SLACK, NULL, NULL,
                                 options) == CE_None;
    GDALDestroyWarpOptions(options);
    GDALClose(target);
    return ok;
}

static bool is_joined_to(const layer *l, size_t first) {
    return l->drawn_at && l->first == first;
}

// One raster of all the files that are joined to the first.
static GDALDatasetH join(const drawing *d, size_t first) {
    const layer *end = d->layers + d->w->rasters.count;
    double box[4] = EMPTY_BOX, place[6];
    bool holes = d->w->rasters.items[first].voids > 0;
    for (const layer *l = &d->layers[first]; l < end; l++)
        if (is_joined_to(l, first)) {
            map_box_add(box, l->column, l->row);
            map_box_add(box, l->column + l->file.width, l->row + l->file.height);
            holes |= l != &d->layers[first];
        }
    int west = (int)box[0], north = (int)box[1];
    memcpy(place, d->layers[first].file.place, sizeof place);
    GDALApplyGeoTransform(d->layers[first].file.place, west, north, &place[0], &place[3]);
    VRTDatasetH joined = VRTCreate((int)box[2] - west, (int)box[3] - north);
    VRTAddBand(joined, GDT_Float32, NULL);
    GDALRasterBandH band = GDALGetRasterBand(joined, 1);
    GDALSetGeoTransform(joined, place);
    // The warper is several times quicker where it need not look out for voids.
    if (holes)
        GDALSetRasterNoDataValue(band, NAN);
    for (const layer *l = &d->layers[first]; l < end; l++)
        if (is_joined_to(l, first))
            VRTAddComplexSource(band, GDALGetRasterBand(l->file.dataset, 1), 0, 0, l->file.width, l->file.height,
                                l->column - west, l->row - north, l->file.width, l->file.height, 0, 1, NAN);
    return joined;
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool look_at(drawing *d, size_t index, vast_error *error) {
    return d->layers[index].file.dataset || terrain_file_open(d->w, index, &d->layers[index].file, error);
}

// Draws the file, and with it the later ones that share its grid if it must be resampled.
static bool draw(drawing *d, size_t index, vast_error *error) {
    layer *first = &d->layers[index];
    const char *name = d->w->rasters.items[index].file;
    TRY(look_at(d, index, error));
    first->first = index, first->drawn_at = index + 1;
    int column, row;
    if (d->footprints[index].extent.crs != RASTER_OWN_CRS && lies_on(&first->file, d->map.place, &column, &row)) {
        bool ok = copy_file(&d->map, &first->file, column, row) || fail_in_gdal(error, name);
        terrain_file_close(&first->file);
        return ok;
    }
    for (size_t i = index + 1; i < d->w->rasters.count; i++) {
        layer *other = &d->layers[i];
        if (other->drawn_at)
            continue;
        TRY(look_at(d, i, error));
        if (same_text(first->file.crs, other->file.crs) &&
            lies_on(&other->file, first->file.place, &other->column, &other->row))
            other->first = index, other->drawn_at = index + 1;
    }
    first->joined = join(d, index);
    return warp(d, first->joined, first->file.crs, GRA_Cubic, &d->map) || fail_in_gdal(error, name);
}

// The heights are those of the joined files, as before. The file alone says which of them are its own.
static bool redraw_block(const drawing *d, const layer *l, int column, int row, int columns, int rows) {
    size_t count = (size_t)columns * (size_t)rows;
    grid joined = {.columns = columns, .rows = rows, .heights = allocate(2 * count, sizeof(float))};
    memcpy(joined.place, d->map.place, sizeof joined.place);
    GDALApplyGeoTransform((double *)d->map.place, column, row, &joined.place[0], &joined.place[3]);
    grid alone = joined;
    alone.heights += count;
    clear(&joined);
    clear(&alone);
    bool ok = warp(d, d->layers[l->first].joined, l->file.crs, GRA_Cubic, &joined) &&
              warp(d, l->file.dataset, l->file.crs, GRA_NearestNeighbour, &alone);
    for (int j = 0; j < rows; j++) {
        float *line = d->map.heights + (size_t)(row + j) * (size_t)d->map.columns + column;
        for (int i = 0; i < columns; i++)
            if (!isnan(alone.heights[j * columns + i]) && !isnan(joined.heights[j * columns + i]))
                line[i] = joined.heights[j * columns + i];
    }
    free(joined.heights);
    return ok;
}

// Over the part of the map in `box`.
static bool redraw(const drawing *d, const layer *l, const double box[4]) {
    const grid *map = &d->map;
    double step = map->place[1];
    int west = (int)clamp((box[0] - map->place[0]) / step - 1, 0, map->columns),
        east = (int)clamp((box[2] - map->place[0]) / step + 2, 0, map->columns),
        north = (int)clamp((map->place[3] - box[3]) / step - 1, 0, map->rows),
        south = (int)clamp((map->place[3] - box[1]) / step + 2, 0, map->rows);
    for (int row = north; row < south; row += BLOCK_SIDE)
        for (int column = west; column < east; column += BLOCK_SIDE)
            TRY(redraw_block(d, l, column, row, (int)fmin(east - column, BLOCK_SIDE),
                             (int)fmin(south - row, BLOCK_SIDE)));
    return true;
}

// For a file that was drawn before its turn.
static bool raise_to_top(drawing *d, size_t index, vast_error *error) {
    layer *l = &d->layers[index];
    const double *reach = d->footprints[index].reach;
    double covered[4] = EMPTY_BOX;
    for (size_t i = 0; i < index; i++) {
        const double *other = d->footprints[i].reach;
        if (d->layers[i].drawn_at <= l->drawn_at || d->layers[i].first == l->first || !boxes_meet(reach, other))
            continue;
        map_box_add(covered, fmax(reach[0], other[0]), fmax(reach[1], other[1]));
        map_box_add(covered, fmin(reach[2], other[2]), fmin(reach[3], other[3]));
    }
    if (isinf(covered[0]))
        return true;
    l->drawn_at = index + 1;
    return redraw(d, l, covered) || fail_in_gdal(error, d->w->rasters.items[index].file);
}

bool mosaic_draw(const world *w, const footprint *footprints, const vast_layout *layout, float *heights,
                 vast_error *error) {
    double step = layout->spacing_m, west = w->map_x + layout->corner_x_m - step / 2,
           north = w->map_y - layout->corner_z_m + step / 2;
    drawing d = {.w = w,
                 .footprints = footprints,
                 .map = {(int)layout->columns, (int)layout->rows, heights, {west, step, 0, north, 0, -step}},
                 .layers = allocate(w->rasters.count, sizeof *d.layers)};
    clear(&d.map);
    bool ok = true;
    for (size_t i = 0; ok && i < w->rasters.count; i++)
        ok = d.layers[i].drawn_at ? raise_to_top(&d, i, error) : draw(&d, i, error);
    // Each join is closed before its files.
    for (size_t i = 0; i < w->rasters.count; i++) {
        if (d.layers[i].joined)
            GDALClose(d.layers[i].joined);
        terrain_file_close(&d.layers[i].file);
    }
    free(d.layers);
    return ok;
}

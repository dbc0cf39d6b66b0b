// Files on the map's own grid are copied, so their heights stay exact. The others are resampled, and those that share a
// grid are joined first: resampled one by one, each would lack its neighbour's samples at the edge, and leave a seam.
// That draws a file before its turn, so it is drawn again if an earlier one has covered it by then.
#include "world/terrain/mosaic.h"
#include "base/number.h"
#include "world/geo/crs.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal_vrt.h>
#include <gdalwarper.h>
#include <string.h>

// In samples: what the warper may put one out by.
#define WARP_SLACK 0.01

enum { BLOCK_SIDE = 1024, FILTER_REACH = 3 };

map_grid map_grid_at(const world *w, const vast_layout *layout, int level, int64_t column, int64_t row, int columns,
                     int rows) {
    double step = ldexp(layout->spacing_m, level), west = w->map_x + layout->corner_x_m - step / 2,
           north = w->map_y - layout->corner_z_m + step / 2;
    return (map_grid){.columns = columns,
                      .rows = rows,
                      .place = {west + (double)column * step, step, 0, north - (double)row * step, 0, -step}};
}

double mosaic_margin_m(const footprint *file, double step_m) {
    return FILTER_REACH * fmax(step_m, fmax(file->step_m[0], file->step_m[1]));
}

static bool draws_on(const map_grid *grid, const footprint *file, double shift_m) {
    double step = grid->place[1], west = grid->place[0] - shift_m, north = grid->place[3],
           margin = mosaic_margin_m(file, step);
    return boxes_meet(file->reach, (double[]){west - margin, north - grid->rows * step - margin,
                                              west + grid->columns * step + margin, north + margin});
}

// A file, or on a ring its copy one lap to the east or west.
typedef struct layer {
    size_t index;
    const terrain_file *file;
    double shift_m;
    raster_extent extent; // These two are shifted.
    double reach[4];
    size_t first;        // Of the layers that it is joined to, which may be itself alone.
    int column, row;     // Of its first sample, on the grid of that one.
    size_t drawn_at;     // The turn, from 1, in which it was last drawn. Zero: not yet.
    GDALDatasetH joined; // Held by the first.
} layer;

typedef struct drawing {
    mosaic *m;
    map_grid map;
    ARRAY(layer) layers;
} drawing;

static void clear(const map_grid *g) {
    for (size_t i = 0; i < (size_t)g->columns * (size_t)g->rows; i++)
        g->heights[i] = NAN;
}

static bool copy_file(const map_grid *map, const terrain_file *file, int column, int row) {
    int first = column < 0 ? -column : 0, count = (int)fmin(file->width, map->columns - column) - first;
    float *samples = allocate((size_t)file->width, sizeof *samples);
    bool ok = true;
    for (int j = row < 0 ? -row : 0; ok && count > 0 && j < file->height && row + j < map->rows; j++) {
        ok = GDALRasterIO(GDALGetRasterBand(file->dataset, 1), GF_Read, first, j, count, 1, samples, count, 1,
                          GDT_Float32, 0, 0) == CE_None;
        float *line = map->heights + (size_t)(row + j) * (size_t)map->columns + (column + first);
        for (int i = 0; i < count; i++)
            if (isfinite(samples[i]))
                line[i] = samples[i];
    }
    free(samples);
    return ok;
}

static char **warp_options(const drawing *d, const layer *l) {
    char **options = CSLSetNameValue(NULL, "NUM_THREADS", d->map.columns > BLOCK_SIDE ? "ALL_CPUS" : "1");
    if (d->m->as_version_1)
        return options;
    // GDAL would size its filter by the window, which blurs a turned file and leaves seams between windows.
    for (int axis = 0; axis < 2; axis++) {
        double scale = fmin(d->m->footprints[l->index].step_m[axis] / d->map.place[1], 1);
        options = CSLSetNameValue(options, axis ? "YSCALE" : "XSCALE", number_format(scale).text);
    }
    return options;
}

static bool warp(const drawing *d, const layer *l, GDALDatasetH source, GDALResampleAlg filter, const map_grid *onto) {
    char pointer[64];
    snprintf(pointer, sizeof pointer, "DATAPOINTER=%p", (void *)onto->heights);
    GDALDatasetH target = GDALCreate(GDALGetDriverByName("MEM"), "", onto->columns, onto->rows, 0, GDT_Float32, NULL);
    GDALAddBand(target, GDT_Float32, (char *[]){pointer, NULL});
    GDALSetGeoTransform(target, (double *)onto->place);
    GDALWarpOptions *options = GDALCreateWarpOptions();
    options->papszWarpOptions = warp_options(d, l);
    const char *crs = l->file->crs;
    bool ok = GDALReprojectImage(source, crs, target, crs ? d->m->w->crs : NULL, filter, 0, WARP_SLACK, NULL, NULL,
                                 options) == CE_None;
    GDALDestroyWarpOptions(options);
    GDALClose(target);
    return ok;
}

static bool is_joined_to(const layer *l, size_t first) {
    return l->drawn_at && l->first == first;
}

// One raster of all the layers that are joined to the first.
static GDALDatasetH join(const drawing *d, size_t index) {
    const layer *first = &d->layers.items[index], *end = d->layers.items + d->layers.count;
    double box[4] = EMPTY_BOX, place[6];
    bool holes = d->m->w->rasters.items[first->index].voids > 0;
    for (const layer *l = first; l < end; l++)
        if (is_joined_to(l, index)) {
            map_box_add(box, l->column, l->row);
            map_box_add(box, l->column + l->file->width, l->row + l->file->height);
            holes |= l != first;
        }
    int west = (int)box[0], north = (int)box[1];
    memcpy(place, first->extent.place, sizeof place);
    GDALApplyGeoTransform((double *)first->extent.place, west, north, &place[0], &place[3]);
    VRTDatasetH joined = VRTCreate((int)box[2] - west, (int)box[3] - north);
    VRTAddBand(joined, GDT_Float32, NULL);
    GDALRasterBandH band = GDALGetRasterBand(joined, 1);
    GDALSetGeoTransform(joined, place);
    // The warper is several times quicker where it need not look out for voids.
    if (holes)
        GDALSetRasterNoDataValue(band, NAN);
    for (const layer *l = first; l < end; l++)
        if (is_joined_to(l, index))
            VRTAddComplexSource(band, GDALGetRasterBand(l->file->dataset, 1), 0, 0, l->file->width, l->file->height,
                                l->column - west, l->row - north, l->file->width, l->file->height, 0, 1, NAN);
    return joined;
}

// Closing it with its sources would drop what GDAL has unpacked of them, which the next window needs too.
static void close_joined(GDALDatasetH joined) {
    GDALSetMetadata(GDALGetRasterBand(joined, 1), NULL, "vrt_sources");
    GDALClose(joined);
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

// Draws the layer, and with it the later ones that share its grid if it must be resampled.
static bool draw(drawing *d, size_t index) {
    layer *first = &d->layers.items[index];
    first->first = index, first->drawn_at = index + 1;
    int column, row;
    if (first->extent.crs != RASTER_OWN_CRS && extent_lies_on(&first->extent, d->map.place, &column, &row))
        return copy_file(&d->map, first->file, column, row);
    for (layer *other = first + 1; other < d->layers.items + d->layers.count; other++)
        if (!other->drawn_at && same_text(first->file->crs, other->file->crs) &&
            extent_lies_on(&other->extent, first->extent.place, &other->column, &other->row))
            other->first = index, other->drawn_at = index + 1;
    first->joined = join(d, index);
    return warp(d, first, first->joined, GRA_Cubic, &d->map);
}

// The heights are those of the joined files, as before. The file alone says which of them are its own.
static bool redraw_block(const drawing *d, const layer *l, int column, int row, int columns, int rows) {
    size_t count = (size_t)columns * (size_t)rows;
    map_grid joined = {.columns = columns, .rows = rows, .heights = allocate(2 * count, sizeof(float))};
    memcpy(joined.place, d->map.place, sizeof joined.place);
    GDALApplyGeoTransform((double *)d->map.place, column, row, &joined.place[0], &joined.place[3]);
    map_grid alone = joined;
    alone.heights += count;
    alone.place[0] -= l->shift_m;
    clear(&joined);
    clear(&alone);
    const layer *first = &d->layers.items[l->first];
    bool ok =
        warp(d, first, first->joined, GRA_Cubic, &joined) && warp(d, l, l->file->dataset, GRA_NearestNeighbour, &alone);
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
    const map_grid *map = &d->map;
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

// For a layer that was drawn before its turn.
static bool raise_to_top(drawing *d, size_t index) {
    layer *l = &d->layers.items[index];
    double covered[4] = EMPTY_BOX;
    for (const layer *other = d->layers.items; other < l; other++) {
        if (other->drawn_at <= l->drawn_at || other->first == l->first || !boxes_meet(l->reach, other->reach))
            continue;
        map_box_add(covered, fmax(l->reach[0], other->reach[0]), fmax(l->reach[1], other->reach[1]));
        map_box_add(covered, fmin(l->reach[2], other->reach[2]), fmin(l->reach[3], other->reach[3]));
    }
    if (isinf(covered[0]))
        return true;
    l->drawn_at = index + 1;
    return redraw(d, l, covered);
}

static void add_layer(drawing *d, size_t index, double shift_m) {
    const footprint *print = &d->m->footprints[index];
    if (!draws_on(&d->map, print, shift_m))
        return;
    layer added = {.index = index, .file = &d->m->files[index], .shift_m = shift_m, .extent = print->extent};
    memcpy(added.reach, print->reach, sizeof added.reach);
    added.extent.place[0] += shift_m, added.reach[0] += shift_m, added.reach[2] += shift_m;
    PUSH(d->layers, added);
}

static bool open_layers(drawing *d, vast_error *error) {
    mosaic *m = d->m;
    double round_m = world_round_m(m->w);
    for (size_t i = 0; i < m->w->rasters.count; i++) {
        size_t before = d->layers.count;
        if (m->chosen[i] && round_m > 0 && m->footprints[i].extent.crs != RASTER_OWN_CRS) {
            add_layer(d, i, -round_m);
            add_layer(d, i, round_m);
        }
        if (m->chosen[i])
            add_layer(d, i, 0);
        if (d->layers.count == before)
            terrain_file_close(&m->files[i]);
        else if (!m->files[i].dataset)
            TRY(terrain_file_open(m->w, i, &m->files[i], error));
    }
    return true;
}

bool mosaic_draw(mosaic *m, const map_grid *onto, vast_error *error) {
    if (!m->files)
        m->files = allocate(m->w->rasters.count, sizeof *m->files);
    drawing d = {.m = m, .map = *onto};
    clear(&d.map);
    bool ok = open_layers(&d, error);
    for (size_t i = 0; ok && i < d.layers.count; i++)
        ok = (d.layers.items[i].drawn_at ? raise_to_top(&d, i) : draw(&d, i)) ||
             fail_in_gdal(error, m->w->rasters.items[d.layers.items[i].index].file);
    for (size_t i = 0; i < d.layers.count; i++)
        if (d.layers.items[i].joined)
            close_joined(d.layers.items[i].joined);
    free(d.layers.items);
    return ok;
}

void mosaic_close(mosaic *m) {
    for (size_t i = 0; m->files && i < m->w->rasters.count; i++)
        terrain_file_close(&m->files[i]);
    free(m->files);
    m->files = NULL;
}

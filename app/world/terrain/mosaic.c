// Files on the map's own grid are copied, so their heights stay exact. The others are resampled, and those that share a
// grid are joined first: resampled one by one, each would lack its neighbour's samples at the edge, and leave a seam.
#include "world/terrain/mosaic.h"
#include "world/geo/crs.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal_vrt.h>
#include <gdalwarper.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

// In samples: what a header's few decimals may put a tile out by, and what the warper may.
#define LATTICE_SLACK 1e-3
#define WARP_SLACK 0.01

bool terrain_file_open(const world *w, size_t index, terrain_file *out, vast_error *error) {
    *out = (terrain_file){0};
    path name = path_format("terrain/%s", w->rasters.items[index].file), file = folder_staged(&w->folder, name.text);
    if (access(file.text, F_OK))
        file = path_format("%s/%s", w->folder.root.text, name.text);
    TRY(geo_open_raster(file.text, &out->dataset, error));
    out->width = GDALGetRasterXSize(out->dataset);
    out->height = GDALGetRasterYSize(out->dataset);
    // With no place of its own, the warper would look for one in other files that the raster names.
    if (GDALGetGeoTransform(out->dataset, out->place) != CE_None || !GDALInvGeoTransform(out->place, (double[6]){0}))
        return fail(error, "%s does not say where it lies; import it again", file.text);
    return geo_crs_of(out->dataset, &out->crs, error) || blame(error, "%s", file.text);
}

void terrain_file_close(terrain_file *file) {
    if (file->dataset)
        GDALClose(file->dataset);
    free(file->crs);
    *file = (terrain_file){0};
}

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

typedef struct drawing {
    const world *w;
    int columns, rows;
    float *heights;
    double place[6];
    terrain_file *files; // Open from when each is first looked at until it is drawn.
    bool *drawn;
} drawing;

static bool copy_file(const drawing *d, const terrain_file *file, int column, int row) {
    float *samples = allocate((size_t)file->width, sizeof *samples);
    bool ok = true;
    for (int j = row < 0 ? -row : 0; ok && j < file->height && row + j < d->rows; j++) {
        ok = GDALRasterIO(GDALGetRasterBand(file->dataset, 1), GF_Read, 0, j, file->width, 1, samples, file->width, 1,
                          GDT_Float32, 0, 0) == CE_None;
        float *line = d->heights + (size_t)(row + j) * (size_t)d->columns;
        for (int i = column < 0 ? -column : 0; i < file->width && column + i < d->columns; i++)
            if (isfinite(samples[i]))
                line[column + i] = samples[i];
    }
    free(samples);
    return ok;
}

static bool warp(const drawing *d, GDALDatasetH source, const char *crs) {
    char pointer[64];
    snprintf(pointer, sizeof pointer, "DATAPOINTER=%p", (void *)d->heights);
    GDALDatasetH grid = GDALCreate(GDALGetDriverByName("MEM"), "", d->columns, d->rows, 0, GDT_Float32, NULL);
    GDALAddBand(grid, GDT_Float32, (char *[]){pointer, NULL});
    GDALSetGeoTransform(grid, (double *)d->place);
    GDALWarpOptions *options = GDALCreateWarpOptions();
    options->papszWarpOptions = CSLSetNameValue(NULL, "NUM_THREADS", "ALL_CPUS");
    bool ok = GDALReprojectImage(source, crs, grid, crs ? d->w->crs : NULL, GRA_Cubic, 0, WARP_SLACK, NULL, NULL,
                                 options) == CE_None;
    GDALDestroyWarpOptions(options);
    GDALClose(grid);
    return ok;
}

typedef struct member {
    size_t index;
    int column, row;
} member;

typedef ARRAY(member) members;

static bool warp_together(const drawing *d, const members *group) {
    const terrain_file *first = &d->files[group->items[0].index];
    int west = 0, east = 0, north = 0, south = 0;
    bool holes = group->count > 1;
    for (const member *m = group->items; m < group->items + group->count; m++) {
        const terrain_file *file = &d->files[m->index];
        west = MIN(west, m->column), east = MAX(east, m->column + file->width);
        north = MIN(north, m->row), south = MAX(south, m->row + file->height);
        holes |= d->w->rasters.items[m->index].voids > 0;
    }
    double place[6];
    memcpy(place, first->place, sizeof place);
    GDALApplyGeoTransform((double *)first->place, west, north, &place[0], &place[3]);
    VRTDatasetH joined = VRTCreate(east - west, south - north);
    VRTAddBand(joined, GDT_Float32, NULL);
    GDALRasterBandH band = GDALGetRasterBand(joined, 1);
    GDALSetGeoTransform(joined, place);
    // The warper is several times quicker where it need not look out for voids.
    if (holes)
        GDALSetRasterNoDataValue(band, NAN);
    for (const member *m = group->items; m < group->items + group->count; m++) {
        const terrain_file *file = &d->files[m->index];
        VRTAddComplexSource(band, GDALGetRasterBand(file->dataset, 1), 0, 0, file->width, file->height,
                            m->column - west, m->row - north, file->width, file->height, 0, 1, NAN);
    }
    bool ok = warp(d, joined, first->crs);
    GDALClose(joined);
    return ok;
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool look_at(drawing *d, size_t index, vast_error *error) {
    return d->files[index].dataset || terrain_file_open(d->w, index, &d->files[index], error);
}

// The file, and the later ones that share its grid.
static bool find_group(drawing *d, size_t index, members *group, vast_error *error) {
    terrain_file *first = &d->files[index];
    for (size_t i = index + 1; i < d->w->rasters.count; i++) {
        member other = {.index = i};
        if (d->drawn[i])
            continue;
        TRY(look_at(d, i, error));
        if (same_text(first->crs, d->files[i].crs) && lies_on(&d->files[i], first->place, &other.column, &other.row))
            PUSH(*group, other);
    }
    return true;
}

static bool draw_file(drawing *d, size_t index, members *group, vast_error *error) {
    const terrain_file *file = &d->files[index];
    geo_route route;
    TRY(look_at(d, index, error) && geo_route_open(&route, file->crs, d->w->crs, error));
    bool projected = route.transform;
    geo_route_close(&route);
    PUSH(*group, (member){.index = index});
    int column, row;
    if (!projected && lies_on(file, d->place, &column, &row))
        return copy_file(d, file, column, row) || fail_in_gdal(error, d->w->rasters.items[index].file);
    return find_group(d, index, group, error) &&
           (warp_together(d, group) || fail_in_gdal(error, d->w->rasters.items[index].file));
}

bool mosaic_draw(const world *w, const vast_layout *layout, float *heights, vast_error *error) {
    double step = layout->spacing_m;
    drawing d = {
        w,
        (int)layout->columns,
        (int)layout->rows,
        heights,
        {w->map_x + layout->corner_x_m - step / 2, step, 0, w->map_y - layout->corner_z_m + step / 2, 0, -step},
        allocate(w->rasters.count, sizeof *d.files),
        allocate(w->rasters.count, sizeof *d.drawn)};
    for (size_t i = 0; i < layout->columns * layout->rows; i++)
        heights[i] = NAN;
    members group = {0};
    bool ok = true;
    for (size_t i = 0; i < w->rasters.count; i++) {
        group.count = 0;
        ok = ok && (d.drawn[i] || draw_file(&d, i, &group, error));
        for (size_t j = 0; j < group.count; j++)
            d.drawn[group.items[j].index] = true;
        terrain_file_close(&d.files[i]);
    }
    free(group.items);
    free(d.files);
    free(d.drawn);
    return ok;
}

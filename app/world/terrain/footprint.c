#include "world/terrain/footprint.h"
#include "world/geo/crs.h"
#include "world/terrain/terrain_file.h"

#include <math.h>
#include <string.h>

// In samples: what a header's few decimals may put a tile out by.
#define LATTICE_SLACK 1e-3

void map_box_add(double box[4], double x, double y) {
    box[0] = fmin(box[0], x), box[1] = fmin(box[1], y);
    box[2] = fmax(box[2], x), box[3] = fmax(box[3], y);
}

bool boxes_meet(const double one[4], const double other[4]) {
    return one[0] <= other[2] && other[0] <= one[2] && one[1] <= other[3] && other[1] <= one[3];
}

map_point box_outline(const double box[4], int index, int count) {
    int each = count / 4, side = index / each;
    double along = (double)(index % each) / each;
    const double across[] = {along, 1, 1 - along, 0}, down[] = {0, along, 1, 1 - along};
    return (map_point){box[0] + (box[2] - box[0]) * across[side], box[1] + (box[3] - box[1]) * down[side]};
}

double extent_step_m(const raster_extent *extent) {
    const double *place = extent->place, *area = extent->area;
    if (extent->crs != RASTER_OWN_CRS)
        return sqrt(fabs(place[1] * place[5] - place[2] * place[4]));
    double squares = fmax((double)extent->columns - 1, 1) * fmax((double)extent->rows - 1, 1);
    return sqrt((area[2] - area[0]) * (area[3] - area[1]) / squares);
}

bool extent_lies_on(const raster_extent *extent, const double place[6], int *column, int *row) {
    double inverse[6], at[2];
    if (!GDALInvGeoTransform((double *)place, inverse))
        return false;
    for (int corner = 2; corner >= 0; corner--) {
        double across = corner == 1 ? (double)extent->columns : 0, down = corner == 2 ? (double)extent->rows : 0, x, y;
        GDALApplyGeoTransform((double *)extent->place, across, down, &x, &y);
        GDALApplyGeoTransform(inverse, x, y, &x, &y);
        x -= across, y -= down;
        if (corner == 2)
            at[0] = round(x), at[1] = round(y);
        if (!(fabs(x - at[0]) < LATTICE_SLACK && fabs(y - at[1]) < LATTICE_SLACK && fabs(x) + fabs(y) < 1 << 29))
            return false;
    }
    *column = (int)at[0], *row = (int)at[1];
    return true;
}

// A point of the outline that is `inset` samples within the file's edge.
static bool outline_on_map(const terrain_file *file, const geo_route *route, double inset, int index, map_point *out,
                           vast_error *error) {
    map_point at =
        box_outline((double[]){inset, inset, file->width - inset, file->height - inset}, index, FOOTPRINT_POINTS);
    GDALApplyGeoTransform((double *)file->place, at.x, at.y, &out->x, &out->y);
    return geo_route_apply(route, &out->x, &out->y, error);
}

static uint64_t file_size(const world *w, size_t index) {
    path file = terrain_file_path(w, index);
    struct stat status;
    return stat(file.text, &status) == 0 ? (uint64_t)status.st_size : 0;
}

bool footprint_measure(const world *w, size_t index, footprint *out, vast_error *error) {
    terrain_file file;
    geo_route route = {0};
    bool ok = terrain_file_open(w, index, &file, error) && geo_route_open(&route, file.crs, w->crs, error);
    *out = (footprint){.extent = {.bytes = file_size(w, index),
                                  .columns = (uint64_t)file.width,
                                  .rows = (uint64_t)file.height,
                                  .crs = route.transform ? RASTER_OWN_CRS
                                         : file.crs      ? RASTER_MAP_CRS
                                                         : RASTER_NO_CRS,
                                  .area = EMPTY_BOX},
                       .reach = EMPTY_BOX};
    memcpy(out->extent.place, file.place, sizeof file.place);
    for (int i = 0; ok && i < FOOTPRINT_POINTS; i++) {
        map_point middle, *edge = &out->edge[i];
        ok = outline_on_map(&file, &route, 0.5, i, &middle, error);
        // The outer half of a sample on a pole is off the globe.
        if (!outline_on_map(&file, &route, 0, i, edge, &(vast_error){0}))
            *edge = middle;
        map_box_add(out->extent.area, middle.x, middle.y);
        map_box_add(out->reach, edge->x, edge->y);
    }
    for (int i = 0; ok && i < FOOTPRINT_POINTS; i++) {
        map_point from = out->edge[i], to = out->edge[(i + 1) % FOOTPRINT_POINTS];
        int axis = i / (FOOTPRINT_POINTS / 4) % 2;
        out->step_m[axis] += hypot(to.x - from.x, to.y - from.y) / (2.0 * (axis ? file.height : file.width));
    }
    geo_route_close(&route);
    terrain_file_close(&file);
    return ok;
}

bool footprint_extent(const world *w, size_t index, raster_extent *out, vast_error *error) {
    footprint found = {.extent = w->rasters.items[index].extent};
    if (!found.extent.bytes || found.extent.bytes != file_size(w, index))
        TRY(footprint_measure(w, index, &found, error));
    *out = found.extent;
    return true;
}

bool footprints_remember(world *w, vast_error *error) {
    for (size_t i = 0; i < w->rasters.count; i++)
        TRY(footprint_extent(w, i, &w->rasters.items[i].extent, error));
    return true;
}

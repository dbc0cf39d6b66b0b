// The ground that the files set out to cover is the least rectangle that holds them all, in the rows and columns of the
// one that fixes the grid. So tiles in degrees that fill such a rectangle have no gap, whatever its shape on the map.
#include "world/terrain/gaps.h"
#include "base/number.h"
#include "world/geo/crs.h"
#include "world/terrain/terrain_file.h"

#include <string.h>

// In samples. It keeps the rectangle off the files' very edges, where rounding decides what they cover.
#define INSET 0.25

// The rectangle, in the columns and rows of `file`.
static bool find_rectangle(const world *w, const footprint *footprints, const terrain_file *file, double box[4],
                           vast_error *error) {
    double inverse[6], middle_x, middle_y;
    GDALApplyGeoTransform((double *)file->place, file->width / 2.0, file->height / 2.0, &middle_x, &middle_y);
    bool angular = file->crs && geo_crs_unit_m(file->crs) == 0;
    geo_route route;
    bool ok = geo_route_open(&route, w->crs, file->crs, error) && GDALInvGeoTransform((double *)file->place, inverse);
    for (size_t i = 0; ok && i < w->rasters.count * FOOTPRINT_POINTS; i++) {
        map_point at = footprints[i / FOOTPRINT_POINTS].edge[i % FOOTPRINT_POINTS];
        if (!geo_route_apply(&route, &at.x, &at.y, &(vast_error){0}))
            continue;
        // 179° east and 179° west are neighbours.
        if (angular)
            at.x = middle_x + remainder(at.x - middle_x, 360);
        GDALApplyGeoTransform(inverse, at.x, at.y, &at.x, &at.y);
        map_box_add(box, at.x, at.y);
    }
    geo_route_close(&route);
    box[0] += INSET, box[1] += INSET, box[2] -= INSET, box[3] -= INSET;
    return ok;
}

// It leaves out the points that are off the globe.
bool gaps_find_region(const world *w, const footprint *footprints, gap_region *out, vast_error *error) {
    out->count = 0;
    if (w->rasters.count < 2)
        return true;
    terrain_file file;
    geo_route route = {0};
    double box[4] = EMPTY_BOX;
    bool ok = terrain_file_open(w, terrain_grid_file(w), &file, error) &&
              find_rectangle(w, footprints, &file, box, error) && geo_route_open(&route, file.crs, w->crs, error);
    // There is nothing between files that all lie within one.
    bool has_room = ok && (box[0] < 0 || box[1] < 0 || box[2] > file.width || box[3] > file.height);
    for (int i = 0; has_room && i < REGION_POINTS; i++) {
        map_point at = box_outline(box, i, REGION_POINTS);
        GDALApplyGeoTransform(file.place, at.x, at.y, &at.x, &at.y);
        if (geo_route_apply(&route, &at.x, &at.y, &(vast_error){0}))
            out->points[out->count++] = at;
    }
    geo_route_close(&route);
    terrain_file_close(&file);
    return ok;
}

// One row of the layout, with a mark for each of its samples.
typedef struct marked_row {
    double west, y, step;
    size_t columns;
    bool *marks;
} marked_row;

static void mark_within(const marked_row *row, const map_point *polygon, size_t count, bool mark) {
    uint64_t crossings[REGION_POINTS];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        map_point from = polygon[i], to = polygon[i + 1 < count ? i + 1 : 0];
        if ((from.y <= row->y) == (to.y <= row->y))
            continue;
        double x = mix(from.x, to.x, (row->y - from.y) / (to.y - from.y));
        crossings[found++] = (uint64_t)clamp(ceil((x - row->west) / row->step), 0, (double)row->columns);
    }
    qsort(crossings, found, sizeof *crossings, compare_words);
    for (size_t i = 0; i + 1 < found; i += 2)
        memset(row->marks + crossings[i], mark, crossings[i + 1] - crossings[i]);
}

uint64_t gaps_count(const world *w, const footprint *footprints, const gap_region *region, const vast_layout *layout,
                    const float *heights) {
    uint64_t count = 0;
    marked_row row = {.west = w->map_x + layout->corner_x_m,
                      .step = layout->spacing_m,
                      .columns = layout->columns,
                      .marks = allocate(layout->columns, sizeof *row.marks)};
    for (size_t j = 0; region->count && j < layout->rows; j++, heights += row.columns) {
        row.y = w->map_y - layout->corner_z_m - (double)j * row.step;
        memset(row.marks, false, row.columns);
        mark_within(&row, region->points, region->count, true);
        for (size_t i = 0; i < w->rasters.count; i++)
            if ((w->rasters.items[i].voids || w->rasters.items[i].inset_m > 0) && row.y >= footprints[i].reach[1] &&
                row.y <= footprints[i].reach[3])
                mark_within(&row, footprints[i].edge, FOOTPRINT_POINTS, false);
        for (size_t i = 0; i < row.columns; i++)
            count += row.marks[i] && isnan(heights[i]);
    }
    free(row.marks);
    return count;
}

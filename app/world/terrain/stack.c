#include "world/terrain/stack.h"
#include "world/geo/crs.h"
#include "world/terrain/footprint.h"
#include "world/terrain/heightfield_layout.h"
#include "world/terrain/insets.h"
#include "world/terrain/spacing.h"
#include "world/terrain/terrain_file.h"

#include <math.h>
#include <string.h>

static map_point middle_of(const raster_extent *extent) {
    map_point at;
    GDALApplyGeoTransform((double *)extent->place, (double)extent->columns / 2, (double)extent->rows / 2, &at.x, &at.y);
    return at;
}

static bool holds(const raster_extent *extent, map_point at) {
    double inverse[6], x, y;
    if (!GDALInvGeoTransform((double *)extent->place, inverse))
        return false;
    GDALApplyGeoTransform(inverse, at.x, at.y, &x, &y);
    return x > 0 && y > 0 && x < (double)extent->columns && y < (double)extent->rows;
}

static bool convert(const char *from, const char *to, map_point *at) {
    geo_route route;
    vast_error ignored;
    bool ok = geo_route_open(&route, from, to, &ignored) && geo_route_apply(&route, &at->x, &at->y, &ignored);
    geo_route_close(&route);
    return ok;
}

// Whether either holds the other's middle, on the ground.
static bool share_ground(const world *w, size_t index, const raster_extent *old, const raster_extent *other,
                         const char *crs) {
    map_point at = {(old->area[0] + old->area[2]) / 2, (old->area[1] + old->area[3]) / 2};
    if (convert(w->crs, crs, &at) && holds(other, at))
        return true;
    at = middle_of(other);
    TRY(convert(crs, w->crs, &at) && boxes_meet(old->area, (double[]){at.x, at.y, at.x, at.y}));
    // The box round a slanted tile can hold its neighbour's middle, and only the file knows its CRS.
    terrain_file file;
    bool held =
        terrain_file_open(w, index, &file, &(vast_error){0}) && convert(w->crs, file.crs, &at) && holds(old, at);
    terrain_file_close(&file);
    return held;
}

// A file that cannot be read is in need of replacing.
bool stack_lies_elsewhere(const world *w, size_t index, const raster_extent *other, const char *crs) {
    raster_extent old;
    return footprint_extent(w, index, &old, &(vast_error){0}) && (old.crs == RASTER_NO_CRS) == !crs &&
           !holds(&old, middle_of(other)) && !holds(other, middle_of(&old)) &&
           !(crs && share_ground(w, index, &old, other, crs));
}

// Just short of the outsides of its samples, so that tiles that lie edge to edge do not meet.
static void find_cover(const raster_extent *extent, double cover[4]) {
    const double *area = extent->area;
    double across = 0.49 * (area[2] - area[0]) / fmax((double)extent->columns - 1, 1),
           down = 0.49 * (area[3] - area[1]) / fmax((double)extent->rows - 1, 1);
    memcpy(cover, (double[]){area[0] - across, area[1] - down, area[2] + across, area[3] + down}, 4 * sizeof *cover);
}

// A finer file lies on a coarser one wherever it is in the list.
static bool is_under_another(const world *w, size_t index) {
    const vast_layout layout = {.spacing_m = w->spacing_m};
    double own[4], other[4];
    find_cover(&w->rasters.items[index].extent, own);
    for (size_t i = index + 1; i < w->rasters.count; i++) {
        find_cover(&w->rasters.items[i].extent, other);
        if (boxes_meet(own, other) && inset_level(w, i, &layout) == inset_level(w, index, &layout))
            return true;
    }
    return false;
}

bool stack_put_on_top(world *w, size_t index, const world_raster *raster, vast_error *error) {
    size_t grid_file = terrain_grid_file(w);
    if (index == w->rasters.count)
        PUSH(w->rasters, *raster);
    world_raster *files = w->rasters.items;
    files[index] = *raster;
    TRY(footprints_remember(w, error));
    files[grid_file].fixes_grid = true;
    // One that nothing covers stays where it is in the list, so that importing it again changes nothing.
    if (is_under_another(w, index)) {
        world_raster moved = files[index];
        memmove(&files[index], &files[index + 1], (w->rasters.count - 1 - index) * sizeof *files);
        files[w->rasters.count - 1] = moved;
        notice("it now lies on top of the files that were imported after the old one");
    }
    files[0].fixes_grid = false;
    return true;
}

bool stack_put_under(world *w, const world_raster *raster, vast_error *error) {
    for (size_t i = 0; i < w->rasters.count; i++)
        w->rasters.items[i].fixes_grid = false;
    PUSH(w->rasters, *raster);
    memmove(w->rasters.items + 1, w->rasters.items, (w->rasters.count - 1) * sizeof *raster);
    w->rasters.items[0] = *raster;
    return footprints_remember(w, error);
}

// The files that stay are sampled where they were, unless they were all insets.
static bool keep_grid(world *w, const vast_layout *before, vast_error *error) {
    bool has_base = false;
    for (size_t i = 0; i < w->rasters.count; i++)
        has_base |= w->rasters.items[i].inset_m == 0;
    vast_layout after;
    w->has_grid = false;
    TRY(spacing_refit(w, error) && heightfield_layout(w, &after, error));
    w->has_grid = has_base && before->columns &&
                  hypot(remainder(after.corner_x_m - before->corner_x_m, w->spacing_m),
                        remainder(after.corner_z_m - before->corner_z_m, w->spacing_m)) > 1e-6 * w->spacing_m;
    w->grid[0] = w->has_grid ? w->map_x + before->corner_x_m : 0;
    w->grid[1] = w->has_grid ? w->map_y - before->corner_z_m : 0;
    return true;
}

bool terrain_remove(world *w, size_t index, vast_error *error) {
    world_raster *files = w->rasters.items;
    TRY(folder_stage_removal(&w->folder, path_format("terrain/%s", files[index].file).text, error));
    bool fixed_grid = w->ring_radius_m == 0 && index == terrain_grid_file(w);
    vast_layout before;
    // A file that cannot be read can still be removed.
    if (!heightfield_layout(w, &before, error))
        before = (vast_layout){0};
    memmove(&files[index], &files[index + 1], (--w->rasters.count - index) * sizeof *files);
    if (!w->rasters.count) {
        free(w->terrain_crs);
        w->terrain_crs = NULL;
        w->has_grid = false;
        return true;
    }
    files[0].fixes_grid = false;
    return footprints_remember(w, error) && (!fixed_grid || keep_grid(w, &before, error)) &&
           heightfield_check(w, error);
}

#include "world/terrain/stack.h"
#include "world/terrain/footprint.h"
#include "world/terrain/terrain_file.h"

#include <math.h>
#include <string.h>

static bool holds_middle_of(const raster_extent *one, const raster_extent *other) {
    double inverse[6], x, y;
    GDALApplyGeoTransform((double *)other->place, (double)other->columns / 2, (double)other->rows / 2, &x, &y);
    if (!GDALInvGeoTransform((double *)one->place, inverse))
        return false;
    GDALApplyGeoTransform(inverse, x, y, &x, &y);
    return x > 0 && y > 0 && x < (double)one->columns && y < (double)one->rows;
}

// A file that cannot be read is in need of replacing.
bool stack_lies_elsewhere(const world *w, size_t index, const raster_extent *other) {
    raster_extent old;
    return footprint_extent(w, index, &old, &(vast_error){0}) &&
           (old.crs == RASTER_NO_CRS) == (other->crs == RASTER_NO_CRS) && !holds_middle_of(&old, other) &&
           !holds_middle_of(other, &old);
}

// Just short of the outsides of its samples, so that tiles that lie edge to edge do not meet.
static void find_cover(const raster_extent *extent, double cover[4]) {
    const double *area = extent->area;
    double across = 0.49 * (area[2] - area[0]) / fmax((double)extent->columns - 1, 1),
           down = 0.49 * (area[3] - area[1]) / fmax((double)extent->rows - 1, 1);
    memcpy(cover, (double[]){area[0] - across, area[1] - down, area[2] + across, area[3] + down}, 4 * sizeof *cover);
}

static bool is_under_another(const world *w, size_t index) {
    double own[4], other[4];
    find_cover(&w->rasters.items[index].extent, own);
    for (size_t i = index + 1; i < w->rasters.count; i++) {
        find_cover(&w->rasters.items[i].extent, other);
        if (boxes_meet(own, other))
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

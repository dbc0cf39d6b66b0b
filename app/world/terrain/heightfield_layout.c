#include "world/terrain/heightfield_layout.h"
#include "world/manifest/manifest.h"
#include "world/terrain/footprint.h"
#include "world/terrain/insets.h"
#include "world/terrain/terrain_file.h"

#include <math.h>

// In samples.
#define SLACK 1e-6

double heightfield_level_spacing_m(const world *w) {
    return w->ring_radius_m > 0 ? fmax(fmin(32, fmin(world_round_m(w) / 1024, w->ring_length_m / 8)), 0.25) : 32;
}

static bool check_sides(double columns, double rows, double step, vast_error *error) {
    return (columns >= 2 && rows >= 2 && columns <= MOST_TERRAIN_SIDE && rows <= MOST_TERRAIN_SIDE) ||
           fail(error,
                "the terrain spans %.0f by %.0f samples of %g m, and a side has from 2 to %d; do its files lie "
                "together, and is --spacing right?",
                columns, rows, step, MOST_TERRAIN_SIDE);
}

// The samples cover all of it, wherever the files lie.
static bool lay_out_ring(const world *w, vast_layout *layout, vast_error *error) {
    layout->ring_radius_m = w->ring_radius_m;
    layout->corner_z_m = -w->ring_length_m;
    layout->columns = layout->rows = 1;
    TRY_VAST(vast_layout_resolve(layout, layout, error));
    double rows = fmax(ceil(w->ring_length_m / layout->spacing_m - SLACK), 1) + 1;
    TRY(!w->rasters.count || check_sides((double)layout->columns, rows, layout->spacing_m, error));
    layout->rows = (uint64_t)rows;
    return true;
}

static bool lay_out_plane(const world *w, const raster_extent *extents, vast_layout *layout, vast_error *error) {
    double box[4] = EMPTY_BOX;
    for (size_t i = 0; i < w->rasters.count; i++) {
        map_box_add(box, extents[i].area[0], extents[i].area[1]);
        map_box_add(box, extents[i].area[2], extents[i].area[3]);
    }
    map_point anchor = {w->map_x, w->map_y}; // The grid passes through it.
    const raster_extent *fixing = &extents[terrain_grid_file(w)];
    if (w->has_grid)
        anchor = (map_point){w->grid[0], w->grid[1]};
    else if (fixing->crs != RASTER_OWN_CRS)
        GDALApplyGeoTransform((double *)fixing->place, 0.5, 0.5, &anchor.x, &anchor.y);
    double step = w->spacing_m;
    double west = floor((box[0] - anchor.x) / step + SLACK), east = ceil((box[2] - anchor.x) / step - SLACK);
    double south = floor((box[1] - anchor.y) / step + SLACK), north = ceil((box[3] - anchor.y) / step - SLACK);
    TRY(check_sides(east - west + 1, north - south + 1, step, error));
    layout->corner_x_m = anchor.x - w->map_x + west * step;
    layout->corner_z_m = w->map_y - anchor.y - north * step;
    layout->columns = (uint64_t)(east - west + 1);
    layout->rows = (uint64_t)(north - south + 1);
    return true;
}

bool heightfield_layout_from(const world *w, const raster_extent *extents, vast_layout *layout, vast_error *error) {
    *layout = (vast_layout){.struct_size = sizeof *layout,
                            .cell_m = w->cell_m,
                            .spacing_m = w->rasters.count ? w->spacing_m : heightfield_level_spacing_m(w)};
    if (w->rasters.count > MOST_TERRAIN_FILES)
        return fail(error, "a world has at most %d terrain files; join some with gdalwarp", MOST_TERRAIN_FILES);
    if (w->ring_radius_m > 0)
        return lay_out_ring(w, layout, error);
    return !w->rasters.count || lay_out_plane(w, extents, layout, error);
}

// `insets` may be NULL.
static bool lay_out_as_remembered(const world *w, vast_layout *layout, inset_list *insets, vast_error *error) {
    raster_extent *extents = allocate(w->rasters.count, sizeof *extents);
    bool ok = true;
    for (size_t i = 0; ok && i < w->rasters.count; i++)
        ok = footprint_extent(w, i, &extents[i], error);
    ok = ok && heightfield_layout_from(w, extents, layout, error) &&
         (!insets || insets_list(w, extents, layout, insets, error));
    free(extents);
    return ok;
}

bool heightfield_layout(const world *w, vast_layout *layout, vast_error *error) {
    return lay_out_as_remembered(w, layout, NULL, error);
}

bool heightfield_covers(const vast_layout *layout, double x_m, double z_m) {
    double column = (x_m - layout->corner_x_m) / layout->spacing_m,
           row = (z_m - layout->corner_z_m) / layout->spacing_m;
    return row >= -0.5 && row <= (double)layout->rows - 0.5 &&
           (layout->ring_radius_m > 0 || (column >= -0.5 && column <= (double)layout->columns - 0.5));
}

double heightfield_hectares(const vast_layout *layout) {
    double quads = fmax((double)layout->columns - 1, 0) * fmax((double)layout->rows - 1, 0);
    return quads * layout->spacing_m * layout->spacing_m / 1e4;
}

bool heightfield_check(const world *w, vast_error *error) {
    inset_list insets = {0};
    bool ok = manifest_check(w, error) && lay_out_as_remembered(w, &(vast_layout){0}, &insets, error);
    free(insets.items);
    return ok;
}

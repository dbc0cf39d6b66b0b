#include "world/terrain/spacing.h"
#include "base/number.h"
#include "world/geo/crs.h"
#include "world/terrain/heightfield_layout.h"
#include "world/terrain/insets.h"
#include "world/terrain/mosaic.h"

#include <math.h>
#include <string.h>

// Neighbouring tiles of one survey differ by less than this, and an inset takes four times the room or more.
#define CLEARLY_FINER 1.5
// A ring has this many samples, or four times its first file's, before that file is made an inset.
#define RING_SAMPLES 1e6
// So many are not worth moving a grid for.
#define FEW_SAMPLES 1e5

bool sampling_measure(const world *w, raster_extent extent, const char *crs, sampling *out, vast_error *error) {
    double x[3], y[3];
    for (int i = 0; i < 3; i++)
        GDALApplyGeoTransform(extent.place, (double)extent.columns / 2 + (i == 1), (double)extent.rows / 2 + (i == 2),
                              &x[i], &y[i]);
    geo_route route;
    bool ok = geo_route_open(&route, crs, w->crs, error), projected = route.transform;
    for (int i = 0; ok && i < 3; i++)
        ok = geo_route_apply(&route, &x[i], &y[i], error);
    geo_route_close(&route);
    *out =
        (sampling){extent, {x[0], y[0]}, hypot(x[1] - x[0], y[1] - y[0]), hypot(x[2] - x[0], y[2] - y[0]), projected};
    return ok;
}

static double step_of(const sampling *own) {
    return sqrt(own->across_m * own->along_m);
}

static double area_of(const raster_extent *extent, double step_m) {
    return (double)extent->columns * (double)extent->rows * step_m * step_m;
}

static bool is_clearly_finer(double step_m, double than_m) {
    return step_m * CLEARLY_FINER <= than_m * (1 + 1e-9);
}

// Samples that the bake's grid cannot land on are taken about twice as finely, which keeps the peaks.
static double default_spacing(const sampling *own) {
    const raster_extent *extent = &own->extent;
    if (!own->projected && fabs(own->across_m / own->along_m - 1) <= 1e-9 && extent->place[2] == 0)
        return fabs(extent->place[1]);
    double diagonal = hypot(own->across_m * (double)extent->columns, own->along_m * (double)extent->rows);
    return fmax(exp2(round(log2(fmin(own->across_m, own->along_m) / 2))),
                exp2(ceil(log2(fmax(diagonal / MOST_TERRAIN_SIDE, SMALLEST_STEP_M)))));
}

// The same for an inset, whose samples are the layout's halved some times.
static double default_inset(const world *w, const vast_layout *layout, const sampling *own) {
    double step_m = fmin(own->across_m, own->along_m), level = round(log2(step_m / layout->spacing_m));
    int column, row;
    map_grid grid = map_grid_at(w, layout, (int)fmax(fmin(level, 0), -VAST_MAX_FINE_LEVELS), 0, 0, 1, 1);
    if (!own->projected && extent_lies_on(&own->extent, grid.place, &column, &row))
        return grid.place[1];
    return fmax(step_m / M_SQRT2, SMALLEST_STEP_M);
}

static bool is_in_base(const world *w, size_t index) {
    return inset_level(w, index, &(vast_layout){.spacing_m = w->spacing_m}) == 0;
}

// ---- The file that fixes the grid

// Whether a world of one file is baked at another spacing than that file would give it.
static bool spacing_was_chosen(const world *w) {
    raster_extent old;
    sampling own;
    vast_error ignored;
    return w->rasters.count && footprint_extent(w, 0, &old, &ignored) &&
           sampling_measure(w, old, w->terrain_crs, &own, &ignored) &&
           fabs(default_spacing(&own) / w->spacing_m - 1) > 1e-9;
}

static void fix_plane(world *w, const arrival *file) {
    if (!isnan(file->asked_m))
        w->spacing_m = file->asked_m;
    else if (w->rasters.count <= 1 && !spacing_was_chosen(w))
        w->spacing_m = default_spacing(&file->own);
    w->terrain_version = TERRAIN_VERSION;
}

// A ring has samples all round, so a small file is an inset in them from the start.
static void fix_ring(world *w, arrival *file) {
    const sampling *own = &file->own;
    double round_m = world_round_m(w), level_m = heightfield_level_spacing_m(w);
    double wanted_m = isnan(file->asked_m) ? fmin(own->across_m, own->along_m) / M_SQRT2 : file->asked_m;
    wanted_m = fmax(wanted_m, SMALLEST_STEP_M);
    double most = fmax(RING_SAMPLES, 4 * area_of(&own->extent, step_of(own)) / (wanted_m * wanted_m));
    // Fitting the samples to the ring may shrink them by a quarter.
    double least_m = fmax(sqrt(round_m * w->ring_length_m / most),
                          fmax(fmax(round_m, w->ring_length_m) / MOST_TERRAIN_SIDE, SMALLEST_STEP_M) / 0.75);
    if (wanted_m < least_m) {
        file->inset_m = wanted_m;
        w->spacing_m = fmax(level_m, least_m);
    } else {
        w->spacing_m = isnan(file->asked_m) ? clamp(level_m, least_m, wanted_m) : wanted_m;
    }
    w->terrain_version = TERRAIN_VERSION;
}

// ---- A coarse file that comes after fine ones

// A box of the map that holds a file, roughly.
static void find_reach(const sampling *own, double reach[4]) {
    double width_m = own->across_m * (double)own->extent.columns, length_m = own->along_m * (double)own->extent.rows;
    if (own->projected || own->extent.place[2] != 0)
        width_m = length_m = hypot(width_m, length_m);
    reach[0] = own->middle.x - width_m / 2, reach[2] = own->middle.x + width_m / 2;
    reach[1] = own->middle.y - length_m / 2, reach[3] = own->middle.y + length_m / 2;
}

// On top, such a file would hide the others, or take many more samples than it has.
static bool belongs_under(const world *w, const arrival *file) {
    double step_m = step_of(&file->own), own_m2 = area_of(&file->own.extent, step_m), base_m2 = 0, reach[4];
    bool matters = own_m2 > FEW_SAMPLES * w->spacing_m * w->spacing_m;
    find_reach(&file->own, reach);
    // A ring may have only insets.
    bool has_base = false;
    for (size_t i = 0; i < w->rasters.count; i++)
        has_base |= is_in_base(w, i);
    for (size_t i = 0; i < w->rasters.count; i++) {
        const raster_extent *extent = &w->rasters.items[i].extent;
        if (has_base && !is_in_base(w, i))
            continue;
        TRY(is_clearly_finer(extent_step_m(extent), step_m));
        base_m2 += area_of(extent, extent_step_m(extent));
        matters |= boxes_meet(reach, extent->area);
    }
    return matters && !(file->asked_m <= w->spacing_m) && own_m2 >= 0.9 * base_m2 &&
           own_m2 >= world_round_m(w) * w->ring_length_m / 4;
}

// The layout as it will be, as far as where its samples fall.
static vast_layout lattice_of(const world *w, const sampling *fixing) {
    vast_layout layout = {.spacing_m = w->spacing_m};
    if (!fixing->projected) {
        map_point at;
        GDALApplyGeoTransform((double *)fixing->extent.place, 0.5, 0.5, &at.x, &at.y);
        layout.corner_x_m = at.x - w->map_x, layout.corner_z_m = w->map_y - at.y;
    }
    return layout;
}

// The others stay about as fine as they were.
static void go_under(world *w, arrival *file) {
    double before_m = w->spacing_m;
    w->has_grid = false;
    for (size_t i = 0; i < w->rasters.count; i++)
        if (is_in_base(w, i))
            w->rasters.items[i].inset_m = before_m;
    if (w->ring_radius_m > 0)
        fix_ring(w, file);
    else
        w->spacing_m = isnan(file->asked_m) ? fmax(default_spacing(&file->own), before_m) : file->asked_m;
    const vast_layout lattice = lattice_of(w, &file->own);
    for (world_raster *other = w->rasters.items; other < w->rasters.items + w->rasters.count; other++) {
        double step_m = extent_step_m(&other->extent);
        // One that was copied may now have to be resampled.
        if (w->ring_radius_m == 0 && other->extent.crs != RASTER_OWN_CRS && fabs(step_m / other->inset_m - 1) < 1e-9)
            other->inset_m =
                default_inset(w, &lattice, &(sampling){.extent = other->extent, .across_m = step_m, .along_m = step_m});
    }
    w->terrain_version = TERRAIN_VERSION;
    file->goes_under = true;
    notice("%s is coarser than the terrain that is there, so it goes under it, and the world is now baked at %.4g m",
           file->name, w->spacing_m);
}

// ---- Any other

// What a file must be finer than. A world may be baked more coarsely than its files, by choice.
static double base_step(const world *w, const arrival *file) {
    double coarsest_m = 0;
    for (size_t i = 0; i < w->rasters.count; i++)
        if (i != file->index && is_in_base(w, i))
            coarsest_m = fmax(coarsest_m, extent_step_m(&w->rasters.items[i].extent));
    return coarsest_m > 0 ? fmin(coarsest_m, w->spacing_m) : w->spacing_m;
}

// Tiles of one survey must be of one level, to be joined and to lie in their order.
static double as_its_neighbours(const world *w, const arrival *file, double inset_m) {
    const sampling *own = &file->own;
    double reach[4];
    find_reach(own, reach);
    for (int i = 0; i < 4; i++)
        reach[i] += (i < 2 ? -2 : 2) * step_of(own);
    for (size_t i = 0; i < w->rasters.count; i++) {
        const world_raster *other = &w->rasters.items[i];
        if (i != file->index && !is_in_base(w, i) && boxes_meet(reach, other->extent.area) &&
            !is_clearly_finer(extent_step_m(&other->extent), step_of(own)))
            inset_m = fmin(inset_m, other->inset_m);
    }
    return inset_m;
}

static bool fit_later(world *w, arrival *file, vast_error *error) {
    vast_layout layout;
    TRY(heightfield_layout(w, &layout, error));
    double step_m = step_of(&file->own);
    if (!isnan(file->asked_m)) {
        file->inset_m = file->asked_m < w->spacing_m ? file->asked_m : 0;
        if (file->asked_m > w->spacing_m)
            notice("the world is baked at %g m, and no part of it more coarsely; that is set by its first file's "
                   "--spacing, or by \"spacing_m\" in world.json",
                   w->spacing_m);
        return true;
    }
    file->inset_m = as_its_neighbours(
        w, file, is_clearly_finer(step_m, base_step(w, file)) ? default_inset(w, &layout, &file->own) : INFINITY);
    if (file->inset_m < w->spacing_m)
        return true;
    file->inset_m = 0;
    if (step_m < 0.9 * w->spacing_m)
        notice("%s keeps its samples, %.3g m apart, but is baked at %g m like the rest; give --spacing for finer",
               file->name, step_m, w->spacing_m);
    return true;
}

bool spacing_fit(world *w, arrival *file, vast_error *error) {
    bool is_alone = file->index == 0 && w->rasters.count <= 1, is_ring = w->ring_radius_m > 0;
    if (is_ring && is_alone) {
        fix_ring(w, file);
    } else if (!is_ring && file->index == terrain_grid_file(w)) {
        fix_plane(w, file);
    } else {
        // The one that it replaces may be past reading.
        for (size_t i = 0; i < w->rasters.count; i++)
            TRY(i == file->index || footprint_extent(w, i, &w->rasters.items[i].extent, error));
        if (file->index == w->rasters.count && belongs_under(w, file))
            go_under(w, file);
        else
            TRY(fit_later(w, file, error));
    }
    if (is_alone) {
        free(w->terrain_crs);
        w->terrain_crs = file->own.projected ? memory_granted(strdup(file->crs)) : NULL;
    }
    return true;
}

// The first file that is no inset fixes the grid. With none, the coarsest inset does, at its own spacing.
bool spacing_refit(world *w, vast_error *error) {
    size_t next = 0;
    world_raster *files = w->rasters.items;
    for (size_t i = 0; i < w->rasters.count && files[next].inset_m > 0; i++)
        if (files[i].inset_m == 0 || files[i].inset_m > files[next].inset_m)
            next = i;
    files[next].fixes_grid = next > 0;
    if (files[next].inset_m == 0)
        return true;
    terrain_file file;
    sampling own;
    bool ok =
        terrain_file_open(w, next, &file, error) && sampling_measure(w, files[next].extent, file.crs, &own, error);
    terrain_file_close(&file);
    TRY(ok);
    w->spacing_m = fmax(default_spacing(&own), SMALLEST_STEP_M);
    for (size_t i = 0; i < w->rasters.count; i++)
        if (!is_clearly_finer(extent_step_m(&files[i].extent), step_of(&own)))
            files[i].inset_m = 0;
    notice("the world is now baked at %.4g m, as suits terrain/%s", w->spacing_m, files[next].file);
    return true;
}

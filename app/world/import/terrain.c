// Terrain is kept as it was sampled, in metres and with NaN for its voids. Only the bake resamples it and fills
// them, when it can see the neighbouring tiles.
#include "world/import/terrain.h"
#include "base/number.h"
#include "world/geo/crs.h"
#include "world/manifest/manifest.h"
#include "world/manifest/world_coords.h"
#include "world/shapes/shape_files.h"
#include "world/terrain/heightfield_layout.h"
#include "world/terrain/insets.h"
#include "world/terrain/spacing.h"
#include "world/terrain/stack.h"
#include "world/terrain/tags.h"
#include "world/terrain/terrain_file.h"

#include <cpl_conv.h>
#include <string.h>

typedef struct intake {
    raster source;
    const terrain_options *options;
    raster_tags tags; // As the options change them.
    double scale, offset;
    double voids[2]; // The samples that the file and the user say mark one. NaN: none.
    world_raster summary;
    bool spacing_is_own; // --spacing gave that of its samples, and not how finely to bake it.
    double steps_m;      // The sum of the steps from each height to the next in its row.
} intake;

static bool keep_place(intake *in, vast_error *error) {
    if (in->tags.local_unit_m != 1)
        notice("%s is in a site's own grid, with a unit of %.9g m; in the world, its coordinates are in metres",
               in->source.name, in->tags.local_unit_m);
    for (size_t i = 0; i < COUNT_OF(in->tags.place); i++)
        in->tags.place[i] *= in->tags.local_unit_m;
    double step = hypot(in->tags.place[1], in->tags.place[4]);
    if (!in->tags.crs && step < SMALLEST_STEP_M && fabs(in->tags.place[0]) <= 360 && fabs(in->tags.place[3]) <= 91)
        return fail(error, "%s has no CRS, and samples %g apart; if that is degrees, give --crs EPSG:4326",
                    in->source.name, step);
    return true;
}

static void stretch_over(intake *in, const double area[4]) {
    const double place[] = {area[0], (area[2] - area[0]) / in->source.width, 0, area[3],
                            0,       (area[1] - area[3]) / in->source.height};
    memcpy(in->tags.place, place, sizeof place);
}

static void set_crs(intake *in, const char *crs) {
    free(in->tags.crs);
    in->tags.crs = crs ? memory_granted(strdup(crs)) : NULL;
}

// Its rows and columns follow the axes of the coordinates that the area is given in.
static bool place_in_area(world *w, intake *in, vast_error *error) {
    const terrain_options *options = in->options;
    double area[4];
    memcpy(area, options->area, sizeof area);
    if (options->coords == COORDS_LAND) {
        coords land = world_coords(w, COORDS_LAND);
        bool ok = coords_area_to_map(&land, options->area, area, error);
        coords_close(&land);
        TRY(ok);
    }
    if (!(area[0] < area[2] && area[1] < area[3]))
        return fail_usage(error, "in --area, west must be less than east, and south than north");
    if (options->coords != COORDS_TERRAIN || in->tags.placed)
        set_crs(in, NULL);
    if (options->coords == COORDS_TERRAIN && !in->tags.crs)
        set_crs(in, w->terrain_crs);
    stretch_over(in, area);
    in->tags.local_unit_m = 1;
    return keep_place(in, error);
}

static void place_at_origin(const world *w, intake *in) {
    const terrain_options *options = in->options;
    double spacing = !isnan(options->spacing_m) ? options->spacing_m : w->rasters.count ? w->spacing_m : 1;
    if (isnan(options->spacing_m))
        notice("%s does not say how far apart its samples are; taking %g m (see --spacing)", in->source.name, spacing);
    double west = isnan(options->origin[0]) ? 0 : options->origin[0],
           south = isnan(options->origin[1]) ? 0 : options->origin[1];
    memcpy(in->tags.place,
           (double[]){west - spacing / 2, spacing, 0, south + (in->source.height - 0.5) * spacing, 0, -spacing},
           sizeof in->tags.place);
    in->spacing_is_own = true;
}

static bool find_place(world *w, intake *in, vast_error *error) {
    const terrain_options *options = in->options;
    bool with_unit = isnan(options->unit_m) && isnan(options->heights_m[0]), has_area = !isnan(options->area[0]),
         has_origin = !isnan(options->origin[0]), is_ring = w->ring_radius_m > 0;
    if (has_area && has_origin)
        return fail_usage(error, "--area and --origin each say where it lies, so give only one");
    TRY(raster_tags_read(&in->source, options->crs, with_unit, &in->tags, error));
    // A place on the Earth is none on a ring, so there any file may be moved.
    if (in->tags.placed && (has_origin || (has_area && !is_ring)))
        return fail(error, "%s says where it lies, so %s does not apply", in->source.name,
                    has_area ? "--area" : "--origin");
    if (has_area)
        return place_in_area(w, in, error);
    if (in->tags.placed)
        return keep_place(in, error);
    if (!is_ring || has_origin || !isnan(options->spacing_m)) {
        place_at_origin(w, in);
        return true;
    }
    notice("%s does not say where it lies, so it is stretched over the whole ring (see --area)", in->source.name);
    set_crs(in, NULL);
    stretch_over(in, (double[]){w->map_x, w->map_y, w->map_x + world_round_m(w), w->map_y + w->ring_length_m});
    return true;
}

static void find_voids(intake *in) {
    in->voids[0] = in->source.palette ? NAN : in->tags.nodata;
    in->voids[1] = in->options->nodata;
    // Each is a decimal, which the samples hold only to their own precision.
    for (size_t i = 0; in->source.type == GDT_Float32 && i < COUNT_OF(in->voids); i++)
        in->voids[i] = GDALAdjustValueToDataType(GDT_Float32, in->voids[i], NULL, NULL);
}

static bool stretch_to_heights(intake *in, vast_error *error) {
    const double *heights_m = in->options->heights_m;
    if (!(heights_m[0] < heights_m[1]) || !isnan(in->options->unit_m))
        return fail_usage(error, "--heights takes the lower height first, and does not go with --unit");
    bool floating = GDALDataTypeIsFloating(in->source.type);
    double steps = floating ? 1 : ldexp(1, in->source.bits) - 1,
           lowest = !floating && GDALDataTypeIsSigned(in->source.type) ? -(steps + 1) / 2 : 0;
    in->scale = (heights_m[1] - heights_m[0]) / steps;
    in->offset = heights_m[0] - lowest * in->scale;
    return true;
}

static bool find_units(intake *in, vast_error *error) {
    const char *name = in->source.name;
    if (in->source.type == GDT_Byte)
        notice("%s has 8 bits and so only 256 heights, and slopes will show terraces; export 16 bits if you can", name);
    if (!isnan(in->options->heights_m[0]))
        return stretch_to_heights(in, error);
    double unit_m = isnan(in->options->unit_m) ? in->tags.unit_m : in->options->unit_m;
    if (isnan(unit_m)) {
        double across_m = in->tags.crs ? geo_crs_unit_m(in->tags.crs) : in->tags.local_unit_m;
        if (across_m > 0 && across_m != 1)
            notice("%s is not laid out in metres, but its heights are taken to be; for feet, give --unit ft", name);
        else if (!in->tags.placed && !GDALDataTypeIsFloating(in->source.type))
            notice("%s does not say what its samples stand for; taking metres (see --heights)", name);
        unit_m = 1;
    }
    if (in->tags.down)
        notice("%s holds depths, so its heights are their negatives", name);
    else if (unit_m != 1 && isnan(in->options->unit_m))
        notice("%s gives its heights in a unit of %.9g m", name, unit_m);
    double up_m = in->tags.down ? -unit_m : unit_m;
    in->scale = in->tags.scale * up_m;
    // A depth of zero is not to become a height of minus zero.
    in->offset = in->tags.offset != 0 ? in->tags.offset * up_m : 0;
    return true;
}

static bool convert_row(intake *in, int index, double *row, double *suspect, vast_error *error) {
    for (int i = 0; i < in->source.width; i++) {
        double sample = row[i];
        if (sample == in->voids[0] || sample == in->voids[1] || isnan(sample)) {
            row[i] = NAN;
            in->summary.voids++;
            continue;
        }
        if (sample == -32768 || sample == -32767 || sample == -9999 || sample == -99999)
            *suspect = sample;
        row[i] = sample * in->scale + in->offset;
        if (!(fabs(row[i]) <= MAP_HEIGHT_M))
            return fail(error, "%s, row %d: %.9g is past the limit of %.0f km; if it marks a void, give it as --nodata",
                        in->source.name, index + 1, sample, MAP_HEIGHT_M / 1000);
        in->steps_m += i && !isnan(row[i - 1]) ? fabs(row[i] - row[i - 1]) : 0;
        double kept = (float)row[i];
        in->summary.min_m = kept < in->summary.min_m ? kept : in->summary.min_m;
        in->summary.max_m = kept > in->summary.max_m ? kept : in->summary.max_m;
    }
    return true;
}

// Samples in the wrong byte order leap by a third of their range from each to the next, which no ground does.
static bool looks_like_noise(const intake *in) {
    enum { FEWEST_IN_A_ROW = 32 };
    double mean_step_m = in->steps_m / in->source.width / in->source.height;
    return in->source.width >= FEWEST_IN_A_ROW && mean_step_m > (in->summary.max_m - in->summary.min_m) / 8;
}

static bool copy_heights(intake *in, GDALRasterBandH band, vast_error *error) {
    int width = in->source.width, height = in->source.height;
    double *row = allocate((size_t)width, sizeof *row), suspect = 0;
    bool ok = true;
    in->summary.min_m = INFINITY;
    in->summary.max_m = -INFINITY;
    for (int j = 0; ok && j < height; j++) {
        ok = raster_row(&in->source, j, row, error) && convert_row(in, j, row, &suspect, error);
        if (ok && GDALRasterIO(band, GF_Write, 0, in->options->flip_rows ? height - 1 - j : j, width, 1, row, width, 1,
                               GDT_Float64, 0, 0) != CE_None)
            ok = fail_in_gdal(error, "writing the terrain");
    }
    free(row);
    if (ok && suspect != 0)
        notice("%s holds %g, which often marks a void; if it does here, import again with --nodata %g", in->source.name,
               suspect, suspect);
    if (ok && in->summary.min_m > in->summary.max_m)
        return fail(error, "%s has no heights, only voids", in->source.name);
    if (ok && in->options->raw && looks_like_noise(in))
        notice("%s looks like noise; are the type and byte order of --raw right?", in->source.name);
    return ok;
}

static bool write_copy(const world *w, intake *in, vast_error *error) {
    terrain_file copy = {.crs = in->tags.crs, .width = in->source.width, .height = in->source.height};
    memcpy(copy.place, in->tags.place, sizeof copy.place);
    TRY(terrain_file_create(w, in->summary.file, &copy, error));
    bool ok = copy_heights(in, GDALGetRasterBand(copy.dataset, 1), error);
    CPLErrorReset();
    GDALClose(copy.dataset);
    return ok && (CPLGetLastErrorType() < CE_Failure || fail_in_gdal(error, "writing the terrain"));
}

static bool choose_map_crs(world *w, intake *in, vast_error *error) {
    double area[4] = EMPTY_BOX;
    for (int i = 0; i < 4; i++) {
        map_point corner = box_outline((double[]){0, 0, in->source.width, in->source.height}, i, 4);
        GDALApplyGeoTransform(in->tags.place, corner.x, corner.y, &corner.x, &corner.y);
        map_box_add(area, corner.x, corner.y);
    }
    return geo_crs_for_area(in->tags.crs, area, &w->crs, error) || blame(error, "%s", in->source.name);
}

static raster_extent extent_of(const intake *in) {
    raster_extent extent = {.columns = (uint64_t)in->source.width, .rows = (uint64_t)in->source.height};
    memcpy(extent.place, in->tags.place, sizeof extent.place);
    return extent;
}

static bool is_on_ring(const world *w, const double area[4]) {
    return boxes_meet(area, (double[]){w->map_x - world_round_m(w) / 2, w->map_y, w->map_x + world_round_m(w),
                                       w->map_y + w->ring_length_m});
}

// A file with a place of its own that is not on the ring is laid in the middle of it.
static void anchor_ring(world *w, const sampling *own) {
    map_point at = own->middle;
    if (!w->has_map && (w->crs || !is_on_ring(w, (double[]){at.x, at.y, at.x, at.y}))) {
        w->has_map = true;
        w->map_x = round(at.x - world_round_m(w) / 2);
        w->map_y = round(at.y - w->ring_length_m / 2);
        notice("its middle is laid half way round the ring, and half way along it");
    }
}

static bool has_places(const world *w) {
    return w->rasters.count || w->images.count || shape_files(w).count ||
           listing_find(&w->folder.listing, "cells/").count;
}

// The first terrain fixes the map.
static bool fit_map(world *w, intake *in, sampling *out, vast_error *error) {
    bool had_crs = w->crs;
    TRY(!in->tags.crs || had_crs || choose_map_crs(w, in, error));
    TRY(sampling_measure(w, extent_of(in), in->tags.crs, out, error));
    if (out->projected && !had_crs && !has_places(w))
        w->has_map = false;
    if (out->projected && w->has_map && !had_crs)
        return fail(error, "%s must be projected, but this world has no CRS to project it to; %s", in->source.name,
                    w->ring_radius_m > 0 ? "place it with --area" : "import it into a new world first");
    if (w->ring_radius_m > 0 && in->tags.placed && isnan(in->options->area[0]))
        anchor_ring(w, out);
    world_anchor_near(w, out->middle.x, out->middle.y);
    return true;
}

// Names the copy, and gives the index of the file that it replaces, or the next.
static size_t choose_name(const world *w, intake *in) {
    raster_extent extent = extent_of(in);
    path stem = path_format("%.200s", CPLGetBasename(in->source.name));
    for (int number = 1;; number++) {
        path name = number > 1 ? path_format("%s-%d.tif", stem.text, number) : path_format("%s.tif", stem.text);
        snprintf(in->summary.file, sizeof in->summary.file, "%.255s", name.text);
        size_t index = 0;
        while (index < w->rasters.count && strcmp(w->rasters.items[index].file, name.text) != 0)
            index++;
        // Engines give every tile's file the same name, each in a folder of its own.
        if (index == w->rasters.count || !stack_lies_elsewhere(w, index, &extent, in->tags.crs))
            return index;
        if (number == 1)
            notice("terrain/%s lies elsewhere, and is kept", name.text);
    }
}

// Says what became of a file that has joined the world.
static bool review(const world *w, const intake *in, vast_error *error) {
    size_t index = 0;
    while (strcmp(w->rasters.items[index].file, in->summary.file) != 0)
        index++;
    if (w->ring_radius_m > 0 && !is_on_ring(w, w->rasters.items[index].extent.area))
        return fail(error, "%s lies off the ring, whose map is from %.10g, %.10g to %.10g, %.10g; place it with --area",
                    in->source.name, w->map_x, w->map_y, w->map_x + world_round_m(w), w->map_y + w->ring_length_m);
    if (w->ring_radius_m > 0 && in->summary.max_m >= w->ring_radius_m)
        return fail(error, "%s rises to %g m, past the axis of a ring whose radius is %g m; see --heights and --unit",
                    in->source.name, in->summary.max_m, w->ring_radius_m);
    vast_layout layout;
    TRY(heightfield_check(w, error) && heightfield_layout(w, &layout, error));
    notice("%d by %d samples, from %g to %g m, with %llu voids filled", in->source.width, in->source.height,
           in->summary.min_m, in->summary.max_m, (unsigned long long)in->summary.voids);
    int level = inset_level(w, index, &layout);
    if (level < 0)
        notice("it is an inset: baked at %.4g m where it lies, and blended into the %.4g m round it",
               ldexp(layout.spacing_m, level), layout.spacing_m);
    return true;
}

static bool add_raster(world *w, intake *in, vast_error *error) {
    TRY(find_place(w, in, error) && find_units(in, error));
    find_voids(in);
    arrival file = {.name = in->source.name, .crs = in->tags.crs, .index = choose_name(w, in)};
    bool sets_spacing = !in->spacing_is_own || (w->ring_radius_m == 0 && file.index == terrain_grid_file(w));
    file.asked_m = sets_spacing ? in->options->spacing_m : NAN;
    TRY(fit_map(w, in, &file.own, error) && spacing_fit(w, &file, error));
    in->summary.inset_m = file.inset_m;
    TRY(manifest_check(w, error) && write_copy(w, in, error));
    if (file.index < w->rasters.count)
        notice("this replaces terrain/%s", in->summary.file);
    else if (file.index > 0 && in->spacing_is_own && isnan(in->options->origin[0]))
        notice("%s starts at 0, 0, over any terrain that is there (see --origin)", in->source.name);
    return (file.goes_under ? stack_put_under(w, &in->summary, error)
                            : stack_put_on_top(w, file.index, &in->summary, error)) &&
           review(w, in, error);
}

bool import_terrain(world *w, const char *file, const terrain_options *options, vast_error *error) {
    intake in = {.options = options};
    bool ok = raster_open(&in.source, file, options->raw, error) && add_raster(w, &in, error);
    raster_close(&in.source);
    free(in.tags.crs);
    return ok;
}

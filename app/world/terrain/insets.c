// A file gets one inset for each of its levels, each with a margin of a few of that level's samples. So the blend into
// the ground round it, which is ever smoother further out, is stored ever more coarsely.
#include "world/terrain/insets.h"
#include "base/number.h"
#include "world/terrain/footprint.h"
#include "world/terrain/terrain_file.h"

#include <string.h>

// In samples of the inset's own level. Past it, the blend has no detail that the next level would miss.
enum { MARGIN = 8 };
enum { MOST_PIECES = 16 };
// Two surveys may be metres apart in height, however fine they are.
#define NARROWEST_BLEND_M 32.0
#define LEVEL_SLACK 1e-6

int inset_level(const world *w, size_t index, const vast_layout *layout) {
    double inset_m = w->rasters.items[index].inset_m;
    if (inset_m == 0 || (w->ring_radius_m == 0 && index == terrain_grid_file(w)))
        return 0;
    return (int)clamp(floor(log2(inset_m / layout->spacing_m) + LEVEL_SLACK), -VAST_MAX_FINE_LEVELS, 0);
}

int inset_blend_level(const vast_layout *layout, int under) {
    return (int)clamp(ceil(log2(NARROWEST_BLEND_M / layout->spacing_m) - LEVEL_SLACK), under + 2, MOST_BLEND_LEVEL);
}

// Two cells, and a sample for the ground between samples.
double inset_reach(const vast_layout *layout) {
    return ldexp(2, inset_blend_level(layout, 0)) + 1;
}

void inset_file_box(const world *w, const raster_extent *extent, const vast_layout *layout, double box[4]) {
    const double *area = extent->area;
    double step = layout->spacing_m, west = w->map_x + layout->corner_x_m, north = w->map_y - layout->corner_z_m;
    const double *place = extent->place;
    double rim = extent->crs != RASTER_OWN_CRS ? fmax(hypot(place[1], place[4]), hypot(place[2], place[5]))
                                               : fmin(fmax((area[2] - area[0]) / fmax((double)extent->columns - 1, 1),
                                                           (area[3] - area[1]) / fmax((double)extent->rows - 1, 1)),
                                                      4 * extent_step_m(extent));
    box[0] = (area[0] - rim - west) / step, box[2] = (area[2] + rim - west) / step;
    box[1] = (north - area[3] - rim) / step, box[3] = (north - area[1] + rim) / step;
}

static double area_of(const sample_box *box) {
    return (box->at[2] - box->at[0]) * (box->at[3] - box->at[1]);
}

// Joins boxes wherever the one round both is no larger than the two, as it is for tiles that lie side by side.
static void join_boxes(sample_boxes *boxes) {
    for (size_t before = 0; before != boxes->count;) {
        before = boxes->count;
        for (size_t i = 0; i < boxes->count; i++)
            for (size_t j = i + 1; j < boxes->count; j++) {
                sample_box both = boxes->items[i], *other = &boxes->items[j];
                map_box_add(both.at, other->at[0], other->at[1]);
                map_box_add(both.at, other->at[2], other->at[3]);
                if (area_of(&both) > area_of(&boxes->items[i]) + area_of(other))
                    continue;
                boxes->items[i] = both;
                boxes->items[j--] = boxes->items[--boxes->count];
            }
    }
}

// Its edges lie on samples of the level above, so that one of those that it changes has all its neighbours in it too.
static sample_box with_margin(const vast_layout *layout, const double file[4], int level) {
    double step = ldexp(1, level), columns = (double)layout->columns - 1;
    sample_box box;
    for (int i = 0; i < 2; i++) {
        box.at[i] = 2 * step * floor((file[i] / step - MARGIN) / 2);
        box.at[2 + i] = 2 * step * ceil((file[2 + i] / step + MARGIN) / 2);
    }
    if (layout->ring_radius_m == 0)
        return box;
    if (box.at[2] - box.at[0] >= columns)
        box.at[0] = 0, box.at[2] = columns;
    box.at[1] = fmax(box.at[1], -1), box.at[3] = fmin(box.at[3], (double)layout->rows);
    return box;
}

// A long file that is turned is cut into pieces that are about square, since the box round all of it is mostly empty.
static void add_file(const world *w, const raster_extent *extent, const vast_layout *layout, int level,
                     sample_boxes *boxes) {
    bool is_turned = extent->crs != RASTER_OWN_CRS && extent->place[2] != 0, is_wide = extent->columns > extent->rows;
    double columns = (double)extent->columns, rows = (double)extent->rows;
    int count = is_turned ? (int)fmin(fmax(columns, rows) / fmin(columns, rows), MOST_PIECES) : 1;
    for (int i = 0; i < count; i++) {
        double part[] = {0.5, 0.5, columns - 0.5, rows - 0.5}, file[4], length = is_wide ? columns - 1 : rows - 1;
        part[!is_wide] = 0.5 + length * i / count, part[2 + !is_wide] = 0.5 + length * (i + 1) / count;
        raster_extent piece = *extent;
        if (count > 1)
            memcpy(piece.area, (double[])EMPTY_BOX, sizeof piece.area);
        for (int corner = 0; count > 1 && corner < 4; corner++) {
            map_point at = box_outline(part, corner, 4);
            GDALApplyGeoTransform(piece.place, at.x, at.y, &at.x, &at.y);
            map_box_add(piece.area, at.x, at.y);
        }
        inset_file_box(w, &piece, layout, file);
        sample_box box = with_margin(layout, file, level);
        if (box.at[1] < box.at[3])
            PUSH(*boxes, box);
    }
}

bool insets_list(const world *w, const raster_extent *extents, const vast_layout *layout, inset_list *out,
                 vast_error *error) {
    sample_boxes boxes = {0};
    double tiles = 0;
    for (int level = -1; level >= -VAST_MAX_FINE_LEVELS; level--) {
        boxes.count = 0;
        for (size_t i = 0; i < w->rasters.count; i++)
            if (inset_level(w, i, layout) <= level)
                add_file(w, &extents[i], layout, level, &boxes);
        join_boxes(&boxes);
        for (size_t i = 0; i < boxes.count; i++) {
            const sample_box *box = &boxes.items[i];
            tiles += ldexp(area_of(box), -2 * level) / (VAST_TILE_QUADS * VAST_TILE_QUADS);
            PUSH(*out, (vast_terrain_inset){.min_x_m = layout->corner_x_m + box->at[0] * layout->spacing_m,
                                            .min_z_m = layout->corner_z_m + box->at[1] * layout->spacing_m,
                                            .max_x_m = layout->corner_x_m + box->at[2] * layout->spacing_m,
                                            .max_z_m = layout->corner_z_m + box->at[3] * layout->spacing_m,
                                            .level = level});
        }
    }
    free(boxes.items);
    if (tiles > MOST_INSET_TILES)
        return fail(error, "the finer files need %.0f tiles, and the limit is %d; give some a wider --spacing", tiles,
                    MOST_INSET_TILES);
    return out->count <= VAST_MAX_INSETS ||
           fail(error,
                "the finer files need %zu insets, one for each level of each separate place, and the limit is %d; give "
                "some a wider --spacing",
                out->count, VAST_MAX_INSETS);
}

#include "world/export/export.h"
#include "base/number.h"
#include "world/bake/open_target.h"
#include "world/manifest/world.h"

static const land_area nowhere = {INFINITY, -INFINITY, INFINITY, -INFINITY};

static void area_add(land_area *area, double x_m, double z_m) {
    *area = (land_area){fmin(area->west, x_m), fmax(area->east, x_m), fmin(area->north, z_m), fmax(area->south, z_m)};
}

bool area_holds(const land_area *area, double x_m, double z_m) {
    return x_m >= area->west && x_m <= area->east && z_m >= area->north && z_m <= area->south;
}

land_area terrain_area(const vast_layout *layout) {
    land_area area = {-INFINITY, INFINITY, -INFINITY, INFINITY};
    if (layout->ring_radius_m > 0)
        area.west = 0, area.east = 2 * M_PI * layout->ring_radius_m;
    else if (layout->columns)
        area.west = layout->corner_x_m, area.east = area.west + (double)(layout->columns - 1) * layout->spacing_m;
    if (layout->rows)
        area.north = layout->corner_z_m, area.south = area.north + (double)(layout->rows - 1) * layout->spacing_m;
    // A ring's samples are stretched to go round it, so its last row lies a little past its end.
    if (layout->ring_radius_m > 0 && area.south > 0 && area.south < layout->spacing_m)
        area.south = 0;
    return area;
}

double export_unwrap(const exporting *e, double x_m) {
    return e->round_m > 0 ? x_m - e->round_m * floor((x_m - (e->area.west + e->area.east) / 2) / e->round_m + 0.5)
                          : x_m;
}

vast_cell_key export_wrap(const exporting *e, vast_cell_key key) {
    const vast_layout *layout = e->info->layout;
    double width_m =
        key.grid == VAST_GRID_PLANTS ? layout->cell_m : ldexp(layout->spacing_m * VAST_TILE_QUADS, (int32_t)key.level);
    int64_t count = llround(e->round_m / width_m);
    if (count)
        key.x = (key.x % count + count) % count;
    return key;
}

bool export_wants_cell(const exporting *e, const vast_cell_key *key, double margin_m) {
    double cell_m = e->info->layout->cell_m, x = export_unwrap(e, ((double)key->x + 0.5) * cell_m) - cell_m / 2,
           z = (double)key->z * cell_m;
    return key->grid == VAST_GRID_PLANTS && x - margin_m <= e->area.east && x + cell_m + margin_m >= e->area.west &&
           z - margin_m <= e->area.south && z + cell_m + margin_m >= e->area.north;
}

// Of its anchor and its points, which is near enough to frame a map.
static void add_shape(land_area *area, const vast_land_shape *shape) {
    vast_dvec3 anchor = vast_pos_to_metres(&shape->anchor);
    double reach_m = shape->radius_m + shape->falloff_m;
    for (size_t i = 0; i < shape->point_count + !shape->point_count; i++) {
        vast_land_point point = shape->point_count ? shape->points[i] : (vast_land_point){0, 0};
        area_add(area, anchor.x + point.x_m - reach_m, anchor.z + point.z_m - reach_m);
        area_add(area, anchor.x + point.x_m + reach_m, anchor.z + point.z_m + reach_m);
    }
}

static land_area whole_area(const exporting *e) {
    const vast_layout *layout = e->info->layout;
    const vast_ground_desc *ground = e->info->ground;
    land_area terrain = terrain_area(layout), area = nowhere;
    if (layout->rows)
        return terrain;
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(e->pack, &count);
    for (const vast_pack_entry *cell = entries; count && cell < entries + count; cell++)
        for (int far = 0; far <= 1 && cell->key.grid == VAST_GRID_PLANTS && cell->plant_count; far++)
            area_add(&area, ((double)cell->key.x + far) * layout->cell_m, ((double)cell->key.z + far) * layout->cell_m);
    for (size_t i = 0; ground && i < ground->shape_count; i++)
        add_shape(&area, &ground->shapes[i]);
    if (!(area.west < area.east))
        area = (land_area){0, layout->cell_m, -layout->cell_m, 0};
    if (e->round_m > 0)
        area.west = terrain.west, area.east = terrain.east;
    return area;
}

static bool choose_area(exporting *e, vast_error *error) {
    const vast_pack_info *info = e->info;
    double on_map[4];
    e->round_m = 2 * M_PI * info->layout->ring_radius_m;
    e->cropped = !isnan(e->options->area[0]);
    e->area = whole_area(e);
    if (e->cropped) {
        TRY(coords_area_to_map(&e->places, e->options->area, on_map, error) || blame(error, "--area"));
        e->area = (land_area){on_map[0] - info->map_x, on_map[2] - info->map_x, info->map_y - on_map[3],
                              info->map_y - on_map[1]};
    }
    if (e->round_m > 0)
        e->area.east = fmin(e->area.east, e->area.west + e->round_m);
    double reach_m = fmax(fmax(-e->area.west, e->area.east), fmax(-e->area.north, e->area.south));
    if (reach_m > 4 * MAP_REACH_M)
        return fail(error, "the area is out of range: a map reaches %g m", MAP_REACH_M);
    land_area terrain = terrain_area(info->layout);
    if (e->area.south < terrain.north || e->area.north > terrain.south ||
        (e->round_m == 0 && (e->area.east < terrain.west || e->area.west > terrain.east)))
        notice("the area is outside the terrain; it was taken as %s", coords_meaning(&e->places));
    return true;
}

static bool is_same_file(const char *one, const char *other) {
    struct stat a, b;
    return other && stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool exporting_open(exporting *e, const char *target, const export_options *options, vast_error *error) {
    *e = (exporting){.target = target, .options = options};
    if (file_is_save(target))
        return fail(error, "%s is a save, which holds only changes; give its world, and then --save %s", target,
                    target);
    TRY(open_target(target, &(path){0}, &e->pack, error));
    e->info = vast_pack_describe(e->pack);
    e->places = coords_of_pack(options->coords, e->info);
    return choose_area(e, error) && land_reader_peek_save(e->pack, options->save, &e->save, error) &&
           (land_reader_open_with(&e->ground, e->pack, (land_reader_options){.save = e->save}, error) ||
            blame(error, "%s", target));
}

void exporting_close(exporting *e) {
    land_reader_close(&e->unruled);
    land_reader_close(&e->ground);
    vast_save_close(e->save);
    coords_close(&e->places);
    vast_pack_close(e->pack);
}

bool export_to(const char *file, exporter *write, const char *target, const export_options *options,
               vast_error *error) {
    if (is_same_file(file, options->save))
        return fail(error, "%s is the save; write it elsewhere", file);
    TRY(folder_check_output(target, file, error));
    exporting e;
    bool ok = exporting_open(&e, target, options, error);
    e.file = file;
    ok = ok && write(&e, error);
    exporting_close(&e);
    return ok;
}

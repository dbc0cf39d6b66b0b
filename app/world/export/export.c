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

bool export_wants_cell(const exporting *e, const vast_cell_key *key, double margin_m) {
    double cell_m = e->info->layout->cell_m, x = (double)key->x * cell_m, z = (double)key->z * cell_m;
    return key->grid == VAST_GRID_PLANTS && x - margin_m <= e->area.east && x + cell_m + margin_m >= e->area.west &&
           z - margin_m <= e->area.south && z + cell_m + margin_m >= e->area.north;
}

bool export_tiles(const exporting *e, uint32_t level, vast_cell_range *tiles) {
    const vast_layout *layout = e->info->layout;
    if (vast_layout_tiles(layout, level, tiles, NULL) != VAST_OK)
        return false;
    double tile_m = ldexp(layout->spacing_m * VAST_TILE_QUADS, (int)level);
    const double low[] = {e->area.west - layout->corner_x_m, 0, e->area.north - layout->corner_z_m},
                 high[] = {e->area.east - layout->corner_x_m, 0, e->area.south - layout->corner_z_m};
    for (int axis = 0; axis < 3; axis += 2) {
        tiles->min[axis] = (int64_t)fmax((double)tiles->min[axis], floor(low[axis] / tile_m));
        tiles->max[axis] = (int64_t)fmin((double)tiles->max[axis], floor(high[axis] / tile_m));
    }
    return true;
}

static land_area whole_area(const exporting *e) {
    const vast_layout *layout = e->info->layout;
    if (layout->columns)
        return (land_area){layout->corner_x_m, layout->corner_x_m + (double)(layout->columns - 1) * layout->spacing_m,
                           layout->corner_z_m, layout->corner_z_m + (double)(layout->rows - 1) * layout->spacing_m};
    land_area area = nowhere;
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(e->pack, &count);
    for (const vast_pack_entry *cell = entries; cell < entries + count; cell++)
        for (int far = 0; far <= 1 && cell->key.grid == VAST_GRID_PLANTS && cell->plant_count; far++)
            area_add(&area, ((double)cell->key.x + far) * layout->cell_m, ((double)cell->key.z + far) * layout->cell_m);
    return area.west < area.east ? area : (land_area){0, layout->cell_m, -layout->cell_m, 0};
}

static bool choose_area(exporting *e, vast_error *error) {
    const vast_pack_info *info = e->info;
    double on_map[4];
    e->cropped = !isnan(e->options->area[0]);
    e->area = whole_area(e);
    if (e->cropped) {
        TRY(coords_area_to_map(&e->places, e->options->area, on_map, error));
        e->area = (land_area){on_map[0] - info->map_x, on_map[2] - info->map_x, info->map_y - on_map[3],
                              info->map_y - on_map[1]};
    }
    double reach_m = fmax(fmax(-e->area.west, e->area.east), fmax(-e->area.north, e->area.south));
    return reach_m <= 4 * MAP_REACH_M || fail(error, "the area is out of range: a map reaches %g m", MAP_REACH_M);
}

bool export_to(const char *file, exporter *write, const char *target, const export_options *options,
               vast_error *error) {
    exporting e = {.target = target, .file = file, .options = options};
    TRY(folder_check_output(target, file, error) && open_target(target, &(path){0}, &e.pack, error));
    e.info = vast_pack_describe(e.pack);
    e.places = coords_of_pack(options->coords, e.info);
    bool ok = land_reader_open(&e.ground, e.pack, error) && choose_area(&e, error) && write(&e, error);
    land_reader_close(&e.ground);
    coords_close(&e.places);
    vast_pack_close(e.pack);
    return ok;
}

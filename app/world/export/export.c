#include "world/export/export.h"
#include "base/number.h"
#include "world/target.h"
#include "world/terrain/geo.h"

#include <unistd.h>

#define FARTHEST_M 1e12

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
    const double *from = e->options->from, *to = e->options->to;
    e->cropped = !isnan(from[0]) || !isnan(to[0]);
    e->area = e->cropped ? nowhere : whole_area(e);
    if (e->cropped && !(fabs(from[0] - to[0]) > 0 && fabs(from[1] - to[1]) > 0))
        return fail(error, "--from and --to go together, and are opposite corners");
    geo_route route = {0};
    bool ok = !e->cropped || geo_route_open(&route, e->info->terrain_crs, e->info->crs, error);
    for (int corner = 0; ok && e->cropped && corner < 4; corner++) {
        double x = (corner % 2 ? from : to)[0], y = (corner / 2 ? from : to)[1];
        ok = geo_route_apply(&route, &x, &y, error);
        area_add(&e->area, x - e->info->map_x, e->info->map_y - y);
    }
    geo_route_close(&route);
    double reach_m = fmax(fmax(-e->area.west, e->area.east), fmax(-e->area.north, e->area.south));
    return ok && (reach_m <= 4 * FARTHEST_M || fail(error, "the area is out of range: a map reaches %g m", FARTHEST_M));
}

static bool open_land(exporting *e, vast_error *error) {
    vast_land_desc desc = {.struct_size = sizeof desc, .plant_radius_m = e->info->layout->cell_m};
    vast_pack_land(e->pack, &desc);
    return vast_land_create(&desc, &e->ground.land, error) == VAST_OK &&
           vast_loader_create(e->ground.land, &e->source, &e->ground.loader, error) == VAST_OK;
}

static bool write_beside(const char *file, exporter *write, exporting *e, vast_error *error) {
    path partial = path_format("%s.%ld.partial", file, (long)getpid());
    e->out = fopen(partial.text, "wbx");
    if (!e->out)
        return fail_on_file(error, file);
    bool ok = write(e, error);
    ok = file_finish(e->out, file, ok ? error : &(vast_error){0}) && ok &&
         (rename(partial.text, file) == 0 || fail_on_file(error, file));
    if (!ok)
        remove(partial.text);
    return ok;
}

bool export_to(const char *file, exporter *write, const char *target, const export_options *options,
               vast_error *error) {
    exporting e = {.target = target, .options = options, .source.struct_size = sizeof e.source};
    path pack;
    bool ok = open_target(target, &pack, &e.pack, error);
    if (ok) {
        e.info = vast_pack_describe(e.pack);
        vast_pack_source(e.pack, &e.source);
        ok = open_land(&e, error) && choose_area(&e, error) && write_beside(file, write, &e, error);
        probe_close(&e.ground);
    }
    vast_pack_close(e.pack);
    return ok;
}

// The ground and the trunks as one OBJ, for a navmesh baker: the very triangles and shapes that the game collides with.
#include "base/atomic_file.h"
#include "world/export/export.h"

#include <math.h>

// Some 3 GB of text, and more than any baker takes at once.
#define MOST_TRIANGLES 5e7
#define MOST_CELLS 1e6

typedef struct mesh {
    exporting *e;
    FILE *out;
    size_t vertices, triangles, trunks;
    ARRAY(vast_obstacle) obstacles;
} mesh;

// Gives its number in the file.
static size_t put_vertex(mesh *m, double x, double y, double z) {
    fprintf(m->out, "v %.3f %.3f %.3f\n", x, y, z);
    return ++m->vertices;
}

static void put_triangle(mesh *m, size_t a, size_t b, size_t c) {
    fprintf(m->out, "f %zu %zu %zu\n", a, b, c);
    m->triangles++;
}

static void put_tile(mesh *m, const vast_cell_key *key, const float *heights) {
    const vast_layout *layout = m->e->info->layout;
    double step = layout->spacing_m, west = layout->corner_x_m + (double)key->x * VAST_TILE_QUADS * step,
           north = layout->corner_z_m + (double)key->z * VAST_TILE_QUADS * step, reach = 0.499 * step;
    land_area wanted = m->e->area;
    wanted = (land_area){wanted.west - reach, wanted.east + reach, wanted.north - reach, wanted.south + reach};
    uint16_t indices[VAST_TILE_INDICES];
    size_t numbers[VAST_TILE_VERTICES] = {0}, count = vast_tile_indices(0, indices);
    for (const uint16_t *t = indices; t < indices + count; t += 3) {
        int columns[3], rows[3], column = VAST_TILE_QUADS, row = VAST_TILE_QUADS;
        for (int i = 0; i < 3; i++) {
            columns[i] = t[i] % (VAST_TILE_QUADS + 1), rows[i] = t[i] / (VAST_TILE_QUADS + 1);
            column = columns[i] < column ? columns[i] : column, row = rows[i] < row ? rows[i] : row;
        }
        if (!area_holds(&wanted, west + (column + 0.5) * step, north + (row + 0.5) * step))
            continue;
        for (int i = 0; i < 3; i++)
            if (!numbers[t[i]])
                numbers[t[i]] =
                    put_vertex(m, west + columns[i] * step, heights[(rows[i] + 1) * VAST_TILE_SIDE + columns[i] + 1],
                               north + rows[i] * step);
        put_triangle(m, numbers[t[0]], numbers[t[1]], numbers[t[2]]);
    }
}

static bool put_ground(mesh *m, vast_error *error) {
    const exporting *e = m->e;
    fputs("o ground\n", m->out);
    if (!e->info->layout->columns) {
        for (int corner = 0; corner < 4; corner++)
            put_vertex(m, corner % 2 ? e->area.east : e->area.west, 0, corner / 2 ? e->area.south : e->area.north);
        put_triangle(m, 1, 3, 2);
        put_triangle(m, 2, 3, 4);
        return true;
    }
    vast_cell_range tiles;
    export_tiles(e, 0, &tiles);
    for (vast_cell_key key = {.grid = VAST_GRID_TERRAIN, .z = tiles.min[2]}; key.z <= tiles.max[2]; key.z++)
        for (key.x = tiles.min[0]; key.x <= tiles.max[0]; key.x++) {
            float heights[VAST_TILE_SAMPLES];
            TRY_VAST(e->ground.source.heights(e->ground.source.user, &key, heights, error));
            put_tile(m, &key, heights);
        }
    return true;
}

static bool put_trunks_of(mesh *m, const vast_patch *patch, const vast_volume *region, vast_error *error) {
    vast_patch_info info = {.struct_size = sizeof info};
    vast_patch_describe(patch, &info);
    RESERVE(m->obstacles, info.plant_count);
    TRY_VAST(vast_patch_obstacles(patch, region, VAST_QUERY_SOLID, m->obstacles.items, m->obstacles.capacity,
                                  &m->obstacles.count, error));
    for (size_t i = 0; i < m->obstacles.count; i++, m->trunks++) {
        vast_dvec3 vertices[VAST_OBSTACLE_VERTICES];
        uint32_t indices[VAST_OBSTACLE_INDICES], last = 0;
        size_t count = vast_obstacle_mesh(&m->obstacles.items[i], &(vast_pos){0}, vertices, indices),
               first = m->vertices + 1;
        for (size_t j = 0; j < count; j++)
            last = indices[j] > last ? indices[j] : last;
        for (const vast_dvec3 *v = vertices; v <= vertices + last; v++)
            put_vertex(m, v->x, v->y, v->z);
        for (const uint32_t *t = indices; t < indices + count; t += 3)
            put_triangle(m, first + t[0], first + t[1], first + t[2]);
    }
    return true;
}

static bool put_trunks(mesh *m, vast_error *error) {
    const exporting *e = m->e;
    const land_area *area = &e->area;
    double cell_m = e->info->layout->cell_m;
    vast_volume region = {.rotation.w = 1,
                          .half_m = {(area->east - area->west) / 2, 1e7, (area->south - area->north) / 2}};
    TRY(check(vast_pos_add(&region.pos, &(vast_dvec3){area->west + region.half_m.x, 0, area->north + region.half_m.z},
                           &region.pos),
              error));
    fputs("o trunks\n", m->out);
    // A trunk may reach in from the next cell.
    int64_t west = llround(floor(area->west / cell_m)) - 1, east = llround(floor(area->east / cell_m)) + 1,
            north = llround(floor(area->north / cell_m)) - 1, south = llround(floor(area->south / cell_m)) + 1;
    for (vast_cell_key key = {.grid = VAST_GRID_PLANTS, .z = north}; key.z <= south; key.z++)
        for (key.x = west; key.x <= east; key.x++) {
            vast_land_cell *cell;
            TRY_VAST(vast_loader_load(e->ground.loader, &key, &cell, error));
            bool ok = !cell->patch || put_trunks_of(m, cell->patch, &region, error);
            vast_land_discard(e->ground.land, cell);
            TRY(ok);
        }
    return true;
}

static bool check_size(const exporting *e, vast_error *error) {
    const vast_layout *layout = e->info->layout;
    double width_m = e->area.east - e->area.west, length_m = e->area.south - e->area.north, plants = 0;
    for (size_t i = 0; i < e->info->rule_count; i++)
        plants += e->info->rules[i].per_hectare * width_m * length_m / 1e4;
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(e->pack, &count);
    for (size_t i = 0; i < count; i++)
        plants += export_wants_cell(e, &entries[i].key, 0) ? entries[i].plant_count : 0;
    double triangles = plants * VAST_OBSTACLE_INDICES / 3 +
                       (layout->columns ? 2 * width_m * length_m / (layout->spacing_m * layout->spacing_m) : 2);
    if (triangles > MOST_TRIANGLES || (width_m / layout->cell_m + 2) * (length_m / layout->cell_m + 2) > MOST_CELLS)
        return fail(error,
                    "%g by %g km, with up to %.0f triangles, is past the limit of %.0f triangles or %.0f cells; "
                    "choose a part with --area W,S,E,N",
                    width_m / 1000, length_m / 1000, triangles, MOST_TRIANGLES, MOST_CELLS);
    return true;
}

bool export_collision(exporting *e, vast_error *error) {
    atomic_file f;
    TRY(check_size(e, error) && atomic_file_open(&f, e->file, error));
    const vast_pack_info *info = e->info;
    fprintf(f.out, "# Metres, with +X east, +Y up and -Z north. Zero is at %.15g, %.15g on the map.\n", info->map_x,
            info->map_y);
    mesh m = {.e = e, .out = f.out};
    bool ok = atomic_file_finish(&f, put_ground(&m, error) && put_trunks(&m, error), error);
    free(m.obstacles.items);
    if (ok)
        notice("%zu triangles, with %zu trunks; the mesh's zero is at %.15g, %.15g on the map", m.triangles, m.trunks,
               info->map_x, info->map_y);
    return ok;
}

// The ground, trunks and props as one OBJ, for a navmesh baker: the very triangles and shapes that the game collides
// with.
#include "base/atomic_file.h"
#include "base/vector.h"
#include "world/export/standing.h"
#include "world/export/tiles.h"

#include <math.h>
#include <vast/land/changes.h>

// Some 3 GB of text, and more than any baker takes at once.
#define MOST_TRIANGLES 5e7
#define MOST_CELLS 1e6
// Detail goes at least this fine.
#define DETAIL_SPACING_M 2

static const char trunks_object[] = "trunks", props_object[] = "props";

typedef struct mesh {
    exporting *e;
    FILE *out;
    size_t vertices, triangles, trunks, props;
    const char *object; // The one that is being written.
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

static void begin_object(mesh *m, const char *name) {
    if (m->object != name)
        fprintf(m->out, "o %s\n", name);
    m->object = name;
}

static bool is_within_limit(const mesh *m, vast_error *error) {
    return (double)m->triangles <= MOST_TRIANGLES ||
           fail(error, "it has more than the limit of %.0f triangles; choose a part with --area W,S,E,N",
                MOST_TRIANGLES);
}

static void put_squares(mesh *m, const area_tile *tile, const float *heights) {
    double step = tile->spacing_m, west = tile->west_m, north = tile->north_m, reach = 0.499 * step;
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

static bool put_tile(void *user, const area_tile *tile, vast_error *error) {
    mesh *m = user;
    vast_land_cell *cell;
    TRY_VAST(vast_loader_load(m->e->ground.loader, &tile->key, &cell, error));
    put_squares(m, tile, cell->heights);
    vast_land_discard(m->e->ground.land, cell);
    return is_within_limit(m, error);
}

// With no terrain, and nothing that changes a height.
static bool is_level(const exporting *e) {
    const uint32_t of_height = VAST_EFFECT_LEVEL | VAST_EFFECT_RAISE;
    size_t cursor = 0;
    if (e->info->layout->columns || e->info->ground->detail > 0)
        return false;
    for (const vast_land_shape *shape; (shape = vast_land_next_shape(e->ground.land, &cursor));)
        if (shape->effects & of_height)
            return false;
    return true;
}

static bool put_ground(mesh *m, vast_error *error) {
    const exporting *e = m->e;
    begin_object(m, "ground");
    if (!is_level(e))
        return tiles_each(e, 0, put_tile, m, error);
    for (int corner = 0; corner < 4; corner++)
        put_vertex(m, corner % 2 ? e->area.east : e->area.west, 0, corner / 2 ? e->area.south : e->area.north);
    put_triangle(m, 1, 3, 2);
    put_triangle(m, 2, 3, 4);
    return true;
}

// Takes the frame to the land's flat metres, near one point. On a ring it unrolls an obstacle without bending it.
typedef struct unrolling {
    vast_dvec3 place;
    vast_dquat turn;
} unrolling;

static bool unroll_at(const exporting *e, const vast_pos *pos, unrolling *out, vast_error *error) {
    vast_pos flat;
    vast_dquat upright;
    TRY(check(vast_surface_flatten(vast_land_surface(e->ground.land), pos, &flat, &upright), error));
    *out = (unrolling){vast_pos_to_metres(&flat), vast_dquat_inverse(upright)};
    out->place.x = export_unwrap(e, out->place.x);
    return true;
}

static void put_offset(mesh *m, const unrolling *from, vast_dvec3 offset) {
    vast_dvec3 place = dvec_add(from->place, vast_dquat_rotate(from->turn, offset));
    put_vertex(m, place.x, place.y, place.z);
}

static void put_triangles(mesh *m, size_t first, const uint32_t *indices, size_t count) {
    for (const uint32_t *t = indices; t < indices + count; t += 3)
        put_triangle(m, first + t[0], first + t[1], first + t[2]);
}

static bool put_prop(mesh *m, const vast_obstacle *obstacle, vast_error *error) {
    vast_placed_triangles solid;
    unrolling from;
    TRY(check(vast_obstacle_triangles(vast_land_foliage(m->e->ground.land), obstacle, &solid), error) &&
        unroll_at(m->e, &solid.pos, &from, error));
    size_t first = m->vertices + 1;
    for (const vast_vec3 *v = solid.vertices; v < solid.vertices + solid.vertex_count; v++)
        put_offset(m, &from,
                   vast_dquat_rotate(solid.rotation, dvec_scale((vast_dvec3){v->x, v->y, v->z}, solid.scale)));
    put_triangles(m, first, solid.indices, solid.index_count);
    return true;
}

static bool put_hull(mesh *m, const vast_obstacle *obstacle, vast_error *error) {
    vast_dvec3 vertices[VAST_OBSTACLE_VERTICES];
    uint32_t indices[VAST_OBSTACLE_INDICES], last = 0;
    unrolling from;
    TRY(unroll_at(m->e, &obstacle->volume.pos, &from, error));
    size_t count = vast_obstacle_mesh(obstacle, &obstacle->volume.pos, vertices, indices), first = m->vertices + 1;
    for (size_t i = 0; i < count; i++)
        last = indices[i] > last ? indices[i] : last;
    for (const vast_dvec3 *v = vertices; v <= vertices + last; v++)
        put_offset(m, &from, *v);
    put_triangles(m, first, indices, count);
    return true;
}

// A ring has no box that is its area, so there an obstacle is in the part that has its middle.
static bool put_obstacles(mesh *m, const vast_patch *patch, const vast_volume *region, vast_error *error) {
    const exporting *e = m->e;
    vast_patch_info info = {.struct_size = sizeof info};
    vast_patch_describe(patch, &info);
    RESERVE(m->obstacles, info.plant_count);
    TRY_VAST(vast_patch_obstacles(patch, e->round_m > 0 ? NULL : region, VAST_QUERY_SOLID, m->obstacles.items,
                                  m->obstacles.capacity, &m->obstacles.count, error));
    for (size_t i = 0; i < m->obstacles.count; i++) {
        const vast_obstacle *o = &m->obstacles.items[i];
        unrolling middle;
        TRY(unroll_at(e, &o->volume.pos, &middle, error));
        if (e->round_m > 0 && !area_holds(&e->area, middle.place.x, middle.place.z))
            continue;
        bool is_prop = e->info->species[o->species].is_prop;
        begin_object(m, is_prop ? props_object : trunks_object);
        m->props += is_prop, m->trunks += !is_prop;
        TRY((o->kind == VAST_SHAPE_TRIANGLES ? put_prop(m, o, error) : put_hull(m, o, error)) &&
            is_within_limit(m, error));
    }
    return true;
}

static bool put_trunks(mesh *m, vast_error *error) {
    const exporting *e = m->e;
    const land_area *area = &e->area;
    vast_volume region = {.rotation.w = 1,
                          .half_m = {(area->east - area->west) / 2, 1e7, (area->south - area->north) / 2}};
    TRY(check(vast_pos_add(&region.pos, &(vast_dvec3){area->west + region.half_m.x, 0, area->north + region.half_m.z},
                           &region.pos),
              error));
    begin_object(m, trunks_object);
    // A trunk may reach in from the next cell.
    cell_keys cells = standing_cells(e, true, e->info->layout->cell_m);
    bool ok = true;
    for (size_t i = 0; ok && i < cells.count; i++) {
        vast_land_cell *cell = NULL;
        ok = vast_loader_load(e->ground.loader, &cells.items[i], &cell, error) == VAST_OK &&
             (!cell->patch || put_obstacles(m, cell->patch, &region, error));
        vast_land_discard(e->ground.land, cell);
    }
    free(cells.items);
    return ok;
}

// Tiles that are finer than level 0 are not counted here, and nor are props' own triangles.
static bool check_size(const exporting *e, vast_error *error) {
    const vast_layout *layout = e->info->layout;
    double width_m = e->area.east - e->area.west, length_m = e->area.south - e->area.north;
    standing_load load = standing_estimate(e, 0);
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(e->pack, &count);
    for (size_t i = 0; i < count; i++)
        load.plants += export_wants_cell(e, &entries[i].key, 0) ? entries[i].plant_count : 0;
    double spacing_m = e->info->ground->detail > 0 ? fmin(layout->spacing_m, DETAIL_SPACING_M) : layout->spacing_m,
           triangles = load.plants * VAST_OBSTACLE_INDICES / 3 +
                       (is_level(e) ? 2 : 2 * width_m * length_m / (spacing_m * spacing_m));
    if (triangles > MOST_TRIANGLES || load.cells > MOST_CELLS)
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
        notice("%zu triangles, with %zu trunks and %zu props; the mesh's zero is at %.15g, %.15g on the map",
               m.triangles, m.trunks, m.props, info->map_x, info->map_y);
    return ok;
}

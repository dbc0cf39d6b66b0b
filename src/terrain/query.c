// Questions about the finest ground that is loaded.
#include "space/grid.h"
#include "terrain/terrain.h"

// A ball looks at most this many squares each way, so that no size of it takes long.
enum { QUADS = VAST_TILE_QUADS, FARTHEST_SQUARES = 256 };

vast_result vasti_terrain_under(const vast_terrain *terrain, const vast_pos *pos, const vasti_tile **tile,
                                vast_dvec3 *offset_m) {
    vast_pos flat;
    VASTI_TRY(vast_surface_flatten(&terrain->tiling.surface, pos, &flat, NULL));
    for (vast_cell_key key = {0}; key.level < terrain->levels; key.level++) {
        VASTI_TRY(vast_grid_locate(&terrain->tiling.grid, key.level, &flat, &key, offset_m));
        *tile = vasti_terrain_tile(terrain, key.level, key.x, key.z);
        if (*tile)
            return VAST_OK;
    }
    return VAST_ERR_NOT_FOUND;
}

vast_result vast_terrain_ground(const vast_terrain *terrain, const vast_pos *pos, vast_ground *out) {
    const vasti_tile *tile;
    vast_dvec3 offset;
    VASTI_TRY(vasti_terrain_under(terrain, pos, &tile, &offset));
    *out = vast_tile_ground(tile->heights, vasti_tile_spacing(terrain, tile->key.level), offset.x, offset.z);
    return VAST_OK;
}

// A ball over the samples of one level, which are counted from the corner of the `home` tile.
typedef struct triangle_query {
    const vast_terrain *terrain;
    const vasti_tile *home;
    vast_dvec3 corner; // Of `home`, from the ball's centre.
    double spacing_m, lowest_m;
    vasti_triangle_visitor *visit;
    void *user;
} triangle_query;

static void visit_square(const triangle_query *p, int64_t column, int64_t row) {
    int64_t across = vasti_index_up(column, 5), along = vasti_index_up(row, 5);
    _Static_assert(QUADS == 1 << 5, "a square's tile is its index shifted");
    const vast_cell_key *home = &p->home->key;
    const vasti_tile *tile =
        across || along ? vasti_terrain_tile(p->terrain, home->level, home->x + across, home->z + along) : p->home;
    if (!tile || tile->max_m < p->lowest_m)
        return;
    vast_dvec3 points[4];
    bool reached = false;
    for (int i = 0; i < 4; i++) {
        int64_t x = column + i % 2, z = row + i / 2;
        double height = vasti_tile_height(tile->heights, (int)(x - across * QUADS), (int)(z - along * QUADS));
        vast_dvec3 flat = {(double)x * p->spacing_m, height, (double)z * p->spacing_m};
        points[i] = vasti_add(p->corner, vasti_tile_point(p->terrain, p->home, flat));
        reached |= height >= p->lowest_m;
    }
    if (!reached)
        return;
    p->visit(p->user, (vast_dvec3[]){points[0], points[2], points[3]});
    p->visit(p->user, (vast_dvec3[]){points[0], points[3], points[1]});
}

void vasti_terrain_triangles(const vast_terrain *terrain, const vast_pos *centre, double radius_m,
                             vasti_triangle_visitor *visit, void *user) {
    triangle_query p = {.terrain = terrain, .visit = visit, .user = user};
    vast_dvec3 at;
    if (!(radius_m >= 0) || vasti_terrain_under(terrain, centre, &p.home, &at) != VAST_OK)
        return;
    p.corner = vast_pos_diff(&p.home->corner, centre);
    p.spacing_m = vasti_tile_spacing(terrain, p.home->key.level);
    p.lowest_m = at.y - radius_m - vasti_surface_sag(&terrain->tiling.surface, p.spacing_m);
    vast_dvec3 reach = vasti_surface_reach(&terrain->tiling.surface, at.y, radius_m);
    double across_m = vasti_min(reach.x, FARTHEST_SQUARES * p.spacing_m),
           along_m = vasti_min(reach.z, FARTHEST_SQUARES * p.spacing_m);
    int64_t last_row = (int64_t)floor((at.z + along_m) / p.spacing_m),
            last_column = (int64_t)floor((at.x + across_m) / p.spacing_m);
    for (int64_t row = (int64_t)floor((at.z - along_m) / p.spacing_m); row <= last_row; row++)
        for (int64_t column = (int64_t)floor((at.x - across_m) / p.spacing_m); column <= last_column; column++)
            visit_square(&p, column, row);
}

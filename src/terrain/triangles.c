// The triangles of the finest loaded ground near a ball.
#include "terrain/terrain.h"

// A ball looks at most this many squares each way, of level 0 or above, so that no size of it takes long.
enum { QUADS = VAST_TILE_QUADS, QUAD_BITS = 5, FARTHEST_SQUARES = 256 };
_Static_assert(QUADS == 1 << QUAD_BITS, "a square's tile is its index shifted");

// Places are in the samples of `home`, the tile under the ball, and are counted from its corner.
typedef struct triangle_query {
    const vast_terrain *terrain;
    const vasti_tile *home;
    vast_dvec3 corner; // Of `home`, from the ball's centre.
    double spacing_m, lowest_m;
    double low[2], high[2]; // Of the ball, along X and Z.
    vasti_triangle_visitor *visit;
    void *user;
} triangle_query;

static inline void visit_square(const triangle_query *p, double x, double z, double side, const double heights[4]) {
    if (vasti_max(vasti_max(heights[0], heights[1]), vasti_max(heights[2], heights[3])) < p->lowest_m)
        return;
    vast_dvec3 points[4];
    for (int i = 0; i < 4; i++) {
        vast_dvec3 flat = {(i % 2 ? x + side : x) * p->spacing_m, heights[i], (i / 2 ? z + side : z) * p->spacing_m};
        points[i] = vasti_add(p->corner, vasti_tile_point(p->terrain, p->home, flat));
    }
    p->visit(p->user, (vast_dvec3[]){points[0], points[2], points[3]});
    p->visit(p->user, (vast_dvec3[]){points[0], points[3], points[1]});
}

static inline void read_square(const vasti_tile *tile, int i, int j, double heights[4]) {
    for (int corner = 0; corner < 4; corner++)
        heights[corner] = vasti_tile_height(tile->heights, i + corner % 2, j + corner / 2);
}

// ---- Ground of one level

static void visit_home_level(const triangle_query *p) {
    const vast_cell_key *home = &p->home->key;
    const int64_t last_row = (int64_t)floor(p->high[1]), last_column = (int64_t)floor(p->high[0]);
    for (int64_t row = (int64_t)floor(p->low[1]); row <= last_row; row++)
        for (int64_t column = (int64_t)floor(p->low[0]); column <= last_column; column++) {
            const int64_t across = vasti_index_up(column, QUAD_BITS), along = vasti_index_up(row, QUAD_BITS);
            const vasti_tile *tile =
                across || along ? vasti_terrain_tile(p->terrain, home->level, home->x + across, home->z + along)
                                : p->home;
            if (!tile || tile->max_m < p->lowest_m)
                continue;
            double heights[4];
            read_square(tile, (int)(column - across * QUADS), (int)(row - along * QUADS), heights);
            visit_square(p, (double)column, (double)row, 1, heights);
        }
}

// ---- Ground with tiles below level 0

// A cell of the quadtree, whose tile may not be loaded.
typedef struct node {
    uint32_t level;
    int64_t x, z;
    double corner[2], width;
} node;

// A node that is smaller than one of the tile's squares gets the part of the square that it covers. That lies in one
// triangle, or is cut along the same line.
static void visit_node_of(const triangle_query *p, const node *n, const vasti_tile *tile, const node *whole) {
    const double step = whole->width / QUADS, side = vasti_min(step, n->width);
    int first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = (int)(vasti_max(p->low[axis] - n->corner[axis], 0) / side);
        last[axis] = (int)(vasti_min(p->high[axis] - n->corner[axis], n->width - side) / side);
    }
    for (int j = first[1]; j <= last[1]; j++)
        for (int i = first[0]; i <= last[0]; i++) {
            const double x = n->corner[0] + i * side, z = n->corner[1] + j * side, u = x - whole->corner[0],
                         v = z - whole->corner[1];
            double heights[4];
            if (side == step)
                read_square(tile, (int)(u / step), (int)(v / step), heights);
            for (int corner = 0; side != step && corner < 4; corner++)
                heights[corner] =
                    vast_tile_ground(tile->heights, step, corner % 2 ? u + side : u, corner / 2 ? v + side : v)
                        .height_m;
            visit_square(p, x, z, side, heights);
        }
}

// `tile` is the finest that is loaded above the node, or NULL, and `whole` is its node.
// NOLINTNEXTLINE(misc-no-recursion): once for each level.
static void visit_node(const triangle_query *p, const node *n, const vasti_tile *tile, const node *whole) {
    for (int axis = 0; axis < 2; axis++)
        if (p->high[axis] < n->corner[axis] || p->low[axis] >= n->corner[axis] + n->width)
            return;
    const vasti_tile *own = vasti_terrain_tile(p->terrain, n->level, n->x, n->z);
    if (own) {
        tile = own;
        whole = n;
    }
    if (!vasti_terrain_is_finer_in(p->terrain, n->level, n->x, n->z)) {
        if (tile && tile->max_m >= p->lowest_m)
            visit_node_of(p, n, tile, whole);
        return;
    }
    for (int i = 0; i < 4; i++) {
        const double half = n->width / 2;
        const node child = {n->level - 1,
                            2 * n->x + i % 2,
                            2 * n->z + i / 2,
                            {n->corner[0] + (i % 2 ? half : 0), n->corner[1] + (i / 2 ? half : 0)},
                            half};
        visit_node(p, &child, tile, whole);
    }
}

// Goes down from the cells of `level`. False, with nothing visited, if none of those has finer tiles.
static bool visit_any_levels(const triangle_query *p, uint32_t level) {
    const vast_cell_key *home = &p->home->key;
    const unsigned up = level - home->level;
    const int64_t index[2] = {home->x, home->z};
    const double width = QUADS << up;
    double corner[2];
    int64_t first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        corner[axis] = -(double)((uint64_t)index[axis] & ((1u << up) - 1)) * QUADS;
        first[axis] = (int64_t)floor((p->low[axis] - corner[axis]) / width);
        last[axis] = (int64_t)floor((p->high[axis] - corner[axis]) / width);
    }
    const int64_t x = vasti_index_up(home->x, up), z = vasti_index_up(home->z, up);
    bool is_mixed = false;
    for (int64_t j = first[1]; j <= last[1]; j++)
        for (int64_t i = first[0]; i <= last[0]; i++)
            is_mixed |= vasti_terrain_is_finer_in(p->terrain, level, x + i, z + j);
    for (int64_t j = first[1]; is_mixed && j <= last[1]; j++)
        for (int64_t i = first[0]; i <= last[0]; i++) {
            const node n = {level, x + i, z + j, {corner[0] + (double)i * width, corner[1] + (double)j * width}, width};
            visit_node(p, &n, NULL, &n);
        }
    return is_mixed;
}

void vasti_terrain_triangles(const vast_terrain *terrain, const vast_pos *centre, double radius_m,
                             vasti_triangle_visitor *visit, void *user) {
    triangle_query p = {.terrain = terrain, .visit = visit, .user = user};
    vast_dvec3 at;
    if (!(radius_m >= 0) || vasti_terrain_under(terrain, centre, &p.home, &at) != VAST_OK)
        return;
    const uint32_t level = vasti_level_is_fine(p.home->key.level) ? 0 : p.home->key.level;
    const double square_m = vasti_tile_spacing(terrain, level);
    p.corner = vast_pos_diff(&p.home->corner, centre);
    p.spacing_m = vasti_tile_spacing(terrain, p.home->key.level);
    p.lowest_m = at.y - radius_m - vasti_surface_sag(&terrain->tiling.surface, square_m);
    const vast_dvec3 reach = vasti_surface_reach(&terrain->tiling.surface, at.y, radius_m);
    const double across_m = vasti_min(reach.x, FARTHEST_SQUARES * square_m),
                 along_m = vasti_min(reach.z, FARTHEST_SQUARES * square_m);
    p.low[0] = (at.x - across_m) / p.spacing_m;
    p.high[0] = (at.x + across_m) / p.spacing_m;
    p.low[1] = (at.z - along_m) / p.spacing_m;
    p.high[1] = (at.z + along_m) / p.spacing_m;
    if (!vasti_terrain_has_fine_tiles(terrain) || !visit_any_levels(&p, level))
        visit_home_level(&p);
}

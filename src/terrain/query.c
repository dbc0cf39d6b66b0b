// Questions about the finest ground that is loaded.
#include "space/fixed.h"
#include "space/grid.h"
#include "terrain/terrain.h"

enum { QUADS = VAST_TILE_QUADS };

vast_result vasti_terrain_under(const vast_terrain *terrain, const vast_pos *pos, const vasti_tile **tile,
                                vast_dvec3 *offset_m) {
    vast_pos flat;
    VASTI_TRY(vast_surface_flatten(&terrain->surface, pos, &flat, NULL));
    for (vast_cell_key key = {0}; key.level < terrain->levels; key.level++) {
        VASTI_TRY(vast_grid_locate(&terrain->grid, key.level, &flat, &key, offset_m));
        *tile = vasti_terrain_tile(terrain, key.level, key.x, key.z);
        if (*tile)
            return VAST_OK;
    }
    return VAST_ERR_NOT_FOUND;
}

static double spacing_of(const vast_terrain *terrain, const vasti_tile *tile) {
    return vasti_tile_width(terrain, tile->key.level) / QUADS;
}

vast_result vast_terrain_ground(const vast_terrain *terrain, const vast_pos *pos, vast_ground *out) {
    const vasti_tile *tile;
    vast_dvec3 offset;
    VASTI_TRY(vasti_terrain_under(terrain, pos, &tile, &offset));
    *out = vast_tile_ground(tile->heights, spacing_of(terrain, tile), offset.x, offset.z);
    return VAST_OK;
}

// A ball over the samples of one level, which are counted from the corner of the `home` tile.
typedef struct patrol {
    const vast_terrain *terrain;
    const vasti_tile *home;
    vast_dvec3 corner; // Of `home`, from the ball's centre.
    double spacing_m, lowest_m;
    vasti_triangle_visitor *visit;
    void *user;
} patrol;

static void visit_square(const patrol *p, int64_t column, int64_t row) {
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
    patrol p = {.terrain = terrain, .visit = visit, .user = user};
    vast_dvec3 at;
    if (vasti_terrain_under(terrain, centre, &p.home, &at) != VAST_OK)
        return;
    p.corner = vast_pos_diff(&p.home->corner, centre);
    p.spacing_m = spacing_of(terrain, p.home);
    p.lowest_m = at.y - radius_m;
    double round_m = radius_m, ring_m = terrain->surface.ring_radius_m;
    if (terrain->round) {
        // Above a ring's floor a ball spans more of it, and a flat triangle rises above its corners' heights.
        round_m = vasti_min(radius_m * ring_m / vasti_max(ring_m - at.y - radius_m, 1e-9), 3.1416 * ring_m);
        p.lowest_m -= p.spacing_m * p.spacing_m / (4 * ring_m);
    }
    int64_t last_row = (int64_t)floor((at.z + radius_m) / p.spacing_m),
            last_column = (int64_t)floor((at.x + round_m) / p.spacing_m);
    for (int64_t row = (int64_t)floor((at.z - radius_m) / p.spacing_m); row <= last_row; row++)
        for (int64_t column = (int64_t)floor((at.x - round_m) / p.spacing_m); column <= last_column; column++)
            visit_square(&p, column, row);
}

// A piece of the ray, whose middle is at zero.
typedef struct piece {
    vast_dvec3 direction, normal;
    double half_m, hit_m;
} piece;

// Möller and Trumbore, "Fast, minimum storage ray-triangle intersection", 1997. The margin leaves no gap at an edge.
static void hit_triangle(void *user, const vast_dvec3 corners[3]) {
    const double margin = 1e-9;
    piece *ray = user;
    vast_dvec3 first = vasti_sub(corners[1], corners[0]), second = vasti_sub(corners[2], corners[0]),
               normal = vasti_cross(first, second), across = vasti_cross(ray->direction, corners[0]);
    double facing = -vasti_dot(ray->direction, normal);
    if (facing <= 0)
        return;
    double u = vasti_dot(second, across) / facing, v = -vasti_dot(first, across) / facing,
           along = -vasti_dot(corners[0], normal) / facing;
    if (u < -margin || v < -margin || u + v > 1 + margin || fabs(along) > ray->half_m + margin || along >= ray->hit_m)
        return;
    ray->hit_m = along;
    ray->normal = vasti_scale(normal, 1 / vasti_length(normal));
}

// How far the ray can go in one piece from `pos`: a square of the ground there, or further when it is well above it.
static double piece_length(const vast_terrain *terrain, const vast_pos *pos) {
    const vasti_tile *tile;
    vast_dvec3 at;
    if (vasti_terrain_under(terrain, pos, &tile, &at) != VAST_OK)
        return vasti_tile_width(terrain, terrain->levels - 1) / QUADS;
    double spacing_m = spacing_of(terrain, tile);
    return vasti_clamp(at.y - tile->max_m, spacing_m, 4 * spacing_m);
}

vast_result vast_terrain_ray(const vast_terrain *terrain, const vast_pos *from, const vast_dvec3 *direction,
                             double length_m, vast_terrain_hit *out, vast_error *error) {
    double norm = vasti_length(*direction);
    if (!vasti_positive(norm) || !(length_m >= 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "a ray needs a finite direction, and a length that is not negative");
    if (length_m > VAST_MAX_RAY_SQUARES * terrain->grid.cell_m.x / QUADS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a ray spans at most %d squares of terrain", VAST_MAX_RAY_SQUARES);
    piece ray = {.direction = vasti_scale(*direction, 1 / norm), .hit_m = HUGE_VAL};
    vast_pos at = *from;
    for (double done_m = 0; done_m < length_m;) {
        ray.half_m = vasti_min(piece_length(terrain, &at), length_m - done_m) / 2;
        vast_dvec3 middle = vasti_scale(ray.direction, done_m + ray.half_m);
        if (vast_pos_add(from, &middle, &at) != VAST_OK)
            return vasti_fail(error, VAST_ERR_RANGE, "the ray goes " VASTI_RANGE_TEXT);
        vasti_terrain_triangles(terrain, &at, ray.half_m, hit_triangle, &ray);
        if (ray.hit_m < HUGE_VAL) {
            *out = (vast_terrain_hit){vasti_max(done_m + ray.half_m + ray.hit_m, 0), .normal = ray.normal};
            return VAST_OK;
        }
        done_m = vasti_max(done_m + 2 * ray.half_m, done_m * (1 + 0x1p-50));
    }
    return vasti_fail(error, VAST_ERR_NOT_FOUND, "no ground is in the ray's way");
}

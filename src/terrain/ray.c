// A ray over the finest ground that is loaded, in pieces that each lie over one level.
#include "space/fixed.h"
#include "terrain/terrain.h"

// The place where the level changes is found to this.
#define BORDER_M 1e-7
enum {
    MOST_HALVINGS = 64,
    PIECES_A_SURVEY = 256 // A long ray looks at every tile this often, to skip what is empty. A short one never does.
};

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

// A point of the ray, and what is under it.
typedef struct station {
    double along_m;
    uint32_t level;     // The terrain's count of levels, where nothing is loaded.
    double clearance_m; // Above the ground, or NaN.
    double stride_m;    // How long a piece from here may be: a square of the ground, or more when it is well above it.
} station;

typedef struct route {
    const vast_terrain *terrain;
    const vast_pos *from;
    vast_dvec3 direction;
} route;

static bool point_at(const route *r, double along_m, vast_pos *out) {
    vast_dvec3 offset = vasti_scale(r->direction, along_m);
    return vast_pos_add(r->from, &offset, out) == VAST_OK;
}

// At most `stride_m`, and just into the next cell: of `level`, or a smaller one where there are tiles below level 0.
static double stride_within_cell(const route *r, const vast_pos *pos, uint32_t level, double stride_m) {
    vast_pos flat;
    vast_dquat turn;
    vast_cell_key key;
    vast_dvec3 at;
    if (vast_surface_flatten(&r->terrain->tiling.surface, pos, &flat, &turn) != VAST_OK ||
        vasti_terrain_even_cell(r->terrain, &flat, level, &key, &at) != VAST_OK)
        return stride_m;
    const vast_dvec3 way = vasti_unrotate(turn, r->direction);
    const double width_m = vasti_tile_width(r->terrain, key.level);
    if (way.x != 0)
        stride_m = vasti_min(stride_m, ((way.x > 0 ? width_m : 0) - at.x) / way.x);
    if (way.z != 0)
        stride_m = vasti_min(stride_m, ((way.z > 0 ? width_m : 0) - at.z) / way.z);
    return vasti_max(stride_m, 0) + width_m / (1 << 20);
}

static station station_at(const route *r, double along_m) {
    const vast_terrain *terrain = r->terrain;
    const vasti_tile *tile;
    vast_pos pos;
    vast_dvec3 at;
    if (!point_at(r, along_m, &pos))
        return (station){along_m, terrain->levels, NAN, vasti_tile_spacing(terrain, terrain->levels - 1)};
    // A server may have loaded the next tile of level 0, and no coarser one.
    if (vasti_terrain_under(terrain, &pos, &tile, &at) != VAST_OK)
        return (station){along_m, terrain->levels, NAN,
                         stride_within_cell(r, &pos, 0, vasti_tile_spacing(terrain, terrain->levels - 1))};
    double spacing_m = vasti_tile_spacing(terrain, tile->key.level),
           height_m = vast_tile_ground(tile->heights, spacing_m, at.x, at.z).height_m +
                      vasti_surface_rise(&terrain->tiling.surface, spacing_m, (vast_dvec3){at.x, 0, at.z});
    double stride_m = vasti_clamp(at.y - tile->max_m, spacing_m, 4 * spacing_m);
    // A whole fine tile may be narrower than that.
    if (vasti_terrain_has_fine_tiles(terrain))
        stride_m = stride_within_cell(r, &pos, tile->key.level, stride_m);
    return (station){along_m, tile->key.level, at.y - height_m, stride_m};
}

// Brings two stations together, with the level of the first ending between them.
static void close_in(const route *r, station *before, station *after) {
    for (int i = 0; i < MOST_HALVINGS && after->along_m - before->along_m > BORDER_M; i++) {
        station middle = station_at(r, (before->along_m + after->along_m) / 2);
        *(middle.level == before->level ? before : after) = middle;
    }
}

// A stretch of the ray, in metres along it.
typedef struct stretch {
    double from_m, to_m;
} stretch;

static stretch stretch_in_box(const route *r, vast_dvec3 centre, vast_dvec3 half) {
    const double middle[] = {centre.x, centre.y, centre.z}, reach[] = {half.x, half.y, half.z},
                 way[] = {r->direction.x, r->direction.y, r->direction.z};
    stretch inside = {0, HUGE_VAL};
    for (int axis = 0; axis < 3; axis++) {
        if (way[axis] == 0) {
            inside.to_m = fabs(middle[axis]) > reach[axis] ? -HUGE_VAL : inside.to_m;
            continue;
        }
        double to_side = copysign(reach[axis], way[axis]);
        inside.from_m = vasti_max(inside.from_m, (middle[axis] - to_side) / way[axis]);
        inside.to_m = vasti_min(inside.to_m, (middle[axis] + to_side) / way[axis]);
    }
    return inside;
}

// The next stretch from `along_m` on that is near a loaded tile. It starts at infinity if there is none.
static stretch next_stretch(const route *r, double along_m) {
    const vast_terrain *terrain = r->terrain;
    const vasti_tile *tiles = terrain->tiles.items;
    // The step where two levels meet may be above one tile's box and below the other's.
    double lowest_m = HUGE_VAL, highest_m = -HUGE_VAL;
    for (size_t i = 0; i < terrain->tiles.count; i++) {
        lowest_m = vasti_min(lowest_m, tiles[i].min_m);
        highest_m = vasti_max(highest_m, tiles[i].max_m);
    }
    vast_dvec3 relief = vasti_scale(vasti_surface_up_axes(&terrain->tiling.surface), highest_m - lowest_m);
    stretch next = {HUGE_VAL, HUGE_VAL};
    for (size_t i = 0; i < terrain->tiles.count; i++) {
        double square_m = vasti_tile_spacing(terrain, tiles[i].key.level);
        vast_dvec3 half = vasti_add(tiles[i].half, vasti_add(relief, (vast_dvec3){square_m, square_m, square_m}));
        stretch own = stretch_in_box(r, vasti_add(vasti_pos_diff(&tiles[i].corner, r->from), tiles[i].centre), half);
        own.from_m = vasti_max(own.from_m, along_m);
        if (own.from_m < own.to_m && (own.from_m < next.from_m || (own.from_m == next.from_m && own.to_m > next.to_m)))
            next = own;
    }
    return next;
}

vast_result vast_terrain_ray(const vast_terrain *terrain, const vast_pos *from, const vast_dvec3 *direction,
                             double length_m, vast_terrain_hit *out, vast_error *error) {
    const route r = {terrain, from, vasti_direction_or(*direction, (vast_dvec3){0})};
    if (vasti_is_zero(r.direction) || !(length_m >= 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "a ray needs a finite direction, and a length that is not negative");
    stretch near = {0};
    long pieces = 0;
    for (station start = station_at(&r, 0), next; start.along_m < length_m; start = next) {
        if (++pieces > VAST_MAX_RAY_SQUARES)
            return vasti_fail(error, VAST_ERR_LIMIT, "a ray crosses at most %d squares of loaded terrain",
                              VAST_MAX_RAY_SQUARES);
        if (pieces % PIECES_A_SURVEY == 0 && start.along_m >= near.to_m) {
            near = next_stretch(&r, start.along_m);
            if (near.from_m >= length_m)
                break;
            start = station_at(&r, near.from_m);
        }
        station end = next = station_at(&r, vasti_min(start.along_m + start.stride_m, length_m));
        if (next.level != start.level) {
            end = start;
            close_in(&r, &end, &next);
        }
        piece ray = {.direction = r.direction, .half_m = (end.along_m - start.along_m) / 2, .hit_m = HUGE_VAL};
        vast_pos middle;
        if (!point_at(&r, start.along_m + ray.half_m, &middle))
            return vasti_fail(error, VAST_ERR_RANGE, "the ray goes " VASTI_RANGE_TEXT);
        vasti_terrain_triangles(terrain, &middle, ray.half_m, hit_triangle, &ray);
        if (ray.hit_m < HUGE_VAL) {
            *out = (vast_terrain_hit){vasti_max(start.along_m + ray.half_m + ray.hit_m, 0), .normal = ray.normal};
            return VAST_OK;
        }
        // Two levels differ between their shared points, so there is a step where they meet.
        if (end.clearance_m >= 0 && next.clearance_m < 0) {
            *out = (vast_terrain_hit){next.along_m, .normal = vasti_scale(r.direction, -1)};
            return VAST_OK;
        }
    }
    return vasti_fail(error, VAST_ERR_NOT_FOUND, "no ground is in the ray's way");
}

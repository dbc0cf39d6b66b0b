// Which plants of version 2 grow depends on every number here, so none of it changes.
#include "foliage/footprints.h"
#include "foliage/shape.h"
#include "space/vector.h"

#include <string.h>

// Each trunk keeps this much free round it, or its own radius if that is less.
#define HALF_GAP_M 0.25
#define STEM_RADIUS_M 0.02
// So a footprint can touch only those of the cells beside its own, and has room to lie wholly in that.
#define MOST_REACH_OF_A_CELL 0.25
enum { MOST_SIDE = 2048 };

// ---- Trunks

vast_shape vasti_trunk_shape(const vast_shape *shape, bool is_prop, vast_sphere sphere) {
    return is_prop && (shape->kind == VAST_SHAPE_DEFAULT || shape->kind == VAST_SHAPE_TRIANGLES)
               ? (vast_shape){VAST_SHAPE_CAPSULE, sphere.radius, sphere.centre, sphere.centre}
               : *shape;
}

// Makes a capsule of a box, along its longest axis. The height of one that is never tilted does not count.
static void wrap_box(vasti_trunk *trunk, bool is_tilted) {
    double halves[3] = {fabs(trunk->half.x), fabs(trunk->half.y), fabs(trunk->half.z)};
    if (!is_tilted)
        halves[trunk->z_up ? 2 : 1] = 0;
    const int longest = halves[0] >= vasti_max(halves[1], halves[2]) ? 0 : halves[1] >= halves[2] ? 1 : 2;
    const double a = halves[(longest + 1) % 3], b = halves[(longest + 2) % 3], end = vasti_max(a, b);
    trunk->half = vasti_scale((vast_dvec3){longest == 0, longest == 1, longest == 2}, halves[longest] - end);
    trunk->radius_m += sqrt(a * a + b * b + end * end);
}

// How far from the root a point of the model can be, seen from above.
static double point_reach_m(vast_dvec3 point, bool z_up, double tilt) {
    const double up = z_up ? point.z : point.y, along = z_up ? point.y : point.z;
    return sqrt(point.x * point.x + along * along) + fabs(up) * vasti_min(tilt, 1);
}

vasti_trunk vasti_trunk_of(const vast_shape *shape, const vast_scatter_rule *rule, const vast_scatter_cell *cell) {
    vasti_trunk trunk = {.is_solid = vasti_shape_solid(shape), .z_up = cell->z_up != 0};
    if (trunk.is_solid) {
        trunk.centre = vasti_scale(vasti_add(vasti_widen(shape->a), vasti_widen(shape->b)), 0.5);
        trunk.half = vasti_sub(vasti_widen(shape->b), trunk.centre);
        trunk.radius_m = shape->radius_m;
    }
    if (shape->kind == VAST_SHAPE_BOX)
        wrap_box(&trunk, rule->max_tilt > 0);
    trunk.radius_m = vasti_max(trunk.radius_m, STEM_RADIUS_M);
    const double most_m = MOST_REACH_OF_A_CELL * cell->size_m,
                 bare_m = trunk.radius_m +
                          vasti_max(point_reach_m(vasti_add(trunk.centre, trunk.half), trunk.z_up, rule->max_tilt),
                                    point_reach_m(vasti_sub(trunk.centre, trunk.half), trunk.z_up, rule->max_tilt));
    trunk.most_scale =
        vasti_min(rule->max_scale, vasti_max((most_m - HALF_GAP_M) / bare_m, most_m / (bare_m + trunk.radius_m)));
    trunk.reach_m = bare_m * trunk.most_scale + vasti_min(trunk.radius_m * trunk.most_scale, HALF_GAP_M);
    return trunk;
}

vasti_footprint vasti_footprint_of(const vasti_trunk *trunk, const vast_placement *plant) {
    const vast_dquat turn = {plant->rotation.x, plant->rotation.y, plant->rotation.z, plant->rotation.w};
    const double scale = vasti_min(plant->scale, trunk->most_scale), radius_m = trunk->radius_m * scale;
    const vast_dvec3 centre = vasti_add(vasti_widen(plant->pos), vasti_scale(vasti_rotate(turn, trunk->centre), scale)),
                     half = vasti_scale(vasti_rotate(turn, trunk->half), scale);
    return (vasti_footprint){.u = (float)centre.x,
                             .v = (float)(trunk->z_up ? centre.y : centre.z),
                             .half_u = (float)half.x,
                             .half_v = (float)(trunk->z_up ? half.y : half.z),
                             .radius = (float)(radius_m + vasti_min(radius_m, HALF_GAP_M))};
}

// ---- Touching

typedef struct offset {
    double u, v;
} offset;

static double cross(offset a, offset b) {
    return a.u * b.v - a.v * b.u;
}

// Whether either end of one line is within a distance of another, which runs from less `half` to `half`.
static bool ends_near(offset centre, offset own_half, offset half, double distance) {
    const double length_squared = half.u * half.u + half.v * half.v;
    for (int side = -1; side <= 1; side += 2) {
        const offset end = {centre.u + side * own_half.u, centre.v + side * own_half.v};
        const double along = length_squared > 0 ? vasti_clamp((end.u * half.u + end.v * half.v) / length_squared, -1, 1)
                                                : 0,
                     u = end.u - along * half.u, v = end.v - along * half.v;
        if (u * u + v * v < distance * distance)
            return true;
    }
    return false;
}

static bool touch(const vasti_footprint *a, const vasti_footprint *b) {
    const offset between = {(double)a->u - b->u, (double)a->v - b->v}, half_a = {a->half_u, a->half_v},
                 half_b = {b->half_u, b->half_v};
    const double distance = (double)a->radius + b->radius,
                 gap_u = vasti_max(fabs(between.u) - fabs(half_a.u) - fabs(half_b.u), 0),
                 gap_v = vasti_max(fabs(between.v) - fabs(half_a.v) - fabs(half_b.v), 0);
    if (gap_u * gap_u + gap_v * gap_v >= distance * distance)
        return false;
    const double skew = fabs(cross(half_a, half_b));
    return ends_near(between, half_a, half_b, distance) || ends_near(between, half_b, half_a, distance) ||
           (fabs(cross(between, half_a)) < skew && fabs(cross(between, half_b)) < skew);
}

bool vasti_footprint_is_inside(const vasti_footprint *footprint, double size_m) {
    const double middle_m = size_m / 2;
    return vasti_max(fabs(footprint->u - middle_m) + fabsf(footprint->half_u),
                     fabs(footprint->v - middle_m) + fabsf(footprint->half_v)) +
               footprint->radius <=
           middle_m;
}

// ---- The grid

// The first and last line of squares that a footprint's box lies in. The outermost take in all that is beyond them.
typedef struct span {
    uint32_t first, last;
} span;

static span span_of(const vasti_footprints *grid, double centre, double half, double radius) {
    const double reach = fabs(half) + radius, last = grid->side - 1;
    return (span){(uint32_t)vasti_clamp((centre - reach) * grid->squares_a_metre, 0, last),
                  (uint32_t)vasti_clamp((centre + reach) * grid->squares_a_metre, 0, last)};
}

vast_result vasti_footprints_start(vasti_footprints *grid, const vast_host *host, double size_m, double count,
                                   double area_m2, vast_error *error) {
    // Most squares are empty, unless that would make them smaller than the footprints.
    const double squares = count * vasti_min(2, size_m * size_m / vasti_max(area_m2, 1e-9));
    const uint32_t side = (uint32_t)vasti_clamp(sqrt(squares), 1, MOST_SIDE);
    VASTI_TRY(VASTI_RESERVE(host, grid->firsts, (size_t)side * side, error));
    memset(grid->firsts.items, 0, (size_t)side * side * sizeof *grid->firsts.items);
    grid->side = side;
    grid->squares_a_metre = side / size_m;
    grid->all.count = grid->links.count = 0;
    return VAST_OK;
}

vast_result vasti_footprints_add(vasti_footprints *grid, const vast_host *host, const vasti_footprint *footprint,
                                 vast_error *error) {
    const span columns = span_of(grid, footprint->u, footprint->half_u, footprint->radius),
               rows = span_of(grid, footprint->v, footprint->half_v, footprint->radius);
    const size_t links = grid->links.count + (size_t)(columns.last - columns.first + 1) * (rows.last - rows.first + 1);
    if (links >= UINT32_MAX)
        return vasti_fail(error, VAST_ERR_LIMIT, "a cell has too many trunks to keep apart");
    VASTI_TRY(VASTI_RESERVE(host, grid->all, grid->all.count + 1, error));
    VASTI_TRY(VASTI_RESERVE(host, grid->links, links, error));
    for (uint32_t row = rows.first; row <= rows.last; row++)
        for (uint32_t column = columns.first; column <= columns.last; column++) {
            uint32_t *first = &grid->firsts.items[row * grid->side + column];
            grid->links.items[grid->links.count++] = (vasti_footprint_link){(uint32_t)grid->all.count, *first};
            *first = (uint32_t)grid->links.count;
        }
    grid->all.items[grid->all.count++] = *footprint;
    return VAST_OK;
}

bool vasti_footprints_block(const vasti_footprints *grid, const vasti_footprint *footprint, uint32_t kinds) {
    const span columns = span_of(grid, footprint->u, footprint->half_u, footprint->radius),
               rows = span_of(grid, footprint->v, footprint->half_v, footprint->radius);
    for (uint32_t row = rows.first; row <= rows.last; row++)
        for (uint32_t column = columns.first; column <= columns.last; column++)
            for (uint32_t link = grid->firsts.items[row * grid->side + column]; link;
                 link = grid->links.items[link - 1].next) {
                const vasti_footprint *other = &grid->all.items[grid->links.items[link - 1].footprint];
                if (other->kind & kinds && other->turn < footprint->turn && touch(footprint, other))
                    return true;
            }
    return false;
}

void vasti_footprints_release(vasti_footprints *grid, const vast_host *host) {
    VASTI_RELEASE_ARRAY(host, grid->all);
    VASTI_RELEASE_ARRAY(host, grid->firsts);
    VASTI_RELEASE_ARRAY(host, grid->links);
}

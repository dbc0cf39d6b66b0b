// The inside of a ring. Flat X wraps, and every point of its floor is like every other.
#include "base/trig.h"
#include "space/grid.h"
#include "space/vector.h"
#include "surface/shape.h"

// A ring is at least this many cells and top tiles round, and by default this many top tiles.
enum { FEWEST_ROUND = 4, USUAL_ROUND = 8 };

static vast_result check(const vast_surface *surface, vast_error *error) {
    if (!(surface->ring_radius_m >= 1 && surface->ring_radius_m <= VASTI_LARGEST_RING_M))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a ring's radius is from 1 to 1e9 m, not %g",
                          surface->ring_radius_m);
    return VAST_OK;
}

static vast_result place(const vast_surface *surface, vast_pos *point, vast_dquat *rotation) {
    vast_dvec3 across = {vast_fixed_to_double(point->x), vast_fixed_to_double(point->y), 0};
    across = vast_ring_bend(surface->ring_radius_m, &across, rotation);
    across.y -= surface->ring_radius_m;
    return vast_pos_add(&(vast_pos){.z = point->z}, &across, point);
}

static vast_result flatten(const vast_surface *surface, vast_pos *point, vast_dquat *rotation) {
    double x = vast_fixed_to_double(point->x), y = vast_fixed_to_double(point->y), angle = vasti_atan2(x, -y);
    vast_dvec3 across = {(angle < 0 ? angle + VASTI_TAU : angle) * surface->ring_radius_m,
                         surface->ring_radius_m - sqrt(x * x + y * y), 0};
    vast_ring_bend(surface->ring_radius_m, &across, rotation);
    return vast_pos_add(&(vast_pos){.z = point->z}, &across, point);
}

static uint64_t period(const vast_surface *surface, double width_m) {
    return (uint64_t)(VASTI_TAU * surface->ring_radius_m / width_m + 0.5);
}

static double fit(const vast_surface *surface, double width_m) {
    uint64_t count = period(surface, width_m);
    return VASTI_TAU * surface->ring_radius_m / (double)(count < FEWEST_ROUND ? FEWEST_ROUND : count);
}

static bool is_top_width(const vast_surface *surface, double width_m) {
    return period(surface, 2 * width_m) < USUAL_ROUND;
}

static double sag(const vast_surface *surface, double step_m) {
    return step_m * step_m / (4 * surface->ring_radius_m);
}

static double rise(const vast_surface *surface, double step_m, vast_dvec3 at_m) {
    double into_m = at_m.x - step_m * floor(at_m.x / step_m);
    return into_m * (step_m - into_m) / (2 * surface->ring_radius_m) * (1 - at_m.y / surface->ring_radius_m);
}

// Above the floor a ball spans more of it, up to half a lap each way.
static vast_dvec3 reach(const vast_surface *surface, double height_m, double radius_m) {
    double ring_m = surface->ring_radius_m;
    return (vast_dvec3){vasti_min(radius_m * ring_m / vasti_max(ring_m - height_m - radius_m, 1e-9), 3.1416 * ring_m),
                        radius_m, radius_m};
}

// To the spoke there. The start of the sine's series is less than the sine, and rises until √2.
static double least_across(const vast_surface *surface, double height_m, double across_m) {
    double angle = vasti_min(across_m / surface->ring_radius_m, 1.414);
    return (surface->ring_radius_m - vasti_max(height_m, 0)) * angle * (1 - angle * angle / 6);
}

static vast_result tile(vasti_tiling *tiling, uint32_t levels, vast_error *error) {
    double radius_m = tiling->surface.ring_radius_m,
           tops = VASTI_TAU * radius_m / ldexp(tiling->grid.cell_m.x, (int)levels - 1), whole = floor(tops + 0.5);
    if (!(radius_m <= VASTI_LARGEST_RING_M && whole >= FEWEST_ROUND && fabs(tops - whole) < 1e-9 * whole &&
          ldexp(whole, (int)levels) < 1e15))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "a ring of radius %g m is %g top tiles round; that must be a whole number, from 4", radius_m,
                          tops);
    tiling->period = (uint64_t)whole << (levels - 1);
    return VAST_OK;
}

static int wrap(const vasti_tiling *tiling, vast_cell_key *key) {
    key->x = vasti_index_wrap(key->x, vasti_tiling_period(tiling, key->level));
    return 0;
}

static vast_dvec3 bend(const vasti_tiling *tiling, const vast_cell_key *key, vast_dvec3 offset_m, vast_dquat *turn) {
    (void)key;
    return vast_ring_bend(tiling->surface.ring_radius_m, &offset_m, turn);
}

// The box is sampled at a few angles, and padded by how far its arcs can bulge between them.
static vasti_bounds bounds(const vasti_tiling *tiling, const vast_cell_key *key, vast_dquat rotation, vast_dvec3 low_m,
                           vast_dvec3 high_m) {
    enum { STEPS = 8 };
    double width_m = high_m.x - low_m.x, radius_m = tiling->surface.ring_radius_m;
    vast_dvec3 low = {HUGE_VAL, HUGE_VAL, low_m.z}, high = {-HUGE_VAL, -HUGE_VAL, high_m.z};
    for (int step = 0; step <= STEPS; step++)
        for (int top = 0; top < 2; top++) {
            vast_dvec3 flat = {low_m.x + width_m * step / STEPS, top ? high_m.y : low_m.y, 0},
                       p = vasti_rotate(rotation, bend(tiling, key, flat, NULL));
            low = (vast_dvec3){vasti_min(low.x, p.x), vasti_min(low.y, p.y), low.z};
            high = (vast_dvec3){vasti_max(high.x, p.x), vasti_max(high.y, p.y), high.z};
        }
    double angle = width_m / STEPS / radius_m, bulge = (radius_m + fabs(low_m.y)) * angle * angle / 8;
    return (vasti_bounds){vasti_scale(vasti_add(low, high), 0.5),
                          vasti_add(vasti_scale(vasti_sub(high, low), 0.5), (vast_dvec3){bulge, bulge, 0})};
}

const vasti_surface_shape *vasti_ring_shape(void) {
    static const vasti_surface_shape ring = {.up_axes = {1, 1, 0},
                                             .check = check,
                                             .place = place,
                                             .flatten = flatten,
                                             .period = period,
                                             .fit = fit,
                                             .is_top_width = is_top_width,
                                             .sag = sag,
                                             .rise = rise,
                                             .reach = reach,
                                             .least_across = least_across,
                                             .tile = tile,
                                             .wrap = wrap,
                                             .bend = bend,
                                             .bounds = bounds};
    return &ring;
}

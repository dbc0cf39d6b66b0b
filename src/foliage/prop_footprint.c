#include "foliage/prop_footprint.h"

// Blades lean, so one that stands just outside a wall would show inside it.
#define COVER_MARGIN_M 0.1

void vasti_prop_footprint_start(vasti_prop_footprint *f, vasti_box bounds) {
    *f = (vasti_prop_footprint){.bounds = bounds};
    for (int i = 0; i < VASTI_OUTLINE_SIDES; i++) {
        vasti_angle angle = vasti_sincos_turns((double)i / VASTI_OUTLINE_SIDES);
        f->facings[i] = (vast_dvec3){angle.cosine, 0, angle.sine};
        f->outline.sides_m[i] = -HUGE_VAL;
    }
}

// From 0 to VASTI_COVER_SIDE over the bounds and their margin.
static double square_at(double at_m, double low_m, double high_m) {
    return (at_m - low_m + COVER_MARGIN_M) / (high_m - low_m + 2 * COVER_MARGIN_M) * VASTI_COVER_SIDE;
}

static int nearest_square(double at_m, double low_m, double high_m) {
    return (int)vasti_clamp(square_at(at_m, low_m, high_m), 0, VASTI_COVER_SIDE - 1);
}

static void cover_row(vasti_prop_footprint *f, int row, double from_x, double to_x) {
    const int first = nearest_square(from_x - COVER_MARGIN_M, f->bounds.low.x, f->bounds.high.x),
              end = nearest_square(to_x + COVER_MARGIN_M, f->bounds.low.x, f->bounds.high.x) + 1;
    for (int word = first / 64; 64 * word < end; word++)
        f->covered[row][word] |=
            vasti_low_bits((size_t)(end - 64 * word)) & ~vasti_low_bits(word == first / 64 ? (size_t)first % 64 : 0);
}

// Widens `span` to the x of the part of an edge that lies between two values of z.
static void span_edge(vast_dvec3 a, vast_dvec3 b, double low_z, double high_z, double span[2]) {
    if (vasti_max(a.z, b.z) < low_z || vasti_min(a.z, b.z) > high_z)
        return;
    const double run = a.z == b.z ? 0 : (b.x - a.x) / (b.z - a.z),
                 from = a.x + run * (vasti_clamp(a.z, low_z, high_z) - a.z),
                 to = b.x + run * (vasti_clamp(b.z, low_z, high_z) - b.z);
    span[0] = vasti_min(span[0], vasti_min(from, to));
    span[1] = vasti_max(span[1], vasti_max(from, to));
}

void vasti_prop_footprint_add_triangle(vasti_prop_footprint *f, const vasti_triangle *t) {
    const vast_dvec3 *c = t->corners;
    for (int i = 0; i < VASTI_OUTLINE_SIDES; i++)
        for (int j = 0; j < 3; j++)
            f->outline.sides_m[i] =
                vasti_max(f->outline.sides_m[i], f->facings[i].x * c[j].x + f->facings[i].z * c[j].z);
    const double low_m = f->bounds.low.z, high_m = f->bounds.high.z,
                 row_m = (high_m - low_m + 2 * COVER_MARGIN_M) / VASTI_COVER_SIDE;
    const int last = nearest_square(vasti_max(c[0].z, vasti_max(c[1].z, c[2].z)) + COVER_MARGIN_M, low_m, high_m);
    for (int row = nearest_square(vasti_min(c[0].z, vasti_min(c[1].z, c[2].z)) - COVER_MARGIN_M, low_m, high_m);
         row <= last; row++) {
        double span[2] = {HUGE_VAL, -HUGE_VAL}, from_z = low_m - 2 * COVER_MARGIN_M + row * row_m;
        for (int i = 0; i < 3; i++)
            span_edge(c[i], c[(i + 1) % 3], from_z, from_z + row_m + 2 * COVER_MARGIN_M, span);
        if (span[0] <= span[1])
            cover_row(f, row, span[0], span[1]);
    }
}

void vasti_prop_footprint_add_solid(vasti_prop_footprint *f, const vasti_solid *solid) {
    for (int i = 0; i < VASTI_OUTLINE_SIDES; i++)
        f->outline.sides_m[i] =
            vasti_max(f->outline.sides_m[i],
                      vasti_dot(f->facings[i], solid->centre) + solid->radius +
                          vasti_dot(vasti_abs(vasti_unrotate(solid->rotation, f->facings[i])), solid->half));
    for (int row = 0; row < VASTI_COVER_SIDE; row++)
        cover_row(f, row, f->bounds.low.x, f->bounds.high.x);
}

// Cyrus and Beck, 1978: each side in turn shortens the part of the line that may be inside.
static bool meets(const vasti_prop_footprint *f, const vasti_convex *outline, vast_dvec3 a, vast_dvec3 b,
                  double margin_m) {
    double enters = 0, leaves = 1;
    for (int i = 0; i < VASTI_OUTLINE_SIDES; i++) {
        const double side_m = outline->sides_m[i] + margin_m, from = vasti_dot(f->facings[i], a) - side_m,
                     to = vasti_dot(f->facings[i], b) - side_m;
        if (from > 0 && to > 0)
            return false;
        if (from > 0)
            enters = vasti_max(enters, from / (from - to));
        else if (to > 0)
            leaves = vasti_min(leaves, from / (from - to));
    }
    return enters <= leaves;
}

bool vasti_prop_footprint_covers(const vasti_prop_footprint *f, vast_dvec3 point) {
    const double column = square_at(point.x, f->bounds.low.x, f->bounds.high.x),
                 row = square_at(point.z, f->bounds.low.z, f->bounds.high.z);
    return column >= 0 && column < VASTI_COVER_SIDE && row >= 0 && row < VASTI_COVER_SIDE &&
           f->covered[(int)row][(int)column / 64] >> (int)column % 64 & 1 &&
           meets(f, &f->outline, point, point, COVER_MARGIN_M);
}

double vasti_prop_footprint_reach_m(const vasti_prop_footprint *f) {
    return vasti_length(vasti_add(vasti_abs(vasti_box_centre(f->bounds)), vasti_box_half(f->bounds)));
}

// Where a side meets the next.
static vast_dvec3 corner_after(const vasti_prop_footprint *f, int side) {
    const int next = (side + 1) % VASTI_OUTLINE_SIDES;
    const vast_dvec3 a = f->facings[side], b = f->facings[next];
    const double a_m = f->outline.sides_m[side], b_m = f->outline.sides_m[next], turn = a.x * b.z - a.z * b.x;
    return (vast_dvec3){(a_m * b.z - b_m * a.z) / turn, 0, (b_m * a.x - a_m * b.x) / turn};
}

// The outline of the prism that stands on a footprint, once that leans.
static vasti_convex tilted_outline(const vasti_prop_footprint *f, vast_dquat tilt) {
    vast_dvec3 corners[VASTI_OUTLINE_SIDES];
    vasti_convex outline;
    for (int i = 0; i < VASTI_OUTLINE_SIDES; i++)
        corners[i] = corner_after(f, i);
    for (int i = 0; i < VASTI_OUTLINE_SIDES; i++) {
        const vast_dvec3 facing = vasti_unrotate(tilt, f->facings[i]);
        double side_m = -HUGE_VAL;
        for (int j = 0; j < VASTI_OUTLINE_SIDES; j++)
            side_m = vasti_max(side_m, vasti_dot(facing, corners[j]));
        outline.sides_m[i] = side_m + vasti_max(facing.y * f->bounds.low.y, facing.y * f->bounds.high.y);
    }
    return outline;
}

vasti_placed_outline vasti_placed_outline_of(const vasti_prop_footprint *f, const vasti_placing *placing) {
    const vast_dquat turn = placing->rotation;
    vasti_placed_outline placed = {f, placing->pos, vasti_quat_unit((vast_dquat){0, turn.y, 0, turn.w}),
                                   .outline = f->outline};
    if (turn.x != 0 || turn.z != 0)
        placed.outline = tilted_outline(f, vasti_quat_multiply(vasti_quat_inverse(placed.heading), turn));
    for (int i = 0; i < VASTI_OUTLINE_SIDES; i++) {
        placed.outline.sides_m[i] *= placing->scale;
        placed.radius_m = vasti_max(placed.radius_m, placed.outline.sides_m[i]);
    }
    // The corners of an even polygon lie this much farther out than its sides.
    placed.radius_m /= vasti_sincos_turns(0.5 / VASTI_OUTLINE_SIDES).cosine;
    return placed;
}

bool vasti_placed_outline_meets(const vasti_placed_outline *placed, vast_dvec3 a, vast_dvec3 b, double margin_m) {
    return meets(placed->footprint, &placed->outline, vasti_unrotate(placed->heading, a),
                 vasti_unrotate(placed->heading, b), margin_m);
}

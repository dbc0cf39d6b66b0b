#include "foliage/triangle.h"
#include "space/segment_distance.h"

// Of a triangle's size.
#define GROWTH 1e-8

vast_dvec3 vasti_triangle_gap(const vasti_triangle *t, vast_dvec3 centre, vast_dvec3 arm, vast_dvec3 *nearest) {
    const vast_dvec3 corners[3] = {vasti_sub(t->corners[0], centre), vasti_sub(t->corners[1], centre),
                                   vasti_sub(t->corners[2], centre)},
                     normal = vasti_direction_or(vasti_triangle_facing(t), (vast_dvec3){0});
    // If the line's nearest point to the plane is not over the triangle, an edge is as near as any of it.
    double height = -vasti_dot(corners[0], normal), rise = vasti_dot(arm, normal);
    bool crosses = fabs(height) < fabs(rise);
    double along = crosses ? -height / rise : rise == 0 ? 0 : (height > 0) == (rise > 0) ? -1 : 1;
    vast_dvec3 gap = vasti_scale(normal, crosses ? 0 : height + along * rise);
    if (vasti_is_zero(normal) || !vasti_is_over_triangle(corners, normal, vasti_scale(arm, along))) {
        gap = vasti_segment_gap(arm, corners[2], corners[0], &along);
        for (int i = 0; i < 2; i++) {
            double other_along;
            vast_dvec3 other = vasti_segment_gap(arm, corners[i], corners[i + 1], &other_along);
            if (vasti_dot(other, other) < vasti_dot(gap, gap))
                gap = other, along = other_along;
        }
    }
    *nearest = vasti_sub(vasti_along(centre, arm, along), gap);
    return gap;
}

static bool apart_along(vast_dvec3 axis, const vasti_triangle *t, vast_dvec3 half) {
    double a = vasti_dot(axis, t->corners[0]), b = vasti_dot(axis, t->corners[1]), c = vasti_dot(axis, t->corners[2]),
           reach = vasti_dot(vasti_abs(axis), half);
    return vasti_min(a, vasti_min(b, c)) > reach || vasti_max(a, vasti_max(b, c)) < -reach;
}

// Akenine-Möller, "Fast 3D Triangle-Box Overlap Testing", 2001: if they are apart, it is along one of 13 axes.
static bool touches_box(const vasti_triangle *t, const vasti_solid *box) {
    static const vast_dvec3 units[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const vast_dvec3 half = vasti_pad(box->half, box->radius + VASTI_TOUCHING_M);
    vasti_triangle local;
    for (int i = 0; i < 3; i++)
        local.corners[i] = vasti_unrotate(box->rotation, vasti_sub(t->corners[i], box->centre));
    for (int i = 0; i < 3; i++) {
        if (apart_along(units[i], &local, half))
            return false;
        for (int j = 0; j < 3; j++)
            if (apart_along(vasti_cross(units[i], vasti_sub(local.corners[(j + 1) % 3], local.corners[j])), &local,
                            half))
                return false;
    }
    return !apart_along(vasti_triangle_facing(&local), &local, half);
}

bool vasti_triangle_touches(const vasti_triangle *t, const vasti_solid *solid) {
    if (!vasti_solid_is_line(solid))
        return touches_box(t, solid);
    vast_dvec3 nearest;
    return vasti_length(vasti_triangle_gap(t, solid->centre, vasti_rotate(solid->rotation, solid->half), &nearest)) <=
           solid->radius + VASTI_TOUCHING_M;
}

// Möller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection", 1997. Each triangle is grown a little, so
// that rounding lets no ray between two.
static bool cast_thin_ray(const vasti_triangle *t, const vasti_cast *ray, double *distance, vast_dvec3 *normal) {
    const vast_dvec3 first = vasti_sub(t->corners[1], t->corners[0]), second = vasti_sub(t->corners[2], t->corners[0]),
                     facing = vasti_cross(first, second), from = vasti_sub(ray->from, t->corners[0]),
                     moment = vasti_cross(from, ray->direction);
    const double closing = -vasti_dot(ray->direction, facing);
    if (closing == 0)
        return false;
    const double u = vasti_dot(second, moment) / closing, v = -vasti_dot(first, moment) / closing,
                 travel = vasti_dot(from, facing) / closing;
    if (!(u >= -GROWTH && v >= -GROWTH && u + v <= 1 + GROWTH && travel >= -VASTI_TOUCHING_M && travel <= ray->length))
        return false;
    *distance = vasti_max(travel, 0);
    *normal = vasti_direction_or(vasti_scale(facing, closing > 0 ? 1 : -1), vasti_scale(ray->direction, -1));
    return true;
}

bool vasti_triangle_cast(const vasti_triangle *t, const vasti_cast *sweep, double *distance, vast_dvec3 *normal) {
    if (sweep->radius == 0 && vasti_is_zero(sweep->half_line))
        return cast_thin_ray(t, sweep, distance, normal);
    vasti_advance at = vasti_advance_start(sweep->from, sweep->direction);
    for (vast_dvec3 nearest; vasti_advance_by(&at, vasti_triangle_gap(t, at.pos, sweep->half_line, &nearest),
                                              sweep->radius, sweep->length);)
        ;
    if (at.has_missed)
        return false;
    *distance = at.travel;
    *normal = at.normal;
    return true;
}

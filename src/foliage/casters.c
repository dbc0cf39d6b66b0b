// The space from which shadows can fall into a convex one: that space, swept towards the light without end.
//
// Planes that face the light's way stay. The others go, and each edge between the two sorts gives a plane along the
// light. Leaving out a plane only makes the space larger, so no doubt here can lose a shadow.
#include "space/camera.h"

#include <vast/foliage.h>

typedef struct half_space {
    vast_dvec3 normal;
    double d;
} half_space;

// Whether the line where two planes meet has a stretch within all the others.
static bool share_edge(const half_space *planes, size_t count, size_t a, size_t b) {
    vast_dvec3 along = vasti_cross(planes[a].normal, planes[b].normal);
    double square = vasti_dot(along, along), low = -HUGE_VAL, high = HUGE_VAL;
    if (!(square > 1e-12))
        return false;
    vast_dvec3 point = vasti_scale(vasti_add(vasti_scale(vasti_cross(planes[b].normal, along), -planes[a].d),
                                             vasti_scale(vasti_cross(along, planes[a].normal), -planes[b].d)),
                                   1 / square);
    for (size_t i = 0; i < count; i++) {
        if (i == a || i == b)
            continue;
        double height = vasti_dot(planes[i].normal, point) + planes[i].d, slope = vasti_dot(planes[i].normal, along);
        if (slope > 0)
            low = vasti_max(low, -height / slope);
        else if (slope < 0)
            high = vasti_min(high, -height / slope);
        else if (height < 0)
            return false;
    }
    return low < high;
}

size_t vast_cascade_planes(const vast_plane *planes, size_t plane_count, const vast_vec3 *to_light,
                           vast_plane *casters) {
    half_space given[VAST_MAX_PLANES];
    double facing[VAST_MAX_PLANES];
    size_t count = plane_count < VAST_MAX_PLANES ? plane_count : VAST_MAX_PLANES, written = 0;
    for (size_t i = 0; i < count; i++) {
        vast_dvec3 normal = {planes[i].x, planes[i].y, planes[i].z};
        double length = vasti_length(normal);
        given[i] = (half_space){vasti_scale(normal, 1 / length), planes[i].d / length};
        facing[i] = vasti_dot(given[i].normal, vasti_widen(*to_light));
        // A NaN is kept for the cull to report.
        if (!(facing[i] < 0))
            casters[written++] = vasti_unit_plane(given[i].normal, isnan(facing[i]) ? NAN : given[i].d);
    }
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < count && written < VAST_MAX_PLANES; b++)
            if (facing[a] > 0 && facing[b] < 0 && share_edge(given, count, a, b))
                casters[written++] = vasti_unit_plane(
                    vasti_sub(vasti_scale(given[b].normal, facing[a]), vasti_scale(given[a].normal, facing[b])),
                    given[b].d * facing[a] - given[a].d * facing[b]);
    return written;
}

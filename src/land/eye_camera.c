#include "land/eye_camera.h"
#include "base/desc.h"
#include "space/origin.h"
#include "space/projection.h"

enum {
    KNOWN_FLAGS = VAST_CULL_SINGLE_PLANTS | VAST_CULL_LIST_OCCLUDED | VAST_CULL_NO_TILES | VAST_CULL_NO_PLANTS |
                  VAST_CULL_NO_GRASS | VAST_CULL_NO_OCCLUSION,
    USUAL_GRASS_TILES = 16
};

vast_result vasti_land_camera_read(vast_land_camera *ours, const vast_land_camera *theirs, vast_error *error) {
    VASTI_READ(vast_land_camera, ours, theirs, error);
    double sum = ours->view_projection ? 0 : NAN;
    for (int i = 0; ours->view_projection && i < 16; i++)
        sum += ours->view_projection[i];
    if (!isfinite(sum) || ours->depth_range > VAST_DEPTH_MINUS_ONE_TO_ONE)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "a land's camera needs a finite view_projection and a VAST_DEPTH_*");
    if (ours->flags & ~(uint32_t)KNOWN_FLAGS)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the camera's flags, 0x%x, are not all VAST_CULL_*", ours->flags);
    if (ours->cascade_count > VAST_MAX_CASCADES)
        return vasti_fail(error, VAST_ERR_LIMIT, "a camera has at most %d cascades, not %zu", VAST_MAX_CASCADES,
                          ours->cascade_count);
    if ((ours->cascade_count && !ours->cascades) || (ours->occluder_count && !ours->occluders))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the camera counts cascades or occluders, but points to none");
    for (size_t i = 0; i < ours->cascade_count; i++)
        VASTI_CHECK_RESERVED(vast_cascade, &ours->cascades[i], error);
    ours->max_grass_tiles = ours->max_grass_tiles ? ours->max_grass_tiles : USUAL_GRASS_TILES;
    return VAST_OK;
}

static double lowest_depth(const vast_land_camera *camera) {
    return camera->depth_range == VAST_DEPTH_ZERO_TO_ONE ? 0 : -1;
}

// In view units. Either end of the depth may be the far one.
static double farthest_corner(const vast_land_camera *camera, vast_dvec3 eye) {
    double farthest = 0;
    for (int i = 0; i < 8; i++) {
        vast_dvec3 clip = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : lowest_depth(camera)}, corner;
        if (!vasti_projection_point(camera->view_projection, clip, &corner))
            return INFINITY;
        farthest = vasti_max(farthest, vasti_length(vasti_sub(corner, eye)));
    }
    return farthest;
}

// The share of the way along a line of view space at which it comes down on the ground, or else a half.
static double share_to_ground(const vast_land *land, const vast_origin *origin, vast_dvec3 a, vast_dvec3 b) {
    vast_pos ends[2], flat[2];
    if (vast_origin_from_view(origin, &a, &ends[0]) != VAST_OK ||
        vast_origin_from_view(origin, &b, &ends[1]) != VAST_OK ||
        vast_surface_flatten(vast_land_surface(land), &ends[0], &flat[0], NULL) != VAST_OK ||
        vast_surface_flatten(vast_land_surface(land), &ends[1], &flat[1], NULL) != VAST_OK)
        return 0.5;
    // The matrix does not say which end is the near one, but the higher is.
    int high = vast_fixed_diff(flat[1].y, flat[0].y) > 0;
    vast_dvec3 down = vast_pos_diff(&ends[!high], &ends[high]);
    vast_terrain_hit hit;
    if (vast_terrain_ray(land->terrain, &ends[high], &down, vasti_length(down), &hit, NULL) != VAST_OK)
        return 0.5;
    return fabs(high - hit.distance_m / vasti_length(down));
}

vast_result vasti_eye_camera_aim(vasti_eye_camera *out, const vast_land *land, const vast_land_camera *camera,
                                 vast_error *error) {
    const float *m = camera->view_projection;
    VASTI_TRY(vasti_origin_read(&out->origin, camera->origin, error));
    vast_dvec3 pos, ends[2];
    out->is_parallel = !vasti_projection_eye(m, &pos);
    if (out->is_parallel) {
        if (!vasti_projection_point(m, (vast_dvec3){0, 0, lowest_depth(camera)}, &ends[0]) ||
            !vasti_projection_point(m, (vast_dvec3){0, 0, 1}, &ends[1]))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "the camera's view_projection has no inverse");
        double share = camera->pos ? 0 : share_to_ground(land, &out->origin, ends[0], ends[1]);
        pos = vasti_along(ends[0], vasti_sub(ends[1], ends[0]), share);
    }
    out->far_m = farthest_corner(camera, pos) / out->origin.units_per_m;
    out->camera = (vast_camera){.struct_size = sizeof out->camera,
                                .origin = &out->origin,
                                .planes = out->planes,
                                .plane_count = vast_planes_from_matrix(m, camera->depth_range, out->planes),
                                .pos = camera->pos ? *camera->pos : vasti_narrow(pos),
                                .detail = camera->detail};
    return VAST_OK;
}

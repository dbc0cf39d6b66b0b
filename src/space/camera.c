#include "space/camera.h"
#include "base/desc.h"
#include "space/origin.h"

vast_plane vasti_unit_plane(vast_dvec3 normal, double d) {
    double length = vasti_length(normal);
    return (vast_plane){(float)(normal.x / length), (float)(normal.y / length), (float)(normal.z / length),
                        (float)(d / length)};
}

// Gribb and Hartmann, "Fast extraction of viewing frustum planes from the world-view-projection matrix", 2001.
size_t vast_planes_from_matrix(const float *view_projection, uint32_t depth_range, vast_plane *planes) {
    const float *m = view_projection;
    size_t count = 0;
    for (int side = 0; side < 6; side++) {
        int row = side / 2;
        double sign = side % 2 ? -1 : 1, w = side == 4 && depth_range == VAST_DEPTH_ZERO_TO_ONE ? 0 : 1, sum[4];
        for (int column = 0; column < 4; column++)
            sum[column] = w * m[4 * column + 3] + sign * m[4 * column + row];
        vast_dvec3 normal = {sum[0], sum[1], sum[2]};
        // Where two rows cancel, what is left is rounding and points anywhere. A NaN is kept for the cull to report.
        double noise = w * vasti_length((vast_dvec3){m[3], m[7], m[11]}) * 0x1p-21;
        if (!(vasti_length(normal) <= noise))
            planes[count++] = vasti_unit_plane(normal, sum[3]);
    }
    return count;
}

vast_result vasti_camera_read(vasti_camera *ours, const vast_camera *theirs, vast_error *error) {
    vast_camera camera;
    VASTI_READ(vast_camera, &camera, theirs, error);
    VASTI_TRY(vasti_origin_read(&ours->origin, camera.origin, error));
    if (camera.plane_count > VAST_MAX_PLANES)
        return vasti_fail(error, VAST_ERR_LIMIT, "a camera has at most %d planes, not %zu", VAST_MAX_PLANES,
                          camera.plane_count);
    ours->detail = vasti_or(camera.detail, 1);
    if (!vasti_finite(vasti_widen(camera.pos)) || !vasti_positive(ours->detail))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the camera's position must be finite, and its detail positive");
    double m_per_unit = 1 / ours->origin.units_per_m;
    ours->view_pos = camera.pos;
    ours->pos = vasti_view_to_frame(&ours->origin, vasti_widen(camera.pos));
    ours->plane_count = camera.plane_count;
    const bool turned = !vasti_quat_is_identity(ours->origin.rotation);
    for (size_t i = 0; i < camera.plane_count; i++) {
        vast_plane plane = camera.planes[i];
        vast_dvec3 normal = {plane.x, plane.y, plane.z};
        double square = vasti_dot(normal, normal);
        if (!vasti_positive(square) || !isfinite(plane.d))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "the camera's plane %zu is NaN or infinite, or has no normal",
                              i);
        if (fabs(square - 1) > 0x1p-21)
            plane = vasti_unit_plane(normal, plane.d);
        ours->view_planes[i] = plane;
        normal = (vast_dvec3){plane.x, plane.y, plane.z};
        ours->normals[i] = turned ? vasti_rotate(ours->origin.rotation, normal) : normal;
        ours->distances_m[i] = plane.d * m_per_unit;
    }
    return VAST_OK;
}

bool vasti_camera_sees(const vasti_camera *camera, vast_dvec3 centre, vast_dvec3 half) {
    double slack = VASTI_SLACK * vasti_dot(vasti_add(vasti_abs(centre), half), (vast_dvec3){1, 1, 1});
    for (size_t i = 0; i < camera->plane_count; i++) {
        vast_dvec3 normal = camera->normals[i];
        if (vasti_dot(normal, centre) + camera->distances_m[i] + vasti_dot(vasti_abs(normal), half) < -slack)
            return false;
    }
    return true;
}

int vast_camera_sees(const vast_camera *camera, const float *matrix, const vast_vec3 *min, const vast_vec3 *max) {
    static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    if (!camera || camera->struct_size < offsetof(vast_camera, pos))
        return 1;
    const float *m = matrix ? matrix : identity;
    vast_dvec3 middle = vasti_scale(vasti_add(vasti_widen(*min), vasti_widen(*max)), 0.5),
               half = vasti_sub(vasti_widen(*max), middle);
    const vast_dvec3 x = {m[0], m[1], m[2]}, y = {m[4], m[5], m[6]}, z = {m[8], m[9], m[10]};
    vast_dvec3 centre = {m[12], m[13], m[14]};
    centre = vasti_along(vasti_along(vasti_along(centre, x, middle.x), y, middle.y), z, middle.z);
    for (size_t i = 0; i < camera->plane_count; i++) {
        const vast_plane *plane = &camera->planes[i];
        vast_dvec3 normal = {plane->x, plane->y, plane->z},
                   along = {vasti_dot(normal, x), vasti_dot(normal, y), vasti_dot(normal, z)};
        double reach = vasti_dot(vasti_abs(along), vasti_abs(half)),
               slack = VASTI_SLACK * (reach + vasti_dot(vasti_abs(normal), vasti_abs(centre)));
        if (vasti_dot(normal, centre) + plane->d + reach < -slack)
            return 0;
    }
    return 1;
}

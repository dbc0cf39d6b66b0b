// Whether boxes are behind what the buffer holds.
#include "base/cpu.h"
#include "foliage/occlusion.h"
#include "space/camera.h"

static vasti_eight_boxes eight_of(const vasti_boxes *boxes) {
    const float(*low)[8] = boxes->sides[0], (*high)[8] = boxes->sides[1];
    return (vasti_eight_boxes){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

// For boxes within one, which `matrix` takes to view space. False if that is not finite, or too large for floats.
static bool project_boxes(vasti_box_projection *out, const vast_occlusion *o, const float *matrix, vasti_box all) {
    double m[16], doubts = 0;
    vasti_matrix_product(o->view_projection, matrix, m);
    const vast_dvec3 size = vasti_add(vasti_abs(vasti_box_centre(all)), vasti_abs(vasti_box_half(all)));
    for (int row = 0; row < 3; row++) {
        const double *own = &m[row == 2 ? 3 : row];
        const vast_dvec3 weights = vasti_abs((vast_dvec3){own[0], own[4], own[8]});
        const double doubt = VASTI_SLACK * (vasti_dot(weights, size) + fabs(own[12]));
        doubts += doubt + VASTI_SLACK * (weights.x + weights.y + weights.z);
        if (!(doubts < 1e12))
            return false;
        for (size_t column = 0; column < 4; column++)
            out->rows[row][column] = (float)own[4 * column];
        out->doubt[row] = (float)doubt;
    }
    return true;
}

static bool pixels_hide(const vast_occlusion *o, const vasti_box_projection *projection, vasti_box box) {
    vasti_boxes one = {0};
    vasti_boxes_set(&one, 0, box);
    const vasti_eight_boxes eight = eight_of(&one);
    return VASTI_PICK(o->simd, vasti_occlusion_eight)(o, projection, &eight, 1);
}

// The box is in metres from the origin, along the frame's axes.
static bool horizon_hides(const vast_occlusion *o, vast_dvec3 centre, vast_dvec3 half, uint32_t *faces,
                          double *doubt_m) {
    const vast_dvec3 size = vasti_add(vasti_add(vasti_abs(centre), half), vasti_abs(o->horizon_eye));
    *doubt_m = VASTI_SLACK * (size.x + size.y + size.z);
    *faces = 0;
    // Past this, or at a NaN, floats would not do.
    if (!o->has_horizon || !(*doubt_m < 1e9))
        return false;
    const vasti_box box = vasti_box_around(vasti_sub(centre, o->horizon_eye), vasti_pad(half, *doubt_m));
    return vasti_horizon_hides(o->horizon, vasti_narrow(box.low), vasti_narrow(box.high), faces);
}

// Takes a box along the axes to one that holds it after a 4×4 matrix.
static void transform_box(const float *m, vast_dvec3 *centre, vast_dvec3 *half) {
    const vast_dvec3 x = {m[0], m[1], m[2]}, y = {m[4], m[5], m[6]}, z = {m[8], m[9], m[10]}, c = *centre, h = *half;
    *centre = vasti_along(vasti_along(vasti_along((vast_dvec3){m[12], m[13], m[14]}, x, c.x), y, c.y), z, c.z);
    *half = vasti_along(vasti_along(vasti_scale(vasti_abs(x), h.x), vasti_abs(y), h.y), vasti_abs(z), h.z);
}

static bool horizon_hides_in_view(const vast_occlusion *o, const float *matrix, vasti_box box) {
    vast_dvec3 centre = vasti_box_centre(box), half = vasti_abs(vasti_box_half(box));
    if (matrix && (matrix[3] != 0 || matrix[7] != 0 || matrix[11] != 0 || matrix[15] != 1))
        return false;
    if (matrix)
        transform_box(matrix, &centre, &half);
    const double m_per_unit = 1 / o->origin.units_per_m;
    return horizon_hides(o, vasti_view_to_frame(&o->origin, centre),
                         vasti_scale(vasti_turned_half(o->origin.rotation, half), m_per_unit), &(uint32_t){0},
                         &(double){0});
}

int vast_occlusion_hides(const vast_occlusion *occlusion, const float *matrix, const vast_vec3 *min,
                         const vast_vec3 *max) {
    const vasti_box box = {vasti_widen(*min), vasti_widen(*max)};
    if (occlusion->has_horizon && horizon_hides_in_view(occlusion, matrix, box))
        return true;
    vasti_box_projection projection;
    return occlusion->has_triangles && project_boxes(&projection, occlusion, matrix, box) &&
           pixels_hide(occlusion, &projection, box);
}

void vasti_box_sight_of(vasti_box_sight *sight, const vast_occlusion *occlusion, const vasti_box_pose *pose,
                        vast_dvec3 centre, vast_dvec3 half) {
    sight->occlusion = occlusion;
    sight->horizon_faces = 0;
    sight->asks_pixels = false;
    double doubt_m = 0;
    sight->hidden = vasti_quat_is_identity(*pose->rotation) &&
                    horizon_hides(occlusion, vasti_add(pose->offset, centre), half, &sight->horizon_faces, &doubt_m);
    if (sight->hidden)
        return;
    const vast_dvec3 shift = vasti_sub(pose->offset, occlusion->horizon_eye);
    doubt_m += VASTI_SLACK * (fabs(shift.x) + fabs(shift.y) + fabs(shift.z));
    const vast_vec3 low = vasti_narrow(vasti_pad(shift, -doubt_m)), high = vasti_narrow(vasti_pad(shift, doubt_m));
    sight->shift = (vasti_box_shift){{low.x, low.y, low.z}, {high.x, high.y, high.z}};
    if (!occlusion->has_triangles)
        return;
    float matrix[16];
    vast_origin_matrix(pose->origin, pose->corner, pose->rotation, matrix);
    const vasti_box all = vasti_box_around(centre, half);
    sight->asks_pixels = project_boxes(&sight->projection, occlusion, matrix, all);
    sight->hidden = sight->asks_pixels && pixels_hide(occlusion, &sight->projection, all);
}

uint32_t vasti_box_sight_hides(const vasti_box_sight *sight, const vasti_eight_boxes *boxes, uint32_t wanted) {
    if (sight->hidden || !wanted)
        return wanted;
    const vast_occlusion *o = sight->occlusion;
    uint32_t hidden = sight->horizon_faces
                          ? vasti_horizon_hides_eight(o->horizon, sight->horizon_faces, boxes, &sight->shift, wanted)
                          : 0;
    if (sight->asks_pixels && wanted & ~hidden)
        hidden |= VASTI_PICK(o->simd, vasti_occlusion_eight)(o, &sight->projection, boxes, wanted & ~hidden);
    return hidden;
}

void vasti_patch_sight_of(vasti_box_sight *sight, const vast_occlusion *occlusion, const vast_patch *patch,
                          const vast_origin *origin, vast_dvec3 offset) {
    const vasti_box_pose pose = {origin, offset, &patch->corner, &patch->rotation};
    vasti_box_sight_of(sight, occlusion, &pose, vasti_widen(patch->centre), vasti_widen(patch->half));
}

uint64_t vasti_patch_sight_hides(const vasti_box_sight *sight, const vasti_boxes *boxes, uint64_t wanted) {
    if (sight->hidden)
        return wanted;
    uint64_t hidden = 0;
    for (unsigned first = 0; first < VASTI_BATCH && wanted >> first; first += 8, boxes++) {
        const vasti_eight_boxes eight = eight_of(boxes);
        hidden |= (uint64_t)vasti_box_sight_hides(sight, &eight, wanted >> first & 255) << first;
    }
    return hidden;
}

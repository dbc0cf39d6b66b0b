// Whether boxes are behind what the buffer holds.
#include "base/cpu.h"
#include "foliage/occlusion.h"
#include "space/camera.h"
#include "space/fixed.h"

// In pixels: more than snapping moves an occluder's outline.
#define MARGIN (2.0 / VASTI_SUBPIXELS)

typedef struct footprint {
    double left, right, bottom, top; // From −1 to 1 across the screen.
    double nearness;
} footprint;

// False if the box reaches the plane of the camera.
static bool find_footprint(const double *m, vasti_box box, footprint *f) {
    vast_dvec3 centre = vasti_box_centre(box), half = vasti_box_half(box);
    half = vasti_pad(half, VASTI_SLACK * vasti_dot(vasti_add(vasti_abs(centre), half), (vast_dvec3){1, 1, 1}));
    // These vectors hold clip space's x, y and w.
    const vast_dvec3 x = {m[0], m[1], m[3]}, y = {m[4], m[5], m[7]}, z = {m[8], m[9], m[11]};
    vast_dvec3 middle = vasti_add(vasti_add(vasti_scale(x, centre.x), vasti_scale(y, centre.y)),
                                  vasti_add(vasti_scale(z, centre.z), (vast_dvec3){m[12], m[13], m[15]}));
    vast_dvec3 a = vasti_scale(x, half.x), b = vasti_scale(y, half.y), c = vasti_scale(z, half.z);
    double least_w = middle.z - fabs(a.z) - fabs(b.z) - fabs(c.z);
    if (!(least_w > 0 && vasti_finite(middle)))
        return false;
    *f = (footprint){HUGE_VAL, -HUGE_VAL, HUGE_VAL, -HUGE_VAL, (1 + VASTI_SLACK) / least_w};
    const vast_dvec3 sum = vasti_add(a, b), difference = vasti_sub(a, b),
                     arms[4] = {vasti_add(sum, c), vasti_sub(sum, c), vasti_add(difference, c),
                                vasti_sub(difference, c)};
    for (int i = 0; i < 8; i++) {
        vast_dvec3 corner = i < 4 ? vasti_add(middle, arms[i]) : vasti_sub(middle, arms[i - 4]);
        double nearness = 1 / corner.z, across = corner.x * nearness, up = corner.y * nearness;
        *f = (footprint){vasti_min(f->left, across), vasti_max(f->right, across), vasti_min(f->bottom, up),
                         vasti_max(f->top, up), f->nearness};
    }
    return true;
}

static int32_t pixel_at(double along, double margin, int32_t pixels) {
    return (int32_t)vasti_clamp((along + 1) * 0.5 * pixels + margin, 0, pixels - 1);
}

static bool pixels_hide(const vast_occlusion *o, const double *to_clip, vasti_box box) {
    footprint f;
    if (!find_footprint(to_clip, box, &f))
        return false;
    int32_t left = pixel_at(f.left, -MARGIN, o->width), right = pixel_at(f.right, MARGIN, o->width),
            bottom = pixel_at(f.bottom, -MARGIN, o->height), top = pixel_at(f.top, MARGIN, o->height);
    float nearness = (float)f.nearness;
    for (int32_t y = top; y >= bottom; y--) {
        const float *blocks = &o->blocks[y / VASTI_BLOCK * o->block_columns], *pixels = &o->pixels[y * o->stride];
        bool by_blocks = true;
        for (int32_t x = left; x <= right; x++) {
            if (blocks[x / VASTI_BLOCK] > nearness) {
                x |= VASTI_BLOCK - 1;
                continue;
            }
            if (!(pixels[x] > nearness))
                return false;
            by_blocks = false;
        }
        if (by_blocks)
            y -= y % VASTI_BLOCK;
    }
    return true;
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
    return horizon_hides(o, vasti_scale(vasti_rotate(o->origin.rotation, centre), m_per_unit),
                         vasti_scale(vasti_turned_half(o->origin.rotation, half), m_per_unit), &(uint32_t){0},
                         &(double){0});
}

int vast_occlusion_hides(const vast_occlusion *occlusion, const float *matrix, const vast_vec3 *min,
                         const vast_vec3 *max) {
    const vasti_box box = {vasti_widen(*min), vasti_widen(*max)};
    if (occlusion->has_horizon && horizon_hides_in_view(occlusion, matrix, box))
        return true;
    if (!occlusion->has_triangles)
        return false;
    double to_clip[16];
    vasti_matrix_product(occlusion->view_projection, matrix, to_clip);
    return pixels_hide(occlusion, to_clip, box);
}

void vasti_box_sight_of(vasti_box_sight *sight, const vast_occlusion *occlusion, const vasti_box_pose *pose,
                        vast_dvec3 centre, vast_dvec3 half) {
    sight->occlusion = occlusion;
    sight->horizon_faces = 0;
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
    vasti_matrix_product(occlusion->view_projection, matrix, sight->to_clip);
    sight->hidden = pixels_hide(occlusion, sight->to_clip, vasti_box_around(centre, half));
}

uint32_t vasti_box_sight_hides(const vasti_box_sight *sight, const vasti_eight_boxes *boxes, uint32_t wanted) {
    if (sight->hidden || !wanted)
        return wanted;
    const vast_occlusion *o = sight->occlusion;
    uint32_t hidden = sight->horizon_faces
                          ? vasti_horizon_hides_eight(o->horizon, sight->horizon_faces, boxes, &sight->shift, wanted)
                          : 0;
    for (wanted &= ~hidden; o->has_triangles && wanted; wanted &= wanted - 1) {
        unsigned i = vasti_lowest_bit(wanted);
        const vasti_box box = {{boxes->low[0][i], boxes->low[1][i], boxes->low[2][i]},
                               {boxes->high[0][i], boxes->high[1][i], boxes->high[2][i]}};
        hidden |= (uint32_t)pixels_hide(o, sight->to_clip, box) << i;
    }
    return hidden;
}

void vasti_patch_sight_of(vasti_box_sight *sight, const vast_occlusion *occlusion, const vast_patch *patch,
                          const vast_origin *origin) {
    const vasti_box_pose pose = {origin, vasti_pos_diff(&patch->corner, &origin->pos), &patch->corner,
                                 &patch->rotation};
    vasti_box_sight_of(sight, occlusion, &pose, vasti_widen(patch->centre), vasti_widen(patch->half));
}

uint64_t vasti_patch_sight_hides(const vasti_box_sight *sight, const vasti_boxes *boxes, uint64_t wanted) {
    if (sight->hidden)
        return wanted;
    uint64_t hidden = 0;
    for (unsigned first = 0; first < VASTI_BATCH && wanted >> first; first += 8, boxes++) {
        const float(*low)[8] = boxes->sides[0], (*high)[8] = boxes->sides[1];
        const vasti_eight_boxes eight = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
        hidden |= (uint64_t)vasti_box_sight_hides(sight, &eight, wanted >> first & 255) << first;
    }
    return hidden;
}

// Whether boxes are behind what the buffer holds.
#include "base/cpu.h"
#include "foliage/occlusion.h"
#include "space/camera.h"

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

static bool hides(const vast_occlusion *o, const double *to_clip, vasti_box box) {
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

int vast_occlusion_hides(const vast_occlusion *occlusion, const float *matrix, const vast_vec3 *min,
                         const vast_vec3 *max) {
    double to_clip[16];
    vasti_matrix_product(occlusion->view_projection, matrix, to_clip);
    return hides(occlusion, to_clip, (vasti_box){vasti_widen(*min), vasti_widen(*max)});
}

void vasti_patch_sight_of(vasti_patch_view *sight, const vast_occlusion *occlusion, const vast_patch *patch,
                          const vast_origin *origin) {
    float matrix[16];
    vast_patch_matrix(patch, origin, matrix);
    sight->occlusion = occlusion;
    vasti_matrix_product(occlusion->view_projection, matrix, sight->to_clip);
    sight->hidden =
        hides(occlusion, sight->to_clip, vasti_box_around(vasti_widen(patch->centre), vasti_widen(patch->half)));
}

uint64_t vasti_patch_sight_hides(const vasti_patch_view *sight, const vasti_boxes *boxes, uint64_t wanted) {
    if (sight->hidden)
        return wanted;
    uint64_t hidden = 0;
    for (; wanted; wanted &= wanted - 1) {
        unsigned i = vasti_lowest_bit(wanted);
        hidden |= (uint64_t)hides(sight->occlusion, sight->to_clip, vasti_boxes_get(boxes, i)) << i;
    }
    return hidden;
}

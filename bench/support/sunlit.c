#include "support/sunlit.h"

#include <cglm/struct.h>

static const float SPLITS_M[1 + CASCADES] = {0.5f, 30, 100, 300, 1000};
// 30° up.
static const vec3s TO_SUN = {{0.6f, 0.5f, 0.6245f}};
// A box is stretched this far towards the sun, for casters outside the slice.
#define CASTERS_M 100

static mat4s slice_of(mat4s look, float near_m, float far_m) {
    return glms_mat4_mul(glms_perspective(glm_rad(60), 16.f / 9, near_m, far_m), look);
}

static size_t planes_of(mat4s matrix, vast_plane *planes) {
    return vast_planes_from_matrix(matrix.raw[0], VAST_DEPTH_MINUS_ONE_TO_ONE, planes);
}

static mat4s box_round(mat4s slice) {
    mat4s light = glms_lookat(TO_SUN, GLMS_VEC3_ZERO, GLMS_YUP);
    vec4s corners[8];
    vec3s box[2];
    glms_frustum_corners(glms_mat4_inv(slice), corners);
    glms_frustum_box(corners, light, box);
    return glms_mat4_mul(glms_ortho(box[0].x, box[1].x, box[0].y, box[1].y, -box[1].z - CASTERS_M, -box[0].z), light);
}

void sunlit_aim(sunlit *view, const stand *s, vast_eye *eye, vast_vec3 pos, size_t heading, bool swept) {
    float angle = 2 * GLM_PIf * (float)heading / HEADINGS;
    mat4s look = glms_look((vec3s){{pos.x, pos.y, pos.z}}, (vec3s){{sinf(angle), 0, -cosf(angle)}}, GLMS_YUP);
    view->camera =
        (vast_camera){.struct_size = sizeof view->camera,
                      .origin = &s->origin,
                      .planes = view->planes[0],
                      .plane_count = planes_of(slice_of(look, SPLITS_M[0], SPLITS_M[CASCADES]), view->planes[0]),
                      .pos = pos};
    for (size_t i = 0; i < CASCADES; i++) {
        mat4s slice = slice_of(look, SPLITS_M[i], SPLITS_M[i + 1]);
        vast_plane own[6], *planes = view->planes[1 + i];
        size_t count =
            swept ? vast_cascade_planes(own, planes_of(slice, own), &(vast_vec3){TO_SUN.x, TO_SUN.y, TO_SUN.z}, planes)
                  : planes_of(box_round(slice), planes);
        view->cascades[i] = (vast_cascade){planes, .plane_count = count};
    }
    view->cull = (vast_cull_desc){.struct_size = sizeof view->cull,
                                  .eye = eye,
                                  .camera = &view->camera,
                                  .cascades = view->cascades,
                                  .cascade_count = CASCADES,
                                  .hysteresis_m = 1};
}

#include "render/lens.h"

// Keeping the whole width would stretch the top and the bottom too much.
double lens_widening(double aspect) {
    return aspect < 1 ? pow(fmax(aspect, 0.4), -0.7) : 1;
}

double lens_widened_fov(double fov, double aspect) {
    return aspect < 1 ? 2 * atan(tan(fov / 2) * lens_widening(aspect)) : fov;
}

mat4s lens_clip_from_offset(const lens *l) {
    float zoom = 1 / tanf(l->fov / 2);
    mat4s reversed = {{{zoom / l->aspect, 0, 0, 0}, {0, zoom, 0, 0}, {0, 0, 0, -1}, {0, 0, l->near_units, 0}}};
    return glms_mat4_mul(reversed, glms_mat4_transpose(glms_quat_mat4(l->rotation)));
}

mat4s lens_ray_from_clip(const lens *l) {
    float half_height = tanf(l->fov / 2);
    return glms_scale(glms_quat_mat4(l->rotation), (vec3s){{half_height * l->aspect, half_height, -1}});
}

bool lens_project(const lens *l, vec3s point, vec2s *out) {
    vec4s clip = glms_mat4_mulv(lens_clip_from_offset(l), glms_vec4(glms_vec3_sub(point, l->pos), 1));
    *out = (vec2s){{clip.x / clip.w, clip.y / clip.w}};
    return clip.w > 0;
}

void lens_use_through(const lens *l, mat4s clip_from_offset) {
    const struct {
        mat4s clip_from_offset, ray_from_clip;
        vec4s pos_and_near, pixels;
    } block = {clip_from_offset,
               lens_ray_from_clip(l),
               glms_vec4(l->pos, l->near_units),
               {{l->height_px * l->aspect, l->height_px, 2 * tanf(l->fov / 2) / l->height_px, 0}}};
    gpu_fill_block(BLOCK_LENS, &block, sizeof block);
}

void lens_use(const lens *l) {
    lens_use_through(l, lens_clip_from_offset(l));
}

#include "render/lens.h"

mat4s lens_clip_from_offset(const lens *l) {
    return glms_mat4_mul(projection_reversed(l->fov, l->aspect, l->near_units),
                         glms_mat4_transpose(glms_quat_mat4(l->rotation)));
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

lens_bounds lens_bounds_of(const lens *l) {
    lens_bounds bounds = {.pos = l->pos};
    mat4s clip = lens_clip_from_offset(l);
    bounds.count = vast_planes_from_matrix(clip.raw[0], VAST_DEPTH_ZERO_TO_ONE, bounds.planes);
    return bounds;
}

bool lens_may_see(const lens_bounds *bounds, vec3s low, vec3s high) {
    for (const vast_plane *p = bounds->planes; p < bounds->planes + bounds->count; p++) {
        vec3s corner = {{p->x > 0 ? high.x : low.x, p->y > 0 ? high.y : low.y, p->z > 0 ? high.z : low.z}};
        if (glms_vec3_dot((vec3s){{p->x, p->y, p->z}}, glms_vec3_sub(corner, bounds->pos)) + p->d < 0)
            return false;
    }
    return true;
}

void lens_use(const lens *l) {
    const struct {
        mat4s clip_from_offset, ray_from_clip;
        vec4s pos_and_near, pixels;
    } block = {lens_clip_from_offset(l),
               lens_ray_from_clip(l),
               glms_vec4(l->pos, l->near_units),
               {{l->height_px * l->aspect, l->height_px, 2 * tanf(l->fov / 2) / l->height_px, 0}}};
    uniforms_set(BLOCK_LENS, &block, sizeof block);
}

#include "render/frustum.h"

#include <vast/foliage.h>

enum { SIDES = 4 };

void frustum_set(frustum *f, mat4s clip_from_offset, vec3s zero, vec3s pos, const vast_origin *origin) {
    size_t count = vast_planes_from_matrix(clip_from_offset.raw[0], VAST_DEPTH_ZERO_TO_ONE, f->planes);
    for (vast_plane *p = f->planes; p < f->planes + count; p++)
        p->d -= p->x * zero.x + p->y * zero.y + p->z * zero.z;
    f->camera = (vast_camera){.struct_size = sizeof f->camera,
                              .origin = origin,
                              .planes = f->planes,
                              .plane_count = count,
                              .pos = {pos.x, pos.y, pos.z}};
}

void frustum_set_to_lens(frustum *f, const lens *l, const vast_origin *origin) {
    frustum_set(f, lens_clip_from_offset(l), l->pos, l->pos, origin);
}

void frustum_trim(frustum *box, const frustum *view, vec3s sun) {
    vast_plane casters[VAST_MAX_PLANES];
    size_t count = vast_cascade_planes(view->planes, SIDES, &(vast_vec3){sun.x, sun.y, sun.z}, casters);
    for (size_t i = 0; i < count && box->camera.plane_count < VAST_MAX_PLANES; i++)
        box->planes[box->camera.plane_count++] = casters[i];
}

bool frustum_sees_ball(const frustum *f, vec3s centre, float radius) {
    for (const vast_plane *p = f->planes; p < f->planes + f->camera.plane_count; p++)
        if (p->x * centre.x + p->y * centre.y + p->z * centre.z + p->d < -radius)
            return false;
    return true;
}

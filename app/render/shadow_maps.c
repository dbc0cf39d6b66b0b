#include "render/shadow_maps.h"
#include "base/vector.h"

// As in shaders/shadow_maps.glsl.
enum { UNIT_SHADOW_MAPS = 7 };

shadow_box shadow_box_facing(vec3s sun, double radius, double depth) {
    vast_dvec3 towards = vast_dvec3_unit(dvec_widen(sun)),
               across = vast_dvec3_unit(
                   vast_dvec3_cross(fabs(towards.y) < 0.99 ? (vast_dvec3){0, 1, 0} : (vast_dvec3){1, 0, 0}, towards));
    return (shadow_box){radius, depth, .axes = {across, vast_dvec3_cross(towards, across), towards}};
}

vast_dvec3 shadow_box_in_axes(const shadow_box *box, vast_dvec3 point) {
    return (vast_dvec3){vast_dvec3_dot(point, box->axes[0]), vast_dvec3_dot(point, box->axes[1]),
                        vast_dvec3_dot(point, box->axes[2])};
}

mat4s shadow_box_matrix(const shadow_box *box, vast_dvec3 eye) {
    const double zero[3] = {box->centre.x, box->centre.y, box->centre.z - box->depth},
                 spans[3] = {box->radius, box->radius, 2 * box->depth};
    mat4s matrix = GLMS_MAT4_IDENTITY_INIT;
    for (int row = 0; row < 3; row++) {
        const vast_dvec3 axis = box->axes[row];
        const double entries[4] = {axis.x, axis.y, axis.z, vast_dvec3_dot(eye, axis) - zero[row]};
        for (int column = 0; column < 4; column++)
            matrix.raw[column][row] = (float)(entries[column] / spans[row]);
    }
    return matrix;
}

void shadow_maps_create(shadow_maps *s, int side, int count) {
    const gpu_texture_desc desc = {GPU_DEPTH, side, side, .kind = GPU_SHADOW_MAPS, .layers = count};
    *s = (shadow_maps){side, .texture = gpu_texture_create(&desc, NULL)};
    for (int i = 0; i < count; i++)
        s->layers[i] = gpu_framebuffer_create(&(gpu_attachments){.depth = s->texture, .layer = i});
}

void shadow_maps_destroy(shadow_maps *s) {
    for (int i = 0; i < MOST_SHADOW_MAPS; i++)
        gpu_framebuffer_destroy(s->layers[i]);
    gpu_texture_destroy(s->texture);
    *s = (shadow_maps){0};
}

void shadow_maps_begin(const shadow_maps *s, int index, const lens *l, mat4s matrix) {
    gpu_framebuffer_use(s->layers[index]);
    gpu_clear_depth();
    lens_use_through(l, matrix);
}

void shadow_maps_bind(const shadow_maps *s) {
    gpu_bind_texture(UNIT_SHADOW_MAPS, s->texture);
}

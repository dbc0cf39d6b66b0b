#include "render/land/shadows.h"
#include "base/vector.h"

// How far the sun may move, in radians, before the first cascade follows. The others wait longer.
#define SUN_STEP 0.002

void shadows_create(shadows *s, int side, double depth_m, const double *radii_m) {
    *s = (shadows){.side = side, .depth_m = depth_m};
    glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &s->texture);
    glTextureStorage3D(s->texture, 1, GL_DEPTH_COMPONENT32F, side, side, CASCADES);
    glTextureParameteri(s->texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureParameteri(s->texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(s->texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTextureParameteri(s->texture, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTextureParameteri(s->texture, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    for (int i = 0; i < CASCADES; i++) {
        s->cascades[i] = (cascade){.radius_m = radii_m[i], .framebuffer = framebuffer_create(0, 0, 0)};
        glNamedFramebufferTextureLayer(s->cascades[i].framebuffer, GL_DEPTH_ATTACHMENT, s->texture, 0, i);
    }
}

void shadows_disturb(shadows *s) {
    for (int i = 0; i < CASCADES; i++)
        s->cascades[i].stale = true;
}

void shadows_forget(shadows *s, int count) {
    for (int i = 0; i < count; i++)
        s->cascades[i].drawn = false;
}

static vast_dvec3 in_axes(const cascade *c, vast_dvec3 point) {
    return (vast_dvec3){dvec_dot(point, c->axes[0]), dvec_dot(point, c->axes[1]), dvec_dot(point, c->axes[2])};
}

bool shadows_renew(shadows *s, int index, vast_dvec3 focus, vec3s sun, double elapsed_s) {
    cascade *c = &s->cascades[index];
    double step = c->radius_m / 4;
    vast_dvec3 stray = dvec_sub(in_axes(c, focus), c->centre), towards = dvec_unit(dvec_widen(sun));
    c->age_s += elapsed_s;
    bool strayed = fmax(fabs(stray.x), fabs(stray.y)) > step * 0.75 || fabs(stray.z) > 4 * step ||
                   dvec_length(dvec_sub(towards, c->axes[2])) > SUN_STEP * (1 + 1.3 * index);
    // Cells arrive far away, so a near cascade has the least need to see them. The waits differ to spread the work.
    if (c->drawn && !strayed && !(c->stale && c->age_s > 4.3 - 0.6 * index))
        return false;
    // The sun never stands due north or south on the horizon.
    vast_dvec3 across = dvec_unit(dvec_cross((vast_dvec3){0, 0, 1}, towards));
    *c = (cascade){
        c->radius_m, {across, dvec_cross(towards, across), towards}, .drawn = true, .framebuffer = c->framebuffer};
    vast_dvec3 steps = dvec_scale(in_axes(c, focus), 1 / step);
    c->centre = dvec_scale((vast_dvec3){round(steps.x), round(steps.y), round(steps.z)}, step);
    return true;
}

void shadows_begin(const shadows *s, int index) {
    glBindFramebuffer(GL_FRAMEBUFFER, s->cascades[index].framebuffer);
    glViewport(0, 0, s->side, s->side);
    glClear(GL_DEPTH_BUFFER_BIT);
}

mat4s shadows_matrix(const shadows *s, int index, vast_dvec3 eye) {
    const cascade *c = &s->cascades[index];
    const double centre[3] = {c->centre.x, c->centre.y, c->centre.z - s->depth_m},
                 spans[3] = {c->radius_m, c->radius_m, 2 * s->depth_m};
    mat4s matrix = GLMS_MAT4_IDENTITY_INIT;
    for (int row = 0; row < 3; row++) {
        const vast_dvec3 axis = c->axes[row];
        const double entries[4] = {axis.x, axis.y, axis.z, dvec_dot(eye, axis) - centre[row]};
        for (int column = 0; column < 4; column++)
            matrix.raw[column][row] = (float)(entries[column] / spans[row]);
    }
    return matrix;
}

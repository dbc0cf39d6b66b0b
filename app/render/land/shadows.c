#include "render/land/shadows.h"

// How far towards and away from the sun a caster may be.
#define DEPTH_M 32768.0

static vast_dvec3 widen(vec3s v) {
    return (vast_dvec3){v.x, v.y, v.z};
}
static double dot(vast_dvec3 a, vast_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

void shadows_create(shadows *s, vec3s sun, int side, const double *radii_m) {
    vec3s right = glms_vec3_crossn((vec3s){{0, 1, 0}}, sun);
    *s = (shadows){.side = side, .axes = {widen(right), widen(glms_vec3_cross(sun, right)), widen(sun)}};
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

bool shadows_renew(shadows *s, int index, vast_dvec3 focus, double elapsed_s) {
    cascade *c = &s->cascades[index];
    double step = c->radius_m / 4;
    vast_dvec3 centre = {round(dot(focus, s->axes[0]) / step) * step, round(dot(focus, s->axes[1]) / step) * step,
                         round(dot(focus, s->axes[2]) / step) * step};
    c->age_s += elapsed_s;
    bool strayed =
        fmax(fabs(dot(focus, s->axes[0]) - c->centre.x), fabs(dot(focus, s->axes[1]) - c->centre.y)) > step * 0.75 ||
        fabs(centre.z - c->centre.z) > 4 * step;
    // Cells arrive far away, so a near cascade has the least need to see them. The waits differ to spread the work.
    if (c->drawn && !strayed && !(c->stale && c->age_s > 3.7 - 0.6 * index))
        return false;
    *c = (cascade){c->radius_m, centre, 0, true, false, c->framebuffer};
    glBindFramebuffer(GL_FRAMEBUFFER, c->framebuffer);
    glViewport(0, 0, s->side, s->side);
    glClear(GL_DEPTH_BUFFER_BIT);
    return true;
}

mat4s shadows_matrix(const shadows *s, int index, vast_dvec3 eye) {
    const cascade *c = &s->cascades[index];
    const double centre[3] = {c->centre.x, c->centre.y, c->centre.z - DEPTH_M},
                 spans[3] = {c->radius_m, c->radius_m, 2 * DEPTH_M};
    mat4s matrix = GLMS_MAT4_IDENTITY_INIT;
    for (int row = 0; row < 3; row++) {
        const vast_dvec3 axis = s->axes[row];
        const double entries[4] = {axis.x, axis.y, axis.z, dot(eye, axis) - centre[row]};
        for (int column = 0; column < 4; column++)
            matrix.raw[column][row] = (float)(entries[column] / spans[row]);
    }
    return matrix;
}

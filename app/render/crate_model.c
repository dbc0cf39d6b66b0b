#include "render/crate_model.h"
#include "base/error.h"

void crate_model(shape *s) {
    s->paint = (paint){.colour = VEC3(0.72f, 0.42f, 0.15f)};
    shape_box(s, GLMS_VEC3_ZERO, glms_vec3_broadcast(0.9f));
    s->paint.colour = VEC3(0.33f, 0.15f, 0.05f);
    const mat4s axes[] = {GLMS_MAT4_IDENTITY, glms_rotate_make(GLM_PI_2f, VEC3(0, 1, 0)),
                          glms_rotate_make(GLM_PI_2f, VEC3(1, 0, 0))};
    for (size_t axis = 0; axis < COUNT_OF(axes); axis++) {
        // Battens of different thickness, so that no two faces share a plane.
        float thick = 0.13f + 0.004f * (float)axis;
        s->place = axes[axis];
        for (int edge = 0; edge < 4; edge++)
            shape_box(s, VEC3(edge & 1 ? 0.435f : -0.435f, edge & 2 ? 0.435f : -0.435f, 0), VEC3(thick, thick, 0.99f));
        s->place = glms_rotate_z(axes[axis], GLM_PI_4f);
        shape_box(s, GLMS_VEC3_ZERO, VEC3(1.15f, 0.12f, 0.96f));
    }
}

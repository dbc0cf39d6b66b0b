#include "app/support/figures.h"

#include <string.h>

void figure_add_ball(model *m, vec3s centre, vec3s radii) {
    enum { STEPS = 16, ROW = STEPS + 1 };
    uint32_t first = (uint32_t)m->vertices.count;
    for (uint32_t i = 0; i < ROW * ROW; i++) {
        uint32_t column = i % ROW, row = i / ROW;
        float u = (float)column / STEPS, v = (float)row / STEPS, level = sinf(GLM_PIf * v);
        vec3s out = {{level * cosf(2 * GLM_PIf * u), cosf(GLM_PIf * v), level * sinf(2 * GLM_PIf * u)}};
        model_vertex(m, glms_vec3_add(centre, glms_vec3_mul(out, radii)), glms_vec3_div(out, radii), u, v,
                     glms_vec3_one());
        if (column < STEPS && row < STEPS) {
            model_triangle(m, first + i, first + i + 1, first + i + ROW);
            model_triangle(m, first + i + 1, first + i + ROW + 1, first + i + ROW);
        }
    }
}

void figure_add_card(model *m, vec3s corner, vec3s across, vec3s down) {
    uint32_t first = (uint32_t)m->vertices.count;
    for (int i = 0; i < 4; i++) {
        float u = (float)(i & 1), v = (float)(i >> 1);
        model_vertex(m, glms_vec3_muladds(down, v, glms_vec3_muladds(across, u, corner)), glms_vec3_cross(down, across),
                     u, v, glms_vec3_one());
    }
    model_triangle(m, first, first + 2, first + 1);
    model_triangle(m, first + 1, first + 2, first + 3);
}

uint32_t figure_add_texture(model *m, uint32_t width, uint32_t height, const uint8_t *pixels) {
    size_t size = (size_t)4 * width * height;
    PUSH(m->textures, (vast_model_texture){width, height, memcpy(allocate(size, 1), pixels, size)});
    return (uint32_t)m->textures.count;
}

void figure_paint(model *m, size_t first, const uint8_t colour[4]) {
    for (size_t i = first; i < m->vertices.count; i++)
        memcpy(m->vertices.items[i].colour, colour, 4);
}

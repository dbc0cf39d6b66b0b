#include "render/glow.h"

bool glow_create(glow *g, vast_error *error) {
    *g = (glow){0};
    glCreateVertexArrays(1, &g->layout);
    glCreateBuffers(1, &g->buffer);
    glVertexArrayVertexBuffer(g->layout, 0, g->buffer, 0, 2 * sizeof(glow_point));
    glVertexArrayBindingDivisor(g->layout, 0, 1);
    for (GLuint end = 0; end < 2; end++) {
        layout_floats(g->layout, 0, end, 4, end * sizeof(glow_point));
        layout_floats(g->layout, 0, 2 + end, 4, end * sizeof(glow_point) + offsetof(glow_point, colour));
    }
    return program_create("render/shaders/glow.glsl", "", &g->program, error);
}

void glow_destroy(glow *g) {
    free(g->ends.items);
}

void glow_sprite(glow *g, glow_point point) {
    glow_line(g, point, point);
}

void glow_line(glow *g, glow_point from, glow_point to) {
    PUSH(g->ends, from);
    PUSH(g->ends, to);
}

void glow_draw(glow *g, const lens *l, draw_stats *stats) {
    if (!g->ends.count)
        return;
    lens_use(l);
    glNamedBufferData(g->buffer, (GLsizeiptr)(g->ends.count * sizeof(glow_point)), g->ends.items, GL_STREAM_DRAW);
    glUseProgram(g->program);
    glBindVertexArray(g->layout);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)(g->ends.count / 2));
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
    stats->triangles += g->ends.count;
    stats->draw_calls++;
    g->ends.count = 0;
}

#include "render/cosmos/starlight.h"

#define USUAL_HEIGHT_PX 540

bool starlight_create(starlight *s, vast_error *error) {
    *s = (starlight){0};
    glCreateVertexArrays(1, &s->layout);
    glCreateBuffers(1, &s->buffer);
    return program_create("cosmos/starlight.glsl", "", &s->program, error);
}

void starlight_destroy(starlight *s) {
    free(s->sparks.items);
}

void starlight_draw(starlight *s, const film *f, draw_stats *stats) {
    if (!s->sparks.count)
        return;
    glNamedBufferData(s->buffer, (GLsizeiptr)(s->sparks.count * sizeof(spark)), s->sparks.items, GL_STREAM_DRAW);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, s->buffer);
    glProgramUniform3f(s->program, 0, (float)f->width, (float)f->height, (float)f->height / USUAL_HEIGHT_PX);
    glUseProgram(s->program);
    glBindVertexArray(s->layout);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)(3 * s->sparks.count));
    glDisable(GL_BLEND);
    stats->triangles += s->sparks.count;
    stats->draw_calls++;
    s->sparks.count = 0;
}

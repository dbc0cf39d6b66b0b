#include "scenes/galaxy/render/star_sprites.h"

#define USUAL_HEIGHT_PX 540

bool star_sprites_create(star_sprites *s, vast_error *error) {
    *s = (star_sprites){0};
    glCreateVertexArrays(1, &s->layout);
    glCreateBuffers(1, &s->buffer);
    glVertexArrayVertexBuffer(s->layout, 0, s->buffer, 0, sizeof(spark));
    layout_floats(s->layout, 0, 0, 3, offsetof(spark, x_px));
    layout_floats(s->layout, 0, 1, 3, offsetof(spark, colour));
    return program_create("scenes/galaxy/shaders/star_sprites.glsl", "", &s->program, error);
}

void star_sprites_destroy(star_sprites *s) {
    free(s->corners.items);
}

// Once for each corner of its triangle: a software renderer fetches that far faster than an instance or a buffer.
void star_sprites_add(star_sprites *s, spark added) {
    for (int corner = 0; corner < 3; corner++)
        PUSH(s->corners, added);
}

void star_sprites_draw(star_sprites *s, const hdr_target *hdr, draw_stats *stats) {
    if (!s->corners.count)
        return;
    glNamedBufferData(s->buffer, (GLsizeiptr)(s->corners.count * sizeof(spark)), s->corners.items, GL_STREAM_DRAW);
    glProgramUniform3f(s->program, 0, (float)hdr->width, (float)hdr->height, (float)hdr->height / USUAL_HEIGHT_PX);
    glUseProgram(s->program);
    glBindVertexArray(s->layout);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)s->corners.count);
    glDisable(GL_BLEND);
    stats->triangles += s->corners.count / 3;
    stats->draw_calls++;
    s->corners.count = 0;
}

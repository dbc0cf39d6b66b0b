// Changes OpenGL's state to what a draw asks for, by as few calls as it takes.
#include "gpu/gl.h"

#include <string.h>

static void enable(GLenum feature, bool on) {
    (on ? glEnable : glDisable)(feature);
}

static void set_blend(gpu_blend blend) {
    static const GLenum factors[][4] = {
        [GPU_OPAQUE] = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
        [GPU_ADD] = {GL_ONE, GL_ONE, GL_ONE, GL_ONE},
        [GPU_MULTIPLY] = {GL_DST_COLOR, GL_ZERO, GL_DST_ALPHA, GL_ZERO},
        [GPU_OVER] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE},
        [GPU_OVER_PREMULTIPLIED] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA}};
    enable(GL_BLEND, blend != GPU_OPAQUE);
    glBlendFuncSeparate(factors[blend][0], factors[blend][1], factors[blend][2], factors[blend][3]);
}

static void set_stencil(const gpu_state *s) {
    GLuint tested = s->where_marked | s->where_unmarked;
    enable(GL_STENCIL_TEST, s->marks || tested);
    glStencilFunc(tested ? GL_EQUAL : GL_ALWAYS, s->marks | s->where_marked, tested);
    glStencilOp(GL_KEEP, GL_KEEP, s->marks ? GL_REPLACE : GL_KEEP);
    glStencilMask(s->marks ? s->marks : UINT8_MAX);
}

void gl_set_state(const gpu_state *s) {
    static const GLenum tests[] = {[GPU_NEARER] = GL_GREATER,
                                   [GPU_NEARER_OR_LEVEL] = GL_GEQUAL,
                                   [GPU_FARTHER] = GL_LESS,
                                   [GPU_ANY_DEPTH] = GL_ALWAYS};
    const gpu_state *was = &gl.state;
    if (s->depth_test != was->depth_test)
        glDepthFunc(tests[s->depth_test]);
    if (s->keeps_depth != was->keeps_depth)
        glDepthMask(!s->keeps_depth);
    if (s->culls_backs != was->culls_backs)
        enable(GL_CULL_FACE, s->culls_backs);
    if (s->blend != was->blend)
        set_blend(s->blend);
    if (s->channels != was->channels) {
        GLboolean rgb = s->channels != GPU_NO_COLOUR;
        glColorMask(rgb, rgb, rgb, s->channels == GPU_RGB_AND_ALPHA);
    }
    if (s->marks != was->marks || s->where_marked != was->where_marked || s->where_unmarked != was->where_unmarked)
        set_stencil(s);
    if (memcmp(&s->scissor, &was->scissor, sizeof s->scissor) != 0) {
        enable(GL_SCISSOR_TEST, s->scissor.width > 0);
        glScissor(s->scissor.x, s->scissor.y, s->scissor.width, s->scissor.height);
    }
    gl.state = *s;
}

// Returns a bit for each of its attributes.
static uint32_t set_stream(gpu_stream *now, gpu_stream wanted) {
    static const GLenum types[] = {[GPU_FLOAT] = GL_FLOAT, [GPU_INT16] = GL_SHORT, [GPU_UINT8] = GL_UNSIGNED_BYTE};
    const gpu_layout *layout = wanted.layout;
    bool relaid = layout != now->layout, moved = relaid || wanted.buffer != now->buffer || wanted.first != now->first;
    uint32_t used = 0;
    *now = wanted;
    if (layout && moved)
        glBindBuffer(GL_ARRAY_BUFFER, wanted.buffer->name);
    for (size_t i = 0; layout && i < COUNT_OF(layout->attributes) && layout->attributes[i].count; i++) {
        const gpu_attribute *a = &layout->attributes[i];
        used |= 1u << a->location;
        if (relaid)
            glVertexAttribDivisor(a->location, layout->instances_each);
        if (moved)
            glVertexAttribPointer(a->location, (GLint)a->count, types[a->type], a->type != GPU_FLOAT,
                                  (GLsizei)layout->stride, gl_offset(wanted.first * layout->stride + a->offset));
    }
    return used;
}

void gl_set_streams(gpu_stream vertices, gpu_stream instances) {
    uint32_t used = set_stream(&gl.streams[0], vertices);
    used |= set_stream(&gl.streams[1], instances);
    for (GLuint i = 0; (used ^ gl.attributes) >> i; i++)
        if ((used ^ gl.attributes) >> i & 1)
            (used >> i & 1 ? glEnableVertexAttribArray : glDisableVertexAttribArray)(i);
    gl.attributes = used;
}

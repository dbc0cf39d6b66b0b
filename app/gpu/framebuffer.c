#include "gpu/gl.h"

// Making, copying and reading leave the same one in use.
static void restore(void) {
    glBindFramebuffer(GL_FRAMEBUFFER, gl.framebuffer ? gl.framebuffer->name : 0);
}

static void attach(gpu_framebuffer *f, GLenum point, const gpu_texture *t) {
    if (!t)
        return;
    f->width = t->desc.width;
    f->height = t->desc.height;
    if (t->desc.kind == GPU_FLAT)
        glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, t->name, 0);
    else
        glFramebufferTextureLayer(GL_FRAMEBUFFER, point, t->name, 0, f->attached.layer);
}

static bool has_stencil(const gpu_framebuffer *f) {
    return f->attached.depth && f->attached.depth->desc.format == GPU_DEPTH_STENCIL;
}

gpu_framebuffer *gpu_framebuffer_create(const gpu_attachments *attached) {
    gpu_framebuffer *f = gl_object_allocate(sizeof *f);
    f->attached = *attached;
    glGenFramebuffers(1, &f->name);
    glBindFramebuffer(GL_FRAMEBUFFER, f->name);
    GLenum drawn[COUNT_OF(attached->colours)] = {GL_NONE};
    GLuint count = 0;
    for (; count < COUNT_OF(drawn) && attached->colours[count]; count++) {
        drawn[count] = GL_COLOR_ATTACHMENT0 + count;
        attach(f, drawn[count], attached->colours[count]);
    }
    attach(f, has_stencil(f) ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT, attached->depth);
    glDrawBuffers(count ? (GLsizei)count : 1, drawn);
    glReadBuffer(drawn[0]);
    restore();
    return f;
}

static void delete_one(gpu_framebuffer *f) {
    if (!f)
        return;
    if (gl.framebuffer == f)
        gl.framebuffer = NULL;
    glDeleteFramebuffers(1, &f->name);
    gl_object_free(f);
}

void gpu_framebuffer_destroy(gpu_framebuffer *f) {
    if (!f)
        return;
    delete_one(f->depth_copier);
    gpu_texture_destroy(f->depth_copy);
    delete_one(f);
}

void gpu_framebuffer_use(const gpu_framebuffer *f) {
    gl.framebuffer = f;
    restore();
    if (f)
        glViewport(0, 0, f->width, f->height);
}

const gpu_framebuffer *gpu_framebuffer_in_use(void) {
    return gl.framebuffer;
}

// Masks and the scissor apply to clears and copies too.
static void unmask(void) {
    gl_set_state(&(gpu_state){0});
}

void gpu_clear_colour(float red, float green, float blue, float alpha) {
    unmask();
    glClearBufferfv(GL_COLOR, 0, (const float[]){red, green, blue, alpha});
}

void gpu_clear_depth(void) {
    unmask();
    if (has_stencil(gl.framebuffer))
        glClearBufferfi(GL_DEPTH_STENCIL, 0, 0, 0);
    else
        glClearBufferfv(GL_DEPTH, 0, &(const float){0});
}

static void blit(const gpu_framebuffer *from, const gpu_framebuffer *to, gpu_rectangle where, GLbitfield what) {
    unmask();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->name);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to ? to->name : 0);
    glBlitFramebuffer(0, 0, from->width, from->height, where.x, where.y, where.x + where.width, where.y + where.height,
                      what, where.width == from->width && where.height == from->height ? GL_NEAREST : GL_LINEAR);
    // macOS shows a window only while that is what is bound.
    if (!to)
        gl.framebuffer = NULL;
    restore();
}

void gpu_framebuffer_copy(const gpu_framebuffer *from, const gpu_framebuffer *to, gpu_rectangle where) {
    blit(from, to, where, GL_COLOR_BUFFER_BIT);
}

const gpu_texture *gpu_readable_depth(gpu_framebuffer *f) {
    if (gl.has.texture_barrier) {
        driver_texture_barrier();
        return f->attached.depth;
    }
    if (!f->depth_copy) {
        f->depth_copy = gpu_texture_create(&f->attached.depth->desc, NULL);
        f->depth_copier = gpu_framebuffer_create(&(gpu_attachments){.depth = f->depth_copy});
    }
    blit(f, f->depth_copier, (gpu_rectangle){0, 0, f->width, f->height}, GL_DEPTH_BUFFER_BIT);
    return f->depth_copy;
}

void gpu_framebuffer_read(const gpu_framebuffer *f, uint8_t *rgba) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, f->name);
    glReadPixels(0, 0, f->width, f->height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    restore();
}

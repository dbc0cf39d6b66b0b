#include "gpu/gl.h"

#include <math.h>

static const struct {
    GLenum stored, channels, type;
} formats[] = {[GPU_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
               [GPU_R8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
               [GPU_RG16F] = {GL_RG16F, GL_RG, GL_FLOAT},
               [GPU_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_FLOAT},
               [GPU_RGBA16UI] = {GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT},
               [GPU_R32F] = {GL_R32F, GL_RED, GL_FLOAT},
               [GPU_DEPTH] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
               [GPU_DEPTH_STENCIL] = {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV}};
static const GLint wraps[] = {
    [GPU_CLAMP] = GL_CLAMP_TO_EDGE, [GPU_REPEAT] = GL_REPEAT, [GPU_MIRROR] = GL_MIRRORED_REPEAT};

static GLenum bind_at(unsigned unit, const gpu_texture *t) {
    static const GLenum targets[] = {[GPU_FLAT] = GL_TEXTURE_2D,
                                     [GPU_VOLUME] = GL_TEXTURE_3D,
                                     [GPU_ARRAY] = GL_TEXTURE_2D_ARRAY,
                                     [GPU_SHADOW_MAPS] = GL_TEXTURE_2D_ARRAY};
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(targets[t->desc.kind], t->name);
    return targets[t->desc.kind];
}

static void set_sampling(GLenum target, const gpu_texture_desc *desc) {
    static const GLint between_levels[] = {[GPU_LINEAR] = GL_LINEAR_MIPMAP_LINEAR,
                                           [GPU_LINEAR_IN_ONE_LEVEL] = GL_LINEAR_MIPMAP_NEAREST,
                                           [GPU_NEAREST] = GL_NEAREST_MIPMAP_NEAREST};
    bool compared = desc->kind == GPU_SHADOW_MAPS;
    GLint in_level = desc->filter == GPU_NEAREST || (desc->format >= GPU_DEPTH && !compared) ? GL_NEAREST : GL_LINEAR;
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, desc->levels > 1 ? between_levels[desc->filter] : in_level);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, in_level);
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, desc->levels - 1);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wraps[desc->wrap]);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wraps[desc->wrap]);
    glTexParameteri(target, GL_TEXTURE_WRAP_R, wraps[desc->wrap]);
    if (compared) {
        glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glTexParameteri(target, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    }
}

// OpenGL 3.3 has no glTexStorage. Smaller levels get their memory as they are made.
gpu_texture *gpu_texture_create(const gpu_texture_desc *desc, const void *texels) {
    gpu_texture *t = gl_object_allocate(sizeof *t);
    *t = (gpu_texture){*desc, 0, desc->wrap, desc->wrap};
    t->desc.levels = (int)fmin(fmax(desc->levels, 1), 1 + ilogb(fmax(desc->width, desc->height)));
    glGenTextures(1, &t->name);
    GLenum target = bind_at(UNIT_UPLOADS, t), channels = formats[desc->format].channels,
           type = formats[desc->format].type;
    GLint stored = (GLint)formats[desc->format].stored;
    set_sampling(target, &t->desc);
    if (desc->kind == GPU_FLAT)
        glTexImage2D(target, 0, stored, desc->width, desc->height, 0, channels, type, texels);
    else
        glTexImage3D(target, 0, stored, desc->width, desc->height, desc->layers, 0, channels, type, texels);
    gpu_texture_make_levels(t);
    return t;
}

gpu_texture *gpu_texture_tiling(int side, gpu_filter filter, const void *texels) {
    return gpu_texture_create(
        &(gpu_texture_desc){GPU_RGBA8, side, side, .levels = GPU_ALL_LEVELS, .filter = filter, .wrap = GPU_REPEAT},
        texels);
}

void gpu_texture_destroy(gpu_texture *t) {
    if (!t)
        return;
    glDeleteTextures(1, &t->name);
    gl_object_free(t);
}

void gpu_texture_upload(const gpu_texture *t, const void *texels) {
    glTexSubImage2D(bind_at(UNIT_UPLOADS, t), 0, 0, 0, t->desc.width, t->desc.height, formats[t->desc.format].channels,
                    formats[t->desc.format].type, texels);
    gpu_texture_make_levels(t);
}

void gpu_texture_write_rows(const gpu_texture *t, int layer, int first_row, int rows, const void *texels) {
    glTexSubImage3D(bind_at(UNIT_UPLOADS, t), 0, 0, first_row, layer, t->desc.width, rows, 1,
                    formats[t->desc.format].channels, formats[t->desc.format].type, texels);
}

void gpu_texture_make_levels(const gpu_texture *t) {
    if (t->desc.levels > 1)
        glGenerateMipmap(bind_at(UNIT_UPLOADS, t));
}

void gpu_texture_set_wrap(gpu_texture *t, gpu_wrap u, gpu_wrap v) {
    if (!t || (t->wrap_u == u && t->wrap_v == v))
        return;
    GLenum target = bind_at(UNIT_UPLOADS, t);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wraps[u]);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wraps[v]);
    t->wrap_u = u;
    t->wrap_v = v;
}

void gpu_bind_texture(unsigned unit, const gpu_texture *t) {
    if (t)
        bind_at(unit, t);
}

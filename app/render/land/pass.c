#include "render/land/pass.h"

#include <stdio.h>

bool pass_program(const char *name, shader_variant kind, const char *more, GLuint *out, vast_error *error) {
    char file[64], defines[160];
    snprintf(file, sizeof file, "render/land/shaders/%s.glsl", name);
    snprintf(defines, sizeof defines, "%s%s%s", kind.coarse ? "#define COARSE\n" : "",
             kind.ring ? "#define RING\n" : "", more);
    return program_create(file, defines, out, error);
}

void pass_hand_over(shader_variant kind) {
    if (kind.coarse)
        glFlush();
}

// The stencil shares a texture with the depths, which shaders read, so there is a barrier on either side.
void pass_begin_marking(GLuint bit) {
    glTextureBarrier();
    glStencilMask(bit);
    glStencilFunc(GL_ALWAYS, (GLint)bit, 0);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
}

void pass_end_marking(void) {
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glStencilMask(0xff);
    glTextureBarrier();
}

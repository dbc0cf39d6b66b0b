#include "render/land/pass.h"

#include <stdio.h>

bool pass_program(const char *name, flavour kind, const char *more, GLuint *out, vast_error *error) {
    char file[64], defines[160];
    snprintf(file, sizeof file, "land/%s.glsl", name);
    snprintf(defines, sizeof defines, "%s%s%s", kind.coarse ? "#define COARSE\n" : "",
             kind.ring ? "#define RING\n" : "", more);
    return program_create(file, defines, out, error);
}

void pass_hand_over(flavour kind) {
    if (kind.coarse)
        glFlush();
}

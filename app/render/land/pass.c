#include "render/land/pass.h"

#include <stdio.h>

static gpu_program *create(gpu_program *(*creator)(const char *file, const char *defines), const char *name,
                           shader_variant kind, const char *more) {
    char file[64], defines[192];
    snprintf(file, sizeof file, "render/land/shaders/%s.glsl", name);
    snprintf(defines, sizeof defines, "%s%s%s%s%s", kind.coarse ? "#define COARSE\n" : "",
             pass_suits_software(kind) ? "#define SOFTWARE\n" : "", kind.ring ? "#define RING\n" : "",
             kind.materials ? "#define MATERIALS\n" : "", more);
    return creator(file, defines);
}

gpu_program *pass_program(const char *name, shader_variant kind, const char *more) {
    return create(gpu_program_create, name, kind, more);
}

gpu_program *pass_compute_program(const char *name, shader_variant kind, const char *more) {
    return create(gpu_program_create_compute, name, kind, more);
}

bool pass_suits_software(shader_variant kind) {
    return kind.coarse && gpu_is_software();
}

void pass_hand_over(shader_variant kind) {
    if (pass_suits_software(kind))
        gpu_flush();
}

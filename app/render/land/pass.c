#include "render/land/pass.h"

#include <stdio.h>

gpu_program *pass_program(const char *name, shader_variant kind, const char *more) {
    char file[64], defines[160];
    snprintf(file, sizeof file, "render/land/shaders/%s.glsl", name);
    snprintf(defines, sizeof defines, "%s%s%s%s", kind.coarse ? "#define COARSE\n" : "",
             pass_suits_software(kind) ? "#define SOFTWARE\n" : "", kind.ring ? "#define RING\n" : "", more);
    return gpu_program_create(file, defines);
}

bool pass_suits_software(shader_variant kind) {
    return kind.coarse && gpu_is_software();
}

void pass_hand_over(shader_variant kind) {
    if (pass_suits_software(kind))
        gpu_flush();
}

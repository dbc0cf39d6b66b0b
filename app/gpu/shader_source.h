// A shader's whole text for the driver at hand. Only gpu/ includes this.
#ifndef APP_GPU_SHADER_SOURCE_H
#define APP_GPU_SHADER_SOURCE_H

#include "base/memory.h"

#include <stdbool.h>

// Every .glsl file under shaders/ and app/, by its path from there. The build puts them here. The last has no name.
typedef struct shader_file {
    const char *name, *text;
} shader_file;
extern const shader_file shader_files[];

enum { SHADER_NAME_SIZE = 48 };

// A sampler's unit or a block's binding. The baseline has no way to write either in a shader.
typedef struct shader_binding {
    char name[SHADER_NAME_SIZE];
    bool is_block;
    unsigned number;
} shader_binding;

typedef ARRAY(shader_binding) shader_bindings;

typedef enum shader_stage { STAGE_VERTEX, STAGE_FRAGMENT, STAGE_COMPUTE } shader_stage;

// Adds the bindings that it takes out of the text. Give the text back with `free`.
char *shader_source(const char *file, const char *defines, shader_stage stage, shader_bindings *bindings);

#endif

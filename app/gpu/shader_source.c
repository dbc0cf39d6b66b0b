#include "gpu/shader_source.h"
#include "gpu/gl.h"

#include <stdio.h>
#include <string.h>

static bool skip(const char **text, const char *start) {
    bool found = strncmp(*text, start, strlen(start)) == 0;
    *text += found ? strlen(start) : 0;
    return found;
}

// Moves `line` past a layout that has a binding, and writes what is left of that.
static void take_binding(FILE *source, const char **line, shader_bindings *bindings) {
    shader_binding found = {.is_block = skip(line, "layout(std140, binding = ")};
    if (!found.is_block && !skip(line, "layout(binding = "))
        return;
    char *after;
    found.number = (unsigned)strtoul(*line, &after, 10);
    *line = after + strlen(") ");
    const char *name = *line + strlen("uniform ");
    name += found.is_block ? 0 : strcspn(name, " ") + 1;
    snprintf(found.name, sizeof found.name, "%.*s", (int)strcspn(name, " ;"), name);
    PUSH(*bindings, found);
    fputs(found.is_block ? "layout(std140) " : "", source);
}

// Comments are left out, since GLSL 3.30 has no place for what is not ASCII.
static int length_of_code(const char *line) {
    int length = 0;
    while (line[length] && line[length] != '\n' && strncmp(line + length, "//", 2) != 0)
        length++;
    return length;
}

static void append_file(FILE *source, const char *name, size_t length, shader_bindings *bindings) {
    const shader_file *file = shader_files;
    while (file->name && (strncmp(file->name, name, length) != 0 || file->name[length]))
        file++;
    if (!file->name) {
        gl_note_fault("there is no shader %.*s", (int)length, name);
        return;
    }
    for (const char *line = file->text; *line; line += *line == '\n') {
        if (skip(&line, "#include \"")) {
            append_file(source, line, strcspn(line, "\""), bindings);
        } else {
            take_binding(source, &line, bindings);
            fprintf(source, "%.*s\n", length_of_code(line), line);
        }
        line += strcspn(line, "\n");
    }
}

// tools/shaders/check.py has the twin of this.
static void write_prelude(FILE *source, shader_stage stage) {
    static const char *const stages[] = {[STAGE_VERTEX] = "#define VERTEX\n#define VARYING out\n",
                                         [STAGE_FRAGMENT] = "#define FRAGMENT\n#define VARYING in\n",
                                         [STAGE_COMPUTE] = "#define COMPUTE\n"};
    const gpu_fast_paths *has = &gl.has;
    bool modern = has->indirect_draws || has->storage_buffers;
    fprintf(source, "#version %s\n", gl.is_es ? "300 es" : modern ? "430 core" : "330 core");
    if (has->multi_draw && stage == STAGE_VERTEX)
        fputs("#extension GL_ANGLE_multi_draw : require\n", source);
    if (gl.is_es)
        fputs("precision highp float;\nprecision highp int;\nprecision highp sampler2D;\nprecision highp usampler2D;\n"
              "precision highp sampler3D;\nprecision highp sampler2DArray;\nprecision highp sampler2DArrayShadow;\n",
              source);
    fputs(stages[stage], source);
    fprintf(source, "#define DRAW_ID %s\n#define EARLY_TESTS %s\n", has->multi_draw ? "gl_DrawID" : "0",
            modern && has->clip_control ? "layout(early_fragment_tests) in;" : "");
    fputs(modern ? "" : "#define precise\n", source);
    fputs(has->storage_buffers ? "#define STORAGE_BUFFERS\n" : "", source);
    fputs(has->indirect_draws ? "#define INDIRECT_DRAWS\n" : "", source);
}

char *shader_source(const char *file, const char *defines, shader_stage stage, shader_bindings *bindings) {
    static const char depth[] = "gpu/shaders/depth.glsl";
    char *text = NULL;
    size_t size;
    FILE *source = memory_granted(open_memstream(&text, &size));
    bool writes_own_depth = !gl.has.clip_control && stage != STAGE_COMPUTE;
    write_prelude(source, stage);
    fprintf(source, "%s%s\n", writes_own_depth ? "#define main own_main\n" : "", defines);
    append_file(source, file, strlen(file), bindings);
    if (writes_own_depth)
        append_file(source, depth, strlen(depth), bindings);
    fclose(source);
    return memory_granted(text);
}

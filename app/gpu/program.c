#include "gpu/gl.h"
#include "gpu/shader_source.h"

#include <stdio.h>
#include <string.h>

typedef struct uniform {
    char name[SHADER_NAME_SIZE];
    GLint location;
    GLenum type;
    GLint length; // Of an array.
} uniform;

// Asking how a link went waits for it, so that is left until the program is first used.
struct gpu_program {
    char file[96];
    GLuint name, stages[2];
    int stage_count;
    enum { LINKING, READY, BROKEN } progress;
    shader_bindings bindings;
    ARRAY(uniform) uniforms;
};

static gpu_program *create(const char *file, const char *defines, shader_stage first, shader_stage last) {
    static const GLenum types[] = {
        [STAGE_VERTEX] = GL_VERTEX_SHADER, [STAGE_FRAGMENT] = GL_FRAGMENT_SHADER, [STAGE_COMPUTE] = GL_COMPUTE_SHADER};
    gpu_program *p = gl_object_allocate(sizeof *p);
    snprintf(p->file, sizeof p->file, "%s", file);
    p->name = glCreateProgram();
    for (shader_stage stage = first; stage <= last; stage++) {
        char *text = shader_source(file, defines, stage, &p->bindings);
        GLuint shader = p->stages[p->stage_count++] = glCreateShader(types[stage]);
        glShaderSource(shader, 1, (const char *[]){text}, NULL);
        glCompileShader(shader);
        glAttachShader(p->name, shader);
        free(text);
    }
    glLinkProgram(p->name);
    return p;
}

gpu_program *gpu_program_create(const char *file, const char *defines) {
    return create(file, defines, STAGE_VERTEX, STAGE_FRAGMENT);
}

gpu_program *gpu_program_create_compute(const char *file, const char *defines) {
    return create(file, defines, STAGE_COMPUTE, STAGE_COMPUTE);
}

void gpu_program_destroy(gpu_program *p) {
    if (!p)
        return;
    if (gl.program == p) {
        glUseProgram(0);
        gl.program = NULL;
    }
    glDeleteProgram(p->name);
    for (int i = 0; i < p->stage_count; i++)
        glDeleteShader(p->stages[i]);
    free(p->bindings.items);
    free(p->uniforms.items);
    gl_object_free(p);
}

static void explain_failure(const gpu_program *p) {
    char log[400] = "";
    for (int i = 0; i < p->stage_count; i++) {
        GLint compiled = 0;
        glGetShaderiv(p->stages[i], GL_COMPILE_STATUS, &compiled);
        glGetShaderInfoLog(p->stages[i], sizeof log, NULL, log);
        if (!compiled)
            gl_note_fault("%s does not compile: %s", p->file, log);
    }
    glGetProgramInfoLog(p->name, sizeof log, NULL, log);
    gl_note_fault("%s does not link: %s", p->file, log);
}

static void set_bindings(const gpu_program *p) {
    for (const shader_binding *b = p->bindings.items; b && b < p->bindings.items + p->bindings.count; b++) {
        GLuint block = b->is_block ? glGetUniformBlockIndex(p->name, b->name) : GL_INVALID_INDEX;
        if (block != GL_INVALID_INDEX)
            glUniformBlockBinding(p->name, block, b->number);
        else if (!b->is_block)
            glUniform1i(glGetUniformLocation(p->name, b->name), (GLint)b->number);
    }
}

static void list_uniforms(gpu_program *p) {
    GLint count = 0;
    glGetProgramiv(p->name, GL_ACTIVE_UNIFORMS, &count);
    for (GLint i = 0; i < count; i++) {
        uniform u = {0};
        glGetActiveUniform(p->name, (GLuint)i, sizeof u.name, NULL, &u.length, &u.type, u.name);
        u.location = glGetUniformLocation(p->name, u.name);
        u.name[strcspn(u.name, "[")] = 0;
        if (u.location >= 0)
            PUSH(p->uniforms, u);
    }
}

static void finish_linking(gpu_program *p) {
    GLint linked = 0;
    glGetProgramiv(p->name, GL_LINK_STATUS, &linked);
    p->progress = linked ? READY : BROKEN;
    if (!linked) {
        explain_failure(p);
        return;
    }
    glUseProgram(p->name);
    set_bindings(p);
    list_uniforms(p);
}

bool gl_use_program(gpu_program *p) {
    if (p->progress == LINKING)
        finish_linking(p);
    if (p->progress == READY && gl.program != p) {
        glUseProgram(p->name);
        gl.program = p;
    }
    return p->progress == READY;
}

static bool set_uniform(const uniform *u, const float *values, size_t count) {
    if (u->type == GL_FLOAT && count == 1)
        glUniform1fv(u->location, 1, values);
    else if (u->type == GL_FLOAT_VEC2 && count == 2)
        glUniform2fv(u->location, 1, values);
    else if (u->type == GL_FLOAT_VEC3 && count == 3)
        glUniform3fv(u->location, 1, values);
    else if (u->type == GL_FLOAT_VEC4 && count == 4 * (size_t)u->length)
        glUniform4fv(u->location, u->length, values);
    else if (u->type == GL_FLOAT_MAT3 && count == 9)
        glUniformMatrix3fv(u->location, 1, GL_FALSE, values);
    else if (u->type == GL_FLOAT_MAT4 && count == 16)
        glUniformMatrix4fv(u->location, 1, GL_FALSE, values);
    else
        return false;
    return true;
}

void gpu_program_set(gpu_program *p, const char *name, const void *floats, size_t size) {
    if (!gl_use_program(p))
        return;
    for (size_t i = 0; i < p->uniforms.count; i++)
        if (strcmp(p->uniforms.items[i].name, name) == 0 &&
            !set_uniform(&p->uniforms.items[i], floats, size / sizeof(float)))
            gl_note_fault("%s in %s is not %zu floats", name, p->file, size / sizeof(float));
}

#include "gpu/gl.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static GLuint no_attributes, uniform_buffers[BLOCK_COUNT];

void gl_start(void) {
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glClearDepth(0);
    glDepthFunc(GL_GREATER);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glCreateVertexArrays(1, &no_attributes);
    glCreateBuffers(BLOCK_COUNT, uniform_buffers);
}

const char *gl_renderer(void) {
    return (const char *)glGetString(GL_RENDERER);
}
bool gl_is_software(void) {
    return strstr(gl_renderer(), "llvmpipe") || strstr(gl_renderer(), "softpipe") ||
           strstr(gl_renderer(), "SwiftShader");
}

bool gl_check(vast_error *error) {
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        return fail(error, "the GPU is out of memory; try a lower --quality or --size");
    return code == GL_NO_ERROR || fail(error, "OpenGL raised error 0x%x on %s", code, gl_renderer());
}

static bool append_file(FILE *source, const char *name, size_t length, vast_error *error) {
    static const char directive[] = "#include \"";
    const shader_file *file = shader_files;
    while (file->name && (strncmp(file->name, name, length) != 0 || file->name[length]))
        file++;
    if (!file->name)
        return fail(error, "there is no shader %.*s", (int)length, name);
    const char *text = file->text;
    for (const char *include; (include = strstr(text, directive));) {
        fwrite(text, 1, (size_t)(include - text), source);
        include += strlen(directive);
        text = include + strcspn(include, "\"") + 1;
        TRY(append_file(source, include, (size_t)(text - include) - 1, error));
    }
    fputs(text, source);
    return true;
}

static bool attach_stage(GLuint program, GLenum stage, const char *file, const char *defines, vast_error *error) {
    char *text = NULL, log[400];
    size_t size;
    FILE *source = memory_granted(open_memstream(&text, &size));
    fprintf(source, "#version 450 core\n#define %s\n%s\n",
            stage == GL_VERTEX_SHADER ? "VERTEX\n#define VARYING out" : "FRAGMENT\n#define VARYING in", defines);
    bool found = append_file(source, file, strlen(file), error);
    fclose(source);
    GLuint shader = glCreateShader(stage);
    GLint compiled;
    glShaderSource(shader, 1, (const char *[]){text}, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    free(text);
    return found && (compiled || fail(error, "%s does not compile: %s", file, log));
}

bool program_create(const char *file, const char *defines, GLuint *out, vast_error *error) {
    char log[400];
    GLint linked;
    *out = glCreateProgram();
    TRY(attach_stage(*out, GL_VERTEX_SHADER, file, defines, error) &&
        attach_stage(*out, GL_FRAGMENT_SHADER, file, defines, error));
    glLinkProgram(*out);
    glGetProgramiv(*out, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(*out, sizeof log, NULL, log);
    return linked || fail(error, "%s does not link: %s", file, log);
}

GLuint texture_create(GLenum format, int width, int height, int levels) {
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, levels, format, width, height);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

GLuint texture_tiling(int side, const void *texels) {
    GLuint texture = texture_create(GL_RGBA8, side, side, ilogb(side) + 1);
    glTextureSubImage2D(texture, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateTextureMipmap(texture);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_REPEAT);
    return texture;
}

GLuint framebuffer_create(GLuint first, GLuint second, GLuint depth) {
    GLuint framebuffer;
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, first, 0);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT1, second, 0);
    glNamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, depth, 0);
    glNamedFramebufferDrawBuffers(framebuffer, second ? 2 : 1,
                                  (GLenum[]){first ? GL_COLOR_ATTACHMENT0 : GL_NONE, GL_COLOR_ATTACHMENT1});
    return framebuffer;
}

void layout_floats(GLuint layout, GLuint binding, GLuint attribute, GLint count, size_t offset) {
    glEnableVertexArrayAttrib(layout, attribute);
    glVertexArrayAttribFormat(layout, attribute, count, GL_FLOAT, GL_FALSE, (GLuint)offset);
    glVertexArrayAttribBinding(layout, attribute, binding);
}

void uniforms_set(GLuint binding, const void *block, size_t size) {
    glNamedBufferData(uniform_buffers[binding], (GLsizeiptr)size, block, GL_STREAM_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, binding, uniform_buffers[binding]);
}

void draw_screen(GLuint program, draw_stats *stats) {
    glUseProgram(program);
    glBindVertexArray(no_attributes);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    stats->triangles++;
    stats->draw_calls++;
}

void draw_sky(GLuint program, draw_stats *stats) {
    glDepthFunc(GL_GEQUAL);
    draw_screen(program, stats);
    glDepthFunc(GL_GREATER);
}

mat4s projection_reversed(float vertical_fov, float aspect, float near_m) {
    float zoom = 1 / tanf(vertical_fov / 2);
    return (mat4s){{{zoom / aspect, 0, 0, 0}, {0, zoom, 0, 0}, {0, 0, 0, -1}, {0, 0, near_m, 0}}};
}

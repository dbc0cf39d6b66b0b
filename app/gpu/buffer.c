#include "base/memory.h"
#include "gpu/gl.h"

#include <string.h>

// As in shaders/table.glsl. No driver's limit on a texture's width is lower.
enum { ROWS_A_LINE = 2048, ROW_BYTES = 16, LINE_BYTES = ROWS_A_LINE * ROW_BYTES };

static bool is_texture(const gpu_buffer *b) {
    return b->kind == GPU_TABLE && !gl.has.storage_buffers;
}

// WebGL holds a buffer to the use that it was first bound for.
static GLenum bind_to_write(const gpu_buffer *b) {
    GLenum target = b->kind == GPU_INDICES_16 || b->kind == GPU_INDICES_32 ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER;
    glBindBuffer(target, b->name);
    return target;
}

static void bind_texture(const gpu_buffer *b, GLenum unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, b->name);
}

// Keeps the first `kept` bytes, and uploads those alone.
static void resize_texture(gpu_buffer *b, size_t size, size_t kept) {
    size_t lines = size / LINE_BYTES + 1;
    uint8_t *rows = allocate(lines, LINE_BYTES);
    if (kept)
        memcpy(rows, b->rows, kept);
    free(b->rows);
    b->rows = rows;
    b->size = size;
    bind_texture(b, UNIT_UPLOADS);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, ROWS_A_LINE, (GLsizei)lines, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, rows);
}

static void write_texture(gpu_buffer *b, size_t offset, const void *bytes, size_t size) {
    size_t first = offset / LINE_BYTES, end = (offset + size + LINE_BYTES - 1) / LINE_BYTES;
    memcpy(b->rows + offset, bytes, size);
    bind_texture(b, UNIT_UPLOADS);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)first, ROWS_A_LINE, (GLsizei)(end - first), GL_RGBA_INTEGER,
                    GL_UNSIGNED_INT, b->rows + first * LINE_BYTES);
}

static void fill(gpu_buffer *b, const void *bytes, size_t size, GLenum usage) {
    if (!is_texture(b)) {
        glBufferData(bind_to_write(b), (GLsizeiptr)size, bytes, usage);
        b->size = size;
        return;
    }
    if (!b->rows || size != b->size)
        resize_texture(b, size, 0);
    if (bytes)
        write_texture(b, 0, bytes, size);
}

// It is static even if it will be written again and again. On Direct3D, ANGLE copies a dynamic buffer's vertices for
// each draw, and adds the least index to gl_VertexID.
gpu_buffer *gpu_buffer_create(gpu_buffer_kind kind, const void *bytes, size_t size) {
    gpu_buffer *b = gl_object_allocate(sizeof *b);
    b->kind = kind;
    (is_texture(b) ? glGenTextures : glGenBuffers)(1, &b->name);
    fill(b, bytes, size, GL_STATIC_DRAW);
    return b;
}

// So that no attribute is left on a buffer that has gone, and none is thought to be on the next at that address.
static void leave_streams(const gpu_buffer *b) {
    if (gl.streams[0].buffer == b || gl.streams[1].buffer == b)
        gl_set_streams((gpu_stream){0}, (gpu_stream){0});
}

void gpu_buffer_destroy(gpu_buffer *b) {
    if (!b)
        return;
    leave_streams(b);
    (b->rows ? glDeleteTextures : glDeleteBuffers)(1, &b->name);
    free(b->rows);
    gl_object_free(b);
}

void gpu_buffer_replace(gpu_buffer *b, const void *bytes, size_t size) {
    fill(b, bytes, size, GL_STREAM_DRAW);
}

void gpu_buffer_write(gpu_buffer *b, size_t offset, const void *bytes, size_t size) {
    if (!size)
        return;
    if (is_texture(b))
        write_texture(b, offset, bytes, size);
    else
        glBufferSubData(bind_to_write(b), (GLintptr)offset, (GLsizeiptr)size, bytes);
}

void gpu_buffer_grow(gpu_buffer *b, size_t size) {
    gl.has_allocated = true;
    if (is_texture(b)) {
        resize_texture(b, size, b->size);
        return;
    }
    const gpu_buffer old = *b;
    leave_streams(b);
    glGenBuffers(1, &b->name);
    fill(b, NULL, size, GL_STATIC_DRAW);
    glBindBuffer(GL_COPY_READ_BUFFER, old.name);
    if (old.size)
        glCopyBufferSubData(GL_COPY_READ_BUFFER, bind_to_write(b), 0, 0, (GLsizeiptr)old.size);
    glDeleteBuffers(1, &old.name);
}

void gpu_bind_table(const gpu_buffer *table) {
    if (is_texture(table))
        bind_texture(table, UNIT_TABLE);
    else
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, table->name);
}

void gl_fill_block(GLuint binding, const void *bytes, size_t size, size_t block_size) {
    glBindBuffer(GL_UNIFORM_BUFFER, gl.blocks[binding]);
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)block_size, size == block_size ? bytes : NULL, GL_STREAM_DRAW);
    if (size < block_size)
        glBufferSubData(GL_UNIFORM_BUFFER, 0, (GLsizeiptr)size, bytes);
    glBindBufferBase(GL_UNIFORM_BUFFER, binding, gl.blocks[binding]);
}

void gpu_fill_block(unsigned binding, const void *block, size_t size) {
    gl_fill_block(binding, block, size, size);
}

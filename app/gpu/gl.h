// What the files of this folder share: OpenGL itself, and what is known of its state. Nothing else in app/ includes
// this.
#ifndef APP_GPU_GL_H
#define APP_GPU_GL_H

#include "gpu/draw.h"

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#define GL_SHADER_STORAGE_BUFFER 0x90D2
#define GL_COMPUTE_SHADER 0x91B9
#else
#include <epoxy/gl.h>
#endif

// Past those of callers.
enum { BLOCK_RECORDS = GPU_BLOCKS, UNIT_TABLE = GPU_TEXTURE_UNITS, UNIT_UPLOADS };

enum { TALLIES = 4 };

// A ring of the buffers that shaders count in. Those that have a fence are yet to be read.
typedef struct gl_tallies {
    gpu_buffer *buffers[TALLIES];
    GLsync fences[TALLIES];
    size_t frame;
    bool is_counting;
    uint32_t newest[2];
} gl_tallies;

typedef struct gl_context {
    gpu_fast_paths has;
    bool is_es;
    char renderer[160];
    size_t most_storage_bytes;
    size_t live_objects;
    bool has_allocated; // Since the last check.
    bool has_fault;
    vast_error fault;

    GLuint vertex_array, blocks[BLOCK_RECORDS + 1];
    gpu_buffer *commands, *records; // Of indirect draws.
    gl_tallies tallies;

    // What is set now.
    gpu_state state;
    gpu_stream streams[2];
    uint32_t attributes; // A bit for each that is enabled.
    const gpu_program *program;
    const gpu_framebuffer *framebuffer;
} gl_context;

extern gl_context gl;

// The first since the last check is kept for the next.
PRINTF_LIKE(1) void gl_note_fault(const char *format, ...);
// Zeroed memory for an object, which is counted until it is given back.
void *gl_object_allocate(size_t size);
void gl_object_free(void *object);

// OpenGL takes an offset into a buffer as a pointer.
static inline const void *gl_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

void gl_set_state(const gpu_state *state);
// False if it is broken.
bool gl_use_program(gpu_program *program);
// Sets all that a draw needs. False if it cannot be drawn.
bool gl_prepare_draw(const gpu_draw *draw);
void gl_set_streams(gpu_stream vertices, gpu_stream instances);
GLenum gl_index_type(const gpu_buffer *indices);
size_t gl_index_size(const gpu_buffer *indices);
void gl_fill_block(GLuint binding, const void *bytes, size_t size, size_t block_size);
void gl_destroy_tallies(void);

// ---- What differs between a native driver and a browser

// Sets `is_es`, `renderer`, `has` and the limits, and turns on what needs it.
bool driver_start(vast_error *error);
bool driver_is_worth_asking_for_errors(void);
// Orders writes to a texture that is attached, and reads of it.
void driver_texture_barrier(void);
// With `indirect_draws`.
void driver_draw_indirect(GLenum index_type, const gpu_buffer *commands, size_t first, size_t count);
// With `multi_draw`.
void driver_multi_draw(GLenum index_type, const GLsizei *index_counts, const void *const *offsets,
                       const GLsizei *instances, size_t count);
// With `compute`.
void driver_dispatch(GLuint x, GLuint y);
void driver_memory_barrier(void);
void driver_bind_image(GLuint texture, int level);
void driver_read_buffer(const gpu_buffer *b, void *bytes, size_t size);

#endif

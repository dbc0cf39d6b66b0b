// What all drawing shares. Depth is reversed: 1 is near, 0 is infinitely far.
//
// GL objects are made once and last as long as the context, unless a function here deletes them.
#ifndef APP_GPU_GL_H
#define APP_GPU_GL_H

#include "base/error.h"

#include <cglm/struct.h>
#include <epoxy/gl.h>

typedef enum quality { QUALITY_AUTOMATIC, QUALITY_LOW, QUALITY_MEDIUM, QUALITY_HIGH } quality;

typedef struct draw_stats {
    uint64_t plants, triangles, draw_calls;
} draw_stats;

// Every .glsl file under shaders/ and app/, by its path from there. The build puts them here. The last has no name.
typedef struct shader_file {
    const char *name, *text;
} shader_file;
extern const shader_file shader_files[];

// Sets the depth convention for a new context.
void gl_start(void);
const char *gl_renderer(void);
bool gl_is_software(void);
// Fails if OpenGL has raised an error since the last check.
bool gl_check(vast_error *error);

// One file holds both stages, under VERTEX and FRAGMENT, and may `#include "name"`. `defines` goes before it.
bool program_create(const char *file, const char *defines, GLuint *out, vast_error *error);
// Clamped. With one level it is filtered linearly, with more it is trilinear.
GLuint texture_create(GLenum format, int width, int height, int levels);
// A square of four bytes a texel that repeats, with all its smaller levels.
GLuint texture_tiling(int side, const void *texels);
// Up to two colour textures and one of depth; zero for those that it lacks.
GLuint framebuffer_create(GLuint first, GLuint second, GLuint depth);
// Makes an attribute `count` floats at `offset` in the buffer at `binding`.
void layout_floats(GLuint layout, GLuint binding, GLuint attribute, GLint count, size_t offset);
// Fills the uniform block at a binding below BLOCK_COUNT. Those below BLOCK_LENS are each scene's own.
enum { BLOCK_LENS = 6, BLOCK_LIGHTING, BLOCK_COUNT };
void uniforms_set(GLuint binding, const void *block, size_t size);
// Runs a program built on screen.glsl over the viewport.
void draw_screen(GLuint program, draw_stats *stats);
// The same, where nothing has been drawn. Call it after the meshes, so that none of it is shaded behind them.
void draw_sky(GLuint program, draw_stats *stats);

// From camera space, looking down −Z, with no far plane.
mat4s projection_reversed(float vertical_fov, float aspect, float near_m);

#endif

// What every shader of a land is told: the block in shaders/pass.glsl.
#ifndef APP_RENDER_LAND_PASS_H
#define APP_RENDER_LAND_PASS_H

#include "gpu/gl.h"
#include "render/land/daylight.h"

// Which shaders to compile.
typedef struct shader_variant {
    bool coarse; // With the shortcuts that a software renderer needs.
    bool ring;
} shader_variant;

// Of a file in shaders/. `more` is further defines.
bool pass_program(const char *name, shader_variant kind, const char *more, GLuint *out, vast_error *error);

// A software renderer does vertices on the calling thread, and its other threads stand idle until a flush. This lets
// them fill the pixels of what has been drawn so far.
void pass_hand_over(shader_variant kind);

enum { STENCIL_GROUND = 1, STENCIL_WATER = 2, STENCIL_BEYOND_LAMPS = 4 };
// What is drawn between these two sets one of those bits, and nothing else.
void pass_begin_marking(GLuint bit);
void pass_end_marking(void);

// Meshes cast into the first, billboards into the next two, and the terrain into all.
enum { CASCADES = 4 };
enum { UNIT_NOISE = 4, UNIT_SHADOWS = 5, UNIT_LITTER = 6 };

// Matrices start from metres relative to the eye, in the land's axes.
typedef struct pass {
    mat4s clip_from_eye;
    mat4s ray_from_clip;
    mat4s shadow_from_eye[CASCADES];
    vec4s texel_m; // Of each cascade.
    vec4s eye;     // In view space; w is its altitude.
    vec4s place;   // The eye's x and z on the land, modulo the ground's patterns and then the clouds'.
    vec4s lines;   // How far plants are drawn, and the altitudes of water, bare rock and snow.
    vec4s wind_phase;
    float near_m, pixel_angle;
    float mist;       // The share of light that a metre of air near the ground scatters.
    float grass_m;    // How far blades are drawn.
    vec4s ring, ends; // On a ring alone. pass.glsl names their parts.
    daylight day;
} pass;

#endif

// What every shader of a land is told: the block in shaders/pass.glsl.
#ifndef APP_RENDER_LAND_PASS_H
#define APP_RENDER_LAND_PASS_H

#include "render/land/daylight.h"
#include "render/lens.h"

// Which shaders to compile.
typedef struct shader_variant {
    bool coarse; // With the shortcuts of low quality.
    bool ring;
    bool materials; // The land has some.
} shader_variant;

// Whether to draw in the ways that are fast on a software renderer, and slow or no faster on a GPU.
bool pass_suits_software(shader_variant kind);

// Of a file in shaders/. `more` is further defines.
gpu_program *pass_program(const char *name, shader_variant kind, const char *more);
gpu_program *pass_compute_program(const char *name, shader_variant kind, const char *more);
#define CASTING "#define SHADOW\n#define EVEN_DEPTH"

// A software renderer does vertices on the calling thread, and its other threads stand idle until a flush. This lets
// them fill the pixels of what has been drawn so far. It does nothing on a GPU: a phone's would store every tile.
void pass_hand_over(shader_variant kind);

enum { STENCIL_GROUND = 1, STENCIL_WATER = 2, STENCIL_BEYOND_LAMPS = 4, STENCIL_MATERIALS = 8 };

// Meshes cast into the first, billboards into the next two, and the terrain into all.
enum { CASCADES = 4 };
enum { UNIT_NOISE = 4, UNIT_MAP_PLACES = 5, UNIT_LITTER = 6, UNIT_MATERIAL_MAPS = 8, UNIT_MATERIAL_PICTURES = 9 };
// A land's meshes are lit as all its surfaces are, which leaves their block free.
enum { BLOCK_MATERIALS = BLOCK_MESH_LIGHT };

// Matrices start from metres relative to the eye, in the land's axes.
typedef struct pass {
    mat4s shadow_from_eye[CASCADES];
    vec4s texel_m; // Of each cascade.
    vec4s place;   // The eye's x and z on the land, modulo the ground's patterns and then the clouds'.
    vec4s lines;   // How far plants are drawn, how deep the eye is under water, and the altitudes of rock and snow.
    vec4s wind_phase;
    float eye_altitude_m, unused;
    float mist;       // The share of light that a metre of air near the ground scatters.
    float grass_m;    // How far blades are drawn.
    vec4s ring, ends; // On a ring alone. pass.glsl names their parts.
    day_lights day;
} pass;

#endif

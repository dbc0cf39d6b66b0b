// What every shader of a land is told: the block in shaders/land/pass.glsl.
#ifndef APP_PASS_H
#define APP_PASS_H

#include "render/gl.h"

enum { CASCADES = 3 };
enum { UNIT_NOISE = 4, UNIT_SHADOWS = 5 };

// Matrices start from metres relative to the eye, in the land's axes.
typedef struct pass {
    mat4s clip_from_eye;
    mat4s ray_from_clip;
    mat4s shadow_from_eye[CASCADES];
    vec4s texel_m; // Of each cascade.
    vec4s eye;     // In view space; w is its altitude.
    vec4s sun;     // Towards it; w is the near plane's distance.
    vec4s place;   // The eye's x and z on the land, modulo the ground's patterns and then the clouds'.
    vec4s lines;   // How far plants are drawn, and the altitudes of water, bare rock and snow.
} pass;

#endif

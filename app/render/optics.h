// What a real camera does to a film: motion blur and depth of field.
#ifndef APP_OPTICS_H
#define APP_OPTICS_H

#include "render/film.h"

typedef struct optics {
    GLuint program;
    canvas picture;
} optics;

// The world stands still, but for a subject, which is wherever the film's alpha is 1. Lengths are in view units.
typedef struct exposure {
    lens now, opening;    // At the picture's instant, and as long before it as the shutter is open.
    vec3s subject_motion; // In that time.
    float focus;          // The distance that is sharp.
    float far_blur;       // The radius of a point at infinity, as a share of the picture's height.
    float clear_radius;   // No part of the world comes much nearer than this to the lens's path.
} exposure;

bool optics_create(optics *o, quality level, vast_error *error);
// Returns the texture to develop.
GLuint optics_apply(optics *o, const film *f, const exposure *shot, draw_stats *stats);

#endif

// The sun's shadow maps. They are fixed to the land and not to the view, so they survive a shift and are seldom
// redrawn.
#ifndef APP_SHADOWS_H
#define APP_SHADOWS_H

#include "render/land/pass.h"

#include <vast/space.h>

typedef struct cascade {
    double radius_m;
    vast_dvec3 centre; // In the sun's axes, on a grid of whole texels.
    double age_s;
    bool drawn, stale;
    GLuint framebuffer;
} cascade;

typedef struct shadows {
    int side;
    GLuint texture;
    vast_dvec3 axes[3]; // The last points at the sun.
    cascade cascades[CASCADES];
} shadows;

void shadows_create(shadows *s, vec3s sun, int side, const double *radii_m);
// Tells them that casters have come or gone.
void shadows_disturb(shadows *s);
// Centres a cascade near `focus`, in the land's metres. True if it must be drawn again: it is then bound and cleared.
bool shadows_renew(shadows *s, int index, vast_dvec3 focus, double elapsed_s);
// From metres relative to `eye` to the cascade's clip space.
mat4s shadows_matrix(const shadows *s, int index, vast_dvec3 eye);

#endif

// The sun's shadow maps. They are fixed to the land and not to the view, so they survive a shift. Most are kept from
// frame to frame, and so hold every caster in their box.
#ifndef APP_RENDER_LAND_SHADOWS_H
#define APP_RENDER_LAND_SHADOWS_H

#include "render/land/pass.h"

#include <vast/space.h>

typedef struct cascade {
    double radius_m;
    vast_dvec3 axes[3]; // The last points at the sun, as it stood when this was drawn.
    vast_dvec3 centre;  // In those axes, on a grid of whole texels.
    double age_s;
    bool drawn, stale;
    GLuint framebuffer;
} cascade;

typedef struct shadows {
    int side;
    double depth_m; // How far towards and away from the sun a caster may be.
    GLuint texture;
    cascade cascades[CASCADES];
} shadows;

void shadows_create(shadows *s, int side, double depth_m, const double *radii_m);
// Tells them that casters have come or gone far away.
void shadows_disturb(shadows *s);
// Has the first `count` drawn again at the next frame.
void shadows_forget(shadows *s, int count);
// Centres a cascade near `focus`, in the land's metres. True if it must be drawn again.
bool shadows_renew(shadows *s, int index, vast_dvec3 focus, vec3s sun, double elapsed_s);
// Binds and clears it.
void shadows_begin(const shadows *s, int index);
// From metres relative to `eye` to the cascade's clip space.
mat4s shadows_matrix(const shadows *s, int index, vast_dvec3 eye);

#endif

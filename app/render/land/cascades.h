// Where a land's shadow maps lie. They are fixed to the land and not to the view, so they survive a shift. Most are
// kept from frame to frame, and so hold every caster in their box.
#ifndef APP_RENDER_LAND_CASCADES_H
#define APP_RENDER_LAND_CASCADES_H

#include "render/land/pass.h"
#include "render/shadow_maps.h"

typedef struct cascade {
    shadow_box box; // In the land's metres, with the sun as it stood when this was drawn.
    double age_s;
    bool drawn, stale;
} cascade;

// These take all CASCADES of them. The first tells them that casters have come or gone far away.
void cascades_disturb(cascade *all);
// Has the first `count` drawn again at the next frame.
void cascades_forget(cascade *all, int count);
// Centres one near `focus`, in the land's metres. True if it must be drawn again.
bool cascades_renew(cascade *all, int index, vast_dvec3 focus, vec3s sun, double elapsed_s);

#endif

// 256 paper lanterns that come out at dusk. Each belongs to a square of the land, so they stay put as the eye moves.
#ifndef APP_VIEWER_LAND_LANTERNS_H
#define APP_VIEWER_LAND_LANTERNS_H

#include "render/land/land_renderer.h"

enum { LANTERN_COLOURS = 3 };

typedef struct lanterns {
    structure_mesh meshes[LANTERN_COLOURS];
} lanterns;

void lanterns_create(lanterns *l);
void lanterns_destroy(lanterns *l);
// Adds their structures and lights, if it is dark at the view's hour. `eye` is a place of land_places.h.
void lanterns_show(const lanterns *l, const vast_land *land, const vast_pos *eye, double time_s, land_view *view);

#endif

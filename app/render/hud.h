// Text over the picture: UTF-8, in panels at the corners.
#ifndef APP_RENDER_HUD_H
#define APP_RENDER_HUD_H

#include "gpu/render_target.h"

#include <cglm/struct.h>

typedef struct hud hud;
typedef enum hud_corner { HUD_TOP_LEFT, HUD_TOP_RIGHT, HUD_BOTTOM_LEFT, HUD_BOTTOM_RIGHT } hud_corner;

bool hud_create(hud **out, vast_error *error);
void hud_destroy(hud *h);
// Lines end in '\n'. What stands between a pair of backquotes is drawn in the accent colour.
// A line too long for the picture is broken where two spaces come before an accent.
void hud_panel(hud *h, const render_target *target, hud_corner corner, const char *text);
// One line with no panel, whose left end is at a point from −1 to 1, right and up. `opacity` is from 0 to 1.
void hud_label(hud *h, const render_target *target, float x, float y, float opacity, const char *text);
// A filled box between two such points. It is at least a pixel wide and high.
void hud_box(hud *h, const render_target *target, vec4s corners, vec4s colour);

#endif

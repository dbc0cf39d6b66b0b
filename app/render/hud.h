// Text over the picture: ASCII, in panels at the corners.
#ifndef APP_HUD_H
#define APP_HUD_H

#include "render/canvas.h"

typedef struct hud hud;
typedef enum hud_corner { HUD_TOP_LEFT, HUD_TOP_RIGHT, HUD_BOTTOM_LEFT, HUD_BOTTOM_RIGHT } hud_corner;

bool hud_create(hud **out, vast_error *error);
void hud_destroy(hud *h);
// Lines end in '\n'. What stands between a pair of backquotes is drawn in the accent colour.
void hud_panel(hud *h, const canvas *target, hud_corner corner, const char *text);

#endif

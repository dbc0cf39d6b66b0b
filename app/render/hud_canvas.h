// Draws the HUD's letters and shapes, in pixels from the top left.
#ifndef APP_RENDER_HUD_CANVAS_H
#define APP_RENDER_HUD_CANVAS_H

#include "base/screen.h"
#include "gpu/render_target.h"

#include <cglm/struct.h>

// The height of the largest font.
#define HUD_MOST_SIZE_PX 52.0

typedef struct hud_canvas hud_canvas;

// Call `hud_canvas_destroy` whatever this returns.
bool hud_canvas_create(hud_canvas **out, vast_error *error);
void hud_canvas_destroy(hud_canvas *c);
// Forgets what was added, and sets the height of the font.
void hud_canvas_begin(hud_canvas *c, double size_px);
// The width of every character.
double hud_canvas_advance(const hud_canvas *c);
// With a `stroke` of zero it is filled.
void hud_canvas_shape(hud_canvas *c, screen_box box, double radius, double stroke, vec4s colour);
// From the left end of the baseline. Each backquote swaps the two colours, of which the first is in use.
void hud_canvas_text(hud_canvas *c, screen_point at, double scale, const char *text, size_t size, vec4s colours[2]);
void hud_canvas_draw(hud_canvas *c, const render_target *target);

#endif

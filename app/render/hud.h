// Text and plain shapes over the picture, placed in points. It keeps track of the room that is taken, so that whatever
// comes later keeps clear of what came before, and of the screen's unsafe edges.
//
// Text is UTF-8. What stands between a pair of backquotes is drawn in the accent colour.
#ifndef APP_RENDER_HUD_H
#define APP_RENDER_HUD_H

#include "base/screen.h"
#include "gpu/render_target.h"

#include <cglm/struct.h>

#define HUD_ACCENT ((vec4s){{1, 0.82f, 0.45f, 1}})
#define HUD_WHITE ((vec4s){{1, 1, 1, 1}})

typedef struct hud hud;
typedef enum hud_corner { HUD_TOP_LEFT, HUD_TOP_RIGHT, HUD_BOTTOM_LEFT } hud_corner;

bool hud_create(hud **out, vast_error *error);
void hud_destroy(hud *h);
// All that is added between these two is drawn by the second, in one call.
void hud_begin(hud *h, const screen_shape *screen);
void hud_finish(hud *h, const render_target *target);

const screen_shape *hud_screen(const hud *h);
// A line's height, and a line's width.
double hud_line(const hud *h);
double hud_text_width(const hud *h, const char *text);

// ---- These go where they are told

// The radius of the corners is at most half the shorter side. A box is drawn at least a pixel wide and high.
void hud_fill(hud *h, screen_box box, double radius, vec4s colour);
void hud_outline(hud *h, screen_box box, double radius, double width, vec4s colour);
// The dark ground that text is read against.
void hud_backing(hud *h, screen_box box);
// One line, from the middle of its left end.
void hud_text(hud *h, screen_point at, vec4s colour, const char *text);
// The same in the middle of a box, at the size for buttons.
void hud_text_centred(hud *h, screen_box box, vec4s colour, const char *text);
void hud_reserve(hud *h, screen_box box);

// ---- These keep clear of what is reserved

bool hud_is_clear(const hud *h, screen_box box);
// Reserves the free box of this size that is nearest to the top right. False if there is none.
bool hud_place(hud *h, double width, double height, screen_box *out);
// Lines end in '\n'. Long ones are broken, and the last are left out if they do not fit, or would take more than
// `most_height`, which is a share of the screen's.
void hud_panel(hud *h, hud_corner corner, double most_height, const char *text);
// One line with no panel, from the middle of its left end. It fades as it nears anything else, an earlier label too, so
// that none ever pops. False if nothing is left of it.
bool hud_label(hud *h, screen_point at, double opacity, const char *text);

// What has taken room since `hud_begin`. Only a label has an opacity below 1.
typedef struct hud_claim {
    screen_box box;
    double opacity;
} hud_claim;
const hud_claim *hud_claims(const hud *h, size_t *count);

#endif

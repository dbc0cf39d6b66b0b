// A scene in a player, on a touch screen whose fingers go through the real input core.
#ifndef TEST_PHONE_H
#define TEST_PHONE_H

#include "platform/input.h"
#include "viewer/player.h"

#include "support/test.h"

typedef struct phone {
    input_state input;
    player player;
} phone;

extern const screen_shape upright_phone, sideways_phone;

// With `options.picture` there must be a context. Give it back with `phone_close`.
phone *phone_open(scene_options options, const screen_shape *screen);
void phone_close(phone *p);
// At 30 frames a second, and for one frame at least. Nothing is drawn.
void phone_wait(phone *p, double seconds);
// Draws the scene and the HUD into the viewer's target.
void phone_draw(phone *p);

// The middle of the control with this label, which must be on the screen.
screen_point phone_control(const phone *p, const char *label);
bool phone_shows(const phone *p, const char *label);
// A place on the screen, in shares of its width and height.
screen_point phone_spot(const phone *p, double across, double down);
// These three wait for no frame.
void phone_press(phone *p, int id, screen_point at);
void phone_move(phone *p, int id, screen_point to);
void phone_lift(phone *p, int id);
// Moves a finger that is down by this much, over a few frames.
void phone_slide(phone *p, int id, double right, double down);
void phone_tap_at(phone *p, screen_point at);
// Opens the sheet for it, and shuts it again, if that is where it is.
void phone_tap(phone *p, const char *label);

// A number or a truth of the scene's report, or its `distance_m`.
double phone_figure(const phone *p, const char *key);
bool phone_says(const phone *p, const char *key, const char *text);
uint64_t phone_hash(const phone *p);

#endif

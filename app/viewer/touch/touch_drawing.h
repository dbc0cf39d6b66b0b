// The touch controls on the HUD.
#ifndef APP_VIEWER_TOUCH_TOUCH_DRAWING_H
#define APP_VIEWER_TOUCH_TOUCH_DRAWING_H

#include "render/hud.h"
#include "viewer/touch/touch_controls.h"

// Call it before anything else is put on the HUD, which then keeps clear of them.
void touch_controls_draw(const touch_controls *t, hud *h);

#endif

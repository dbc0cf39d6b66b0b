// The list of scenes that M, or a gamepad's Back, opens in a window.
#ifndef APP_VIEWER_MENU_H
#define APP_VIEWER_MENU_H

#include "viewer/scene.h"

typedef struct scene_menu {
    const scene_kind *const *kinds; // It ends in NULL.
    bool open;
    size_t line;
    const scene_kind *chosen;
} scene_menu;

// While it is open it takes the input, and leaves none for the scene.
void menu_react(scene_menu *m, controls *input);
void menu_draw(const scene_menu *m, hud *h, const render_target *target);

#endif

// The list of scenes that M, a gamepad's Back or a touch button opens.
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
// Its lines for the HUD.
void menu_write(const scene_menu *m, char *text, size_t size);
// The same list as buttons.
touch_scheme menu_touch_scheme(const scene_menu *m, const scene_kind *playing);

#endif

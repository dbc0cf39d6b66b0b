// The script's events, in numbers that it can pass. Places are in CSS pixels.
#include "browser/page.h"

input_state page_input;

// The edges are those of the safe area, and the corner is what the page's own buttons cover.
FOR_SCRIPT void page_screen(int width_px, int height_px, double px_per_point, double left, double top, double right,
                            double bottom, double corner_width, double corner_height) {
    input_set_screen(&page_input, &(screen_shape){.width_px = width_px,
                                                  .height_px = height_px,
                                                  .px_per_point = px_per_point,
                                                  .unsafe_left = left,
                                                  .unsafe_top = top,
                                                  .unsafe_right = right,
                                                  .unsafe_bottom = bottom,
                                                  .corner_width = corner_width,
                                                  .corner_height = corner_height});
}

FOR_SCRIPT void page_expect_touch(void) {
    input_expect_touch(&page_input);
}

// False if no scene uses that key, which is then the browser's.
FOR_SCRIPT bool page_key(const char *code, bool down) {
    int key = input_key_named(code);
    input_key(&page_input, key, down);
    return key;
}

FOR_SCRIPT void page_mouse_button(bool is_main, bool down) {
    input_key(&page_input, is_main ? KEY_MOUSE_LEFT : KEY_MOUSE_RIGHT, down);
}

FOR_SCRIPT void page_mouse_move(double x, double y, double right, double down, bool taken) {
    input_cursor(&page_input, x, y);
    input_mouse_motion(&page_input, right, down, taken);
}

FOR_SCRIPT void page_wheel(double notches) {
    input_wheel(&page_input, notches);
}

FOR_SCRIPT void page_finger(finger_event event, int id, double x, double y) {
    input_finger(&page_input, event, id, x, y);
}

FOR_SCRIPT void page_pad_button(int index, double value) {
    input_pad_button(&page_input, index, value);
}

FOR_SCRIPT void page_pad_axis(pad_axis axis, double value) {
    input_pad_axis(&page_input, axis, value);
}

FOR_SCRIPT void page_orientation(double beta, double gamma, double screen_angle) {
    input_orientation(&page_input, beta, gamma, screen_angle);
}

// It drops the news too, which no frame has read while the scene was away.
FOR_SCRIPT void page_release_all(void) {
    controls unread;
    input_release_all(&page_input);
    input_read(&page_input, &unread);
}

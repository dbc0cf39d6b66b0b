// What every scene must hold, and a window to drive it in.
#ifndef TEST_SCENE_H
#define TEST_SCENE_H

#include "app/support/program.h"

// For a call that leaves its cause in a vast_error named `error`.
#define assert_does(call)                                                                                              \
    do {                                                                                                               \
        if (!(call))                                                                                                   \
            fail_msg("%s", error.message);                                                                             \
    } while (0)

// The share of pixels of two PNGs with a channel that differs by more than 8 of 255.
double share_that_differs(const char *first, const char *second);
// How many colours a PNG has, at 4 bits a channel. A blank or broken picture has few.
int colours_in(const char *file);

// `target` may have options after it. Shoots it at the origin, at 26,000 ly, at 1e26 m and shifting every frame.
void assert_same_picture_anywhere(const char *target);
// Simulates it with other places, shifts, frame rates and threads.
void assert_one_state_hash(const char *target, double seconds);

// Starts `vast play ARGUMENTS --json` on a display of its own, and waits for its first frame.
void window_start(const char *arguments);
// The same for any program that has "vast" in its title, and says "playing".
void window_start_command(const char *command);
// The same, with no waiting.
pid_t window_launch(const char *command);
// Waits for the program to say this, and gives its window the keyboard again.
void window_await(const char *words);
// Runs xdotool there: "keydown w sleep 0.5 keyup w".
void window_do(const char *actions);
// Presses Escape, and checks that the program ends cleanly.
outcome window_quit(void);
// The same, for a program that has been told to end in some other way.
outcome window_finish(void);

#endif

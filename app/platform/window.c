#include "base/memory.h"
#include "platform/display.h"

#include <SDL.h>

struct window {
    SDL_Window *handle;
    SDL_GLContext context;
    bool down[KEY_COUNT];
};

static bool create(window *w, const char *title, int width, int height, vast_error *error) {
    if (SDL_InitSubSystem(SDL_INIT_VIDEO))
        return fail(error, "%s", SDL_GetError());
    // With no display SDL falls back on a driver whose windows nobody can see or close.
    if (SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0)
        return fail(error, "there is no display; `vast shot` draws without one");
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    w->handle = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                                 SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (w->handle)
        w->context = SDL_GL_CreateContext(w->handle);
    if (!w->context)
        return fail(error, "it needs OpenGL 4.5: %s", SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    SDL_StopTextInput();
    return true;
}

bool window_open(const char *title, int width, int height, window **out, vast_error *error) {
    *out = allocate(1, sizeof **out);
    if (create(*out, title, width, height, error))
        return true;
    window_close(*out);
    return blame(error, "cannot open a window");
}

void window_close(window *w) {
    if (w->context)
        SDL_GL_DeleteContext(w->context);
    if (w->handle)
        SDL_DestroyWindow(w->handle);
    SDL_Quit();
    free(w);
}

static int key_of(SDL_Scancode code) {
    if (code >= SDL_SCANCODE_A && code <= SDL_SCANCODE_Z)
        return 'a' + (int)(code - SDL_SCANCODE_A);
    if (code >= SDL_SCANCODE_1 && code <= SDL_SCANCODE_9)
        return '1' + (int)(code - SDL_SCANCODE_1);
    switch (code) {
    case SDL_SCANCODE_0:
        return '0';
    case SDL_SCANCODE_SPACE:
        return ' ';
    case SDL_SCANCODE_LEFT:
        return KEY_LEFT;
    case SDL_SCANCODE_RIGHT:
        return KEY_RIGHT;
    case SDL_SCANCODE_UP:
        return KEY_UP;
    case SDL_SCANCODE_DOWN:
        return KEY_DOWN;
    case SDL_SCANCODE_LSHIFT:
    case SDL_SCANCODE_RSHIFT:
        return KEY_SHIFT;
    case SDL_SCANCODE_LCTRL:
    case SDL_SCANCODE_RCTRL:
        return KEY_CONTROL;
    default:
        return 0;
    }
}

static void set_key(window *w, controls *input, int key, bool down) {
    input->pressed[key] |= down && !w->down[key];
    w->down[key] = down;
}

// The first click takes the mouse, and Escape gives it back before it quits.
static bool take_event(window *w, const SDL_Event *event, controls *input) {
    bool captured = SDL_GetRelativeMouseMode();
    switch (event->type) {
    case SDL_QUIT:
        return false;
    case SDL_KEYDOWN:
        if (event->key.keysym.scancode == SDL_SCANCODE_ESCAPE && !event->key.repeat)
            return captured && SDL_SetRelativeMouseMode(SDL_FALSE) == 0;
        set_key(w, input, key_of(event->key.keysym.scancode), true);
        break;
    case SDL_KEYUP:
        set_key(w, input, key_of(event->key.keysym.scancode), false);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (!captured && event->button.state)
            SDL_SetRelativeMouseMode(SDL_TRUE);
        else
            set_key(w, input, event->button.button == SDL_BUTTON_LEFT ? KEY_MOUSE_LEFT : KEY_MOUSE_RIGHT,
                    event->button.state);
        break;
    case SDL_MOUSEMOTION:
        input->look_x += captured ? event->motion.xrel : 0;
        input->look_y += captured ? event->motion.yrel : 0;
        break;
    case SDL_MOUSEWHEEL:
        input->wheel += event->wheel.y;
        break;
    default:
        break;
    }
    return true;
}

bool window_poll(window *w, controls *input) {
    bool running = true;
    for (SDL_Event event; SDL_PollEvent(&event);)
        running &= take_event(w, &event, input);
    for (int key = 0; key < KEY_COUNT; key++)
        input->held[key] = w->down[key] || input->pressed[key];
    return running;
}

void window_size(const window *w, int *width, int *height) {
    SDL_GL_GetDrawableSize(w->handle, width, height);
}
void window_show(window *w) {
    SDL_GL_SwapWindow(w->handle);
}

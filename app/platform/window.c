#include "base/memory.h"
#include "platform/display.h"
#include "platform/sdl_input.h"

#include <SDL.h>

struct window {
    SDL_Window *handle;
    SDL_GLContext context;
    sdl_input *reader;
};

typedef struct gl_version {
    int major, minor;
    SDL_GLprofile profile;
} gl_version;

// A driver may give just what is asked for, and macOS stops at 4.1. The last is any at all, so that `gpu_start` can say
// what there is.
static const gl_version versions[] = {{4, 5, SDL_GL_CONTEXT_PROFILE_CORE},
                                      {4, 1, SDL_GL_CONTEXT_PROFILE_CORE},
                                      {3, 3, SDL_GL_CONTEXT_PROFILE_CORE},
                                      {3, 0, SDL_GL_CONTEXT_PROFILE_ES},
                                      {0, 0, 0}};

// The profile decides which library SDL loads and which visual the window has, so each try has a window of its own.
static bool try_version(window *w, const gl_version *version, const char *title, int width, int height) {
    SDL_GL_ResetAttributes();
    if (version->major) {
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, version->major);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, version->minor);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, (int)version->profile);
    }
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    w->handle = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                                 SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    w->context = w->handle ? SDL_GL_CreateContext(w->handle) : NULL;
    if (w->handle && !w->context) {
        SDL_DestroyWindow(w->handle);
        w->handle = NULL;
    }
    return w->context;
}

static bool create(window *w, const char *title, int width, int height, vast_error *error) {
    if (SDL_InitSubSystem(SDL_INIT_VIDEO))
        return fail(error, "%s", SDL_GetError());
    // With no display SDL falls back on a driver whose windows nobody can see or close.
    if (SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0)
        return fail(error, "there is no display; `vast shot` draws without one");
    const gl_version *version = versions;
    for (; !try_version(w, version, title, width, height); version++)
        if (!version->major)
            return fail(error, "it needs OpenGL 3.3 or OpenGL ES 3.0, and found no OpenGL: %s", SDL_GetError());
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
    if (w->reader)
        sdl_input_close(w->reader);
    if (w->context)
        SDL_GL_DeleteContext(w->context);
    if (w->handle)
        SDL_DestroyWindow(w->handle);
    SDL_Quit();
    free(w);
}

typedef struct window_job {
    window *window;
    void (*run)(void *user);
    void *user;
    SDL_sem *done;
} window_job;

static int run_with_context(void *given) {
    const window_job *job = given;
    SDL_GL_MakeCurrent(job->window->handle, job->window->context);
    job->run(job->user);
    SDL_GL_MakeCurrent(job->window->handle, NULL);
    SDL_SemPost(job->done);
    return 0;
}

// SDL reports SIGINT, SIGTERM and the window's close button alike. Other events stay in the queue for the first frame.
static bool quit_is_asked(void) {
    enum { MOST_KEYS = 256 };
    SDL_Event keys[MOST_KEYS];
    bool asked = SDL_QuitRequested();
    for (int i = SDL_PeepEvents(keys, MOST_KEYS, SDL_PEEKEVENT, SDL_KEYDOWN, SDL_KEYDOWN); i-- > 0;)
        asked |= keys[i].key.keysym.scancode == SDL_SCANCODE_ESCAPE;
    return asked;
}

bool window_wait_for(window *w, void (*job)(void *user), void *user) {
    enum { POLL_MS = 20 };
    // On the heap, since the thread outlives this call if the player quits.
    window_job *shared = allocate(1, sizeof *shared);
    *shared = (window_job){w, job, user, memory_granted(SDL_CreateSemaphore(0))};
    SDL_GL_MakeCurrent(w->handle, NULL);
    SDL_Thread *worker = memory_granted(SDL_CreateThread(run_with_context, "vast loading", shared));
    while (SDL_SemWaitTimeout(shared->done, POLL_MS) != 0)
        if (quit_is_asked())
            return false;
    SDL_WaitThread(worker, NULL);
    SDL_DestroySemaphore(shared->done);
    free(shared);
    SDL_GL_MakeCurrent(w->handle, w->context);
    return true;
}

void window_listen(window *w, bool pointer) {
    if (w->reader)
        sdl_input_set_pointer(w->reader, pointer);
    else
        w->reader = sdl_input_open(pointer);
}

bool window_poll(window *w, controls *input) {
    screen_shape screen = window_shape(w);
    return sdl_input_poll(w->reader, &screen, input);
}

screen_shape window_shape(const window *w) {
    int width_px, height_px, width;
    SDL_GL_GetDrawableSize(w->handle, &width_px, &height_px);
    SDL_GetWindowSize(w->handle, &width, NULL);
    return (screen_shape){SDL_max(width_px, 1), SDL_max(height_px, 1),
                          .px_per_point = (double)SDL_max(width_px, 1) / SDL_max(width, 1)};
}

void window_show(window *w, bool in_step) {
    if (SDL_GL_GetSwapInterval() != in_step)
        SDL_GL_SetSwapInterval(in_step);
    SDL_GL_SwapWindow(w->handle);
}

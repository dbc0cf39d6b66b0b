// The GPU with no window.
#ifndef APP_VIEWER_OFFSCREEN_H
#define APP_VIEWER_OFFSCREEN_H

#include "gpu/gpu.h"
#include "platform/display.h"

// Makes a context, and starts the GPU on it.
static inline bool offscreen_open(headless **out, vast_error *error) {
    TRY(headless_open(out, error));
    if (gpu_start(error))
        return true;
    headless_close(*out);
    return false;
}

static inline void offscreen_close(headless *h) {
    gpu_stop();
    headless_close(h);
}

#endif

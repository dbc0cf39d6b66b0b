// The GPU, through OpenGL ES 3.0, WebGL2 or OpenGL 3.3, and faster through what a driver has beyond those. There is one
// context, and one thread uses it at a time.
//
// Depth is reversed: 1 is near, and 0 is infinitely far.
//
// Making an object never fails at once, so that a driver may work on many together. `gpu_check` tells of faults.
// Whatever destroys an object accepts NULL, and works while the context is lost.
#ifndef APP_GPU_GPU_H
#define APP_GPU_GPU_H

#include "base/error.h"

#include <stddef.h>

typedef struct draw_stats {
    uint64_t plants, triangles, draw_calls;
} draw_stats;

// What the driver has beyond the baseline.
typedef struct gpu_fast_paths {
    bool clip_control;    // Without it, fragment shaders write their own depth.
    bool storage_buffers; // Without them, a table is a texture.
    bool indirect_draws;  // A batch is one call.
    bool multi_draw;      // WebGL's: one call takes up to 256 draws that have the same base vertex.
    bool texture_barrier; // Without it, depth is copied to be read.
    bool compute;         // Compute shaders, and three storage buffers in a vertex shader to read what they wrote.
} gpu_fast_paths;

// Call it once the context is current. It fails if that is too old.
bool gpu_start(vast_error *error);
// After every object is destroyed, and before the context is.
void gpu_stop(void);
// Fails if anything has gone wrong since the last check.
bool gpu_check(vast_error *error);
// Lets the driver start on what has been drawn so far.
void gpu_flush(void);
// Waits until it has all been drawn.
void gpu_finish(void);

const char *gpu_renderer(void);
bool gpu_is_software(void);
gpu_fast_paths gpu_fast_paths_in_use(void);
// How many have been made and not destroyed.
size_t gpu_live_objects(void);

#endif

// Compute shaders, and the draws that they write. All of this needs the fast path `compute`.
#ifndef APP_GPU_COMPUTE_H
#define APP_GPU_COMPUTE_H

#include "gpu/draw.h"

// No driver's limit is lower.
enum { GPU_MOST_GROUPS = 65535 };

// The most of one buffer that a shader can reach.
size_t gpu_most_storage_bytes(void);
// For the `buffer` block with that binding, which is under 8. The table has 0.
void gpu_bind_storage(unsigned binding, const gpu_buffer *b);
// One level of a GPU_R32F texture, for the `writeonly image2D` with binding 0.
void gpu_bind_image(const gpu_texture *t, int level);
// Counts are of work groups. It must not read a texture of the framebuffer that is in use.
void gpu_dispatch(gpu_program *program, size_t x, size_t y);
// What follows sees all that compute shaders have written, and overwrites nothing that is still to be read.
void gpu_barrier(void);
// One call for a run of the `draw_command`s in a buffer. The `record` of each is the first of `draw`'s instances.
void gpu_draw_commands(const gpu_draw *draw, const gpu_buffer *commands, size_t first, size_t count, draw_stats *stats);

#endif

// The plants and triangles of the draws that compute shaders write, which only the GPU can count.
#ifndef APP_GPU_TALLY_H
#define APP_GPU_TALLY_H

#include "gpu/gpu.h"

// Gives shaders this frame's two uints to add to, as the `buffer` block with that binding: plants, then triangles.
void gpu_tally_bind(unsigned binding);
// Ends the frame, and adds its tally if it had one. Unless it `waits` for the GPU, it adds that of the newest frame
// that the GPU has finished.
void gpu_tally_collect(bool waits, draw_stats *stats);

#endif

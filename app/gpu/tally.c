#include "gpu/tally.h"
#include "gpu/compute.h"
#include "gpu/gl.h"

static void drop_fence(size_t slot) {
    if (gl.tallies.fences[slot])
        glDeleteSync(gl.tallies.fences[slot]);
    gl.tallies.fences[slot] = NULL;
}

void gl_destroy_tallies(void) {
    for (size_t slot = 0; slot < TALLIES; slot++) {
        drop_fence(slot);
        gpu_buffer_destroy(gl.tallies.buffers[slot]);
    }
}

// If the GPU is a whole ring behind, the oldest count is given up.
void gpu_tally_bind(unsigned binding) {
    gl_tallies *t = &gl.tallies;
    size_t slot = t->frame % TALLIES;
    if (!t->is_counting) {
        drop_fence(slot);
        gpu_buffer_replace(t->buffers[slot], (const uint32_t[2]){0}, sizeof t->newest);
        t->is_counting = true;
    }
    gpu_bind_storage(binding, t->buffers[slot]);
}

static bool has_finished(GLsync fence) {
    GLint status = GL_UNSIGNALED;
    glGetSynciv(fence, GL_SYNC_STATUS, 1, NULL, &status);
    return status == GL_SIGNALED;
}

void gpu_tally_collect(bool waits, draw_stats *stats) {
    gl_tallies *t = &gl.tallies;
    if (!t->is_counting)
        return;
    t->is_counting = false;
    gpu_barrier();
    t->fences[t->frame++ % TALLIES] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    for (size_t i = 0; i < TALLIES; i++) {
        size_t slot = (t->frame + i) % TALLIES;
        if (!t->fences[slot] || !(waits || has_finished(t->fences[slot])))
            continue;
        driver_read_buffer(t->buffers[slot], t->newest, sizeof t->newest);
        drop_fence(slot);
    }
    stats->plants += t->newest[0];
    stats->triangles += t->newest[1];
}

// What a real camera does to an HDR target: motion blur and depth of field.
#ifndef APP_RENDER_CAMERA_BLUR_H
#define APP_RENDER_CAMERA_BLUR_H

#include "render/hdr_target.h"

typedef struct camera_blur {
    gpu_program *program;
    render_target picture;
} camera_blur;

// The world stands still, but for a subject, which is wherever the HDR target's alpha is 1. Lengths are in view units.
typedef struct exposure {
    lens now, opening;    // At the picture's instant, and as long before it as the shutter is open.
    vec3s subject_motion; // In that time.
    float focus;          // The distance that is sharp.
    float far_blur;       // The radius of a point at infinity, as a share of the picture's height.
    float clear_radius;   // No part of the world comes much nearer than this to the lens's path.
} exposure;

void camera_blur_create(camera_blur *blur, quality level);
// Leaves it zeroed.
void camera_blur_destroy(camera_blur *blur);
// Returns the light to resolve.
const gpu_texture *camera_blur_apply(camera_blur *blur, const hdr_target *hdr, const exposure *shot, draw_stats *stats);

#endif

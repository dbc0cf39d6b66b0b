// Light before it is a picture: a target with a high range and reversed depth, then bloom, a tone curve and smoothing.
#ifndef APP_RENDER_HDR_TARGET_H
#define APP_RENDER_HDR_TARGET_H

#include "gpu/render_target.h"
#include "render/lens.h"

enum { BLOOM_LEVELS = 5 };

typedef struct hdr_target {
    quality quality;
    int width, height; // Larger than the render target at high quality.
    GLuint colour, depth, framebuffer;
    render_target bloom[BLOOM_LEVELS], toned;
    GLuint shrink_program, spread_program, tone_programs[2], smooth_program; // Tone without bloom, then with.
} hdr_target;

typedef struct tone_mapping {
    float exposure;
    float bloom;    // The share of all light that spreads: 0.05 is gentle. Zero skips the work.
    float vignette; // From 0 to 1.
} tone_mapping;

bool hdr_target_create(hdr_target *hdr, quality level, vast_error *error);
// Binds it and clears it to black, with the depth test on.
void hdr_target_begin(hdr_target *hdr, const render_target *target);
// A lens with this HDR target's shape.
lens hdr_target_lens(const hdr_target *hdr, vec3s pos, versors rotation, float fov, float near_units);
// `light` is the HDR target's `colour`, or a texture of the same size that effects have made from it.
void hdr_target_resolve(hdr_target *hdr, GLuint light, const tone_mapping *look, const render_target *target,
                        draw_stats *stats);

#endif

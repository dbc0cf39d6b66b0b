// A frame before it is a picture: light with a high range, and reversed depth. Land, meshes, sky and stars are all
// drawn into it through one lens. Then come bloom, a tone curve and smoothing.
//
// The curve bleaches what is bright. Where alpha is 2, it keeps the hue.
#ifndef APP_RENDER_HDR_TARGET_H
#define APP_RENDER_HDR_TARGET_H

#include "gpu/render_target.h"
#include "render/lens.h"
#include "render/quality.h"

enum { BLOOM_LEVELS = 5 };

// What is in a frame decides how it is smoothed.
typedef enum hdr_content {
    HDR_MESHES,
    HDR_THIN_MESHES, // Smoothed at low quality too.
    HDR_LAND         // Supersampled from medium quality on. It has a stencil, and its light is not cleared.
} hdr_content;

typedef struct hdr_target {
    quality quality;
    const render_target *output; // Set these three before each frame.
    float resolution;            // The share of the usual width and height that is drawn.
    float px_per_point;          // A dense screen has that much of the supersampling already.

    int width, height;
    gpu_texture *colour, *depth;
    gpu_framebuffer *framebuffer;
    uint64_t version; // It rises when those three are made again.

    bool smooths;
    int first_bloom_halvings;
    render_target bloom[BLOOM_LEVELS], toned;
    gpu_program *shrink_program, *spread_program, *smooth_program;
    gpu_program *tone_programs[2]; // Without bloom, then with.
} hdr_target;

typedef struct tone_mapping {
    float exposure;
    float bloom;    // The share of all light that spreads: 0.05 is gentle. Zero skips the work.
    float vignette; // From 0 to 1.
} tone_mapping;

// For what lies at depth zero. Draw that after the meshes, so that none of it is shaded behind them.
static inline gpu_state sky_state(gpu_blend blend) {
    return (gpu_state){GPU_NEARER_OR_LEVEL, .keeps_depth = true, .blend = blend};
}

void hdr_target_create(hdr_target *hdr, quality level);
// Leaves it zeroed.
void hdr_target_destroy(hdr_target *hdr);
// Sizes it for the output, clears it, and has what follows drawn into it.
void hdr_target_begin(hdr_target *hdr, hdr_content content);
// A lens with its shape.
lens hdr_target_lens(const hdr_target *hdr, vec3s pos, versors rotation, float fov, float near_units);
// Fills the output. `light` is `colour`, or a texture of the same size that effects have made from it.
void hdr_target_resolve(hdr_target *hdr, const gpu_texture *light, const tone_mapping *look, draw_stats *stats);

#endif

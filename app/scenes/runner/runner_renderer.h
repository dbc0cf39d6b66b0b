// Draws the runner's valley and what flies over it, from the camera and from above.
#ifndef APP_SCENES_RUNNER_RUNNER_RENDERER_H
#define APP_SCENES_RUNNER_RUNNER_RENDERER_H

#include "render/glow.h"
#include "render/hdr_target.h"
#include "render/mesh_renderer.h"
#include "scenes/runner/valley.h"

#include <vast/space.h>

typedef struct runner_shot {
    const vast_origin *origin;
    vast_pos at, focus; // The valley's zero, and the place that tiles are laid around.
    lens lens;          // The HDR target sets its shape.
    vec3s phase_m;      // What to add to view space to get the coordinates of the patterns.
    float drift;        // How far the wind has carried them, in periods.
    vec3s shadow_centre;
    mat4s last_view_projection; // From `runner_view_projection`.
    float shutter;              // The share of the time since then that it was open for.
} runner_shot;

typedef struct runner_renderer {
    uint64_t seed;
    hdr_target inset_hdr;
    render_target inset, blurred;
    mesh_renderer renderer;
    glow glow;
    gpu_program *near_program, *far_program, *sky_program, *blur_program;
    gpu_texture *noise;
    size_t plane, propeller, crate;
    mat4s plane_matrix;
    float propeller_angle;
    size_t tiles[VALLEY_TILES]
                [VALLEY_TILES]; // The first of its parts, which are built when first seen. Zero until then.
} runner_renderer;

runner_renderer *runner_renderer_create(quality level, uint64_t seed);
void runner_renderer_destroy(runner_renderer *r);
// From view space, for a square picture.
mat4s runner_view_projection(const lens *l);
// The shadow map's axes, and the width of a texel.
float runner_shadow_grid(const runner_renderer *r, vec3s *right, vec3s *up);

void runner_renderer_place_plane(runner_renderer *r, mat4s matrix, double time_s);
void runner_renderer_add_crate(runner_renderer *r, mat4s matrix);
// Both of these draw what was added, and forget it.
void runner_renderer_draw(runner_renderer *r, const runner_shot *shot, hdr_target *hdr, draw_stats *stats);
// View space from above, in a square of the target, with a ring for the boundary that `flash`, from 0 to 1, lights up.
void runner_renderer_inset(runner_renderer *r, const runner_shot *shot, float boundary_m, float flash,
                           const render_target *target, gpu_rectangle where);

#endif

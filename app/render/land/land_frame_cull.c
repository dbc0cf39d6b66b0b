// Which shadow maps are due, and which plants, ground and grass each pass draws.
#include "base/number.h"
#include "base/vector.h"
#include "render/land/land_frame.h"

// As in shaders/pass.glsl.
#define CLEAR_WATER_M 6
#define OCCLUDERS_M 7000
// What may stand above the ground under the eye: near by, and at the reach of grass.
#define TREE_M 30
#define BANK_M 5

enum { RING_SUN_STEPS = 256 };

// Round a ring it turns in steps, so that shadow maps can be kept.
static vec3s casting_sun(const land_frame *f) {
    double angle = is_ring(f) ? vast_fixed_to_double(f->flat_eye.x) / f->renderer->surface.ring_radius_m : 0,
           step = 2 * M_PI / RING_SUN_STEPS;
    return glms_vec3_rotate(glms_vec3(f->pass.day.sun), (float)(fmod(round(angle / step), RING_SUN_STEPS) * step),
                            VEC3(0, 0, 1));
}

// From the air, a view that is nearly level passes over all that is within `radius_m` of the ground below.
static bool is_overlooked(const land_frame *f, double radius_m, double tallest_m) {
    double down = f->lens.fov / 2 - asin(clamp(f->ahead.y, -1, 1));
    return f->above_ground_m > tallest_m && (f->above_ground_m - tallest_m) * cos(down) > radius_m * sin(down);
}

static bool is_unused(const land_frame *f, int i) {
    if (i == 0)
        return f->above_ground_m > TREETOPS_M;
    if (i == 1)
        return !f->view->frozen && f->above_ground_m > TREETOPS_M &&
               is_overlooked(f, f->renderer->cascades[i].box.radius, TREE_M);
    return i == PLANT_CASCADES && is_ring(f);
}

static void place_cascade(land_frame *f, int i) {
    land_renderer *r = f->renderer;
    vec3s sun = casting_sun(f);
    bool live = i < r->level->live_cascades;
    bool unused = is_unused(f, i);
    if (live || unused)
        r->cascades[i].drawn = false;
    if (unused) {
        // Every point lands outside it.
        f->pass.shadow_from_eye[i].m30 = 2;
        return;
    }
    f->due[i] = cascades_renew(r->cascades, i, f->focus, sun, f->view->elapsed_s);
    f->pass.shadow_from_eye[i] = shadow_box_matrix(&r->cascades[i].box, f->place);
    f->pass.texel_m.raw[i] = (float)(2 * r->cascades[i].box.radius / r->level->shadow_side);
    frustum_set(&f->boxes[i], f->pass.shadow_from_eye[i], f->lens.pos, f->culling_lens.pos, f->view->origin);
    if (i < PLANT_CASCADES && (live || f->view->frozen))
        frustum_trim(&f->boxes[i], &f->culled, sun);
}

static bool cull(land_frame *f, vast_error *error) {
    land_renderer *r = f->renderer;
    bool frozen = f->view->frozen;
    if (frozen != r->was_frozen)
        cascades_forget(r->cascades, CASCADES);
    r->was_frozen = frozen;
    vast_cascade cascades[CASCADES];
    size_t count = 0;
    for (int i = 0; i < CASCADES; i++) {
        place_cascade(f, i);
        if (i == PLANT_CASCADES || !(f->due[i] || (frozen && i == PLANT_CASCADES - 1)))
            continue;
        f->casters[i] = &f->lists.cascades[count];
        cascades[count++] = (vast_cascade){f->boxes[i].planes, .plane_count = f->boxes[i].camera.plane_count};
    }
    // The far side of a ring hides nothing.
    double reach_m = is_ring(f) ? r->level->reach.plants_m : OCCLUDERS_M;
    TRY(culling_occlude(&r->culling, &f->culling_lens, &f->culled, reach_m, f->view->props.items, f->view->props.count,
                        error));
    TRY(culling_run(&r->culling, vast_land_foliage(f->land), &f->culled, cascades, count, frozen, &f->lists, error));
    plant_renderer_place(&r->plants, &f->lists, f->view->origin);
    const vast_visible *seen = &f->lists.camera;
    for (size_t i = 0; i < seen->range_count; i++)
        r->counts.fading += seen->ranges[i].fade < 0 ? seen->ranges[i].count : 0;
    f->stats->plants += seen->plant_count - r->counts.fading;
    return true;
}

static bool choose_ground(land_frame *f, int which, const frustum *within, vast_error *error) {
    land_renderer *r = f->renderer;
    vast_tile_draws tiles;
    TRY_VAST(vast_terrain_eye_select(r->culling.terrain_eye, &within->camera, &tiles, error));
    // Little of a ring is behind anything, since it rises all round.
    bool occluded = which == GROUND_SEEN && !f->view->frozen && !is_ring(f);
    ground_filter filter = {within, occluded ? r->culling.occlusion : NULL, r->desc.climate.water_m - CLEAR_WATER_M};
    terrain_renderer_choose(&r->ground, which, &tiles, &filter);
    return true;
}

bool land_frame_cull(land_frame *f, vast_error *error) {
    land_renderer *r = f->renderer;
    TRY(cull(f, error));
    for (int i = 0; i < CASCADES; i++)
        TRY(!f->due[i] || choose_ground(f, i, &f->boxes[i], error));
    double grass_m = r->level->grass.reach_m;
    if (!f->view->frozen && f->above_ground_m < grass_m && !is_overlooked(f, grass_m, BANK_M))
        TRY(grass_renderer_choose(&r->grass, r->culling.terrain_eye, &f->flat_eye, &f->seen.camera, &r->counts.blades,
                                  error));
    return choose_ground(f, GROUND_SEEN, &f->seen, error);
}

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
static vec3s casting_sun(const land_frame *p) {
    double angle = is_ring(p) ? vast_fixed_to_double(p->flat_eye.x) / p->o->surface.ring_radius_m : 0,
           step = 2 * M_PI / RING_SUN_STEPS;
    return glms_vec3_rotate(glms_vec3(p->pass.day.sun), (float)(fmod(round(angle / step), RING_SUN_STEPS) * step),
                            VEC3(0, 0, 1));
}

// From the air, a view that is nearly level passes over all that is within `radius_m` of the ground below.
static bool is_overlooked(const land_frame *p, double radius_m, double tallest_m) {
    double down = LAND_FOV / 2 - asin(clamp(p->ahead.y, -1, 1));
    return p->above_ground_m > tallest_m && (p->above_ground_m - tallest_m) * cos(down) > radius_m * sin(down);
}

static bool is_unused(const land_frame *p, int i) {
    if (i == 0)
        return p->above_ground_m > TREETOPS_M;
    if (i == 1)
        return !p->view->frozen && p->above_ground_m > TREETOPS_M &&
               is_overlooked(p, p->o->shadows.cascades[i].radius_m, TREE_M);
    return i == PLANT_CASCADES && is_ring(p);
}

static void place_cascade(land_frame *p, int i) {
    land_renderer *o = p->o;
    vec3s sun = casting_sun(p);
    bool live = i < o->level->live_cascades;
    bool unused = is_unused(p, i);
    if (live || unused)
        o->shadows.cascades[i].drawn = false;
    if (unused) {
        // Every point lands outside it.
        p->pass.shadow_from_eye[i].m30 = 2;
        return;
    }
    p->due[i] = shadows_renew(&o->shadows, i, p->focus, sun, p->view->elapsed_s);
    p->pass.shadow_from_eye[i] = shadows_matrix(&o->shadows, i, p->place);
    p->pass.texel_m.raw[i] = (float)(2 * o->shadows.cascades[i].radius_m / o->level->shadow_side);
    frustum_set(&p->boxes[i], p->pass.shadow_from_eye[i], p->lens.pos, p->culling_lens.pos, p->view->origin);
    if (i < PLANT_CASCADES && (live || p->view->frozen))
        frustum_trim(&p->boxes[i], &p->culled, sun);
}

static bool cull(land_frame *p, vast_error *error) {
    land_renderer *o = p->o;
    bool frozen = p->view->frozen;
    if (frozen != o->was_frozen)
        shadows_forget(&o->shadows, CASCADES);
    o->was_frozen = frozen;
    vast_cascade cascades[CASCADES];
    size_t count = 0;
    for (int i = 0; i < CASCADES; i++) {
        place_cascade(p, i);
        if (i == PLANT_CASCADES || !(p->due[i] || (frozen && i == PLANT_CASCADES - 1)))
            continue;
        p->casters[i] = &p->lists.cascades[count];
        cascades[count++] = (vast_cascade){p->boxes[i].planes, .plane_count = p->boxes[i].camera.plane_count};
    }
    // The far side of a ring hides nothing.
    double reach_m = is_ring(p) ? o->level->reach.plants_m : OCCLUDERS_M;
    TRY(culling_occlude(&o->culling, &p->culling_lens, &p->culled, reach_m, p->view->props.items, p->view->props.count,
                        error));
    TRY(culling_run(&o->culling, vast_land_foliage(p->land), &p->culled, cascades, count, frozen, &p->lists, error));
    plant_renderer_place(&o->plants, &p->lists, p->view->origin);
    const vast_visible *seen = &p->lists.camera;
    for (size_t i = 0; i < seen->range_count; i++)
        o->counts.fading += seen->ranges[i].fade < 0 ? seen->ranges[i].count : 0;
    p->stats->plants += seen->plant_count - o->counts.fading;
    return true;
}

static bool choose_ground(land_frame *p, int which, const frustum *within, vast_error *error) {
    land_renderer *o = p->o;
    vast_tile_draws tiles;
    TRY_VAST(vast_terrain_eye_select(o->culling.terrain_eye, &within->camera, &tiles, error));
    // Little of a ring is behind anything, since it rises all round.
    bool occluded = which == GROUND_SEEN && !p->view->frozen && !is_ring(p);
    ground_filter filter = {within, occluded ? o->culling.occlusion : NULL, o->desc.climate.water_m - CLEAR_WATER_M};
    terrain_renderer_choose(&o->ground, which, &tiles, &filter);
    return true;
}

bool land_frame_cull(land_frame *p, vast_error *error) {
    land_renderer *o = p->o;
    TRY(cull(p, error));
    for (int i = 0; i < CASCADES; i++)
        TRY(!p->due[i] || choose_ground(p, i, &p->boxes[i], error));
    double grass_m = o->level->grass.reach_m;
    if (!p->view->frozen && p->above_ground_m < grass_m && !is_overlooked(p, grass_m, BANK_M))
        TRY(grass_renderer_choose(&o->grass, o->culling.terrain_eye, &p->flat_eye, &p->seen.camera, &o->counts.blades,
                                  error));
    return choose_ground(p, GROUND_SEEN, &p->seen, error);
}

// One frame of a land: cull, shadows, surfaces, light.
#include "base/number.h"
#include "base/vector.h"
#include "render/land/parts.h"

#include <vast/foliage/wind.h>

#define NEAR_M 0.12f
#define FOV (50 * GLM_PIf / 180)
// As in shaders/land/pass.glsl.
#define GROUND_PERIOD_M 16384.0
#define CLOUD_PERIOD_M 131072.0
#define RING_PERIOD_M 8192.0
#define CLEAR_WATER_M 6

#define OCCLUDERS_M 16000
#define SUBCELL_M 32
#define MIST 0.0016
// From higher above the ground than this, there is no use in the first cascade, nor any mist.
#define TREETOPS_M 45
#define TREE_M 30

// The last cascade is too coarse for plants.
enum { PLANT_CASCADES = CASCADES - 1 };
enum { RING_SUN_STEPS = 256 };

typedef struct picture {
    outdoors *o;
    vast_land *land;
    const outdoors_view *view;
    draw_stats *stats;
    lens lens, culling_lens; // They differ in the debug view alone, like the next two.
    frustum seen, culled;
    vast_dvec3 place, focus; // From the land's zero: the eye, and the ground under the camera that culls.
    vast_pos flat_eye;
    vast_dquat turn; // From the map's axes there.
    vec3s ahead;     // In those axes.
    double above_ground_m;
    pass pass;
    frustum boxes[CASCADES];
    bool due[CASCADES];
    vast_passes lists;
    const vast_visible *casters[CASCADES];
} picture;

static float wrapped(double metres, double period) {
    return (float)(metres - floor(metres / period) * period);
}
static float bounded(float altitude) {
    return glm_clamp(altitude, -1e7f, 1e7f);
}

static lens lens_of(const picture *p, const outdoors_pose *pose, const canvas *target) {
    // Past 4K, supersampling costs more memory than it is worth.
    float scale = glm_clamp(4096.f / (float)(target->width > target->height ? target->width : target->height), 1,
                            p->o->level->supersample);
    return (lens){dvec_narrow(vast_origin_to_view(p->view->origin, &pose->eye)),
                  pose->rotation,
                  FOV,
                  NEAR_M,
                  (float)target->width / (float)target->height,
                  floorf((float)target->height * scale)};
}

static bool aim(picture *p, const canvas *target, vast_error *error) {
    const outdoors_view *view = p->view;
    const outdoors_pose *culling = view->frozen ? view->frozen : &view->pose;
    p->lens = lens_of(p, &view->pose, target);
    p->culling_lens = lens_of(p, culling, target);
    vec3s from = p->culling_lens.pos;
    frustum_set(&p->seen, lens_clip_from_offset(&p->lens), p->lens.pos, from, view->origin);
    frustum_set(&p->culled, lens_clip_from_offset(&p->culling_lens), from, from, view->origin);
    p->place = vast_pos_diff(&view->pose.eye, &p->o->desc.zero);
    p->focus = vast_pos_diff(&culling->eye, &p->o->desc.zero);
    vast_pos flat;
    vast_dquat turn;
    TRY(check(vast_surface_flatten(&p->o->surface, &culling->eye, &flat, &turn), error));
    vast_ground below = {vast_fixed_to_double(flat.y), 0};
    vast_terrain_ground(vast_land_terrain(p->land), &culling->eye, &below);
    p->above_ground_m = vast_fixed_to_double(flat.y) - below.height_m;
    p->focus = dvec_step(p->focus, dquat_rotate(turn, (vast_dvec3){0, 1, 0}), -p->above_ground_m);
    TRY(check(vast_surface_flatten(&p->o->surface, &view->pose.eye, &p->flat_eye, &p->turn), error));
    p->ahead = glms_quat_rotatev(glms_quat_mul(dquat_narrow(dquat_inverse(p->turn)), p->lens.rotation), VEC3(0, 0, -1));
    return true;
}

static bool is_ring(const picture *p) {
    return p->o->surface.ring_radius_m > 0;
}

// Patterns are stretched to go round a whole number of times.
static void bend_pass(picture *p) {
    const outdoors_desc *desc = &p->o->desc;
    double ring_m = desc->layout->ring_radius_m,
           turn_m = fmax(round(2 * M_PI * ring_m / RING_PERIOD_M), 1) * RING_PERIOD_M / (2 * M_PI);
    vec3s down = dvec_narrow(dquat_rotate(p->turn, (vast_dvec3){0, -1, 0}));
    p->pass.place.x = wrapped(vast_fixed_to_double(p->flat_eye.x) / ring_m * turn_m, RING_PERIOD_M);
    p->pass.ring = (vec4s){{down.x, down.y, (float)ring_m, (float)turn_m}};
    p->pass.ends = (vec4s){{(float)(desc->layout->corner_z_m - p->place.z), (float)-p->place.z, desc->ends.portal_y_m,
                            desc->ends.portal_radius_m}};
    p->pass.mist *= 0.6f;
    p->pass.day.sun = glms_vec4(glms_vec3_normalize(VEC3(0, 1, -0.85f)), 0);
}

static void fill_pass(picture *p) {
    const outdoors *o = p->o;
    const climate *lines = &o->desc.climate;
    vast_dvec3 place = vast_pos_to_metres(&p->flat_eye);
    bool indoors = p->view->indoors;
    p->pass = (pass){.ray_from_clip = lens_ray_from_clip(&p->lens),
                     .eye = glms_vec4(p->lens.pos, (float)place.y),
                     .place = {{wrapped(place.x, GROUND_PERIOD_M), wrapped(place.z, GROUND_PERIOD_M),
                                wrapped(place.x, CLOUD_PERIOD_M), wrapped(place.z, CLOUD_PERIOD_M)}},
                     .lines = {{(float)o->level->reach.plants_m, bounded(lines->water_m), bounded(lines->rock_m),
                                bounded(lines->snow_m)}},
                     .near_m = NEAR_M,
                     .pixel_angle = 2 * tanf(FOV / 2) / p->lens.height_px,
                     .mist = indoors ? 0 : (float)(MIST * smoothstep(TREETOPS_M, 10, p->above_ground_m)),
                     .grass_m = (float)o->level->grass.reach_m,
                     .day = indoors ? daylight_indoors() : daylight_at(p->view->hour)};
    if (is_ring(p))
        bend_pass(p);
    // From the land's zero, so that the picture is the same wherever the land is.
    vast_pos on_land = {0};
    vast_pos_add(&on_land, &p->place, &on_land);
    vast_wind_phase(&on_land, p->view->time, p->pass.wind_phase.raw);
}

// Round a ring it turns in steps, so that shadow maps can be kept.
static vec3s casting_sun(const picture *p) {
    double angle = is_ring(p) ? vast_fixed_to_double(p->flat_eye.x) / p->o->surface.ring_radius_m : 0,
           step = 2 * M_PI / RING_SUN_STEPS;
    return glms_vec3_rotate(glms_vec3(p->pass.day.sun), (float)(fmod(round(angle / step), RING_SUN_STEPS) * step),
                            VEC3(0, 0, 1));
}

static void use_pass(picture *p, mat4s clip_from_eye) {
    p->pass.clip_from_eye = clip_from_eye;
    uniforms_set(0, &p->pass, sizeof p->pass);
}

// From the air, a view that is nearly level passes over all that is within `radius_m` of the ground below.
static bool is_overlooked(const picture *p, double radius_m, double tallest_m) {
    double down = FOV / 2 - asin(clamp(p->ahead.y, -1, 1));
    return p->above_ground_m > tallest_m && (p->above_ground_m - tallest_m) * cos(down) > radius_m * sin(down);
}

static bool is_unused(const picture *p, int i) {
    if (i == 0)
        return p->above_ground_m > TREETOPS_M;
    if (i == 1)
        return !p->view->frozen && p->above_ground_m > TREETOPS_M &&
               is_overlooked(p, p->o->shadows.cascades[i].radius_m, TREE_M);
    return i == PLANT_CASCADES && is_ring(p);
}

static void place_cascade(picture *p, int i) {
    outdoors *o = p->o;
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

static bool cull(picture *p, vast_error *error) {
    outdoors *o = p->o;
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
    TRY(sight_occlude(&o->sight, &p->culling_lens, &p->culled, reach_m, p->view->props.items, p->view->props.count,
                      error));
    TRY(sight_cull(&o->sight, vast_land_foliage(p->land), &p->culled, cascades, count, frozen, &p->lists, error));
    plants_place(&o->plants, &p->lists, p->view->origin);
    const vast_visible *seen = &p->lists.camera;
    for (size_t i = 0; i < seen->range_count; i++)
        o->counts.fading += seen->ranges[i].fade < 0 ? seen->ranges[i].count : 0;
    p->stats->plants += seen->plant_count - o->counts.fading;
    return true;
}

static bool choose_ground(picture *p, int which, const frustum *within, vast_error *error) {
    outdoors *o = p->o;
    vast_tile_draws tiles;
    TRY_VAST(vast_terrain_eye_select(o->sight.terrain_eye, &within->camera, &tiles, error));
    ground_filter filter = {within, which == GROUND_SEEN && !p->view->frozen ? o->sight.occlusion : NULL,
                            o->desc.climate.water_m - CLEAR_WATER_M};
    ground_choose(&o->ground, which, &tiles, &filter);
    return true;
}

// All that is asked of the library comes before any drawing, whose threads would compete with it.
static bool choose(picture *p, vast_error *error) {
    outdoors *o = p->o;
    TRY(cull(p, error));
    for (int i = 0; i < CASCADES; i++)
        TRY(!p->due[i] || choose_ground(p, i, &p->boxes[i], error));
    if (!p->view->frozen && p->above_ground_m < o->level->grass.reach_m)
        TRY(meadow_choose(&o->meadow, o->sight.terrain_eye, &p->flat_eye, &p->seen.camera, &o->counts.blades, error));
    return choose_ground(p, GROUND_SEEN, &p->seen, error);
}

static void draw_loose(picture *p, plants_style style) {
    for (size_t i = 0; i < p->view->loose.count; i++)
        plants_draw_loose(&p->o->plants, &p->view->loose.items[i], p->view->origin, style, p->stats);
}

static void draw_shadows(picture *p) {
    outdoors *o = p->o;
    const outdoors_view *view = p->view;
    for (int i = 0; i < CASCADES; i++) {
        if (!p->due[i])
            continue;
        shadows_begin(&o->shadows, i);
        use_pass(p, p->pass.shadow_from_eye[i]);
        if (p->casters[i]) {
            plants_draw(&o->plants, p->casters[i], glms_vec3_negate(glms_vec3(p->pass.day.sun)),
                        i ? PLANTS_CAST_BILLBOARDS : PLANTS_CAST_MESHES, p->stats);
            props_draw(&o->props, view->props.items, view->props.count, view->origin, true, p->stats);
        }
        if (i < o->level->live_cascades)
            draw_loose(p, PLANTS_CAST_MESHES);
        ground_draw(&o->ground, i, o->desc.layout, p->stats);
    }
}

// A plant that is in an earlier list fails the depth test, and so keeps that list's colour.
static void draw_stained(picture *p) {
    outdoors *o = p->o;
    const vast_visible *casters = p->casters[PLANT_CASCADES - 1];
    plants_draw(&o->plants, &p->lists.camera, p->ahead, PLANTS_BY_LOD, p->stats);
    plants_draw(&o->plants, &p->lists.occluded, p->ahead, PLANTS_OCCLUDED, p->stats);
    plants_draw(&o->plants, casters, p->ahead, PLANTS_SHADOW_ONLY, p->stats);
    o->counts.casting = casters->plant_count;
    o->counts.occluded = p->lists.occluded.plant_count;
}

static void draw_land(picture *p) {
    outdoors *o = p->o;
    draw_loose(p, PLANTS_SEEN);
    if (p->view->frozen)
        draw_stained(p);
    else
        plants_draw(&o->plants, &p->lists.camera, p->ahead, PLANTS_SEEN, p->stats);
    meadow_draw(&o->meadow, p->stats);
    lighting_begin_ground();
    ground_draw(&o->ground, GROUND_SEEN, o->desc.layout, p->stats);
}

static void draw_cells(picture *p) {
    double cell_m = p->o->desc.layout->cell_m;
    glProgramUniform4f(p->o->cells_program, 0, wrapped(p->place.x, 2 * cell_m), wrapped(p->place.z, 2 * cell_m),
                       (float)cell_m, SUBCELL_M);
    glEnable(GL_BLEND);
    glBlendFunc(GL_DST_COLOR, GL_ZERO);
    glDepthFunc(GL_LESS);
    draw_screen(p->o->cells_program, p->stats);
    glDepthFunc(GL_GREATER);
    glDisable(GL_BLEND);
}

static void outline_frozen_camera(picture *p) {
    mat4s rays = lens_ray_from_clip(&p->culling_lens);
    glow_point apex = {p->culling_lens.pos, -2, {1, 1, 1, 1}}, ends[4];
    for (int i = 0; i < 4; i++) {
        ends[i] = apex;
        vec3s corner = {{i == 1 || i == 2 ? 1.f : -1.f, i < 2 ? -1.f : 1.f, 1}};
        ends[i].pos = glms_vec3_add(apex.pos, glms_vec3_scale(glms_mat4_mulv3(rays, corner, 0), 160));
    }
    for (int i = 0; i < 4; i++) {
        glow_line(&p->o->glow, apex, ends[i]);
        glow_line(&p->o->glow, ends[i], ends[(i + 1) % 4]);
    }
}

static void light(picture *p, const canvas *target) {
    outdoors *o = p->o;
    const outdoors_view *view = p->view;
    bool with_lamps = view->lights.count || p->pass.day.sun.w > 0;
    glBindTextureUnit(UNIT_SHADOWS, o->shadows.texture);
    if (with_lamps) {
        lighting_begin_lamps(&o->lighting);
        lamps_draw(&o->lamps, &p->lens, p->stats);
    }
    lighting_shine(&o->lighting, with_lamps, p->stats);
    if (view->frozen && !view->indoors) {
        draw_cells(p);
        outline_frozen_camera(p);
    }
    if (isfinite(o->desc.climate.water_m) && !view->indoors)
        lighting_add_water(&o->lighting, p->stats);
    glow_draw(&o->glow, &p->lens, p->stats);
    lighting_finish(&o->lighting, target);
}

bool outdoors_draw(outdoors *o, vast_land *land, const outdoors_view *view, const canvas *target, draw_stats *stats,
                   vast_error *error) {
    picture p = {.o = o, .land = land, .view = view, .stats = stats};
    o->counts = (outdoors_counts){.lights = view->lights.count};
    TRY(sight_watch(&o->sight, vast_land_terrain(land), error) && aim(&p, target, error));
    fill_pass(&p);
    glEnable(GL_DEPTH_TEST);
    glBindTextureUnit(UNIT_SHADOWS, 0);
    lighting_bind_patterns(&o->lighting);
    lamps_choose(&o->lamps, view->lights.items, view->lights.count, view->origin, &p.lens, &o->glow);
    TRY(view->indoors || choose(&p, error));
    draw_shadows(&p);
    lighting_begin(&o->lighting, (int)lroundf(p.lens.height_px * p.lens.aspect), (int)p.lens.height_px);
    use_pass(&p, lens_clip_from_offset(&p.lens));
    props_draw(&o->props, view->props.items, view->props.count, view->origin, false, stats);
    if (!view->indoors)
        draw_land(&p);
    light(&p, target);
    return true;
}

// Where the eye is on the land, and what the shaders are told of it.
#include "base/number.h"
#include "base/vector.h"
#include "render/land/land_frame.h"

#include <vast/foliage/wind.h>

#define NEAR_M 0.12f
// As in shaders/pass.glsl.
#define GROUND_PERIOD_M 16384.0
#define CLOUD_PERIOD_M 131072.0
#define RING_PERIOD_M 8192.0

#define MIST 0.0016

static float bounded(float altitude) {
    return glm_clamp(altitude, -1e7f, 1e7f);
}

lens land_lens(const hdr_target *hdr, const vast_origin *origin, const camera_pose *pose) {
    float fov = (float)lens_widened_fov(LAND_FOV, (double)hdr->width / hdr->height);
    return hdr_target_lens(hdr, dvec_narrow(vast_origin_to_view(origin, &pose->eye)), pose->rotation, fov, NEAR_M);
}

static bool place_eyes(land_frame *f, vast_error *error) {
    const land_view *view = f->view;
    const camera_pose *culling_pose = view->frozen ? view->frozen : &view->pose;
    f->lens = land_lens(f->hdr, view->origin, &view->pose);
    f->culling_lens = land_lens(f->hdr, view->origin, culling_pose);
    frustum_set(&f->seen, lens_clip_from_offset(&f->lens), f->lens.pos, f->culling_lens.pos, view->origin);
    frustum_set_to_lens(&f->culled, &f->culling_lens, view->origin);
    f->place = vast_pos_diff(&view->pose.eye, &f->renderer->desc.zero);
    f->focus = vast_pos_diff(&culling_pose->eye, &f->renderer->desc.zero);
    vast_pos flat;
    vast_dquat turn;
    TRY(check(vast_surface_flatten(&f->renderer->surface, &culling_pose->eye, &flat, &turn), error));
    vast_ground below = {vast_fixed_to_double(flat.y), 0};
    vast_terrain_ground(vast_land_terrain(f->land), &culling_pose->eye, &below);
    f->above_ground_m = vast_fixed_to_double(flat.y) - below.height_m;
    f->focus = vast_dvec3_along(f->focus, vast_dquat_rotate(turn, (vast_dvec3){0, 1, 0}), -f->above_ground_m);
    TRY(check(vast_surface_flatten(&f->renderer->surface, &view->pose.eye, &f->flat_eye, &f->turn), error));
    vast_ground_sample at_eye;
    if (!view->indoors && vast_land_sample(f->land, &view->pose.eye, &at_eye) == VAST_OK)
        f->under_water_m = fmax(at_eye.water_m - vast_fixed_to_double(f->flat_eye.y), 0);
    f->ahead =
        glms_quat_rotatev(glms_quat_mul(dquat_narrow(vast_dquat_inverse(f->turn)), f->lens.rotation), VEC3(0, 0, -1));
    return true;
}

// Patterns are stretched to go round a whole number of times.
static void bend_pass(land_frame *f) {
    const land_renderer_desc *desc = &f->renderer->desc;
    double ring_m = desc->layout->ring_radius_m,
           turn_m = fmax(round(2 * M_PI * ring_m / RING_PERIOD_M), 1) * RING_PERIOD_M / (2 * M_PI);
    vec3s down = dvec_narrow(vast_dquat_rotate(f->turn, (vast_dvec3){0, -1, 0}));
    f->pass.place.x = wrapped(vast_fixed_to_double(f->flat_eye.x) / ring_m * turn_m, RING_PERIOD_M);
    f->pass.ring = (vec4s){{down.x, down.y, (float)ring_m, (float)turn_m}};
    f->pass.ends = (vec4s){{(float)(desc->layout->corner_z_m - f->place.z), (float)-f->place.z, desc->ends.portal_y_m,
                            desc->ends.portal_radius_m}};
    f->pass.mist *= 0.6f;
    f->pass.day.sun = glms_vec4(glms_vec3_normalize(VEC3(0, 1, -0.85f)), 0);
}

static void fill_pass(land_frame *f) {
    const land_renderer *r = f->renderer;
    const climate *lines = &r->desc.climate;
    vast_dvec3 place = vast_pos_to_metres(&f->flat_eye);
    bool indoors = f->view->indoors;
    f->pass = (pass){.place = {{wrapped(place.x, GROUND_PERIOD_M), wrapped(place.z, GROUND_PERIOD_M),
                                wrapped(place.x, CLOUD_PERIOD_M), wrapped(place.z, CLOUD_PERIOD_M)}},
                     .lines = {{(float)r->level->reach.plants_m, (float)f->under_water_m, bounded(lines->rock_m),
                                bounded(lines->snow_m)}},
                     .eye_altitude_m = (float)place.y,
                     .mist = indoors ? 0 : (float)(MIST * smoothstep(TREETOPS_M, 10, f->above_ground_m)),
                     .grass_m = (float)r->level->grass.reach_m,
                     .day = indoors ? daylight_indoors() : daylight_at(f->view->hour)};
    if (is_ring(f))
        bend_pass(f);
    // From the land's zero, so that the picture is the same wherever the land is.
    vast_pos on_land = {0};
    vast_pos_add(&on_land, &f->place, &on_land);
    vast_wind_phase(&on_land, f->view->time, f->pass.wind_phase.raw);
}

bool land_frame_aim(land_frame *f, vast_error *error) {
    TRY(place_eyes(f, error));
    fill_pass(f);
    return true;
}

bool land_frame_overlooks(const land_frame *f, double radius_m, double tallest_m) {
    double down = f->lens.fov / 2 - asin(clamp(f->ahead.y, -1, 1));
    return f->above_ground_m > tallest_m && (f->above_ground_m - tallest_m) * cos(down) > radius_m * sin(down);
}

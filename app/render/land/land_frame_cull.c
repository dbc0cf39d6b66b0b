// Asks the land's eye what the camera and the shadow maps draw.
#include "base/vector.h"
#include "render/land/land_frame.h"

// A walker's head sways by less.
#define HYSTERESIS_M 0.5
// What may stand above the ground under the eye, at the reach of grass.
#define BANK_M 5

static vast_land_camera camera_of(const land_frame *f, const lens *l, mat4s *clip_from_view, uint32_t flags) {
    *clip_from_view = glms_translate(lens_clip_from_offset(l), glms_vec3_negate(l->pos));
    return (vast_land_camera){sizeof(vast_land_camera),     f->view->origin,
                              clip_from_view->raw[0],       .flags = flags,
                              .pos = &f->culled.camera.pos, .hysteresis_m = HYSTERESIS_M};
}

static bool choose_ground(land_frame *f, int which, const vast_land_pass *listed, vast_error *error) {
    return terrain_renderer_choose(&f->renderer->ground, which, f->land, f->view->origin, &listed->tiles, error);
}

// The debug view shows all the ground that its own camera sees, with the detail of the frozen one.
static bool choose_debug_ground(land_frame *f, vast_error *error) {
    mat4s matrix;
    vast_land_camera camera =
        camera_of(f, &f->lens, &matrix, VAST_CULL_NO_PLANTS | VAST_CULL_NO_GRASS | VAST_CULL_NO_OCCLUSION);
    TRY_VAST(vast_land_eye_cull(f->renderer->eye, &camera, &f->draws, error));
    return choose_ground(f, GROUND_SEEN, &f->draws->camera, error);
}

// After a jump it is made whole at once, since it would be seen to spread.
static void ask_for_grass(land_frame *f, vast_land_camera *camera) {
    land_renderer *r = f->renderer;
    double reach_m = r->level->grass.reach_m;
    if (f->view->frozen || f->above_ground_m >= reach_m || land_frame_overlooks(f, reach_m, BANK_M)) {
        camera->flags |= VAST_CULL_NO_GRASS;
        return;
    }
    if (!(vast_dvec3_length(dvec_sub(f->place, r->grass_place)) < ldexp(reach_m, -1 - (int)r->level->grass.levels)))
        camera->max_grass_tiles = UINT32_MAX;
    r->grass_place = f->place;
}

// A tile is culled by its ground, which may be out of sight under water that is in it. So the view is swept down by the
// greatest depth, and on a ring every way.
static vast_cascade beds_of_seen_water(const land_frame *f, vast_plane *planes) {
    for (size_t i = 0; i < f->seen.camera.plane_count; i++) {
        planes[i] = f->seen.planes[i];
        planes[i].d += f->renderer->water.deepest_m * (is_ring(f) ? 1 : fmaxf(planes[i].y, 0));
    }
    return (vast_cascade){planes, .plane_count = f->seen.camera.plane_count};
}

static void count_fading(land_frame *f) {
    land_renderer *r = f->renderer;
    const vast_visible *seen = &f->draws->camera.plants;
    for (size_t i = 0; i < seen->range_count; i++)
        r->counts.fading += seen->ranges[i].fade < 0 ? seen->ranges[i].count : 0;
}

bool land_frame_cull(land_frame *f, vast_error *error) {
    land_renderer *r = f->renderer;
    const land_view *view = f->view;
    const vast_land_eye_desc desc = {.struct_size = sizeof desc, .drawn_as = r->plants.drawn_as.items};
    TRY(r->eye || grass_renderer_make_eye(&r->grass, f->land, r->desc.layout, desc, &r->eye, error));
    r->ground.shows_deep_ground = f->under_water_m > 0;
    TRY(!view->frozen || choose_debug_ground(f, error));
    mat4s matrix;
    vast_cascade cascades[CASCADES + 1];
    int maps[CASCADES];
    vast_land_camera camera = camera_of(f, &f->culling_lens, &matrix, view->frozen ? VAST_CULL_LIST_OCCLUDED : 0);
    camera.cascades = cascades;
    const size_t shadow_count = camera.cascade_count = land_frame_place_cascades(f, cascades, maps);
    for (size_t i = 0; i < shadow_count; i++)
        camera.cascades_of_tiles_alone |= (uint32_t)(maps[i] >= PLANT_CASCADES) << i;
    vast_plane beds[VAST_MAX_PLANES];
    if (r->water.deepest_m > 0 && !(f->under_water_m > 0)) {
        camera.cascades_of_tiles_alone |= 1u << shadow_count;
        cascades[camera.cascade_count++] = beds_of_seen_water(f, beds);
    }
    camera.occluders = structures_occluders(&r->structures, view->structures.items, view->structures.count,
                                            view->origin, &camera.occluder_count);
    ask_for_grass(f, &camera);
    TRY_VAST(vast_land_eye_cull(r->eye, &camera, &f->draws, error));
    TRY(water_renderer_choose(&r->water, &r->ground, f->land, view->origin, &f->draws->cascades[shadow_count].tiles,
                              error));
    for (size_t i = 0; i < shadow_count; i++) {
        TRY(choose_ground(f, maps[i], &f->draws->cascades[i], error));
        f->casters[maps[i]] = maps[i] < PLANT_CASCADES ? &f->draws->cascades[i] : NULL;
    }
    TRY(view->frozen || choose_ground(f, GROUND_SEEN, &f->draws->camera, error));
    plant_renderer_place(&r->plants, f->draws, view->origin);
    count_fading(f);
    return true;
}

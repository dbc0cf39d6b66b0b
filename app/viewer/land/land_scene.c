#include "viewer/land/land_scene.h"
#include "base/vector.h"
#include "viewer/land/land_picture.h"
#include "viewer/land/spin_gravity.h"

#define HOURS_A_SECOND 1.5
#define REACH_ON_FOOT_M 30
#define REACH_IN_FLIGHT_M 400

static bool follow_course(land_scene *s, vast_error *error) {
    if (s->aimed) {
        s->at_aim = true;
        fly_camera_carry(&s->eye, &s->aim);
        return true;
    }
    waypoint point = s->landscape.course(&s->landscape, (double)s->course_ticks++ / TICKS_A_SECOND);
    fly_pose pose = {.yaw = point.yaw, .pitch = point.pitch};
    TRY(check(vast_pos_add(&s->options.at, &point.place, &pose.pos), error));
    if (s->course_ticks == 1)
        s->eye.now = pose;
    fly_camera_carry(&s->eye, &pose);
    return true;
}

static camera_pose bent_pose(const land_scene *s, const vast_pos *place, versors rotation) {
    vast_dquat turn;
    const vast_pos within = land_place_confine(s->land, &s->landscape.resolved, place),
                   eye = land_place_bend(s->land, &within, &turn);
    return (camera_pose){eye, glms_quat_mul(dquat_narrow(turn), rotation)};
}

static void freeze_when_due(land_scene *s) {
    if (!((double)s->ticks >= s->settings.debug_s * TICKS_A_SECOND))
        return;
    s->settings.debug_s = NAN;
    s->frozen_at = s->eye.now;
    s->frozen = bent_pose(s, &s->eye.now.pos, fly_camera_rotation(s->eye.now.yaw, s->eye.now.pitch));
    s->camera.frozen = &s->frozen;
}

static bool add_solids(void *self, vast_physics *physics, vast_error *error) {
    const land_scene *s = self;
    return !s->extras || s->extras->add_solids(s->extras_state, physics, error);
}

bool land_scene_create(const scene_options *options, landscape_opener *open, const land_extras *extras, void **self,
                       vast_error *error) {
    land_scene *s = *self = memory_granted(aligned_alloc(_Alignof(land_scene), sizeof *s));
    *s = (land_scene){.options = *options, .extras = extras, .on_autopilot = true};
    landscape *l = &s->landscape;
    TRY(land_options_read(&s->settings, options, error) && open(l, options, error));
    l->gpu_cull = s->settings.gpu_cull;
    TRY(landscape_create_land(l, options, &options->at, &s->land, &s->renderer, error) &&
        streaming_create(s->land, l, s->renderer, options->threads, &s->streaming, error));
    lanterns_create(&s->lanterns);
    s->edits = (tree_edits){.land = s->land, .renderer = s->renderer, .landscape = l, .zero = options->at};
    s->crates = (thrown_crates){.layout = &l->resolved,
                                .spin_rad_s = spin_gravity_rate(vast_land_surface(s->land)),
                                .collide = walk_collide_besides_land,
                                .add_solids = add_solids,
                                .user = s};
    thrown_crates_attach(&s->crates, s->land, s->streaming);
    if (s->settings.save)
        TRY(tree_edits_open_save(&s->edits, s->settings.save, streaming_loader(s->streaming), error));
    s->hour = fmod(s->settings.hour, 24);
    s->eye.speed_m_s = l->speed_m_s;
    TRY(follow_course(s, error) && (!extras || extras->create(s, error)) && walk_prepare(s, error) &&
        aim_prepare(s, error));
    freeze_when_due(s);
    return scene_view_create(options, 1024, &s->view, error);
}

bool land_scene_create_picture(void *self, quality level, vast_error *error) {
    land_scene *s = self;
    s->options.quality = level;
    TRY(land_picture_create(&s->landscape, &s->options, &s->options.at, &s->land, &s->renderer, &s->streaming, error));
    s->edits.land = s->land;
    s->edits.renderer = s->renderer;
    thrown_crates_attach(&s->crates, s->land, s->streaming);
    return true;
}

void land_scene_destroy_picture(void *self) {
    land_scene *s = self;
    thrown_crates_detach(&s->crates);
    land_picture_destroy(&s->renderer, &s->streaming);
}

void land_scene_destroy(void *self) {
    land_scene *s = self;
    if (s->extras)
        s->extras->destroy(s->extras_state);
    thrown_crates_destroy(&s->crates);
    tree_edits_destroy(&s->edits);
    lanterns_destroy(&s->lanterns);
    vast_gravity_destroy(s->gravity);
    vast_view_destroy(s->view);
    vast_land_destroy(s->land);
    landscape_close(&s->landscape);
    free(s->camera.lights.items);
    free(s->camera.structures.items);
    free(s->camera.loose.items);
    free(s);
}

static bool fly(land_scene *s, const controls *input, vast_error *error) {
    if (!input)
        return follow_course(s, error);
    s->eye.now.pos = land_place_confine(s->land, &s->landscape.resolved, &s->eye.now.pos);
    const underfoot below = land_place_underfoot(s->land, &s->eye.now.pos);
    double altitude_m = vast_pos_diff(&s->eye.now.pos, &s->options.at).y;
    double headroom_m = altitude_m - fmax(below.ground_m, below.water_m) - EYE_HEIGHT_M;
    // A camera that was put lower than an eye is not lifted until it moves.
    s->at_aim = s->at_aim && vast_dvec3_length(player_wish(input)) == 0;
    return fly_camera_steer(&s->eye, input, s->at_aim ? fmax(headroom_m, 0) : headroom_m, error);
}

static double seconds_of(const land_scene *s) {
    return (double)s->ticks / TICKS_A_SECOND;
}

// In the frame's axes.
static vast_dvec3 sight_line(const land_scene *s, double pitch) {
    double yaw = s->eye.now.yaw;
    vast_dquat turn;
    land_place_bend(s->land, &s->eye.now.pos, &turn);
    return vast_dquat_rotate(turn, (vast_dvec3){-sin(yaw) * cos(pitch), sin(pitch), -cos(yaw) * cos(pitch)});
}

static bool work_by_hand(land_scene *s, const controls *input, vast_error *error) {
    const vast_pos eye = land_place_bend(s->land, &s->eye.now.pos, NULL);
    vast_dvec3 line = sight_line(s, s->eye.now.pitch);
    double reach_m = s->on_foot ? REACH_ON_FOOT_M : REACH_IN_FLIGHT_M;
    if (input->pressed[KEY_MOUSE_LEFT] || input->pressed[KEY_PAD_X])
        TRY(tree_edits_fell(&s->edits, &eye, line, reach_m, s->on_foot ? 1.2 : 2.5, seconds_of(s), error));
    if (input->pressed[KEY_MOUSE_RIGHT] || input->pressed[KEY_PAD_B])
        TRY(tree_edits_plant(&s->edits, &eye, line, reach_m, error));
    if (player_throws(input))
        TRY(thrown_crates_throw(&s->crates, &eye, line, vast_dquat_rotate(land_turn_at(s->land, &eye), s->eye.velocity),
                                error));
    return !input->pressed['l'] || !s->on_foot || tree_edits_level(&s->edits, &s->walker.pos, s->eye.now.yaw, error);
}

// On foot alone, since only there is it sure of what is loaded.
static bool work_on_autopilot(land_scene *s, vast_error *error) {
    if (!s->on_foot || isnan(s->settings.fell_s) || s->ticks % (uint64_t)(s->settings.fell_s * TICKS_A_SECOND))
        return true;
    const vast_pos eye = land_place_bend(s->land, &s->eye.now.pos, NULL);
    return tree_edits_fell(&s->edits, &eye, sight_line(s, 0.1), REACH_ON_FOOT_M, 4, seconds_of(s), error) &&
           tree_edits_plant(&s->edits, &eye, sight_line(s, -0.2), REACH_ON_FOOT_M, error);
}

static bool take_keys(land_scene *s, const controls *input, vast_error *error) {
    s->hour += controls_axis(input, '[', ']') * HOURS_A_SECOND / TICKS_A_SECOND + (input->pressed['n'] ? 8 : 0);
    if (input->pressed['v']) {
        s->settings.debug_s = s->camera.frozen ? NAN : 0;
        s->camera.frozen = NULL;
    }
    if (s->interior.entered || !player_changes_gait(input))
        return true;
    s->on_foot = !s->on_foot;
    return !s->on_foot || walk_alight(s, error);
}

bool land_scene_tick(void *self, const controls *input, vast_error *error) {
    land_scene *s = self;
    s->ticks++;
    s->on_autopilot = !input;
    const bool was_flying = !s->on_foot;
    TRY(!input || take_keys(s, input, error));
    s->hour += isnan(s->settings.day_s) ? 0 : 24 / (s->settings.day_s * TICKS_A_SECOND);
    s->hour -= 24 * floor(s->hour / 24);
    TRY(thrown_crates_tick(&s->crates, error));
    // From high up the finest ground has not loaded, so a walker that has just alighted stands until it has.
    if (s->on_foot && was_flying)
        return true;
    TRY(s->on_foot ? walk_tick(s, input, error) : fly(s, input, error));
    freeze_when_due(s);
    return s->interior.entered || (input ? work_by_hand(s, input, error) : work_on_autopilot(s, error));
}

// On the autopilot, the debug view is seen from above and behind the frozen camera.
static bool overlook(const fly_pose *frozen, camera_pose *pose, vast_error *error) {
    vec3s ahead = glms_quat_rotatev(fly_camera_rotation(frozen->yaw, frozen->pitch), VEC3(0, 0, -1));
    double yaw = atan2f(-ahead.x, -ahead.z) + 0.45;
    pose->rotation = fly_camera_rotation(yaw, -0.62);
    return check(vast_pos_add(&frozen->pos,
                              &(vast_dvec3){ahead.x * 110 + sin(yaw) * 300, 260, ahead.z * 110 + cos(yaw) * 300},
                              &pose->eye),
                 error);
}

static void furnish(land_scene *s) {
    land_view *camera = &s->camera;
    double time_s = fmax(seconds_of(s) - (1 - s->alpha) / TICKS_A_SECOND, 0);
    camera->time = (vast_fixed){(uint64_t)ldexp(time_s, 32), 0};
    camera->hour = s->hour;
    camera->lights.count = camera->structures.count = camera->loose.count = 0;
    if (!s->interior.entered) {
        lanterns_show(&s->lanterns, s->land, &s->seen_from, time_s, camera);
        tree_edits_show(&s->edits, time_s, camera);
        thrown_crates_show(&s->crates, s->alpha, camera);
    }
    camera->indoors = s->interior.entered;
    if (s->extras)
        s->extras->show(s, time_s, camera);
}

bool land_scene_frame(void *self, const frame *now, vast_error *error) {
    land_scene *s = self;
    land_view *camera = &s->camera;
    camera_pose *pose = &camera->pose;
    s->alpha = now->alpha;
    TRY(fly_camera_between(&s->eye, now->alpha, &pose->eye, &pose->rotation, error));
    // From indoors, the land stays loaded round the door.
    vast_dquat turn;
    vast_observer observer = {
        .struct_size = sizeof observer,
        .pos = land_place_bend(s->land, s->interior.entered ? &s->interior.door : &pose->eye, &turn)};
    observer.velocity = vast_dquat_rotate(turn, s->eye.velocity);
    if (camera->frozen && s->on_autopilot && !s->interior.entered)
        TRY(overlook(&s->frozen_at, pose, error));
    s->seen_from = pose->eye;
    *pose = bent_pose(s, &s->seen_from, pose->rotation);
    TRY_VAST(vast_view_update(s->view, &(vast_body){.pos = pose->eye}, (vast_fixed){0}, NULL, error));
    camera->origin = vast_view_origin(s->view);
    camera->elapsed_s = now->elapsed_s;
    return streaming_frame(s->streaming, &observer, now, error);
}

scene_loading land_scene_loading(const void *self) {
    const land_scene *s = self;
    return s->streaming ? streaming_loading(s->streaming) : (scene_loading){s->landscape.share_read, 0, ""};
}

bool land_scene_draw(void *self, hdr_target *hdr, draw_stats *stats, vast_error *error) {
    land_scene *s = self;
    furnish(s);
    hdr_target_begin(hdr, HDR_LAND);
    TRY(land_renderer_draw(s->renderer, s->land, &s->camera, hdr, stats, error));
    hdr_target_resolve(hdr, hdr->colour, &LAND_LOOK, stats);
    return true;
}

static bool create_world(const scene_options *options, void **self, vast_error *error) {
    return land_scene_create(options, landscape_open_pack, NULL, self, error);
}

const scene_kind world_scene = LAND_SCENE_KIND("world", create_world);

#include "viewer/land/land_scene.h"
#include "base/vector.h"

#define HOURS_A_SECOND 1.5
#define REACH_ON_FOOT_M 30
#define REACH_IN_FLIGHT_M 400

static bool follow_course(land_scene *f, vast_error *error) {
    waypoint point = f->landscape.course(&f->landscape, (double)f->course_ticks++ / TICKS_A_SECOND);
    fly_pose pose = {.yaw = point.yaw, .pitch = point.pitch};
    TRY(check(vast_pos_add(&f->options.at, &point.place, &pose.pos), error));
    if (f->course_ticks == 1)
        f->eye.now = pose;
    fly_camera_carry(&f->eye, &pose);
    return true;
}

static void freeze_when_due(land_scene *f) {
    if (!((double)f->ticks >= f->settings.debug_s * TICKS_A_SECOND))
        return;
    f->settings.debug_s = NAN;
    f->frozen = (camera_pose){f->eye.now.pos, fly_camera_rotation(f->eye.now.yaw, f->eye.now.pitch)};
    f->camera.frozen = &f->frozen;
}

bool land_scene_create(const scene_options *options, landscape_opener *open, const land_extras *extras, void **self,
                       vast_error *error) {
    land_scene *f = *self = memory_granted(aligned_alloc(_Alignof(land_scene), sizeof *f));
    *f = (land_scene){.options = *options, .extras = extras, .on_autopilot = true};
    landscape *l = &f->landscape;
    TRY(land_options_read(&f->settings, options, error) && open(l, options, error));
    TRY(landscape_create_land(l, options, &options->at, &f->land, &f->renderer, error) &&
        streaming_create(f->land, l, f->renderer, options->threads, &f->streaming, error));
    if (f->renderer)
        lanterns_create(&f->lanterns, land_renderer_props(f->renderer));
    f->edits = (tree_edits){.land = f->land, .renderer = f->renderer, .landscape = l, .zero = options->at};
    if (f->settings.save)
        TRY(tree_edits_open_save(&f->edits, f->settings.save, streaming_loader(f->streaming), error));
    f->hour = fmod(f->settings.hour, 24);
    f->eye.speed_m_s = l->speed_m_s;
    TRY(follow_course(f, error) && (!extras || extras->create(f, error)) && walk_prepare(f, error));
    freeze_when_due(f);
    return scene_view_create(options, 1024, &f->view, error);
}

void land_scene_destroy(void *self) {
    land_scene *f = self;
    if (f->extras)
        f->extras->destroy(f->extras_state);
    tree_edits_destroy(&f->edits);
    streaming_destroy(f->streaming);
    vast_view_destroy(f->view);
    vast_land_destroy(f->land);
    land_renderer_destroy(f->renderer);
    landscape_close(&f->landscape);
    free(f->camera.lights.items);
    free(f->camera.props.items);
    free(f->camera.loose.items);
    free(f);
}

static bool fly(land_scene *f, const controls *input, vast_error *error) {
    if (!input)
        return follow_course(f, error);
    vast_ground ground = {-INFINITY, 0};
    vast_terrain_ground(vast_land_terrain(f->land), &f->eye.now.pos, &ground);
    double altitude_m = vast_pos_diff(&f->eye.now.pos, &f->options.at).y;
    return fly_camera_steer(&f->eye, input,
                            altitude_m - fmax(ground.height_m, f->landscape.climate.water_m) - EYE_HEIGHT_M, error);
}

static double seconds_of(const land_scene *f) {
    return (double)f->ticks / TICKS_A_SECOND;
}

static vast_dvec3 sight_line(const land_scene *f, double pitch) {
    double yaw = f->eye.now.yaw;
    return (vast_dvec3){-sin(yaw) * cos(pitch), sin(pitch), -cos(yaw) * cos(pitch)};
}

static bool work_by_hand(land_scene *f, const controls *input, vast_error *error) {
    const vast_pos *eye = &f->eye.now.pos;
    vast_dvec3 line = sight_line(f, f->eye.now.pitch);
    double reach_m = f->on_foot ? REACH_ON_FOOT_M : REACH_IN_FLIGHT_M;
    if (input->pressed[KEY_MOUSE_LEFT] || input->pressed[KEY_PAD_X])
        TRY(tree_edits_fell(&f->edits, eye, line, reach_m, f->on_foot ? 1.2 : 2.5, seconds_of(f), error));
    if (input->pressed[KEY_MOUSE_RIGHT] || input->pressed[KEY_PAD_B])
        TRY(tree_edits_plant(&f->edits, eye, line, reach_m, error));
    return true;
}

// On foot alone, since only there is it sure of what is loaded.
static bool work_on_autopilot(land_scene *f, vast_error *error) {
    if (!f->on_foot || isnan(f->settings.fell_s) || f->ticks % (uint64_t)(f->settings.fell_s * TICKS_A_SECOND))
        return true;
    const vast_pos *eye = &f->eye.now.pos;
    return tree_edits_fell(&f->edits, eye, sight_line(f, 0.1), REACH_ON_FOOT_M, 4, seconds_of(f), error) &&
           tree_edits_plant(&f->edits, eye, sight_line(f, -0.2), REACH_ON_FOOT_M, error);
}

static bool take_keys(land_scene *f, const controls *input, vast_error *error) {
    f->hour += controls_axis(input, '[', ']') * HOURS_A_SECOND / TICKS_A_SECOND + (input->pressed['n'] ? 8 : 0);
    if (input->pressed['v']) {
        f->settings.debug_s = f->camera.frozen ? NAN : 0;
        f->camera.frozen = NULL;
    }
    if (f->interior.entered || !player_changes_gait(input))
        return true;
    f->on_foot = !f->on_foot;
    return !f->on_foot || walk_alight(f, error);
}

bool land_scene_tick(void *self, const controls *input, vast_error *error) {
    land_scene *f = self;
    f->ticks++;
    f->on_autopilot = !input;
    TRY(!input || take_keys(f, input, error));
    f->hour += isnan(f->settings.day_s) ? 0 : 24 / (f->settings.day_s * TICKS_A_SECOND);
    f->hour -= 24 * floor(f->hour / 24);
    TRY(f->on_foot ? walk_tick(f, input, error) : fly(f, input, error));
    freeze_when_due(f);
    return f->interior.entered || (input ? work_by_hand(f, input, error) : work_on_autopilot(f, error));
}

// On the autopilot, the debug view is seen from above and behind the frozen camera.
static bool overlook(const camera_pose *frozen, camera_pose *pose, vast_error *error) {
    vec3s ahead = glms_quat_rotatev(frozen->rotation, VEC3(0, 0, -1));
    double yaw = atan2f(-ahead.x, -ahead.z) + 0.45;
    pose->rotation = fly_camera_rotation(yaw, -0.62);
    return check(vast_pos_add(&frozen->eye,
                              &(vast_dvec3){ahead.x * 110 + sin(yaw) * 300, 260, ahead.z * 110 + cos(yaw) * 300},
                              &pose->eye),
                 error);
}

static void furnish(land_scene *f) {
    land_view *camera = &f->camera;
    double time_s = fmax(seconds_of(f) - (1 - f->alpha) / TICKS_A_SECOND, 0);
    camera->time = (vast_fixed){(uint64_t)ldexp(time_s, 32), 0};
    camera->hour = f->hour;
    camera->lights.count = camera->props.count = camera->loose.count = 0;
    if (!f->interior.entered) {
        lanterns_show(&f->lanterns, vast_land_terrain(f->land), &f->options.at, f->landscape.climate.water_m, time_s,
                      camera);
        tree_edits_show(&f->edits, time_s, camera);
    }
    camera->indoors = f->interior.entered;
    if (f->extras)
        f->extras->show(f->extras_state, time_s, camera);
}

bool land_scene_frame(void *self, const frame *now, vast_error *error) {
    land_scene *f = self;
    land_view *camera = &f->camera;
    camera_pose *pose = &camera->pose;
    f->alpha = now->alpha;
    TRY(fly_camera_between(&f->eye, now->alpha, &pose->eye, &pose->rotation, error));
    // From indoors, the land stays loaded round the door.
    vast_observer observer = {.struct_size = sizeof observer,
                              .pos = f->interior.entered ? f->interior.door : pose->eye,
                              .velocity = f->eye.velocity};
    if (camera->frozen && f->on_autopilot && !f->interior.entered)
        TRY(overlook(camera->frozen, pose, error));
    TRY_VAST(vast_view_update(f->view, &(vast_body){.pos = pose->eye}, (vast_fixed){0}, NULL, error));
    camera->origin = vast_view_origin(f->view);
    camera->elapsed_s = now->elapsed_s;
    if (now->loading == FRAME_WAIT)
        return streaming_wait(f->streaming, &observer, error);
    return now->loading == FRAME_SKIP || streaming_update(f->streaming, &observer, now->elapsed_s, error);
}

bool land_scene_draw(void *self, const render_target *target, draw_stats *stats, vast_error *error) {
    land_scene *f = self;
    furnish(f);
    return land_renderer_draw(f->renderer, f->land, &f->camera, target, stats, error);
}

static bool create_world(const scene_options *options, void **self, vast_error *error) {
    return land_scene_create(options, landscape_open_pack, NULL, self, error);
}

const scene_kind world_scene = LAND_SCENE_KIND("world", create_world);

// Events are put into SDL's own queue, and steer the tunnel's bike and the station's walker.
#include "cli/start_target.h"
#include "platform/pacing.h"
#include "platform/sdl_input.h"
#include "scenes/list.h"
#include "support/test.h"
#include "viewer/menu.h"

#include <SDL.h>

static const screen_shape screen = {1600, 800, .px_per_point = 2};

static void push(SDL_Event event) {
    assert_int_equal(SDL_PushEvent(&event), 1);
}

static SDL_Event key(SDL_Scancode code, bool down) {
    return (SDL_Event){.key = {down ? SDL_KEYDOWN : SDL_KEYUP, .state = down, .keysym.scancode = code}};
}
static SDL_Event axis(int which, double value) {
    return (SDL_Event){.caxis = {SDL_CONTROLLERAXISMOTION, .axis = which, .value = value * 32767}};
}
static SDL_Event button(int which) {
    return (SDL_Event){.cbutton = {SDL_CONTROLLERBUTTONDOWN, .button = which, .state = SDL_PRESSED}};
}
static SDL_Event click(int which) {
    return (SDL_Event){.button = {SDL_MOUSEBUTTONDOWN, .button = which, .state = SDL_PRESSED}};
}
static SDL_Event touch(int type, int id, float x, float y) {
    return (SDL_Event){.tfinger = {type, .touchId = 1, .fingerId = id, .x = x, .y = y}};
}
// A pad that is tipped 40° towards the player, and rolled to the right.
static SDL_Event roll(double angle) {
    return (SDL_Event){.csensor = {SDL_CONTROLLERSENSORUPDATE, .sensor = SDL_SENSOR_ACCEL,
                                   .data = {-9.8 * sin(angle), 9.8 * cos(angle) * 0.766, 9.8 * cos(angle) * 0.643}}};
}

static controls poll(sdl_input *reader) {
    controls c;
    assert_true(sdl_input_poll(reader, &screen, &c));
    return c;
}

typedef struct result {
    double sideways_m, speed_m_s, camera_yaw;
    uint64_t hash;
} result;

// The first events come at the start, and the second half a second in, of one second. Returns the scene's figures.
static json_t *play_with(const char *target, int fps, const SDL_Event *first, size_t count, const SDL_Event *second,
                         uint64_t *hash) {
    // With no window the mouse cannot be taken, so it drags.
    sdl_input *reader = sdl_input_open(true);
    viewer r;
    vast_error error;
    assert_true(start_target(&r, &(scene_options){.target = target, .shift_at_m = NAN}, &error));
    for (size_t i = 0; i < count; i++)
        push(first[i]);
    controls input = {0};
    for (int i = 0; i < fps; i++) {
        if (second && 2 * i == fps)
            push(*second);
        controls fresh = poll(reader);
        r.kind->react(r.scene, &fresh);
        controls_catch_up(&input, &fresh);
        assert_true(viewer_frame(&r, (i + 1.0) / fps, &input, FRAME_LIVE, &error));
    }
    json_t *more = json_object();
    *hash = r.kind->report(r.scene, more).state_hash;
    viewer_stop(&r);
    sdl_input_close(reader);
    return more;
}

static result ride_with(int fps, const SDL_Event *first, size_t count, const SDL_Event *second) {
    result out;
    json_t *more = play_with("tunnel", fps, first, count, second, &out.hash);
    assert_int_equal(json_unpack(more, "{s:f, s:f, s:f}", "sideways_m", &out.sideways_m, "speed_m_s", &out.speed_m_s,
                                 "camera_yaw", &out.camera_yaw),
                     0);
    json_decref(more);
    return out;
}
#define RIDE(...) ride_with(24, (SDL_Event[]){__VA_ARGS__}, COUNT(((SDL_Event[]){__VA_ARGS__})), NULL)

TEST(keys_steer_and_set_the_speed) {
    result idle = ride_with(24, NULL, 0, NULL);
    assert_true(idle.sideways_m == 0);
    assert_true(RIDE(key(SDL_SCANCODE_D, true)).sideways_m > 3);
    assert_true(RIDE(key(SDL_SCANCODE_LEFT, true)).sideways_m < -3);
    assert_true(RIDE(key(SDL_SCANCODE_W, true)).speed_m_s > idle.speed_m_s + 10);
    assert_true(RIDE(key(SDL_SCANCODE_S, true)).speed_m_s < idle.speed_m_s - 10);
    // A tap that is over before the frame still counts.
    assert_true(RIDE(key(SDL_SCANCODE_A, true), key(SDL_SCANCODE_A, false)).sideways_m < -0.1);
}

TEST(a_stick_steers_by_degrees_and_not_at_rest) {
    double full = RIDE(axis(SDL_CONTROLLER_AXIS_LEFTX, -1)).sideways_m,
           half = RIDE(axis(SDL_CONTROLLER_AXIS_LEFTX, -0.5)).sideways_m;
    assert_true(full < -3 && half < -1 && half > full + 1);
    assert_true(RIDE(axis(SDL_CONTROLLER_AXIS_LEFTX, 0.1)).sideways_m == 0);
    assert_true(RIDE(axis(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 1)).speed_m_s >
                RIDE(axis(SDL_CONTROLLER_AXIS_TRIGGERLEFT, 1)).speed_m_s + 30);
    assert_true(RIDE(axis(SDL_CONTROLLER_AXIS_RIGHTX, 1)).camera_yaw < -1);
}

TEST(fingers_arrive_in_points) {
    sdl_input *reader = sdl_input_open(true);
    push(touch(SDL_FINGERDOWN, 7, 0.5f, 0.5f));
    push(touch(SDL_FINGERDOWN, 8, 0.25f, 0.25f));
    push(touch(SDL_FINGERMOTION, 7, 0.75f, 0.5f));
    push(touch(SDL_FINGERUP, 8, 0.25f, 0.25f));
    controls c = poll(reader);
    assert_true(c.screen.touch && c.finger_count == 2 && c.fingers[1].landed && c.fingers[1].lifted);
    assert_true(c.fingers[0].start.x == 400 && c.fingers[0].at.x == 600 && c.fingers[0].at.y == 200);
    c = poll(reader);
    assert_true(c.finger_count == 1 && c.fingers[0].id == 7 && !c.fingers[0].landed);
    sdl_input_close(reader);
}

TEST(tilting_a_pad_steers_however_it_is_held) {
    assert_true(RIDE(roll(0.6)).sideways_m > 3 && RIDE(roll(-0.2)).sideways_m < -1);
    assert_true(RIDE(roll(0.03)).sideways_m == 0);
}

TEST(handling_is_the_same_at_every_frame_rate) {
    const SDL_Event start[] = {key(SDL_SCANCODE_D, true), key(SDL_SCANCODE_W, true), key(SDL_SCANCODE_Q, true)},
                    stop = key(SDL_SCANCODE_D, false);
    result usual = ride_with(24, start, COUNT(start), &stop);
    const int rates[] = {10, 60, 144, 1000};
    for (size_t i = 0; i < COUNT(rates); i++) {
        result other = ride_with(rates[i], start, COUNT(start), &stop);
        assert_int_equal(other.hash, usual.hash);
        assert_near(other.camera_yaw, usual.camera_yaw, 0.05);
    }
}

typedef struct stroll {
    double round_m, height_m, pitch;
    int props;
    bool simple, resized;
} stroll;

static stroll stroll_with(const SDL_Event *events, size_t count) {
    json_t *more = play_with("station", 24, events, count, NULL, &(uint64_t){0});
    const char *spin, *preset;
    stroll out;
    assert_int_equal(json_unpack(more, "{s:f, s:f, s:f, s:i, s:s, s:s}", "round_m", &out.round_m, "height_m",
                                 &out.height_m, "pitch", &out.pitch, "props", &out.props, "spin", &spin, "preset",
                                 &preset),
                     0);
    out.simple = strcmp(spin, "simple") == 0;
    out.resized = strcmp(preset, "ring") != 0;
    json_decref(more);
    return out;
}
#define STROLL(...) stroll_with((SDL_Event[]){__VA_ARGS__}, COUNT(((SDL_Event[]){__VA_ARGS__})))

TEST(a_pad_walks_looks_jumps_and_throws_in_the_station) {
    const SDL_Event ahead = axis(SDL_CONTROLLER_AXIS_LEFTY, -1);
    stroll idle = stroll_with(NULL, 0), walked = STROLL(ahead);
    assert_true(walked.round_m > idle.round_m + 1 && !idle.simple && !idle.resized);
    assert_true(STROLL(ahead, axis(SDL_CONTROLLER_AXIS_TRIGGERLEFT, 1)).round_m > walked.round_m + 1);
    assert_true(STROLL(ahead, axis(SDL_CONTROLLER_AXIS_RIGHTX, -1)).round_m < walked.round_m - 0.5);
    assert_true(STROLL(axis(SDL_CONTROLLER_AXIS_RIGHTY, -1)).pitch > idle.pitch + 1);
    assert_true(STROLL(button(SDL_CONTROLLER_BUTTON_A)).height_m > 0.2);
    stroll busy = STROLL(button(SDL_CONTROLLER_BUTTON_X), button(SDL_CONTROLLER_BUTTON_Y));
    assert_true(busy.props == idle.props + 1 && busy.simple);
    assert_int_equal(STROLL(button(SDL_CONTROLLER_BUTTON_B)).props, idle.props + 1);
    assert_int_equal(STROLL(button(SDL_CONTROLLER_BUTTON_RIGHTSHOULDER)).props, idle.props + 1);
    assert_true(STROLL(button(SDL_CONTROLLER_BUTTON_RIGHTSTICK)).resized);
}

TEST(a_mouse_turns_the_walker_and_throws) {
    stroll idle = stroll_with(NULL, 0);
    stroll turned = STROLL(click(SDL_BUTTON_LEFT), {.motion = {SDL_MOUSEMOTION, .xrel = 1300, .yrel = 200}},
                           key(SDL_SCANCODE_W, true));
    assert_true(turned.round_m < idle.round_m - 1 && turned.props == idle.props + 1);
    assert_near(turned.pitch, idle.pitch - 0.5, 1e-6);
    assert_int_equal(STROLL(click(SDL_BUTTON_RIGHT)).props, idle.props + 1);
}

TEST(a_pad_chooses_a_scene_from_the_menu) {
    sdl_input *reader = sdl_input_open(true);
    scene_menu menu = {.kinds = scene_kinds};
    const int buttons[] = {SDL_CONTROLLER_BUTTON_BACK, SDL_CONTROLLER_BUTTON_DPAD_DOWN, SDL_CONTROLLER_BUTTON_A};
    for (size_t i = 0; i < COUNT(buttons); i++) {
        push(button(buttons[i]));
        controls c = poll(reader);
        menu_react(&menu, &c);
    }
    assert_ptr_equal(menu.chosen, scene_kinds[1]);
    sdl_input_close(reader);
}

TEST(a_pad_that_is_plugged_in_is_heard_until_it_is_pulled_out) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    sdl_input *reader = sdl_input_open(false);
    int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                           SDL_CONTROLLER_BUTTON_MAX, 0);
    poll(reader);
    SDL_Joystick *pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(device));
    assert_non_null(pad);
    poll(reader);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, -32768);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1);
    controls c = poll(reader);
    assert_true(c.pressed[KEY_PAD_A] && c.left_stick.y > 0.99 && controls_are_steering(&c));
    SDL_JoystickDetachVirtual(device);
    c = poll(reader);
    assert_true(!c.held[KEY_PAD_A] && c.left_stick.y == 0);
    sdl_input_close(reader);
}

TEST(a_cursor_clicks_and_drags_and_is_not_taken) {
    sdl_input *reader = sdl_input_open(true);
    push((SDL_Event){.motion = {SDL_MOUSEMOTION, .x = 600, .y = 100, .xrel = 50}});
    controls c = poll(reader);
    assert_near(c.pointer_x, 0.5, 0.01);
    assert_near(c.pointer_y, 0.5, 0.01);
    assert_true(c.aspect == 2 && c.look_x == 0);
    push((SDL_Event){.button = {SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .state = SDL_PRESSED}});
    push((SDL_Event){.motion = {SDL_MOUSEMOTION, .xrel = 30, .yrel = -4}});
    c = poll(reader);
    assert_true(c.pressed[KEY_MOUSE_LEFT] && c.look_x == 30 && c.look_y == -4 && !SDL_GetRelativeMouseMode());
    c = poll(reader);
    assert_true(c.held[KEY_MOUSE_LEFT] && !c.pressed[KEY_MOUSE_LEFT] && c.look_x == 0);
    push(key(SDL_SCANCODE_ESCAPE, true));
    assert_false(sdl_input_poll(reader, &screen, &c));
    sdl_input_close(reader);
}

TEST(frames_of_uneven_cost_are_shown_evenly_from_late_input) {
    pacer p = {0};
    double now_s = 0;
    for (int i = 1; i <= 1000; i++) {
        frame_plan plan = pacer_plan(&p, now_s, 24);
        double start_s = fmax(now_s, plan.start_s), work_s = i == 500 ? 0.03 : random_between(0.007, 0.009);
        pacer_note(&p, work_s);
        now_s = fmax(start_s + work_s, plan.show_s);
        assert_near(plan.step_s, 1.0 / 24, 1e-9);
        if (i > 1 && i != 500)
            assert_near(now_s, i / 24.0, 1e-9);
        if (i < 500 || i > 600)
            assert_true(now_s - start_s < 0.014);
    }
}

TEST(a_slow_machine_keeps_real_time_and_never_waits) {
    pacer p = {0};
    double scene_s = 0;
    for (int i = 1; i <= 100; i++) {
        frame_plan plan = pacer_plan(&p, i * 0.1, i < 50 ? 24 : INFINITY);
        pacer_note(&p, 0.1);
        assert_true(plan.start_s <= i * 0.1 && plan.show_s <= i * 0.1);
        scene_s += plan.step_s;
    }
    assert_near(scene_s, 10, 1e-9);
}

RUN_TESTS(CASE(keys_steer_and_set_the_speed), CASE(a_stick_steers_by_degrees_and_not_at_rest),
          CASE(fingers_arrive_in_points), CASE(tilting_a_pad_steers_however_it_is_held),
          CASE(handling_is_the_same_at_every_frame_rate), CASE(a_pad_walks_looks_jumps_and_throws_in_the_station),
          CASE(a_mouse_turns_the_walker_and_throws), CASE(a_pad_chooses_a_scene_from_the_menu),
          CASE(a_pad_that_is_plugged_in_is_heard_until_it_is_pulled_out),
          CASE(a_cursor_clicks_and_drags_and_is_not_taken),
          CASE(frames_of_uneven_cost_are_shown_evenly_from_late_input),
          CASE(a_slow_machine_keeps_real_time_and_never_waits))

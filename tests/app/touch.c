// Fingers play every scene, through the input core and the player.
#include "app/support/phone.h"
#include "scenes/list.h"
#include "scenes/voyage/voyage.h"
#include "viewer/land/land_scene.h"

#define EACH_WAY_UP(p, ...)                                                                                            \
    for (int way = 0; way < 2; way++)                                                                                  \
        for (phone *p = phone_open((scene_options){__VA_ARGS__}, way ? &sideways_phone : &upright_phone); p;           \
             phone_close(p), p = NULL)

static void push_stick(phone *p, const char *label, double right, double down) {
    phone_press(p, 1, phone_control(p, label));
    phone_slide(p, 1, right, down);
}

static void hold(phone *p, const char *label, double seconds) {
    phone_press(p, 2, phone_control(p, label));
    phone_wait(p, seconds);
    phone_lift(p, 2);
    phone_wait(p, 0);
}

static void drag(phone *p, double right, double down) {
    phone_press(p, 3, phone_spot(p, 0.6, 0.4));
    phone_slide(p, 3, right, down);
    phone_lift(p, 3);
    phone_wait(p, 0.1);
}

// About the middle of the screen, with fingers that start and end this far apart.
static void pinch(phone *p, double from, double to) {
    screen_point middle = phone_spot(p, 0.5, 0.5);
    for (int step = 0; step <= 4; step++) {
        double half = (from + (to - from) * step / 4) / 2;
        for (int id = 4; id <= 5; id++)
            (step ? phone_move : phone_press)(p, id, (screen_point){middle.x, middle.y + (id == 4 ? half : -half)});
        phone_wait(p, 0);
    }
    phone_lift(p, 4);
    phone_wait(p, 0);
    phone_lift(p, 5);
    phone_wait(p, 0);
}

static double metres_in(phone *p, double seconds) {
    double before = phone_figure(p, "distance_m");
    phone_wait(p, seconds);
    return phone_figure(p, "distance_m") - before;
}

static const fly_pose *eye_of(const phone *p) {
    return &((const land_scene *)p->player.viewer.scene)->eye.now;
}

TEST(fingers_fly_over_the_forest) {
    EACH_WAY_UP(p, .target = "forest") {
        const fly_pose start = *eye_of(p);
        hold(p, "up", 0.5);
        assert_true(vast_pos_diff(&eye_of(p)->pos, &start.pos).y > 1);
        push_stick(p, "move", 0, -60);
        phone_wait(p, 1);
        vast_dvec3 way_gone = vast_pos_diff(&eye_of(p)->pos, &start.pos);
        assert_true(-way_gone.x * sin(start.yaw) - way_gone.z * cos(start.yaw) > 0.99 * hypot(way_gone.x, way_gone.z));
        // The left thumb stays on the stick through all of this.
        double usual_m = metres_in(p, 0.2);
        pinch(p, 60, 160);
        phone_wait(p, 1);
        assert_near(metres_in(p, 0.2) / usual_m, 3, 0.3);
        assert_near(eye_of(p)->yaw, start.yaw, 1e-9);
        pinch(p, 160, 60);
        phone_tap(p, "fast");
        phone_wait(p, 1);
        assert_near(metres_in(p, 0.2) / usual_m, 7, 0.7);
        drag(p, 100, -50);
        assert_true(eye_of(p)->yaw < start.yaw - 0.3 && eye_of(p)->pitch > start.pitch + 0.15);
        double hour = phone_figure(p, "hour");
        phone_tap(p, "8 hours on");
        assert_near(phone_figure(p, "hour"), hour + 8, 1e-9);
    }
}

TEST(fingers_walk_fell_plant_and_throw) {
    EACH_WAY_UP(p, .target = "forest", .given = {{"--walk", "woods"}}) {
        for (int i = 0; i < 40 && phone_figure(p, "felled") == 0; i++) {
            drag(p, 30, 0);
            phone_tap(p, "fell");
        }
        drag(p, 0, 80);
        phone_tap(p, "plant");
        assert_true(phone_figure(p, "felled") == 1 && phone_figure(p, "planted") == 1);
        const vast_pos standing = eye_of(p)->pos;
        hold(p, "jump", 0.3);
        assert_true(vast_pos_diff(&eye_of(p)->pos, &standing).y > 0.5);
        phone_tap(p, "crate");
        phone_tap(p, "fly");
        assert_true(phone_says(p, "mode", "fly") && phone_shows(p, "walk"));
        phone_wait(p, 0.5);
        phone_tap(p, "throw a crate");
        assert_true(phone_figure(p, "crates") == 2);
    }
}

TEST(fingers_zoom_turn_and_travel_in_the_galaxy) {
    EACH_WAY_UP(p, .target = "galaxy", .given = {{"--focus", "Saturn"}}) {
        double start_m = phone_figure(p, "focus_distance_m");
        pinch(p, 160, 80);
        phone_wait(p, 2);
        double far_m = phone_figure(p, "focus_distance_m");
        assert_true(far_m > 4 * start_m && phone_says(p, "focus", "Saturn"));
        // Neither the end of a pinch nor a short drag is a tap, which would fly back.
        phone_press(p, 1, phone_spot(p, 0.5, 0.5));
        phone_slide(p, 1, 12, 0);
        phone_lift(p, 1);
        phone_wait(p, 2);
        assert_near(phone_figure(p, "focus_distance_m") / far_m, 1, 0.05);
        phone_tap_at(p, phone_spot(p, 0.5, 0.5));
        phone_wait(p, 5);
        assert_near(phone_figure(p, "focus_distance_m") / start_m, 1, 0.2);
        double before_m = phone_figure(p, "distance_m");
        drag(p, -150, 0);
        assert_true(phone_figure(p, "distance_m") - before_m > 0.4 * start_m);
        hold(p, "out", 0.5);
        assert_true(phone_figure(p, "focus_distance_m") > 2 * start_m);
        phone_tap(p, "time faster");
        assert_true(phone_figure(p, "warp") == 10);
        phone_tap(p, "auto");
        phone_tap(p, "to the Earth");
        phone_wait(p, 12);
        assert_true(phone_says(p, "focus", "Earth"));
    }
}

TEST(two_fingers_carry_a_planet_along_with_them) {
    EACH_WAY_UP(p, .target = "galaxy", .given = {{"--focus", "Mars"}, {"--distance", "3e6km"}}) {
        screen_point middle = phone_spot(p, 0.5, 0.5), moved_to = {middle.x - 120, middle.y};
        for (int step = 0; step <= 4; step++) {
            for (int id = 1; id <= 2; id++)
                (step ? phone_move : phone_press)(p, id,
                                                  (screen_point){middle.x - 30 * step, middle.y + 80 * id - 120});
            phone_wait(p, 0);
        }
        phone_lift(p, 1);
        phone_lift(p, 2);
        phone_wait(p, 0.1);
        phone_tap_at(p, moved_to);
        phone_wait(p, 8);
        assert_true(phone_says(p, "focus", "Mars") && phone_figure(p, "focus_distance_m") < 1e8);
    }
}

TEST(fingers_fly_the_runner_as_keys_do) {
    EACH_WAY_UP(p, .target = "runner") {
        phone *keys = phone_open((scene_options){.target = "runner"}, &upright_phone);
        screen_point stick = phone_control(p, "fly");
        phone_press(p, 1, stick);
        phone_move(p, 1, (screen_point){stick.x + 64, stick.y});
        phone_press(p, 2, phone_control(p, "fast"));
        phone_press(p, 3, phone_control(p, "roll"));
        phone_press(p, 4, phone_control(p, "crate"));
        for (const char *code = (const char[]){"KeyD\0ShiftLeft\0KeyR\0Space\0"}; *code; code += strlen(code) + 1)
            input_key(&keys->input, input_key_named(code), true);
        phone_wait(p, 1);
        phone_wait(keys, 1);
        assert_true(phone_hash(p) == phone_hash(keys) && phone_figure(p, "crates") == 1);
        assert_true(phone_figure(p, "distance_m") > 45);
        phone_close(keys);
        phone_tap(p, "break trails");
        phone_tap(p, "break shadows");
        assert_true(phone_figure(p, "repairs_off") == 2);
        phone_tap(p, "repair all");
        assert_true(phone_figure(p, "repairs_off") == 0);
    }
}

TEST(fingers_walk_look_and_throw_in_the_station) {
    EACH_WAY_UP(p, .target = "station") {
        double round_m = phone_figure(p, "round_m"), pitch = phone_figure(p, "pitch"), props = phone_figure(p, "props");
        push_stick(p, "walk", 0, -60);
        phone_wait(p, 1);
        phone_lift(p, 1);
        assert_true(phone_figure(p, "round_m") > round_m + 1);
        drag(p, 0, -80);
        assert_near(phone_figure(p, "pitch"), pitch + 0.4, 0.01);
        phone_tap(p, "throw");
        phone_tap(p, "drop");
        phone_tap(p, "drop a crate");
        assert_true(phone_figure(p, "props") == props + 3);
        phone_tap(p, "simple gravity");
        phone_tap(p, "wheel");
        assert_true(phone_says(p, "spin", "simple") && phone_says(p, "preset", "wheel"));
        hold(p, "jump", 0.3);
        assert_true(phone_figure(p, "height_m") > 0.2);
    }
}

TEST(fingers_take_over_the_voyage_and_hand_it_back) {
    EACH_WAY_UP(p, .target = "voyage") {
        phone_tap_at(p, phone_spot(p, 0.6, 0.4));
        assert_false(phone_figure(p, "by_hand"));
        push_stick(p, "move", 0, -60);
        phone_wait(p, 2);
        double pushed_m = metres_in(p, 0.1);
        phone_lift(p, 1);
        phone_wait(p, 2);
        assert_true(phone_figure(p, "by_hand") && metres_in(p, 0.1) < 0.01 * pushed_m);
        phone_tap(p, "auto");
        assert_false(phone_figure(p, "by_hand"));
    }
}

TEST(fingers_walk_and_fly_inside_the_voyages_cylinder) {
    phone *p = phone_open((scene_options){.target = "voyage"}, &upright_phone);
    vast_error error;
    assert_false(phone_shows(p, "walk"));
    assert_true(viewer_run_until(&p->player.viewer, 113, 1, FRAME_SKIP, &error));
    phone_wait(p, 0);
    phone_tap(p, "run");
    push_stick(p, "move", 0, -60);
    phone_wait(p, 1);
    assert_true(phone_figure(p, "by_hand") && phone_figure(p, "on_foot"));
    const voyage *v = p->player.viewer.scene;
    assert_true(vast_dvec3_length(v->camera.velocity) > 5);
    phone_tap(p, "fly");
    assert_true(!phone_figure(p, "on_foot") && phone_shows(p, "walk"));
    phone_close(p);
}

TEST(fingers_steer_the_racer_and_turn_its_camera) {
    EACH_WAY_UP(p, .target = "tunnel") {
        drag(p, -150, 0);
        phone_wait(p, 0.3);
        assert_true(phone_figure(p, "camera_yaw") > 0.9 && phone_figure(p, "sideways_m") == 0);
        double speed = phone_figure(p, "speed_m_s");
        push_stick(p, "steer", 120, 30);
        hold(p, "faster", 1);
        assert_true(phone_figure(p, "sideways_m") > 3 && phone_figure(p, "speed_m_s") > speed + 10);
        // The stick has followed the thumb, which need not go all the way back.
        phone_slide(p, 1, -80, 0);
        hold(p, "brake", 2);
        assert_true(phone_figure(p, "sideways_m") < -3 && phone_figure(p, "speed_m_s") < speed - 10);
        phone_tap(p, "look ahead");
        phone_wait(p, 1);
        assert_near(phone_figure(p, "camera_yaw"), 0, 0.01);
    }
}

TEST(tilt_steers_the_racer_however_the_phone_is_held) {
    // Beta, gamma, the screen's angle and the way: flat and upright in portrait, then each landscape.
    const double holds[][4] = {{0, 25, 0, 1},      {65, 90, 0, 1},   {50, -35, 0, -1},  {25, -60, 90, 1},
                               {-25, -60, 90, -1}, {155, 80, 90, 1}, {-25, 60, 270, 1}, {25, 60, -90, -1},
                               {0, -70, 90, 0},    {60, 2, 0, 0},    {NAN, NAN, 0, 0}};
    for (size_t i = 0; i < COUNT(holds); i++) {
        phone *p = phone_open((scene_options){.target = "tunnel"}, &sideways_phone);
        input_orientation(&p->input, holds[i][0], holds[i][1], holds[i][2]);
        phone_wait(p, 1);
        double sideways_m = phone_figure(p, "sideways_m");
        assert_true(holds[i][3] != 0 ? sideways_m * holds[i][3] > 2 : sideways_m == 0);
        phone_close(p);
    }
    phone *p = phone_open((scene_options){.target = "tunnel"}, &upright_phone);
    phone_tap(p, "ignore tilt");
    input_orientation(&p->input, 0, 25, 0);
    phone_wait(p, 1);
    assert_true(phone_figure(p, "sideways_m") == 0);
    phone_close(p);
}

static uint64_t listen(phone *p, uint64_t hash) {
    float samples[2 * 4800];
    phone_wait(p, 0);
    p->player.viewer.kind->sound(p->player.viewer.scene, samples, COUNT(samples) / 2);
    return vast_hash(hash, samples, sizeof samples);
}

TEST(the_keys_on_the_screen_sound_as_the_keyboards_do) {
    EACH_WAY_UP(p, .target = "tunnel") {
        phone *keys = phone_open((scene_options){.target = "tunnel"}, &upright_phone),
              *idle = phone_open((scene_options){.target = "tunnel"}, &upright_phone);
        phone_press(p, 1, phone_control(p, "note 1"));
        phone_press(p, 2, phone_control(p, "note 3"));
        phone_press(p, 3, phone_control(p, "note 10"));
        uint64_t heard = listen(p, 0);
        phone_move(p, 2, phone_control(p, "note 4"));
        phone_lift(p, 3);
        heard = listen(p, heard);

        for (const char *key = "130"; *key; key++)
            input_key(&keys->input, *key, true);
        uint64_t expected = listen(keys, 0);
        input_key(&keys->input, '3', false);
        input_key(&keys->input, '4', true);
        input_key(&keys->input, '0', false);
        assert_int_equal(heard, listen(keys, expected));
        assert_int_not_equal(heard, listen(idle, listen(idle, 0)));
        phone_close(keys);
        phone_close(idle);
    }
}

TEST(the_hud_and_the_scenes_are_reached_by_touch) {
    EACH_WAY_UP(p, .target = "runner") {
        screen_point crate = phone_control(p, "crate");
        phone_tap(p, "hide HUD");
        phone_tap_at(p, crate);
        assert_true(p->player.options.no_hud && phone_figure(p, "crates") == 0);
        phone_tap(p, "show HUD");
        phone_tap(p, "scenes");
        assert_true(!p->player.options.no_hud && p->player.menu.open);
        phone_tap_at(p, phone_spot(p, 0.1, 0.9));
        assert_false(p->player.menu.open || p->player.next);
        phone_tap(p, "scenes");
        phone_tap(p, "station");
        assert_ptr_equal(p->player.next, scene_named("station"));
    }
}

TEST(a_key_puts_the_controls_away_and_nothing_stays_held) {
    phone *p = phone_open((scene_options){.target = "station"}, &upright_phone);
    phone_tap(p, "run");
    push_stick(p, "walk", 0, -60);
    assert_true(p->player.input.held[KEY_SHIFT] && p->player.input.left_stick.y > 0.99);
    input_key(&p->input, 'x', true);
    phone_wait(p, 0);
    assert_false(phone_shows(p, "more") || p->player.input.held[KEY_SHIFT] || p->player.input.left_stick.y != 0);
    phone_lift(p, 1);
    phone_tap_at(p, phone_spot(p, 0.6, 0.4));

    // Nor when the window loses the focus, the phone is turned, or a finger lifts during a pause.
    for (int mishap = 0; mishap < 3; mishap++) {
        phone_press(p, 1, phone_control(p, "jump"));
        phone_wait(p, 0);
        assert_true(p->player.input.held[' ']);
        if (mishap == 0)
            input_release_all(&p->input);
        if (mishap == 1)
            input_set_screen(&p->input, &sideways_phone);
        if ((p->player.paused = mishap == 2))
            phone_lift(p, 1);
        phone_wait(p, 0);
        p->player.paused = false;
        phone_wait(p, 0);
        assert_false(p->player.input.held[' ']);
    }
    phone_close(p);
}

TEST(a_hand_that_flails_breaks_nothing) {
    for (const scene_kind *const *kind = scene_kinds; *kind; kind++) {
        phone *p = phone_open((scene_options){.target = (*kind)->name}, &upright_phone);
        for (int i = 0; i < 1500; i++) {
            screen_point at = phone_spot(p, random_between(-0.1, 1.1), random_between(-0.1, 1.1));
            finger_event event = i % 3 ? (finger_event)(random_bits() % 4) : FINGER_DOWN;
            input_finger(&p->input, event, (int64_t)(random_bits() % 24), i % 97 ? at.x : NAN, at.y);
            if (i % 25 == 0)
                phone_wait(p, 0);
            p->player.menu.chosen = NULL;
        }
        input_release_all(&p->input);
        phone_wait(p, 0.1);
        assert_true(p->player.touch.grip_count == 0 && p->player.input.finger_count == 0);
        assert_true(isfinite(phone_figure(p, "distance_m")));
        phone_close(p);
    }
}

RUN_TESTS(CASE(fingers_fly_over_the_forest), CASE(fingers_walk_fell_plant_and_throw),
          CASE(fingers_zoom_turn_and_travel_in_the_galaxy), CASE(two_fingers_carry_a_planet_along_with_them),
          CASE(fingers_walk_and_fly_inside_the_voyages_cylinder), CASE(fingers_fly_the_runner_as_keys_do),
          CASE(fingers_walk_look_and_throw_in_the_station), CASE(fingers_take_over_the_voyage_and_hand_it_back),
          CASE(fingers_steer_the_racer_and_turn_its_camera), CASE(tilt_steers_the_racer_however_the_phone_is_held),
          CASE(the_keys_on_the_screen_sound_as_the_keyboards_do), CASE(the_hud_and_the_scenes_are_reached_by_touch),
          CASE(a_key_puts_the_controls_away_and_nothing_stays_held), CASE(a_hand_that_flails_breaks_nothing))

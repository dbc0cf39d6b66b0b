#include "app/support/scene.h"
#include "scenes/station/autopilot.h"

static station_plan plan;
static station life;

static void board(size_t preset, bool simple) {
    assert_true(station_plan_make(&plan, station_presets[preset], 1, NULL));
    assert_true(station_create(&life, &plan, simple, NULL));
}

static void pass(station_input first, double time_s) {
    for (int tick = 0; tick < time_s * 120; tick++)
        assert_true(station_tick(&life, tick ? &(station_input){.walk = first.walk} : &first, NULL));
}

TEST(a_dropped_ball_lands_behind_in_true_gravity_and_straight_down_in_simple) {
    board(0, false);
    for (int simple = 0; simple < 2; simple++) {
        pass((station_input){.drop = true, .switch_gravity = simple}, 1);
        const cargo_item *ball = &life.cargo.items[life.cargo.count - 1];
        vast_dvec3 from = station_flatten(&plan, ball->trail[0]), to = station_flatten(&plan, ball->landing);
        double angle = acos((12 - from.y) / (12 - to.y));
        assert_true(ball->landed && to.y < 0.12);
        assert_near(to.x - from.x, simple ? 0 : -12 * (tan(angle) - angle), 1e-5);
        assert_ok(vast_bubble_set(life.bubble, ball->body, &life.cargo.items[4].now, NULL));
    }
    station_destroy(&life);
}

TEST(the_scale_shows_more_with_the_spin_and_less_against_it) {
    for (int way = -1; way <= 1; way += 2) {
        board(0, false);
        life.walker.look.forward.z = 0;
        pass((station_input){.walk = {way, .speed_m_s = 1.4}}, 1.5);
        assert_near(station_weight_g(&life), way > 0 ? 1.274767 : 0.758544, 1e-4);
        station_destroy(&life);
    }
}

TEST(in_every_preset_the_tour_takes_the_stairs_and_the_lift_floats_and_comes_back) {
    for (size_t round = 0; round <= STATION_PRESETS; round++) {
        board(round % STATION_PRESETS, round == STATION_PRESETS);
        station_autopilot g = {0};
        bool on_deck = false;
        int ticks_afloat = 0;
        while (g.leg != TOUR_ON) {
            station_input orders = station_autopilot_input(&g, &life);
            assert_true(station_tick(&life, &orders, NULL) && life.ticks < 200 * 120);
            double height = station_flatten(&plan, station_feet(&life)).y;
            on_deck |= g.leg == TOUR_TO_LIFT && fabs(height - 0.9) < 0.01 && life.walker.state == VAST_WALKER_GROUNDED;
            ticks_afloat +=
                life.walker.state == VAST_WALKER_FLOATING && height > plan.ring.radius_m - plan.hub_radius_m;
            if (g.leg == TOUR_RIDE && life.walker.state != VAST_WALKER_GROUNDED)
                fail_msg("in the %s it leaves the lift's floor %g m up, at tick %d", plan.name, height,
                         (int)life.ticks);
        }
        if (!on_deck || ticks_afloat < 5 * 120)
            fail_msg("in the %s it %s the deck, and floats for %d ticks", plan.name, on_deck ? "crosses" : "misses",
                     ticks_afloat);
        assert_near(station_flatten(&plan, station_feet(&life)).y, LIFT_DECK_M, 0.01);
        station_destroy(&life);
    }
}

TEST(a_crate_that_overhangs_another_tips_under_the_walker) {
    for (int stood_on = 0; stood_on < 2; stood_on++) {
        board(2, false);
        const cargo_item *top = &life.cargo.items[1];
        vast_body body = top->now;
        body.pos = moved(body.pos, 0, 0, 0.18);
        assert_ok(vast_bubble_set(life.bubble, top->body, &body, NULL));
        vast_dvec3 feet = vast_dvec3_along((vast_dvec3){0, 0, 0.2}, life.walker.look.up, 0.3);
        if (stood_on)
            life.walker.pos = moved(body.pos, feet.x, feet.y, feet.z);
        pass((station_input){0}, 2);
        assert_int_equal(station_flatten(&plan, vast_pos_to_metres(&top->now.pos)).y < 0.6, stood_on);
        station_destroy(&life);
    }
}

TEST(nudging_one_crate_changes_the_hash) {
    uint64_t hashes[3];
    for (int i = 0; i < 3; i++) {
        board(0, false);
        dBodyAddForce(life.cargo.items[1].body, i == 2 ? 0.01 : 0, 0, 0);
        pass((station_input){0}, 0.1);
        hashes[i] = station_hash(&life);
        station_destroy(&life);
    }
    assert_int_equal(hashes[0], hashes[1]);
    assert_int_not_equal(hashes[0], hashes[2]);
}

TEST(it_is_the_same_anywhere_and_broken_in_floats) {
    enter_scratch_folder();
    assert_one_state_hash("station", 12);
    assert_same_picture_anywhere("station --time 3");
    vast("shot station --time 3 --size 320x180 --quality low --no-hud -o there.png --at 1000km,0,0 --float32");
    assert_true(share_that_differs("here.png", "there.png") > 0.02);
    vast("shot station --preset torus --size 320x180 --quality low --no-hud -o there.png");
    assert_true(colours_in("there.png") > 100);
}

TEST(a_bad_size_is_refused_with_its_cause) {
    vast_refuses(1, "radius must be positive", "sim station --seconds 1 --radius 0");
    vast_refuses(1, "width must be from 2 to 4 m", "sim station --seconds 1 --width 9");
    vast_refuses(2, "ring, wheel, park or torus", "sim station --seconds 1 --preset moon");
    vast_refuses(2, "--radius: \"big\"", "sim station --seconds 1 --radius big");
    vast_refuses(2, "station has no option --warp", "sim station --seconds 1 --warp 2");
}

TEST(it_answers_the_keys_and_the_mouse_in_a_window) {
    enter_scratch_folder();
    window_start("station --size 320x180");
    window_do("keydown s sleep 1 keyup s key q sleep 0.5 key g sleep 0.5");
    // The first click takes the mouse, and the first Escape gives it back.
    window_do("search --name vast mousemove --window %1 160 90 click 1 sleep 0.5 mousemove_relative 0 60 sleep 0.5 key "
              "Escape sleep 0.2");
    outcome played = window_quit();
    assert_contains(played.out, "\"simple\"");
    assert_true(figure(played, "props") == 7 && figure(played, "pitch") < 0 && figure(played, "distance_m") > 0.2);
}

RUN_TESTS(CASE(a_dropped_ball_lands_behind_in_true_gravity_and_straight_down_in_simple),
          CASE(the_scale_shows_more_with_the_spin_and_less_against_it),
          CASE(in_every_preset_the_tour_takes_the_stairs_and_the_lift_floats_and_comes_back),
          CASE(a_crate_that_overhangs_another_tips_under_the_walker), CASE(nudging_one_crate_changes_the_hash),
          CASE(it_is_the_same_anywhere_and_broken_in_floats), CASE(a_bad_size_is_refused_with_its_cause),
          CASE(it_answers_the_keys_and_the_mouse_in_a_window))

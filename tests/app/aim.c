// --from and --towards, on the small world: its ground is at 100 + x/100 + y/10.
#include "app/support/scene.h"
#include "app/support/worlds.h"

static vast_dvec3 position_of(outcome of) {
    vast_pos pos = parse_pos(json_string_value(json_object_get(of.json, "position")));
    return vast_pos_to_metres(&pos);
}

static void assert_pose(outcome of, vast_dvec3 place, double heading_deg, double pitch_deg) {
    assert_near(distance_between(position_of(of), place), 0, 1e-3);
    assert_near(figure(of, "heading_deg"), heading_deg, 1e-3);
    assert_near(figure(of, "pitch_deg"), pitch_deg, 1e-3);
}

TEST(the_camera_stands_above_the_ground_and_stays_there) {
    make_small_world();
    vast_quietly("bake w -o w.vast");
    const char *const ways[] = {"w --from 500,400,11 --towards 600,400,110",
                                "w.vast --from 0.5km,400,11m --towards 600,400,110 --coords map",
                                "w --from 500,-400,11 --towards 600,-400,110 --coords land"};
    for (size_t i = 0; i < COUNT(ways); i++) {
        outcome run = vast("sim %s --seconds 1 --json", ways[i]);
        assert_pose(run, (vast_dvec3){500, 156, -400}, 90, 45);
        assert_near(figure(run, "distance_m"), 0, 0);
    }
    assert_pose(vast("sim w --from 500,400,50 --towards 500,400,0 --seconds 0 --json"), (vast_dvec3){500, 195, -400}, 0,
                -90);
}

TEST(either_alone_gives_a_view_of_the_land) {
    make_small_world();
    outcome run = vast("sim w --from 500,400,20 --seconds 0 --json");
    assert_near(distance_between(position_of(run), (vast_dvec3){500, 165, -400}), 0, 1e-3);
    assert_true(figure(run, "heading_deg") == 0 && figure(run, "pitch_deg") < 0 && figure(run, "pitch_deg") > -30);

    run = vast("sim w --towards 500,400,0 --seconds 0 --json");
    double heading = figure(run, "heading_deg") * M_PI / 180, pitch = figure(run, "pitch_deg") * M_PI / 180;
    vast_dvec3 eye = position_of(run), target = {500, 145, -400};
    double reach_m = distance_between(eye, target);
    vast_dvec3 seen = {eye.x + reach_m * sin(heading) * cos(pitch), eye.y + reach_m * sin(pitch),
                       eye.z - reach_m * cos(heading) * cos(pitch)};
    assert_true(reach_m > 50 && pitch < 0);
    assert_near(distance_between(seen, target), 0, 1e-3);

    run = vast("sim w --walk 500,400 --coords map --towards 400,400,2.7 --seconds 0 --json");
    assert_pose(run, (vast_dvec3){500, 146.7, -400}, 270, 0);
}

TEST(a_camera_put_below_an_eye_stays_until_it_is_flown) {
    make_small_world();
    const char *arguments = "w --size 160x90 --from 500,400,0.5 --towards 600,400,0.5";
    window_start(arguments);
    window_do("sleep 0.3");
    assert_near(distance_between(position_of(window_quit()), (vast_dvec3){500, 145.5, -400}), 0, 1e-3);
    window_start(arguments);
    window_do("keydown w sleep 1 keyup w");
    vast_dvec3 end = position_of(window_quit());
    assert_true(end.x > 500.5 && fabs(end.z + 400) < 0.01);
}

TEST(on_a_ring_it_looks_along_the_chord) {
    enter_scratch_folder();
    vast_quietly("new w --ring 1km --length 2km");
    vast_quietly("shape w --disc 1500,500,50 --raise 20");
    outcome run = vast("sim w --from 1500,500,30 --towards 1600,500,50 --seconds 0.5 --json");
    // Both are 950 m from the axis and a tenth of a radian apart, so the chord between them rises by half of that.
    assert_pose(run, (vast_dvec3){1500, 50, -500}, 90, 0.05 * 180 / M_PI);
}

TEST(a_bad_aim_names_its_cause) {
    make_small_world();
    vast_refuses(2, "X,Y,H", "sim w --seconds 0 --from 1,2");
    vast_refuses(2, "X,Y,H", "sim w --seconds 0 --towards 1,nan,3");
    vast_refuses(2, "map, land", "sim w --seconds 0 --from 1,2,3 --coords utm");
    vast_refuses(2, "give one", "sim w --seconds 0 --from 1,2,3 --walk start");
    vast_refuses(2, "no option --from", "sim runner --seconds 0 --from 1,2,3");
    vast_refuses(1, "which way", "sim w --seconds 0 --from 1,2,3 --towards 1,2,3");
    vast_refuses(1, "outside the terrain", "sim w --seconds 0 --from 500000,4000000,3");
    vast_refuses(1, "out of range", "sim w --seconds 0 --from 1,2,1e20");
}

RUN_TESTS(CASE(the_camera_stands_above_the_ground_and_stays_there), CASE(either_alone_gives_a_view_of_the_land),
          CASE(a_camera_put_below_an_eye_stays_until_it_is_flown), CASE(on_a_ring_it_looks_along_the_chord),
          CASE(a_bad_aim_names_its_cause))

// Walking, felling, the dungeon and the clock, driven through the scene's own controls with no picture.
#include "app/support/scene.h"
#include "base/vector.h"
#include "cli/start_target.h"
#include "scenes/forest/dungeon.h"
#include "viewer/land/land_scene.h"

enum { MOST_NEAR = 4096 };

static land_scene *start(viewer *r, const char *where, const char *save) {
    scene_options options = {
        .target = "forest", .at = parse_pos("26000ly,0,1e20"), .shift_at_m = NAN, .threads = 1, .quality = QUALITY_LOW};
    options.settings[LAND_SETTING_WALK] = where;
    options.settings[LAND_SETTING_SAVE] = save;
    vast_error error;
    if (!start_target(r, &options, &error) || !viewer_frame(r, 0.2, &(controls){0}, FRAME_SKIP, &error))
        fail_msg("%s", error.message);
    return r->scene;
}

static void hold(viewer *r, int key, double for_s) {
    controls input = {0};
    vast_error error;
    input.held[key] = input.pressed[key] = true;
    if (!viewer_frame(r, r->time_s + for_s, &input, FRAME_SKIP, &error))
        fail_msg("%s", error.message);
}

static void face(land_scene *f, const vast_pos *target, double pitch) {
    vast_dvec3 arm = vast_pos_diff(target, &f->walker.pos);
    f->eye.now.yaw = atan2(-arm.x, -arm.z);
    f->eye.now.pitch = pitch;
}

static double level_distance(const vast_pos *a, const vast_pos *b) {
    vast_dvec3 arm = vast_pos_diff(a, b);
    return hypot(arm.x, arm.z);
}

typedef struct survey {
    size_t count;
    uint64_t id_sum;
    vast_obstacle nearest;
} survey;

static survey trunks_round(const land_scene *f, vast_pos centre) {
    static vast_obstacle found[MOST_NEAR];
    survey s = {0};
    assert_ok(vast_foliage_obstacles(vast_land_foliage(f->land), &(vast_volume){centre, .radius_m = 35},
                                     VAST_QUERY_SOLID, found, MOST_NEAR, &s.count, NULL));
    assert_true(s.count > 5 && s.count <= MOST_NEAR);
    for (size_t i = 0; i < s.count; i++) {
        s.id_sum += found[i].id;
        if (!i || level_distance(&found[i].volume.pos, &centre) < level_distance(&s.nearest.volume.pos, &centre))
            s.nearest = found[i];
    }
    return s;
}

// Walks at a point for some seconds, and returns how near it came.
static double walk_at(viewer *r, const vast_pos *target) {
    land_scene *f = r->scene;
    double nearest_m = INFINITY;
    for (int step = 0; step < 150; step++) {
        face(f, target, 0);
        hold(r, 'w', 1.0 / 30);
        nearest_m = fmin(nearest_m, level_distance(target, &f->walker.pos));
    }
    return nearest_m;
}

TEST(a_flyer_that_alights_from_high_up_takes_no_step_until_the_finest_ground_is_there) {
    viewer r;
    vast_error error;
    vast_cell_key key;
    land_scene *f = start(&r, "woods", NULL);
    hold(&r, 'f', 0.1);
    f->eye.now.pos = f->eye.before.pos = moved(f->eye.now.pos, 0, 9000, 0);
    assert_does(viewer_frame(&r, r.time_s + 0.1, &(controls){0}, FRAME_WAIT, &error));
    assert_ok(vast_land_locate(f->land, VAST_GRID_TERRAIN, 0, &f->eye.now.pos, &key, NULL, NULL));
    assert_null(vast_land_find(f->land, &key));
    const vast_pos from = f->eye.now.pos;
    hold(&r, 'f', 0.1);
    vast_ground ground;
    assert_ok(vast_terrain_ground(vast_land_terrain(f->land), &f->walker.pos, &ground));
    assert_true(f->on_foot && vast_land_find(f->land, &key) && level_distance(&from, &f->walker.pos) < 0.05);
    assert_near(vast_pos_diff(&f->walker.pos, &f->options.at).y, ground.height_m, 0.1);
    viewer_stop(&r);
}

TEST(a_trunk_stops_the_walker_until_it_is_felled) {
    viewer r;
    land_scene *f = start(&r, "woods", NULL);
    vast_volume trunk = trunks_round(f, f->walker.pos).nearest.volume;
    assert_near(walk_at(&r, &trunk.pos), trunk.radius_m + 0.3, 0.06);
    vast_ground ground;
    assert_ok(vast_terrain_ground(vast_land_terrain(f->land), &f->walker.pos, &ground));
    assert_near(vast_pos_diff(&f->eye.now.pos, &f->options.at).y, ground.height_m + 1.7, 0.1);
    face(f, &trunk.pos, 0);
    hold(&r, KEY_MOUSE_LEFT, 0.1);
    assert_true(walk_at(&r, &trunk.pos) < 0.1);
    viewer_stop(&r);
}

// Within 5.5 m of a point: how far the ground is from level, or infinity if a plant stands there.
static double roughness_m(const land_scene *f, vast_pos middle) {
    vast_ground at_middle, ground;
    size_t plants;
    double worst_m = 0;
    assert_ok(vast_terrain_ground(vast_land_terrain(f->land), &middle, &at_middle));
    for (int i = 0; i < 12; i++) {
        const vast_pos rim = moved(middle, 5.5 * cos(i), 0, 5.5 * sin(i));
        assert_ok(vast_terrain_ground(vast_land_terrain(f->land), &rim, &ground));
        worst_m = fmax(worst_m, fabs(ground.height_m - at_middle.height_m));
    }
    const vast_volume plot = {middle, .half_m = {0, 20, 0}, .radius_m = 5};
    assert_ok(vast_foliage_obstacles(vast_land_foliage(f->land), &plot, VAST_QUERY_SOLID, NULL, 0, &plants, NULL));
    return plants ? INFINITY : worst_m;
}

TEST(a_plot_is_levelled_and_cleared_ahead_of_the_walker_and_outlives_a_restart) {
    enter_scratch_folder();
    viewer r;
    land_scene *f = start(&r, "woods", "plot.save");
    const vast_pos feet = f->walker.pos, middle = moved(feet, 0, 0, -12);
    assert_true(isinf(roughness_m(f, middle)));
    face(f, &middle, 0);
    hold(&r, 'l', 0.5);
    assert_near(roughness_m(f, middle), 0, 0.01);
    assert_near(vast_pos_diff(&f->walker.pos, &feet).y, 0, 0.01);
    viewer_stop(&r);

    assert_near(roughness_m(start(&r, "woods", "plot.save"), middle), 0, 0.01);
    viewer_stop(&r);
}

TEST(felling_and_planting_outlive_a_restart_in_a_save) {
    enter_scratch_folder();
    viewer r;
    land_scene *f = start(&r, "woods", "my forest.save");
    vast_pos centre = f->walker.pos;
    survey wild = trunks_round(f, centre);
    face(f, &wild.nearest.volume.pos, 0.2);
    hold(&r, KEY_MOUSE_LEFT, 0.1);
    assert_int_equal(trunks_round(f, centre).id_sum, wild.id_sum - wild.nearest.id);
    f->eye.now.pitch = -0.5;
    hold(&r, KEY_MOUSE_RIGHT, 0.1);
    survey tended = trunks_round(f, centre);
    assert_int_equal(tended.count, wild.count);
    assert_int_not_equal(tended.id_sum, wild.id_sum);
    viewer_stop(&r);

    assert_int_equal(trunks_round(start(&r, "woods", "my forest.save"), centre).id_sum, tended.id_sum);
    viewer_stop(&r);
    assert_int_equal(trunks_round(start(&r, "woods", NULL), centre).id_sum, wild.id_sum);
    viewer_stop(&r);
    vast_refuses(1, "world", "sim forest --seconds 0 --seed 5 --save 'my forest.save'");
}

TEST(the_crypt_is_loaded_near_its_door_entered_through_it_and_unloaded_after) {
    viewer r;
    land_scene *f = start(&r, "shore", NULL);
    const dungeon *d = f->extras_state;
    assert_null(d->crypt);
    f->walker.pos = moved(d->barrow.pos, 0, 1, 5);
    hold(&r, 'x', 1);
    assert_true(d->crypt && !d->inside);
    hold(&r, 'w', 4);
    assert_true(d->inside);
    // The far end of the nave stops it.
    hold(&r, 'w', 20);
    vast_dvec3 within = vast_pos_diff(&f->walker.pos, &d->crypt->pos);
    assert_true(within.z < -25 && within.z > -40 && fabs(within.y) < 1);
    hold(&r, 's', 13);
    assert_true(!d->inside && level_distance(&f->walker.pos, &d->barrow.pos) < 15);
    assert_true(f->eye.distance_m < 120);
    hold(&r, 's', 16);
    vast_cell_key key = vast_cell_key_named("crypt");
    assert_null(d->crypt);
    assert_int_equal(vast_streamer_find(d->streamer, &key, NULL), VAST_ERR_NOT_FOUND);
    viewer_stop(&r);
}

TEST(walking_and_felling_are_the_same_however_they_are_viewed) {
    enter_scratch_folder();
    assert_one_state_hash("forest --walk woods --fell 0.5 --day 10", 2);
    outcome run = vast("sim forest --walk woods --fell 0.5 --hour 23 --day 24 --seconds 4 --fps 2 --json");
    assert_near(figure(run, "hour"), 3, 1e-6);
    assert_near(figure(run, "distance_m"), 6.4, 1);
    assert_true(figure(run, "felled") >= 2 && figure(run, "planted") >= 2);
}

TEST(a_bad_setting_is_named) {
    enter_scratch_folder();
    write_text("notes.txt", "not a save");
    const char *const cases[][2] = {
        {"--hour 25", "--hour"}, {"--day 0", "--day"}, {"--walk moon", "--walk"}, {"--walk 1,1e30", "--walk"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        vast_refuses(2, cases[i][1], "sim forest --seconds 0 %s", cases[i][0]);
    vast_refuses(1, "notes.txt", "sim forest --seconds 0 --save notes.txt");
}

RUN_TESTS(CASE(a_flyer_that_alights_from_high_up_takes_no_step_until_the_finest_ground_is_there),
          CASE(a_trunk_stops_the_walker_until_it_is_felled), CASE(felling_and_planting_outlive_a_restart_in_a_save),
          CASE(a_plot_is_levelled_and_cleared_ahead_of_the_walker_and_outlives_a_restart),
          CASE(the_crypt_is_loaded_near_its_door_entered_through_it_and_unloaded_after),
          CASE(walking_and_felling_are_the_same_however_they_are_viewed), CASE(a_bad_setting_is_named))

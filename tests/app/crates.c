// Throwing crates on a land, through the scenes' own controls.
#include "app/support/scene.h"
#include "base/vector.h"
#include "cli/start_target.h"
#include "scenes/forest/village.h"
#include "scenes/voyage/voyage.h"
#include "viewer/land/land_scene.h"
#include "viewer/offscreen.h"

static const double HALF_M = 0.4;
static vast_error error;

static void hold(viewer *v, int key, double for_s) {
    controls input = {0};
    input.held[key] = input.pressed[key] = true;
    assert_does(viewer_frame(v, v->time_s + for_s, &input, FRAME_SKIP, &error));
}

static land_scene *start(viewer *v, scene_options options, const char *where) {
    options.shift_at_m = NAN;
    options.quality = QUALITY_LOW;
    options.settings[LAND_SETTING_WALK] = where;
    assert_does(start_target(v, &options, &error));
    hold(v, 0, 0.2);
    return v->scene;
}

static scene_options far_out(const char *target) {
    return (scene_options){.target = target, .at = parse_pos("26000ly,0,1e20"), .threads = 1};
}

static const crate *throw_and_wait(viewer *v, double for_s) {
    const crates *pool = &((land_scene *)v->scene)->crates.pool;
    const uint64_t before = pool->throws;
    hold(v, 't', for_s);
    assert_int_equal(pool->throws, before + 1);
    return &pool->items[before % MOST_CRATES];
}

static double height_of(const vast_land *land, const vast_pos *pos) {
    vast_pos flat;
    assert_ok(vast_surface_flatten(vast_land_surface(land), pos, &flat, NULL));
    return vast_fixed_to_double(flat.y);
}

static void assert_lies_on_the_ground(const vast_land *land, const crate *c) {
    vast_ground ground;
    assert_ok(vast_terrain_ground(vast_land_terrain(land), &c->now.pos, &ground));
    assert_near((height_of(land, &c->now.pos) - ground.height_m) / hypot(1, ground.slope), HALF_M, 0.03);
    assert_memory_equal(&c->now.pos, &c->before.pos, sizeof c->now.pos);
}

// Returns how far off it is, along the ground.
static double face(land_scene *s, const vast_pos *pos) {
    const vast_pos place = land_place_unbend(s->land, pos, &s->walker.pos, &(vast_dquat){0});
    const vast_dvec3 arm = vast_pos_diff(&place, &s->walker.pos);
    s->eye.now.yaw = atan2(-arm.x, -arm.z);
    return hypot(arm.x, arm.z);
}

static void walk_up_to(viewer *v, const vast_pos *pos, double within_m) {
    for (int step = 0; face(v->scene, pos) > within_m; step++) {
        assert_true(step < 300);
        hold(v, 'w', 1.0 / 30);
    }
}

TEST(a_crate_comes_to_rest_and_the_walker_pushes_it_and_stands_on_it) {
    vast("new ring --ring 300 --length 1km");
    const char *const targets[][2] = {{"forest", "village"}, {"ring", "2,-500"}};
    for (size_t i = 0; i < COUNT(targets); i++) {
        viewer v;
        land_scene *s = start(&v, far_out(targets[i][0]), targets[i][1]);
        assert_null(s->crates.pool.physics);
        // On the ring it goes over the seam.
        s->eye.now.yaw += i ? M_PI_2 : 0;
        const crate *c = throw_and_wait(&v, 5);
        assert_lies_on_the_ground(s->land, c);
        assert_true(face(s, &c->now.pos) > 5);

        const vast_pos lay = c->now.pos;
        walk_up_to(&v, &lay, 0.2);
        hold(&v, 0, 2);
        assert_true(vast_dvec3_length(vast_pos_diff(&c->now.pos, &lay)) > 0.45);
        assert_lies_on_the_ground(s->land, c);

        const double ground_m = vast_pos_diff(&s->walker.pos, &s->options.at).y;
        hold(&v, ' ', 0.1);
        walk_up_to(&v, &c->now.pos, 0.3);
        hold(&v, 0, 2);
        assert_near(vast_pos_diff(&s->walker.pos, &s->options.at).y - ground_m, 2 * HALF_M, 0.15);
        assert_lies_on_the_ground(s->land, c);
        viewer_stop(&v);
    }
}

TEST(a_crate_that_is_thrown_straight_up_comes_down_on_the_walker_and_not_through) {
    viewer v;
    land_scene *s = start(&v, far_out("forest"), "village");
    s->eye.now.pitch = M_PI_2;
    const crate *c = throw_and_wait(&v, 0.5);
    const vast_pos above = c->now.pos;
    s->walker.pos.x = above.x, s->walker.pos.z = above.z;
    double lowest_m = INFINITY;
    for (int tick = 0; tick < 240; tick++) {
        hold(&v, 0, TICK_S);
        const vast_dvec3 arm = vast_pos_diff(&c->now.pos, &s->walker.pos);
        lowest_m = hypot(arm.x, arm.z) < HALF_M ? fmin(lowest_m, arm.y) : lowest_m;
    }
    assert_near(lowest_m, 1.8 + 1.35 * HALF_M, 0.4 * HALF_M);
    viewer_stop(&v);
}

TEST(a_trunk_stops_a_crate_which_goes_on_when_the_tree_is_felled) {
    viewer v;
    land_scene *s = start(&v, far_out("forest"), "woods");
    vast_obstacle trunks[64], *stout = trunks;
    size_t count;
    assert_ok(vast_foliage_obstacles(vast_land_foliage(s->land), &(vast_volume){s->walker.pos, .radius_m = 12},
                                     VAST_QUERY_SOLID, trunks, COUNT(trunks), &count, NULL));
    for (size_t i = 0; i < count && i < COUNT(trunks); i++)
        stout = trunks[i].volume.radius_m > stout->volume.radius_m ? &trunks[i] : stout;
    const vast_pos trunk = stout->volume.pos;
    walk_up_to(&v, &trunk, 3.5);
    hold(&v, 0, 0.5);
    const double trunk_m = face(s, &trunk);
    const crate *c = throw_and_wait(&v, 0.7);
    assert_true(face(s, &c->now.pos) < trunk_m);

    hold(&v, 0, 4);
    face(s, &trunk);
    s->eye.now.pitch = 0.3;
    hold(&v, KEY_MOUSE_LEFT, 0.1);
    assert_int_equal(s->edits.felled, 1);
    c = throw_and_wait(&v, 0.7);
    assert_true(face(s, &c->now.pos) > trunk_m + 1);
    viewer_stop(&v);
}

TEST(a_crate_lies_on_a_cabin_and_on_the_barrow) {
    viewer v;
    land_scene *s = start(&v, far_out("forest"), "village");
    const village_plan *plan = village_of(&s->landscape);
    const vast_pos roofs[] = {moved(s->options.at, plan->cabins[0].at.x_m, plan->floors_m[0], plan->cabins[0].at.z_m),
                              moved(s->interior.door, 0, 0, -4)};
    throw_and_wait(&v, 0.1);
    for (size_t i = 0; i < COUNT(roofs); i++) {
        assert_does(crates_throw(&s->crates.pool, &(vast_body){.pos = moved(roofs[i], 0, 8, 0)}, &error));
        hold(&v, 0, 1.6);
        const double height_m = vast_pos_diff(&s->crates.pool.items[1 + i].now.pos, &roofs[i]).y;
        assert_true(height_m > 3 && height_m < 7);
    }
    viewer_stop(&v);
}

TEST(a_crate_floats_and_a_rings_end_keeps_it_in) {
    vast("new lake --ring 300 --length 1km --sea 5");
    viewer v;
    land_scene *s = start(&v, far_out("lake"), "100,-3");
    s->eye.now.yaw = M_PI;
    s->eye.now.pitch = 0.5;
    const crate *c = throw_and_wait(&v, 12);
    // Its buoyancy is 22 m/s² when it is all under, and gravity is weaker 5 m nearer the axis.
    assert_near(height_of(s->land, &c->now.pos), 5 + 2 * HALF_M * (0.5 - VAST_STANDARD_GRAVITY * 295 / 300 / 22), 0.01);
    assert_true(vast_pos_diff(&c->now.pos, &s->options.at).z < -HALF_M + 0.01);
    viewer_stop(&v);
}

TEST(the_oldest_crate_is_thrown_again_and_the_state_is_the_same_anywhere) {
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        viewer v;
        land_scene *s = start(&v, i ? far_out("forest") : (scene_options){.target = "forest"}, "shore");
        for (int thrown = 0; thrown < MOST_CRATES + 2; thrown++, s->eye.now.yaw += 0.7)
            throw_and_wait(&v, 0.1);
        assert_int_equal(s->crates.pool.count, MOST_CRATES);
        assert_true(s->crates.pool.items[1].age_ticks < s->crates.pool.items[2].age_ticks);
        hold(&v, 'w', 2);
        json_t *more = json_object();
        hashes[i] = v.kind->report(v.scene, more).state_hash;
        json_decref(more);
        viewer_stop(&v);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(a_crate_that_is_thrown_from_high_up_lands_after_the_flier_has_gone) {
    viewer v;
    land_scene *s = start(&v, far_out("forest"), "village");
    hold(&v, 'f', 0.1);
    s->eye.now.pos = moved(s->eye.now.pos, 0, 300, 0);
    s->eye.now.pitch = -M_PI_2;
    const crate *c = throw_and_wait(&v, 0.1);
    s->eye.now.pos = s->eye.before.pos = moved(s->eye.now.pos, 20000, 3000, 0);
    hold(&v, 0, 16);
    assert_lies_on_the_ground(s->land, c);
    viewer_stop(&v);
}

TEST(a_crate_lies_on_the_voyages_drum) {
    viewer v;
    scene_options options = {.target = "voyage", .shift_at_m = NAN, .threads = 1, .quality = QUALITY_LOW};
    assert_does(start_target(&v, &options, &error) && viewer_run_until(&v, 118, 1, FRAME_SKIP, &error));
    const voyage *trip = v.scene;
    assert_true(trip->on_foot);
    hold(&v, 0, 0.5);
    hold(&v, 't', 6);
    assert_int_equal(trip->inside.crates.pool.count, 1);
    assert_lies_on_the_ground(trip->inside.land, trip->inside.crates.pool.items);
    viewer_stop(&v);
}

TEST(the_key_throws_one_in_a_window) {
    window_start("forest --walk village");
    window_do("key w t sleep 1");
    assert_int_equal(figure(window_quit(), "crates"), 1);
}

static void remake_picture(viewer *v) {
    viewer_destroy_picture(v);
    assert_does(viewer_create_picture(v, QUALITY_LOW, &error));
}

static void shoot(viewer *v, const char *file) {
    assert_does(viewer_frame(v, v->time_s, &(controls){0}, FRAME_WAIT, &error) &&
                viewer_draw(v, 160, 90, false, &error) && render_target_save_png(&v->target, file, &error));
}

TEST(a_crate_is_drawn_with_a_shadow_that_follows_it_and_outlasts_the_picture) {
    headless *context;
    viewer v;
    assert_does(offscreen_open(&context, &error));
    land_scene *s = start(&v, (scene_options){.target = "forest", .threads = 2, .picture = true}, "village");
    s->eye.now.pitch = -0.4;
    const crate *c = throw_and_wait(&v, 5);
    walk_up_to(&v, &c->now.pos, 2.5);
    hold(&v, 0, 1);
    shoot(&v, "with.png");
    crate *lifted = s->crates.pool.items, kept = *lifted;
    lifted->now.pos = lifted->before.pos = moved(kept.now.pos, 0, 1000, 0);
    shoot(&v, "without.png");
    assert_true(share_that_differs("with.png", "without.png") > 0.03);
    // Low quality keeps its shadow maps from frame to frame, and a new picture has none to keep.
    remake_picture(&v);
    shoot(&v, "afresh.png");
    assert_near(share_that_differs("without.png", "afresh.png"), 0, 0.002);
    *lifted = kept;

    const vast_pos lay = c->now.pos;
    hold(&v, 0, 2);
    assert_lies_on_the_ground(s->land, c);
    assert_near(vast_dvec3_length(vast_pos_diff(&c->now.pos, &lay)), 0, 0.002);
    viewer_stop(&v);
    offscreen_close(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_crate_comes_to_rest_and_the_walker_pushes_it_and_stands_on_it),
        CASE(a_crate_that_is_thrown_straight_up_comes_down_on_the_walker_and_not_through),
        CASE(a_trunk_stops_a_crate_which_goes_on_when_the_tree_is_felled),
        CASE(a_crate_lies_on_a_cabin_and_on_the_barrow),
        CASE(a_crate_floats_and_a_rings_end_keeps_it_in),
        CASE(the_oldest_crate_is_thrown_again_and_the_state_is_the_same_anywhere),
        CASE(a_crate_that_is_thrown_from_high_up_lands_after_the_flier_has_gone),
        CASE(a_crate_lies_on_the_voyages_drum),
        CASE(the_key_throws_one_in_a_window),
        CASE(a_crate_is_drawn_with_a_shadow_that_follows_it_and_outlasts_the_picture)};
    enter_scratch_folder();
    return cmocka_run_group_tests(tests, NULL, NULL);
}

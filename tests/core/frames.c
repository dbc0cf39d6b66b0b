#include "support/test.h"

static const vast_frame root;
static const vast_fixed zero;

static vast_frames *new_frames(void) {
    vast_frames *frames;
    assert_ok(vast_frames_create(NULL, &frames, NULL));
    return frames;
}

static vast_frame add(vast_frames *frames, uint64_t key, vast_frame parent, vast_frame_motion motion) {
    vast_frame frame;
    motion.struct_size = sizeof motion;
    assert_ok(vast_frames_add(frames, key, parent, &motion, &frame, NULL));
    return frame;
}

static vast_body seen(const vast_frames *frames, vast_body body, vast_frame from, vast_fixed time) {
    assert_ok(vast_frames_transfer(frames, &body, from, time, &body, NULL));
    return body;
}

static vast_dvec3 metres(vast_pos pos) {
    return vast_pos_diff(&pos, &(vast_pos){0});
}

TEST(neighbours_stay_exact_however_far_the_root_is) {
    vast_frames *frames = new_frames();
    vast_frame star =
        add(frames, 1, root,
            (vast_frame_motion){
                .pos = parse_pos("1e27,26000ly,0"), .rotation = random_rotation(), .velocity = {2e5, 1, 3}});
    vast_frame a = add(frames, 2, star, (vast_frame_motion){.pos = parse_pos("1au,0,0"), .velocity = {7500, 0, 0}});
    vast_frame b =
        add(frames, 3, star, (vast_frame_motion){.pos = parse_pos("1au+10km,0,0"), .velocity = {7500, 0, 0}});
    for (int i = 0; i < 100; i++) {
        vast_body body = seen(frames, (vast_body){.frame = b}, a, seconds(random_between(0, 1e12)));
        assert_near(distance_between(metres(body.pos), (vast_dvec3){10000, 0, 0}), 0, 0);
        assert_near(body.velocity.x, 0, 0);
    }
    vast_frames_destroy(frames);
}

TEST(a_spin_follows_the_closed_form_and_does_not_age) {
    vast_frames *frames = new_frames();
    vast_frame earth = add(frames, 1, root, (vast_frame_motion){.spin_axis = {0, 2, 0}, .spin_period = seconds(86164)});
    vast_body town = {.frame = earth, .pos = parse_pos("6378km,0,0")};
    for (int i = 0; i < 200; i++) {
        double time = floor(random_between(0, 86164)), angle = 2 * M_PI * time / 86164;
        vast_body body = seen(frames, town, root, seconds(time + 86164e9));
        assert_near(distance_between(metres(body.pos), (vast_dvec3){6378e3 * cos(angle), 0, -6378e3 * sin(angle)}), 0,
                    1e-6);
        assert_near(distance_between(body.velocity, (vast_dvec3){0}), 2 * M_PI * 6378e3 / 86164, 1e-9);
    }
    vast_frames_destroy(frames);
}

TEST(a_body_comes_back_from_any_frame_as_it_was) {
    vast_frames *frames = new_frames();
    vast_frame all[20] = {root};
    for (size_t i = 1; i < COUNT(all); i++) {
        vast_dvec3 place = random_vector(1000);
        all[i] = add(frames, i, all[random_bits() % i],
                     (vast_frame_motion){.pos = moved((vast_pos){0}, place.x, place.y, place.z),
                                         .rotation = random_rotation(),
                                         .velocity = random_vector(10),
                                         .spin_axis = random_vector(1),
                                         .spin_period = seconds(random_between(10, 100))});
    }
    for (int i = 0; i < 500; i++) {
        vast_body body = {all[random_bits() % COUNT(all)], parse_pos("5,-7,11"), random_rotation(), random_vector(10),
                          random_vector(1)};
        vast_frame other = all[random_bits() % COUNT(all)];
        vast_body there = seen(frames, body, other, seconds(3)), back = seen(frames, there, body.frame, seconds(3));
        assert_near(distance_between(metres(back.pos), metres(body.pos)), 0, 1e-8);
        assert_near(distance_between(back.velocity, body.velocity), 0, 1e-8);
        assert_near(distance_between(back.spin, body.spin), 0, 1e-12);
        assert_near(distance_between(rotated(back.rotation, body.velocity), rotated(body.rotation, body.velocity)), 0,
                    1e-12);

        // The velocity there is the rate at which the position there changes.
        double step = 0x1p-14;
        vast_body before = body, after = body;
        before.pos = moved(body.pos, -body.velocity.x * step, -body.velocity.y * step, -body.velocity.z * step);
        after.pos = moved(body.pos, body.velocity.x * step, body.velocity.y * step, body.velocity.z * step);
        before = seen(frames, before, other, seconds(3 - step));
        after = seen(frames, after, other, seconds(3 + step));
        vast_dvec3 way = vast_pos_diff(&after.pos, &before.pos);
        assert_near(
            distance_between(there.velocity, (vast_dvec3){way.x / step / 2, way.y / step / 2, way.z / step / 2}), 0,
            1e-3);
    }
    vast_frames_destroy(frames);
}

TEST(stale_handles_cycles_repeated_keys_and_nans_are_refused) {
    vast_frames *frames = new_frames();
    vast_frame a = add(frames, 1, root, (vast_frame_motion){0}), b = add(frames, 2, a, (vast_frame_motion){0}), found;
    vast_frame_motion broken = {.struct_size = sizeof broken, .velocity.y = NAN};
    assert_int_equal(vast_frames_set(frames, a, b, NULL, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_frames_set(frames, b, a, &broken, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_frames_add(frames, 2, root, NULL, &found, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_frames_remove(frames, a, NULL), VAST_ERR_ARGUMENT);
    assert_ok(vast_frames_remove(frames, b, NULL));
    assert_int_equal(vast_frames_find(frames, 2, &found), VAST_ERR_NOT_FOUND);
    vast_frame c = add(frames, 2, a, (vast_frame_motion){0});
    assert_int_equal(vast_frames_transfer(frames, &(vast_body){.frame = b}, root, zero, &(vast_body){0}, NULL),
                     VAST_ERR_STALE);
    assert_ok(vast_frames_find(frames, 2, &found));
    assert_int_equal(found.bits, c.bits);
    uint64_t key;
    assert_ok(vast_frames_key(frames, c, &key, &found));
    assert_true(key == 2 && found.bits == a.bits);
    assert_int_equal(vast_frames_key(frames, b, &key, NULL), VAST_ERR_STALE);
    vast_frames_destroy(frames);
}

static vast_result build_tree(const vast_host *host) {
    vast_frames *frames = NULL;
    vast_view *view = NULL;
    vast_frame frame = root;
    vast_result result = vast_frames_create(host, &frames, NULL);
    for (uint64_t key = 1; key < 50 && result == VAST_OK; key++)
        result = vast_frames_add(frames, key, frame, NULL, &frame, NULL);
    if (result == VAST_OK)
        result =
            vast_view_create(&(vast_view_desc){sizeof(vast_view_desc), .host = host, .frames = frames}, &view, NULL);
    vast_view_destroy(view);
    vast_frames_destroy(frames);
    return result;
}

TEST(a_full_allocator_leaks_nothing) {
    sweep_allocations(build_tree);
}

RUN_TESTS(CASE(neighbours_stay_exact_however_far_the_root_is), CASE(a_spin_follows_the_closed_form_and_does_not_age),
          CASE(a_body_comes_back_from_any_frame_as_it_was),
          CASE(stale_handles_cycles_repeated_keys_and_nans_are_refused), CASE(a_full_allocator_leaks_nothing))

// The ways in which a view floats its origin, and the events that it raises.
#include "support/test.h"

#include <vast/space/body.h>

static const vast_fixed zero;

static vast_view *view_of(vast_view_desc desc) {
    vast_view *view;
    desc.struct_size = sizeof desc;
    assert_ok(vast_view_create(&desc, &view, NULL));
    return view;
}

static bool shifts_for(vast_view *view, float x, float y, float z) {
    vast_shift shift;
    assert_ok(vast_view_update_local(view, &(vast_vec3){x, y, z}, &shift, NULL));
    return shift.epochs;
}

static void assert_origin(const vast_view *view, vast_pos right) {
    assert_memory_equal(&vast_view_origin(view)->pos, &right, sizeof right);
}

TEST(a_box_reaches_into_its_corners) {
    vast_view *view = view_of((vast_view_desc){.follow = VAST_FOLLOW_BOX, .boundary = 50, .box.y = 20});
    assert_false(shifts_for(view, 49, -19, 49));
    assert_true(shifts_for(view, 0, -21, 0));
    assert_true(shifts_for(view, 51, 0, 0));
    assert_origin(view, parse_pos("51,-21,0"));
    vast_view_destroy(view);
}

TEST(sea_level_stays_put_even_off_the_snap_grid) {
    vast_origin start = {.pos = parse_pos("0,3,0"), .units_per_m = 1};
    vast_grid chunks = {.cell_m = {16, 16, 16}};
    vast_view *view =
        view_of((vast_view_desc){.origin = &start, .boundary = 50, .fixed_axes = VAST_AXIS_Y, .snap = &chunks});
    assert_false(shifts_for(view, 49, 9000, 0));
    assert_true(shifts_for(view, 57, 9000, -9));
    assert_origin(view, parse_pos("64,3,-16"));
    vast_view_destroy(view);
}

TEST(a_snapped_origin_shifts_only_when_its_corner_changes_however_far_out) {
    vast_origin start = {.pos = parse_pos("3e27,0,0"), .units_per_m = 1};
    vast_grid chunks = {.cell_m = {30, 30, 30}};
    vast_view *view = view_of((vast_view_desc){.origin = &start, .follow = VAST_FOLLOW_ALWAYS, .snap = &chunks});
    assert_false(shifts_for(view, 14, -14, 0));
    assert_true(shifts_for(view, -16, 0, 100));
    assert_origin(view, parse_pos("3e27-30,0,90"));
    vast_view_destroy(view);
}

TEST(chunk_plus_offset_goes_there_and_back_at_any_size) {
    const double sizes[] = {0.1, 16, 1000.5, 9.4607e15};
    for (int i = 0; i < 400; i++) {
        double size = sizes[i % 4];
        vast_grid grid = {parse_pos("-5,1au,0"), {size, size, size}};
        vast_dvec3 far = random_vector(size * 1e9), offset;
        vast_pos pos = moved(moved(grid.origin, far.x, far.y, far.z), 0.001, 0.002, 0.003), back;
        vast_cell_key key = {0};
        assert_ok(vast_grid_locate(&grid, 0, &pos, &key, &offset));
        assert_near((double)key.x, far.x / size, 5);
        assert_true(offset.x >= 0 && offset.x <= size);
        assert_ok(vast_grid_position(&grid, &key, &offset, &back));
        assert_near(distance_between(vast_pos_diff(&back, &pos), (vast_dvec3){0}), 0, size < 2e6 ? 0 : size * 0x1p-52);
    }
}

TEST(a_view_that_never_follows_shifts_on_request) {
    vast_view *view = view_of((vast_view_desc){.follow = VAST_FOLLOW_NEVER});
    assert_false(shifts_for(view, 1e20f, 0, 0));
    vast_body focus = {.pos = parse_pos("1,2,3mm")};
    assert_ok(vast_view_centre(view, &focus, zero, NULL, NULL));
    assert_origin(view, focus.pos);
    vast_view_destroy(view);
}

TEST(a_craft_at_8_km_a_second_is_slow_and_seldom_shifts) {
    vast_view *view = view_of((vast_view_desc){.speed_boundary = 50});
    for (int tick = 0; tick < 640; tick++) {
        double t = tick / 64.0;
        vast_body craft = {.pos = moved((vast_pos){0}, 8000 * t + 6 * t * t, 0, 0), .velocity.x = 8000 + 12 * t};
        vast_local seen;
        assert_ok(vast_view_update(view, &craft, seconds(t), NULL, NULL));
        assert_ok(vast_body_to_view(NULL, &craft, vast_view_origin(view), &seen, NULL));
        assert_true(fabs(seen.velocity.x) <= 50 && fabs(seen.pos.x) < 300);
    }
    assert_int_equal(vast_view_origin(view)->epoch, 3);
    vast_view_destroy(view);
}

TEST(after_a_million_shifts_neighbours_are_as_far_apart_to_the_bit) {
    vast_view *view = view_of((vast_view_desc){.follow = VAST_FOLLOW_ALWAYS});
    vast_pos first = parse_pos("26000ly,0,0"), second = moved(first, 0.1, 0.2, 0.3);
    vast_dvec3 apart = vast_pos_diff(&second, &first);
    for (int i = 0; i < 1000000; i++) {
        vast_dvec3 step = random_vector(1000);
        first = moved(first, step.x, step.y, step.z);
        second = moved(second, step.x, step.y, step.z);
        assert_ok(vast_view_update(view, &(vast_body){.pos = first}, zero, NULL, NULL));
    }
    vast_dvec3 seen = vast_origin_to_view(vast_view_origin(view), &second);
    assert_int_equal(vast_view_origin(view)->epoch, 1000000);
    assert_memory_equal(&seen, &apart, sizeof apart);
    vast_view_destroy(view);
}

TEST(each_player_has_an_origin_and_a_stale_frame_changes_none) {
    vast_frames *frames;
    vast_frame ship;
    vast_frame_motion motion = {.struct_size = sizeof motion, .pos = parse_pos("1Mly,0,0"), .velocity.z = 100};
    assert_ok(vast_frames_create(NULL, &frames, NULL));
    assert_ok(vast_frames_add(frames, 7, (vast_frame){0}, &motion, &ship, NULL));
    vast_view *aboard =
        view_of((vast_view_desc){.frames = frames, .origin = &(vast_origin){.frame = ship, .units_per_m = 1}});
    vast_view *outside = view_of((vast_view_desc){.frames = frames});
    vast_body player = {.frame = ship};
    assert_ok(vast_view_update(aboard, &player, seconds(60), NULL, NULL));
    assert_ok(vast_view_update(outside, &player, seconds(60), NULL, NULL));
    assert_int_equal(vast_view_origin(aboard)->epoch, 0);
    assert_ok(vast_frames_remove(frames, ship, NULL));
    assert_int_equal(vast_view_update(outside, &player, seconds(99), NULL, NULL), VAST_ERR_STALE);
    assert_int_equal(vast_view_update_local(outside, &(vast_vec3){NAN, 0, 0}, NULL, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_view_move(outside, &(vast_origin){.units_per_m = 0}, zero, NULL, NULL), VAST_ERR_ARGUMENT);
    assert_origin(outside, parse_pos("1Mly,0,6000"));
    vast_view_destroy(aboard);
    vast_view_destroy(outside);
    vast_frames_destroy(frames);
}

// Each subscriber is a letter, which it writes down when called.
static struct {
    vast_view *view;
    vast_subscription subscriptions[26];
    char heard[32];
} script;

static void listen(void *user, const vast_shift *shift);

static void subscribe(const char *letter, int32_t order) {
    assert_ok(
        vast_view_subscribe(script.view, order, listen, (void *)letter, &script.subscriptions[*letter - 'a'], NULL));
}

static void listen(void *user, const vast_shift *shift) {
    char letter = *(const char *)user;
    script.heard[strlen(script.heard)] = letter;
    assert_near(shift->offset.x, -2000, 0);
    assert_int_equal(vast_view_update_local(script.view, &(vast_vec3){5000, 0, 0}, NULL, NULL), VAST_ERR_ARGUMENT);
    if (letter != 'c')
        return;
    for (const char *gone = "acd"; *gone; gone++)
        assert_ok(vast_view_unsubscribe(script.view, script.subscriptions[*gone - 'a']));
    subscribe("x", -9);
    for (int i = 0; i < 3; i++)
        subscribe("y", 9);
}

TEST(subscribers_go_in_order_and_may_come_and_go_inside_a_callback) {
    script.view = view_of((vast_view_desc){0});
    subscribe("e", 5);
    subscribe("b", 0);
    subscribe("c", 0);
    subscribe("d", 0);
    subscribe("a", -1);
    assert_false(shifts_for(script.view, 1, 0, 0));
    assert_true(shifts_for(script.view, 2000, 0, 0));
    assert_string_equal(script.heard, "abce");
    assert_true(shifts_for(script.view, 2000, 0, 0));
    assert_string_equal(script.heard, "abcexbeyyy");
    assert_int_equal(vast_view_unsubscribe(script.view, script.subscriptions[0]), VAST_ERR_STALE);
    vast_view_destroy(script.view);
}

static vast_result subscribe_many(const vast_host *host) {
    vast_view *view = NULL;
    vast_result result =
        vast_view_create(&(vast_view_desc){.struct_size = sizeof(vast_view_desc), .host = host}, &view, NULL);
    for (int i = 0; i < 40 && result == VAST_OK; i++)
        result = vast_view_subscribe(view, i, listen, NULL, NULL, NULL);
    vast_view_destroy(view);
    return result;
}

TEST(bad_policies_and_refused_memory_are_errors) {
    vast_view_desc bad[] = {{.box.x = -1},
                            {.speed_boundary = NAN},
                            {.fixed_axes = 8},
                            {.follow = 4},
                            {.snap = &(vast_grid){.cell_m.x = -1}}};
    for (size_t i = 0; i < COUNT(bad); i++) {
        vast_view *view;
        bad[i].struct_size = sizeof *bad;
        assert_int_equal(vast_view_create(&bad[i], &view, NULL), VAST_ERR_ARGUMENT);
    }
    sweep_allocations(subscribe_many);
}

RUN_TESTS(CASE(a_box_reaches_into_its_corners), CASE(sea_level_stays_put_even_off_the_snap_grid),
          CASE(a_snapped_origin_shifts_only_when_its_corner_changes_however_far_out),
          CASE(chunk_plus_offset_goes_there_and_back_at_any_size), CASE(a_view_that_never_follows_shifts_on_request),
          CASE(a_craft_at_8_km_a_second_is_slow_and_seldom_shifts),
          CASE(after_a_million_shifts_neighbours_are_as_far_apart_to_the_bit),
          CASE(each_player_has_an_origin_and_a_stale_frame_changes_none),
          CASE(subscribers_go_in_order_and_may_come_and_go_inside_a_callback),
          CASE(bad_policies_and_refused_memory_are_errors))

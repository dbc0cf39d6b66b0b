#include "support/test.h"

static const vast_stream_layer flat = {.struct_size = sizeof flat,
                                       .grid.cell_m = {100, 0, 100},
                                       .grid.id = 1,
                                       .load_radius_m = 250,
                                       .unload_radius_m = 400,
                                       .cell_bytes = 10};

static vast_streamer *create(vast_streamer_desc desc) {
    vast_streamer *streamer;
    desc.struct_size = sizeof desc;
    if (!desc.layers)
        desc.layers = &flat, desc.layer_count = 1;
    assert_ok(vast_streamer_create(&desc, &streamer, NULL));
    return streamer;
}

static vast_observer at(double x, double y, double z) {
    return (vast_observer){.struct_size = sizeof(vast_observer), .pos = moved((vast_pos){0}, x, y, z)};
}

static vast_stream_tasks update(vast_streamer *streamer, vast_observer observer, double elapsed_s) {
    vast_stream_tasks tasks;
    assert_ok(vast_streamer_update(streamer, &observer, 1, elapsed_s, &tasks, NULL));
    return tasks;
}

// Finishes every load at once until nothing is left to do, and returns how many tasks there were.
static size_t settle(vast_streamer *streamer, const vast_observer *observers, size_t count) {
    vast_stream_tasks tasks;
    size_t total = 0;
    do {
        assert_ok(vast_streamer_update(streamer, observers, count, 0, &tasks, NULL));
        for (size_t i = 0; i < tasks.count; i++)
            if (tasks.items[i].kind == VAST_TASK_LOAD)
                assert_ok(vast_streamer_finish(streamer, &tasks.items[i], 10, streamer));
        total += tasks.count;
        assert_true(total < 100000);
    } while (tasks.count);
    return total;
}

static vast_stream_status status_of(const vast_streamer *streamer, const vast_observer *around, double radius_m) {
    vast_stream_status status = {.struct_size = sizeof status};
    assert_ok(vast_streamer_status(streamer, around, radius_m, &status, NULL));
    return status;
}

static double gap(double place, int64_t index, double size) {
    return size > 0 ? fmax(0, fabs(place - ((double)index + 0.5) * size) - size / 2) : 0;
}

static double distance_to(const vast_stream_layer *layer, const vast_cell_key *key, const vast_observer *observer) {
    vast_dvec3 p = vast_pos_diff(&observer->pos, &layer->grid.origin), size = layer->grid.cell_m;
    double times = 1 << layer->level;
    return hypot(hypot(gap(p.x, key->x, size.x * times), gap(p.y, key->y, size.y * times)),
                 gap(p.z, key->z, size.z * times));
}

TEST(cells_of_several_grids_load_and_unload_at_their_radii_around_several_observers) {
    vast_pos far = parse_pos("1e26,26000ly,-5");
    vast_stream_layer layers[2] = {flat, {sizeof flat, {far, {70, 55.5, 90}, 2}, 1, 200, 260, 10, NULL}};
    layers[0].grid.origin = far;
    vast_streamer *streamer = create((vast_streamer_desc){.layers = layers, .layer_count = 2});
    vast_observer observers[2] = {at(0, 0, 0), at(0, 0, 0)};
    for (int round = 0; round < 60; round++) {
        vast_dvec3 place = random_vector(400);
        observers[round % 2].pos = moved(far, place.x, place.y, place.z);
        if (round == 0)
            continue;
        settle(streamer, observers, 2);
        for (const vast_stream_layer *layer = layers; layer < layers + 2; layer++)
            for (int i = 0; i < 20 * 20 * (layer->level ? 20 : 1); i++) {
                vast_cell_key key = {layer->grid.id, layer->level, i % 20 - 10, layer->level ? i / 400 - 10 : 0,
                                     i / 20 % 20 - 10};
                double distance =
                    fmin(distance_to(layer, &key, &observers[0]), distance_to(layer, &key, &observers[1]));
                if (distance < layer->load_radius_m)
                    assert_ok(vast_streamer_find(streamer, &key, NULL));
                if (distance > layer->unload_radius_m)
                    assert_int_equal(vast_streamer_find(streamer, &key, NULL), VAST_ERR_NOT_FOUND);
            }
    }
    settle(streamer, NULL, 0);
    assert_int_equal(status_of(streamer, NULL, 0).bytes, 0);
    vast_streamer_destroy(streamer);
}

TEST(pacing_across_a_border_loads_nothing_twice) {
    vast_streamer *streamer = create((vast_streamer_desc){0});
    for (int i = 0; i < 20; i++) {
        vast_observer observer = at(i % 2 ? 60 : -60, 0, 0);
        assert_int_equal(settle(streamer, &observer, 1) > 0, i < 2);
    }
    vast_streamer_destroy(streamer);
}

TEST(the_nearest_load_first_and_ahead_before_behind) {
    vast_streamer *streamer = create((vast_streamer_desc){.max_loads = 100});
    vast_observer observer = at(50, 0, 50);
    vast_stream_tasks tasks = update(streamer, observer, 0);
    assert_true(tasks.count > 20);
    for (size_t i = 1; i < tasks.count; i++)
        assert_true(distance_to(&flat, &tasks.items[i - 1].key, &observer) <=
                    distance_to(&flat, &tasks.items[i].key, &observer) + 1e-3);
    observer = at(10050, 0, 50);
    observer.velocity.z = -100;
    tasks = update(streamer, observer, 0);
    size_t ahead = 0, behind = 0;
    for (size_t i = 0; i < tasks.count; i++) {
        if (tasks.items[i].key.x == 100 && tasks.items[i].key.z == -2)
            ahead = i;
        if (tasks.items[i].key.x == 100 && tasks.items[i].key.z == 2)
            behind = i;
    }
    assert_in_range(ahead, 1, behind - 1);
    vast_streamer_destroy(streamer);
}

TEST(a_budget_keeps_the_nearest) {
    vast_streamer *streamer = create((vast_streamer_desc){.budget_bytes = 90});
    for (int x = 0; x < 5; x++) {
        vast_observer observer = at(x * 100 + 50, 0, 50);
        settle(streamer, &observer, 1);
        assert_int_equal(status_of(streamer, NULL, 0).bytes, 90);
        assert_true(status_of(streamer, NULL, 0).over_budget > 0);
        for (int i = 0; i < 9; i++)
            assert_ok(vast_streamer_find(streamer, &(vast_cell_key){1, 0, x + i % 3 - 1, 0, i / 3 - 1}, NULL));
    }
    vast_streamer_destroy(streamer);
}

TEST(a_teleport_cancels_old_loads_and_can_wait_for_its_own) {
    vast_streamer *streamer = create((vast_streamer_desc){.max_loads = 1});
    vast_stream_task old = update(streamer, at(0, 0, 0), 0).items[0];
    vast_observer there = at(9e20, 0, -9e20);
    vast_stream_tasks tasks = update(streamer, there, 0);
    assert_int_equal(tasks.count, 2);
    assert_int_equal(tasks.items[0].kind, VAST_TASK_CANCEL);
    assert_int_equal(tasks.items[0].ticket, old.ticket);
    assert_int_equal(vast_streamer_finish(streamer, &old, 10, NULL), VAST_ERR_STALE);
    assert_true(status_of(streamer, &there, 100).pending >= 4);
    assert_ok(vast_streamer_finish(streamer, &tasks.items[1], 10, NULL));
    settle(streamer, &there, 1);
    assert_int_equal(status_of(streamer, &there, 100).pending, 0);
    vast_streamer_destroy(streamer);
}

TEST(a_failed_cell_is_reported_and_retried_while_the_rest_goes_on) {
    vast_streamer *streamer = create((vast_streamer_desc){.max_loads = 1});
    vast_observer observer = at(50, 0, 50);
    vast_stream_task bad = update(streamer, observer, 0).items[0];
    assert_ok(vast_streamer_fail(streamer, &bad));
    assert_true(settle(streamer, &observer, 1) > 20);
    assert_int_equal(status_of(streamer, NULL, 0).failed, 1);
    assert_int_equal(status_of(streamer, NULL, 0).pending, 0);
    assert_int_equal(update(streamer, observer, 0.4).count, 0);
    vast_stream_tasks retry = update(streamer, observer, 0.2);
    assert_int_equal(retry.count, 1);
    assert_memory_equal(&retry.items[0].key, &bad.key, sizeof bad.key);
    assert_int_equal(retry.items[0].failures, 1);
    assert_ok(vast_streamer_finish(streamer, &retry.items[0], 10, NULL));
    assert_int_equal(status_of(streamer, NULL, 0).failed, 0);
    vast_streamer_destroy(streamer);
}

TEST(a_cell_that_stands_alone_stays_while_pinned) {
    vast_streamer *streamer = create((vast_streamer_desc){0});
    vast_cell_key dungeon = {.grid = 9, .x = 42};
    void *data;
    assert_ok(vast_streamer_pin(streamer, &dungeon, NULL));
    assert_int_equal(settle(streamer, NULL, 0), 1);
    assert_ok(vast_streamer_find(streamer, &dungeon, &data));
    assert_ptr_equal(data, streamer);
    assert_ok(vast_streamer_unpin(streamer, &dungeon));
    assert_int_equal(settle(streamer, NULL, 0), 1);
    assert_int_equal(vast_streamer_find(streamer, &dungeon, NULL), VAST_ERR_NOT_FOUND);
    vast_streamer_destroy(streamer);
}

TEST(a_nan_or_a_vast_radius_is_refused) {
    vast_streamer *streamer = create((vast_streamer_desc){0});
    vast_observer observer = at(0, 0, 0);
    observer.velocity.x = NAN;
    assert_int_equal(vast_streamer_update(streamer, &observer, 1, 0, &(vast_stream_tasks){0}, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(status_of(streamer, NULL, 0).pending, 0);
    vast_streamer_destroy(streamer);
    vast_stream_layer wide = flat;
    wide.load_radius_m = wide.unload_radius_m = 1e9;
    assert_int_equal(
        vast_streamer_create(&(vast_streamer_desc){sizeof(vast_streamer_desc), .layers = &wide, .layer_count = 1},
                             &streamer, NULL),
        VAST_ERR_LIMIT);
}

RUN_TESTS(CASE(cells_of_several_grids_load_and_unload_at_their_radii_around_several_observers),
          CASE(pacing_across_a_border_loads_nothing_twice), CASE(the_nearest_load_first_and_ahead_before_behind),
          CASE(a_budget_keeps_the_nearest), CASE(a_teleport_cancels_old_loads_and_can_wait_for_its_own),
          CASE(a_failed_cell_is_reported_and_retried_while_the_rest_goes_on),
          CASE(a_cell_that_stands_alone_stays_while_pinned), CASE(a_nan_or_a_vast_radius_is_refused))

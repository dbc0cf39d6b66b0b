// A land that has less memory than it wants, and filling one.
#include "support/land.h"

static const vast_species tree = {.struct_size = sizeof tree, .radius_m = 1};
static const vast_scatter_rule rule = {.struct_size = sizeof rule, .key = 9, .per_hectare = 30};

typedef struct level_land {
    vast_land *land;
    vast_loader *loader;
} level_land;

static level_land start(vast_land_desc desc, const vast_land_source *source) {
    level_land l;
    desc.struct_size = sizeof desc;
    desc.species = &tree;
    desc.species_count = 1;
    assert_ok(vast_land_create(&desc, &l.land, NULL));
    assert_ok(vast_loader_create(l.land, source, &l.loader, NULL));
    return l;
}

static void stop(level_land l) {
    vast_loader_destroy(l.loader);
    vast_land_destroy(l.land);
}

static vast_stream_status status_of(level_land l) {
    vast_stream_status status = {.struct_size = sizeof status};
    assert_ok(vast_land_status(l.land, NULL, 0, &status, NULL));
    return status;
}

static uint32_t level_drawn_under(level_land l, vast_pos pos) {
    vast_terrain_eye *eye;
    vast_tile_draws draws;
    assert_ok(vast_terrain_eye_create(vast_land_terrain(l.land), &eye, NULL));
    assert_ok(vast_terrain_eye_select(
        eye, &(vast_camera){sizeof(vast_camera), &(vast_origin){.pos = pos, .units_per_m = 1}}, &draws, NULL));
    uint32_t level = UINT32_MAX;
    for (size_t i = 0; i < draws.count; i++) {
        vast_dvec3 at = vast_pos_diff(&pos, &draws.items[i].corner);
        double width = 256 << draws.items[i].key.level;
        if (at.x >= 0 && at.x < width && at.z >= 0 && at.z < width)
            level = draws.items[i].key.level;
    }
    vast_terrain_eye_destroy(eye);
    return level;
}

TEST(the_ground_underfoot_is_the_last_to_give_way) {
    level_land ample = start((vast_land_desc){.rules = &rule, .rule_count = 1}, NULL);
    assert_ok(load_land_around(ample.land, ample.loader, (vast_pos){0}));
    uint64_t demand = status_of(ample).bytes;
    stop(ample);
    // The last is the 36 tiles of each of 8 levels that the manual says are needed at most.
    const uint64_t budgets[] = {demand / 10 * 9, demand / 10 * 7, UINT64_C(36) * 8 * 5100};
    for (size_t i = 0; i < COUNT(budgets); i++) {
        const uint64_t budget = budgets[i];
        level_land l = start((vast_land_desc){.rules = &rule, .rule_count = 1, .budget_bytes = budget}, NULL);
        // It jumps and then strolls, so that cells which hold memory compete too.
        vast_pos pos = {0};
        int short_of_room = 0;
        for (int step = 0; step < 24; step++) {
            double reach = step % 4 ? 300 : 50000;
            pos = moved(pos, random_between(-reach, reach), 0, random_between(-reach, reach));
            assert_ok(load_land_around(l.land, l.loader, pos));
            assert_int_equal(level_drawn_under(l, pos), 0);
            assert_true(status_of(l).bytes <= budget);
            short_of_room += status_of(l).over_budget > 0;
        }
        assert_true(short_of_room >= 6);
        stop(l);
    }
}

static void assert_no_churn(uint64_t budget_bytes) {
    vast_stream_tasks tasks;
    level_land l = start((vast_land_desc){.budget_bytes = budget_bytes}, NULL);
    for (int i = 0; i < 6; i++) {
        const vast_observer observer = {sizeof observer, moved((vast_pos){0}, i % 2 ? 1 : -1, 0, 100)};
        if (i < 2)
            assert_ok(vast_land_fill(l.land, l.loader, &observer, 1, NULL));
        assert_ok(vast_land_update(l.land, &observer, 1, 1, &tasks, NULL));
        assert_int_equal(tasks.count, 0);
    }
    assert_true(status_of(l).over_budget > 0);
    stop(l);
}

// Which cell is the last to fit depends on the budget.
TEST(an_observer_that_wobbles_over_a_border_of_every_level_unloads_nothing) {
    for (uint64_t budget_bytes = 1500000; budget_bytes < 2300000; budget_bytes += 47001)
        assert_no_churn(budget_bytes);
}

static const vast_land *watched;
static size_t most_bytes, loads, far_loads;

// Each cell has plants that the land cannot foresee. It notes how the fill is going as each one loads.
static vast_result crowded_cell(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    (void)user, (void)key, (void)error;
    static vast_placement plants[500];
    for (size_t i = 0; i < COUNT(plants); i++)
        plants[i].id = i;
    *placed = (vast_placed){plants, COUNT(plants)};
    vast_stream_status status = {.struct_size = sizeof status};
    assert_ok(vast_land_status(watched, NULL, 0, &status, NULL));
    most_bytes = status.bytes > most_bytes ? (size_t)status.bytes : most_bytes;
    loads++;
    return VAST_OK;
}

TEST(a_fill_stays_near_its_budget_when_cells_cost_more_than_was_foreseen) {
    enum { BUDGET = 400000 };
    const vast_layout layout = {.struct_size = sizeof layout, .levels = 1};
    level_land l =
        start((vast_land_desc){.layout = &layout, .horizon_m = 1, .plant_radius_m = 2500, .budget_bytes = BUDGET},
              &(vast_land_source){sizeof(vast_land_source), .placed = crowded_cell});
    watched = l.land;
    assert_ok(load_land_around(l.land, l.loader, (vast_pos){0}));
    assert_true(loads > 100 && most_bytes < BUDGET * 1.2 && status_of(l).bytes <= BUDGET);
    stop(l);
}

// The first load moves the observer far away, which the fill sees only when it ranks the cells again.
static vast_observer *spied;

static vast_result move_observer(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    (void)user, (void)placed, (void)error;
    spied->pos = moved((vast_pos){0}, 1e6, 0, 0);
    loads += key->x < 100;
    far_loads += key->x >= 100;
    return VAST_OK;
}

TEST(a_fill_ranks_the_cells_once_for_all_its_loads) {
    level_land plain = start((vast_land_desc){.horizon_m = 1}, NULL);
    vast_observer observer = {sizeof observer, .ignored_layers = 0xff};
    assert_ok(vast_land_fill(plain.land, plain.loader, &observer, 1, NULL));
    level_land l =
        start((vast_land_desc){.horizon_m = 1}, &(vast_land_source){sizeof(vast_land_source), .placed = move_observer});
    spied = &observer;
    loads = 0;
    assert_ok(vast_land_fill(l.land, l.loader, &observer, 1, NULL));
    assert_true(loads > 50 && far_loads > 50);
    assert_int_equal(loads, status_of(plain).loaded);
    stop(plain);
    stop(l);
}

static vast_result crowd_and_move_observer(void *user, const vast_cell_key *key, vast_placed *placed,
                                           vast_error *error) {
    spied->pos = moved((vast_pos){0}, 1e6, 0, 0);
    return key->x < 100 ? crowded_cell(user, key, placed, error) : VAST_OK;
}

TEST(a_fill_ranks_the_cells_once_to_learn_their_costs_however_far_they_pass_the_budget) {
    const vast_layout layout = {.struct_size = sizeof layout, .levels = 1};
    vast_land_desc desc = {.layout = &layout, .horizon_m = 1, .plant_radius_m = 2500};
    vast_observer observer = {sizeof observer, .ignored_layers = 1};
    level_land plain = start(desc, NULL);
    assert_ok(vast_land_fill(plain.land, plain.loader, &observer, 1, NULL));
    desc.budget_bytes = 400000;
    level_land l = start(desc, &(vast_land_source){sizeof(vast_land_source), .placed = crowd_and_move_observer});
    watched = l.land;
    spied = &observer;
    loads = 0;
    assert_ok(vast_land_fill(l.land, l.loader, &observer, 1, NULL));
    assert_int_equal(loads, status_of(plain).loaded);
    stop(plain);
    stop(l);
}

TEST(each_user_of_a_cell_that_a_fill_unloads_comes_back_with_the_next_update) {
    static char users[4096];
    size_t given = 0;
    vast_stream_tasks tasks;
    void *found;
    level_land l = start((vast_land_desc){.horizon_m = 1}, NULL);
    do {
        assert_ok(vast_land_update(l.land, &(vast_observer){sizeof(vast_observer)}, 1, 0, &tasks, NULL));
        for (const vast_stream_task *task = tasks.items; task < tasks.items + tasks.count; task++, given++) {
            vast_land_cell *cell;
            assert_ok(vast_loader_load(l.loader, &task->key, &cell, NULL));
            assert_ok(vast_land_finish(l.land, task, cell, &users[given], NULL));
            assert_ok(vast_streamer_find(vast_land_streamer(l.land), &task->key, &found));
            assert_ptr_equal(found, &users[given]);
        }
    } while (tasks.count);
    assert_ok(load_land_around(l.land, l.loader, moved((vast_pos){0}, 700, 0, 0)));
    assert_ok(load_land_around(l.land, l.loader, moved((vast_pos){0}, 1e7, 0, 0)));
    for (int i = 0; i < 2; i++) {
        assert_ok(vast_land_update(l.land, NULL, 0, 0, &tasks, NULL));
        for (const vast_stream_task *task = tasks.items; task < tasks.items + tasks.count; task++)
            if (task->kind == VAST_TASK_UNLOAD && task->data)
                ++*(char *)task->data;
    }
    assert_true(given > 100);
    for (size_t i = 0; i < given; i++)
        assert_int_equal(users[i], 1);
    stop(l);
}

RUN_TESTS(CASE(the_ground_underfoot_is_the_last_to_give_way),
          CASE(an_observer_that_wobbles_over_a_border_of_every_level_unloads_nothing),
          CASE(a_fill_stays_near_its_budget_when_cells_cost_more_than_was_foreseen),
          CASE(a_fill_ranks_the_cells_once_for_all_its_loads),
          CASE(a_fill_ranks_the_cells_once_to_learn_their_costs_however_far_they_pass_the_budget),
          CASE(each_user_of_a_cell_that_a_fill_unloads_comes_back_with_the_next_update))

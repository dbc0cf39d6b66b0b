// A land's loading, with no jobs and with jobs that the test runs, loses or refuses. tests/app/threads_loading.c has
// real threads.
#include "support/test.h"

enum { MOST_JOBS = 64, SOURCES = 3 };

typedef struct game {
    vast_land *land;
    vast_loading *loading;
    vast_observer player;
    double now_s;
    size_t reads, prepared, discarded, added, removed, failed;
    uint32_t failures_in_a_row;
    vast_error failure;
    vast_cell_key first_added;

    vast_result west;      // What the source gives for tiles of level 0 west of zero,
    vast_result preparing; // and what preparing a cell of plants does.
    bool refuses_jobs;
    void (*job)(void *context);
    void *context;
    size_t jobs;
} game;

static vast_result slope(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    game *g = user;
    g->reads++;
    if (g->west && key->level == 0 && key->x < 0) {
        strcpy(error->message, "the west is closed");
        return g->west;
    }
    for (int i = 0; i < VAST_TILE_SAMPLES; i++)
        heights[i] = (float)((key->x * VAST_TILE_QUADS + i % VAST_TILE_SIDE - 1) * (1 << key->level)) / 8;
    return VAST_OK;
}

// Each cell takes a millisecond.
static vast_result prepare(void *user, size_t source, const vast_land_cell *cell, void **data, vast_error *error) {
    (void)error;
    game *g = user;
    assert_true(source < SOURCES && !*data);
    g->now_s += 0.001;
    if (g->preparing && !cell->heights)
        return g->preparing;
    g->prepared++;
    *data = memcpy(malloc(sizeof cell->key), &cell->key, sizeof cell->key);
    return VAST_OK;
}

static void discard(void *user, void *data) {
    ((game *)user)->discarded++;
    free(data);
}

static void added(void *user, const vast_land_cell *cell, void *data) {
    game *g = user;
    void *found;
    assert_ok(vast_streamer_find(vast_land_streamer(g->land), &cell->key, &found));
    assert_true(found == data && !memcmp(data, &cell->key, sizeof cell->key));
    if (!g->added++)
        g->first_added = cell->key;
}

static void removed(void *user, const vast_cell_key *key, void *data) {
    ((game *)user)->removed++;
    assert_memory_equal(data, key, sizeof *key);
    free(data);
}

static void failed(void *user, const vast_cell_key *key, uint32_t failures, const vast_error *error) {
    (void)key;
    game *g = user;
    g->failed++;
    g->failures_in_a_row = failures;
    g->failure = *error;
}

static double clock_s(void *user) {
    return ((game *)user)->now_s;
}

static vast_result start_job(void *user, void (*job)(void *context), void *context) {
    game *g = user;
    if (g->refuses_jobs)
        return VAST_ERR_LIMIT;
    g->job = job;
    g->context = context;
    assert_true(++g->jobs < MOST_JOBS);
    return VAST_OK;
}

static void run_jobs(game *g) {
    for (; g->jobs; g->jobs--)
        g->job(g->context);
}

static void drop_jobs(void *user) {
    ((game *)user)->jobs = 0;
}

static vast_result create_land(const vast_host *host, vast_land **land) {
    const vast_layout layout = {sizeof layout, .cell_m = 64, .spacing_m = 2, .levels = 2};
    const vast_species tree = {.struct_size = sizeof tree, .radius_m = 5};
    const vast_scatter_rule rule = {.struct_size = sizeof rule, .key = 9, .per_hectare = 30};
    const vast_land_desc desc = {sizeof desc,        host,           .layout = &layout, .species = &tree,
                                 .species_count = 1, .rules = &rule, .rule_count = 1,   .plant_radius_m = 70,
                                 .horizon_m = 150,   .split = 0.5};
    return vast_land_create(&desc, land, NULL);
}

static vast_result attach(game *g, bool with_jobs) {
    const vast_land_source source = {sizeof source, g, slope}, sources[SOURCES] = {source, source, source};
    const vast_loading_desc desc = {.struct_size = sizeof desc,
                                    .budget_s = 0.0035,
                                    .sources = sources,
                                    .source_count = with_jobs ? SOURCES : 1,
                                    .user = g,
                                    .start_job = with_jobs ? start_job : NULL,
                                    .wait_for_jobs = with_jobs ? drop_jobs : NULL,
                                    .clock_s = clock_s,
                                    .prepare = prepare,
                                    .discard = discard,
                                    .added = added,
                                    .removed = removed,
                                    .failed = failed};
    return vast_loading_create(g->land, &desc, &g->loading, NULL);
}

static void start(game *g, const vast_host *host, bool with_jobs) {
    *g = (game){.player = {sizeof g->player, moved((vast_pos){0}, 10, 0, 10)}};
    assert_ok(create_land(host, &g->land));
    assert_ok(attach(g, with_jobs));
}

static void assert_all_given_back(const game *g) {
    assert_int_equal(g->added, g->removed);
    assert_int_equal(g->prepared, g->added + g->discarded);
}

static void stop(game *g) {
    vast_loading_destroy(g->loading);
    assert_all_given_back(g);
    vast_land_destroy(g->land);
}

static vast_stream_status status_of(const vast_land *land) {
    vast_stream_status status = {.struct_size = sizeof status};
    assert_ok(vast_land_status(land, NULL, 0, &status, NULL));
    return status;
}

static void update(game *g, double elapsed_s) {
    assert_ok(vast_loading_update(g->loading, &g->player, 1, elapsed_s, NULL));
}

static void play(game *g, int frames, double elapsed_s) {
    for (int i = 0; i < frames; i++) {
        update(g, elapsed_s);
        run_jobs(g);
    }
}

// Against a land of its own, filled on this thread.
static void assert_complete(const game *g) {
    vast_land *land;
    vast_loader *loader;
    assert_ok(create_land(NULL, &land));
    assert_ok(
        vast_loader_create(land, &(vast_land_source){sizeof(vast_land_source), &(game){0}, slope}, &loader, NULL));
    assert_ok(vast_land_fill(land, loader, &g->player, 1, NULL));
    const vast_stream_status ours = status_of(g->land), truth = status_of(land);
    assert_memory_equal(&ours, &truth, sizeof ours);
    assert_true(ours.loaded > 30 && ours.loaded == g->added - g->removed);
    vast_loader_destroy(loader);
    vast_land_destroy(land);
}

TEST(with_no_jobs_each_update_keeps_to_its_budget_and_the_nearest_come_first) {
    game g;
    start(&g, NULL, false);
    do {
        size_t before = g.added;
        update(&g, 0.01);
        assert_true(g.added - before == 4 || !status_of(g.land).pending);
    } while (status_of(g.land).pending);
    assert_true(g.first_added.level == 1 && g.first_added.x == 0 && g.first_added.z == 0);
    assert_complete(&g);
    stop(&g);
}

TEST(with_no_desc_an_update_does_the_loads_that_the_land_allows) {
    game g = {.player.struct_size = sizeof g.player};
    assert_ok(create_land(NULL, &g.land));
    assert_ok(vast_loading_create(g.land, NULL, &g.loading, NULL));
    update(&g, 0);
    assert_int_equal(status_of(g.land).loaded, 16);
    stop(&g);
}

TEST(with_jobs_an_update_loads_nothing_itself) {
    game g;
    start(&g, NULL, true);
    for (int i = 0; i < 5; i++)
        update(&g, 0.01);
    assert_true(g.reads == 0 && g.jobs == SOURCES);
    play(&g, 20, 0.01);
    assert_complete(&g);
    stop(&g);
}

TEST(jobs_that_are_refused_or_lost_are_started_again) {
    game g;
    start(&g, NULL, true);
    g.refuses_jobs = true;
    play(&g, 3, 0.01);
    g.refuses_jobs = false;
    update(&g, 0.01);
    assert_int_equal(g.jobs, SOURCES);
    drop_jobs(&g);
    play(&g, 30, 0.1);
    assert_true(g.failed == 0);
    assert_complete(&g);
    stop(&g);
}

TEST(a_wait_needs_no_job_and_stops_at_its_radius) {
    for (int with_jobs = 0; with_jobs < 2; with_jobs++) {
        game g;
        vast_stream_status near = {.struct_size = sizeof near};
        start(&g, NULL, with_jobs);
        assert_ok(vast_loading_wait(g.loading, &g.player, 1, 20, NULL));
        assert_ok(vast_land_status(g.land, &g.player, 20, &near, NULL));
        assert_true(near.loaded > 8 && !near.pending && status_of(g.land).pending);
        assert_ok(vast_loading_wait(g.loading, &g.player, 1, INFINITY, NULL));
        assert_complete(&g);
        stop(&g);
    }
}

TEST(a_load_that_is_not_here_yet_waits_and_is_no_failure) {
    for (int with_jobs = 0; with_jobs < 2; with_jobs++) {
        game g;
        start(&g, NULL, with_jobs);
        g.west = VAST_ERR_NOT_READY;
        assert_int_equal(vast_loading_wait(g.loading, &g.player, 1, INFINITY, NULL), VAST_ERR_NOT_READY);
        play(&g, 50, 1);
        vast_stream_status status = status_of(g.land);
        assert_true(status.loaded > 10 && status.pending > 0 && status.failed == 0 && g.failed == 0);
        g.west = VAST_OK;
        play(&g, 30, 0);
        assert_complete(&g);
        stop(&g);
    }
}

TEST(a_failed_load_is_reported_and_tried_again_ever_later) {
    for (int with_jobs = 0; with_jobs < 2; with_jobs++) {
        game g;
        start(&g, NULL, with_jobs);
        g.west = VAST_ERR_IO;
        assert_ok(vast_loading_wait(g.loading, &g.player, 1, INFINITY, NULL));
        assert_true(g.failed > 4 && g.failed == status_of(g.land).failed && g.failures_in_a_row == 1);
        assert_int_equal(g.failure.code, VAST_ERR_IO);
        assert_string_equal(g.failure.message, "the west is closed");
        // It is tried again after 0.5, 1.5 and 3.5 seconds.
        play(&g, 300, 0.01);
        assert_int_equal(g.failures_in_a_row, 3);
        g.west = VAST_OK;
        g.preparing = VAST_ERR_MEMORY;
        play(&g, 100, 0.01);
        assert_string_equal(g.failure.message, vast_result_text(VAST_ERR_MEMORY));
        g.preparing = VAST_OK;
        play(&g, 40, 1);
        assert_complete(&g);
        stop(&g);
    }
}

TEST(a_steady_frame_allocates_nothing) {
    for (int with_jobs = 0; with_jobs < 2; with_jobs++) {
        test_heap heap = {0};
        const vast_host host = test_host(&heap);
        game g;
        start(&g, &host, with_jobs);
        play(&g, 40, 0.01);
        size_t calls = heap.calls;
        play(&g, 40, 0.01);
        assert_true(heap.calls == calls && !status_of(g.land).pending);
        stop(&g);
    }
}

static void act_at_random(game *g) {
    static const vast_result answers[] = {VAST_OK, VAST_OK, VAST_ERR_NOT_READY, VAST_ERR_IO};
    g->west = answers[random_bits() % COUNT(answers)];
    g->preparing = answers[random_bits() % COUNT(answers)];
    g->refuses_jobs = random_bits() % 8 == 0;
    if (random_bits() % 4 == 0)
        g->player.pos = moved((vast_pos){0}, random_between(-300, 300), 0, random_between(-300, 300));
    update(g, random_between(0, 0.5));
    if (random_bits() % 2)
        run_jobs(g);
    else if (random_bits() % 4 == 0)
        drop_jobs(g);
}

TEST(either_may_be_destroyed_first_at_any_moment_and_nothing_leaks) {
    size_t discarded = 0;
    for (int round = 0; round < 60; round++) {
        test_heap heap = {0};
        const vast_host host = test_host(&heap);
        game g;
        start(&g, &host, round % 3);
        assert_ok(vast_land_pin(g.land, &(vast_cell_key){VAST_GRID_PLANTS, .x = 99}, NULL));
        for (int i = 0; i < round / 2; i++)
            act_at_random(&g);
        if (round % 2) {
            vast_land_destroy(g.land);
            g.land = NULL;
            assert_all_given_back(&g);
            assert_int_equal(vast_loading_update(g.loading, NULL, 0, 0, NULL), VAST_ERR_STALE);
            assert_int_equal(vast_loading_wait(g.loading, NULL, 0, 0, NULL), VAST_ERR_STALE);
        }
        stop(&g);
        assert_int_equal(heap.live_bytes, 0);
        discarded += g.discarded;
    }
    assert_true(discarded > 0);
}

static vast_result load_everything(const vast_host *host) {
    game g = {.player.struct_size = sizeof g.player};
    vast_result result = create_land(host, &g.land);
    if (result == VAST_OK)
        result = attach(&g, true);
    if (result == VAST_OK)
        result = vast_loading_wait(g.loading, &g.player, 1, INFINITY, NULL);
    stop(&g);
    return result == VAST_OK ? g.failure.code : result;
}

TEST(each_refused_allocation_is_reported_and_leaks_nothing) {
    sweep_allocations(load_everything);
}

TEST(a_land_has_one_loading_at_a_time_and_another_may_follow) {
    game g;
    vast_loading *second;
    vast_stream_tasks tasks;
    start(&g, NULL, true);
    assert_int_equal(vast_loading_create(g.land, NULL, &second, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_land_update(g.land, &g.player, 1, 0, &tasks, NULL), VAST_ERR_ARGUMENT);
    play(&g, 2, 0);
    vast_loading_destroy(g.loading);
    assert_int_equal(status_of(g.land).loaded, 0);
    const vast_loading_desc wrong[] = {{sizeof *wrong, .start_job = start_job}, {sizeof *wrong, .budget_s = NAN}};
    for (size_t i = 0; i < COUNT(wrong); i++)
        assert_int_equal(vast_loading_create(g.land, &wrong[i], &second, NULL), VAST_ERR_ARGUMENT);
    assert_ok(attach(&g, false));
    play(&g, 40, 0);
    assert_complete(&g);
    vast_loading_destroy(g.loading);
    assert_ok(vast_land_update(g.land, &g.player, 1, 0, &tasks, NULL));
    assert_int_equal(vast_loading_create(g.land, NULL, &second, NULL), VAST_ERR_ARGUMENT);
    vast_land_destroy(g.land);
}

TEST(a_fill_that_must_wait_counts_no_failure) {
    game g = {.player.struct_size = sizeof g.player, .west = VAST_ERR_NOT_READY};
    vast_loader *loader;
    assert_ok(create_land(NULL, &g.land));
    assert_ok(vast_loader_create(g.land, &(vast_land_source){sizeof(vast_land_source), &g, slope}, &loader, NULL));
    assert_int_equal(vast_land_fill(g.land, loader, &g.player, 1, &g.failure), VAST_ERR_NOT_READY);
    assert_int_equal(status_of(g.land).failed, 0);
    g.west = VAST_OK;
    assert_ok(vast_land_fill(g.land, loader, &g.player, 1, NULL));
    assert_int_equal(status_of(g.land).pending, 0);
    vast_loader_destroy(loader);
    vast_land_destroy(g.land);
}

RUN_TESTS(CASE(with_no_jobs_each_update_keeps_to_its_budget_and_the_nearest_come_first),
          CASE(with_no_desc_an_update_does_the_loads_that_the_land_allows),
          CASE(with_jobs_an_update_loads_nothing_itself), CASE(jobs_that_are_refused_or_lost_are_started_again),
          CASE(a_wait_needs_no_job_and_stops_at_its_radius), CASE(a_load_that_is_not_here_yet_waits_and_is_no_failure),
          CASE(a_failed_load_is_reported_and_tried_again_ever_later), CASE(a_steady_frame_allocates_nothing),
          CASE(either_may_be_destroyed_first_at_any_moment_and_nothing_leaks),
          CASE(each_refused_allocation_is_reported_and_leaks_nothing),
          CASE(a_land_has_one_loading_at_a_time_and_another_may_follow), CASE(a_fill_that_must_wait_counts_no_failure))

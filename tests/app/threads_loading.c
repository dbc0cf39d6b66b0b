// A land's loading on real threads, from a pack in memory that sometimes fails. Run under TSan too.
#include "base/memory.h"
#include "platform/threads.h"
#include "support/test.h"
#include "viewer/job_threads.h"

#include <stdatomic.h>
#include <vast/store.h>

enum { THREADS = 3 };

static unsigned char sample[1 << 16];
static atomic_uint reads, held, jobs;
static atomic_bool flaky;
static job_threads *threads;

static vast_result read_sample(void *user, uint64_t offset, void *bytes, size_t size, vast_error *error) {
    (void)user, (void)error;
    if (flaky && ++reads % 2)
        return reads % 4 == 1 ? VAST_ERR_NOT_READY : VAST_ERR_IO;
    memcpy(bytes, sample + offset, size);
    return VAST_OK;
}

// While it is flaky, some jobs are refused and some are lost.
static vast_result start_job(void *user, void (*job)(void *context), void *context) {
    (void)user;
    unsigned turn = flaky ? ++jobs % 5 : 2;
    if (turn > 1)
        job_threads_start(threads, job, context);
    return turn ? VAST_OK : VAST_ERR_LIMIT;
}

static void wait_for_jobs(void *user) {
    (void)user;
    job_threads_wait(threads);
}

static vast_result prepare(void *user, size_t source, const vast_land_cell *cell, void **data, vast_error *error) {
    (void)cell, (void)error;
    // Two jobs that had one source would race here.
    unsigned *counts = user;
    if (++counts[source] % 7 == 0 && flaky)
        return counts[source] % 2 ? VAST_ERR_NOT_READY : VAST_ERR_MEMORY;
    held++;
    *data = allocate(1, 1);
    return VAST_OK;
}

static void discard(void *user, void *data) {
    (void)user;
    held--;
    free(data);
}

static void removed(void *user, const vast_cell_key *key, void *data) {
    (void)key;
    discard(user, data);
}

typedef struct game {
    vast_pack *packs[THREADS];
    vast_land *land;
    vast_loading *loading;
    unsigned counts[THREADS];
} game;

static void start(game *g) {
    FILE *in = fopen(VAST_SOURCE_DIR "/tests/samples/2/pack.vast", "rb");
    const vast_pack_reader reader = {sizeof reader, fread(sample, 1, sizeof sample, in), .read = read_sample};
    fclose(in);
    *g = (game){0};
    flaky = false;
    vast_land_source sources[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        sources[i].struct_size = sizeof *sources;
        assert_ok(vast_pack_open_reader(NULL, &reader, &g->packs[i], NULL));
        assert_ok(vast_pack_source(g->packs[i], &sources[i]));
    }
    vast_land_desc land = {sizeof land, .plant_radius_m = 600};
    assert_ok(vast_pack_land(g->packs[0], &land));
    assert_ok(vast_land_create(&land, &g->land, NULL));
    const vast_loading_desc desc = {sizeof desc,        .sources = sources,     .source_count = THREADS,
                                    .user = g->counts,  .start_job = start_job, .wait_for_jobs = wait_for_jobs,
                                    .prepare = prepare, .discard = discard,     .removed = removed};
    assert_ok(vast_loading_create(g->land, &desc, &g->loading, NULL));
    flaky = true;
}

static void wander(game *g, int frames) {
    vast_observer player = {.struct_size = sizeof player};
    for (int i = 0; i < frames; i++) {
        if (i % 4 == 0)
            player.pos = moved((vast_pos){0}, random_between(-900, 900), 0, random_between(-900, 900));
        assert_ok(vast_loading_update(g->loading, &player, 1, 0.4, NULL));
        sleep_seconds(0.001 * (double)(random_bits() % 2));
    }
}

static void stop(game *g, bool land_first) {
    if (land_first)
        vast_land_destroy(g->land);
    vast_loading_destroy(g->loading);
    if (!land_first)
        vast_land_destroy(g->land);
    assert_int_equal(held, 0);
    for (size_t i = 0; i < THREADS; i++)
        vast_pack_close(g->packs[i]);
}

TEST(a_land_or_its_loading_is_destroyed_with_loads_under_way) {
    assert_true(job_threads_create(THREADS + 1, &threads, &(vast_error){0}));
    for (int round = 0; round < 40; round++) {
        game g;
        start(&g);
        wander(&g, 1 + round);
        stop(&g, round % 2);
    }
    job_threads_destroy(threads);
}

TEST(every_cell_loads_once_the_failures_stop) {
    const vast_observer player = {.struct_size = sizeof player};
    vast_stream_status status = {.struct_size = sizeof status};
    game g;
    assert_true(job_threads_create(THREADS, &threads, &(vast_error){0}));
    start(&g);
    wander(&g, 100);
    flaky = false;
    for (int i = 0; i < 100 && (!i || status.failed || status.pending); i++) {
        job_threads_wait(threads);
        assert_ok(vast_loading_update(g.loading, &player, 1, 60, NULL));
        assert_ok(vast_land_status(g.land, NULL, 0, &status, NULL));
    }
    assert_true(status.loaded > 20 && status.loaded == held && !status.failed && !status.pending);
    stop(&g, false);
    job_threads_destroy(threads);
}

RUN_TESTS(CASE(a_land_or_its_loading_is_destroyed_with_loads_under_way), CASE(every_cell_loads_once_the_failures_stop))

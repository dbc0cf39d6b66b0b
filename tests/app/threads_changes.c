// A land that is changed while real threads load it. Run under TSan too.
#include "platform/threads.h"
#include "support/changing.h"
#include "viewer/job_threads.h"

static job_threads *threads;

static vast_result start_job(void *user, void (*job)(void *context), void *context) {
    (void)user;
    job_threads_start(threads, job, context);
    return VAST_OK;
}

static void wait_for_jobs(void *user) {
    (void)user;
    job_threads_wait(threads);
}

static void start(game *g, double ring_radius_m) {
    const plan plain = plain_plan(ring_radius_m);
    assert_true(job_threads_create(PLAN_SOURCES, &threads, &(vast_error){0}));
    game_begin(g, &plain, BY_JOBS, 0, &(vast_loading_desc){.start_job = start_job, .wait_for_jobs = wait_for_jobs});
}

static void stop(game *g) {
    game_end(g);
    job_threads_destroy(threads);
}

// The player keeps moving, so that loads are under way when a round opens.
static void change_for(game *g, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        const vast_dvec3 to = random_vector(130);
        if (frame % 5 == 0)
            g->player.pos = planned_place(&g->world, to.x, 30, to.z);
        game_frame(g);
        while (random_bits() % 3 == 0)
            game_change_at_random(g);
        assert_one_moment(g);
        sleep_seconds(0.001 * (double)(random_bits() % 2));
    }
}

TEST(no_frame_shows_part_of_a_change_and_every_cell_ends_as_a_fresh_one) {
    for (int ring = 0; ring < 2; ring++) {
        game g;
        start(&g, 400 * ring);
        for (int round = 0; round < 3; round++) {
            change_for(&g, 60);
            assert_ok(vast_loading_wait(g.loading, &g.player, 1, INFINITY, NULL));
            assert_fresh(&g);
        }
        stop(&g);
    }
}

TEST(a_land_is_destroyed_with_a_change_under_way) {
    for (int frames = 1; frames < 12; frames++) {
        game g;
        start(&g, 0);
        assert_ok(vast_loading_wait(g.loading, &g.player, 1, INFINITY, NULL));
        change_for(&g, frames);
        stop(&g);
    }
}

RUN_TESTS(CASE(no_frame_shows_part_of_a_change_and_every_cell_ends_as_a_fresh_one),
          CASE(a_land_is_destroyed_with_a_change_under_way))

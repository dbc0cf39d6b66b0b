// Eight cameras with their cascades in one call, and one exact cull in jobs, on one thread and on two.
#include "support/sunlit.h"

enum { CAMERAS = 8, JOBS = 8, APART_M = 300 };

typedef struct crowd {
    stand stand;
    vast_eye *eyes[CAMERAS];
    sunlit views[HEADINGS][CAMERAS];
    vast_cull_desc culls[HEADINGS][CAMERAS];
    vast_passes passes[CAMERAS];
} crowd;

typedef struct staffing {
    crowd *crowd;
    thread_pool *pool;
} staffing;

static void cull_crowd(void *user, size_t heading) {
    const staffing *s = user;
    s->crowd->stand.pool = s->pool;
    must(vast_foliage_cull_passes(s->crowd->stand.foliage, s->crowd->culls[heading], CAMERAS, s->crowd->passes, NULL));
}

static void cull_exactly(void *user, size_t heading) {
    const staffing *s = user;
    vast_cull_desc cull = s->crowd->culls[heading][0];
    cull.flags = VAST_CULL_SINGLE_PLANTS;
    cull.jobs = s->pool ? JOBS : 1;
    s->crowd->stand.pool = s->pool;
    must(vast_foliage_cull_passes(s->crowd->stand.foliage, &cull, 1, s->crowd->passes, NULL));
}

static uint64_t digest(const vast_passes *passes, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count * (1 + CASCADES); i++) {
        const vast_visible *list = i < count ? &passes[i].camera : &passes[i % count].cascades[i / count - 1];
        hash = vast_hash(hash, list->ranges, list->range_count * sizeof *list->ranges);
        if (list->indices)
            hash = vast_hash(hash, list->indices, list->plant_count * sizeof *list->indices);
    }
    return hash;
}

// Sets the two methods' times, once their lists agree.
static bool race_staffings(method methods[2], const crowd *c, size_t cameras, vast_error *error) {
    for (size_t heading = 0; heading < HEADINGS; heading++) {
        methods[0].run(methods[0].user, heading);
        uint64_t alone = digest(c->passes, cameras);
        methods[1].run(methods[1].user, heading);
        if (digest(c->passes, cameras) != alone)
            return fail(error, "two threads list other plants than one does");
    }
    race_warm(methods, 2, 15, HEADINGS);
    return true;
}

static bool race_crowd(crowd *c, thread_pool *pair, vast_error *error) {
    staffing one = {c, NULL}, two = {c, pair};
    method crowds[] = {{cull_crowd, &one, 0}, {cull_crowd, &two, 0}},
           exact[] = {{cull_exactly, &one, 0}, {cull_exactly, &two, 0}};
    TRY(race_staffings(crowds, c, CAMERAS, error) && race_staffings(exact, c, 1, error));
    report("one_thread_us", crowds[0].seconds * 1e6);
    report("two_threads_us", crowds[1].seconds * 1e6);
    report_at_least("speedup", crowds[0].seconds / crowds[1].seconds, 1.6);
    report("lone_exact_us", exact[0].seconds * 1e6);
    report("lone_exact_speedup", exact[0].seconds / exact[1].seconds);
    return true;
}

bool bench_threads(vast_error *error) {
    crowd *c = allocate(1, sizeof *c);
    stand_create_standard(&c->stand, 1e6, FRAME_SPECIES);
    for (size_t i = 0; i < CAMERAS; i++) {
        double angle = 2 * M_PI * (double)i / CAMERAS;
        vast_vec3 pos = {(float)(APART_M * cos(angle)), 2, (float)(APART_M * sin(angle))};
        must(vast_eye_create(NULL, &c->eyes[i], NULL));
        for (size_t heading = 0; heading < HEADINGS; heading++) {
            sunlit_aim(&c->views[heading][i], &c->stand, c->eyes[i], pos, heading + i * HEADINGS / CAMERAS, false);
            c->culls[heading][i] = c->views[heading][i].cull;
        }
    }
    thread_pool *pair = thread_pool_create(2, error);
    bool ok = pair && race_crowd(c, pair, error);
    thread_pool_destroy(pair);
    for (size_t i = 0; i < CAMERAS; i++)
        vast_eye_destroy(c->eyes[i]);
    stand_destroy(&c->stand);
    free(c);
    return ok;
}

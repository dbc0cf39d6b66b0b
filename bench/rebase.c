// What a shift costs, what a frame with no shift costs, and what deep frames and many views cost.
#include "base/number.h"
#include "support/bench.h"

#include <vast/space/repair.h>

enum { MANY = 1000000, FEW = 100, DEPTH = 100, VIEWS = 1000, ROUNDS = 31 };

typedef struct particle {
    vast_vec3 pos, velocity;
    float age, size;
} particle;

typedef struct load {
    vast_array points;
    void *copy;
    vast_view *view;
} load;

// There and back in turn, so that the points stay small.
static void shift_points(void *user, size_t call) {
    const load *l = user;
    double sign = call % 2 ? 1 : -1;
    must(vast_shift_points(&(vast_shift){.offset = {1024 * sign, 16 * sign, -512 * sign}, .scale = 1}, &l->points));
}

static void copy_points(void *user, size_t call) {
    (void)call;
    const load *l = user;
    memcpy(l->copy, l->points.first, MANY * sizeof(vast_vec3));
}

// All that a host does on each frame, when the focus is inside the boundary.
static void quiet_frame(void *user, size_t call) {
    const load *l = user;
    vast_shift shift;
    must(vast_view_update_local(l->view, &(vast_vec3){(float)(call % 1000), 0, 0}, &shift, NULL));
    must(vast_shift_points(&shift, &l->points));
}

static bool race_points(vast_error *error) {
    vast_vec3 *points = allocate(MANY, sizeof *points), *copy = allocate(MANY, sizeof *copy);
    particle *particles = allocate(MANY, sizeof *particles);
    uint64_t luck = 1;
    for (size_t i = 0; i < MANY; i++)
        particles[i].pos = copy[i] = points[i] =
            (vast_vec3){(float)random_range(&luck, -900, 900), (float)random_range(&luck, 0, 90),
                        (float)random_range(&luck, -900, 900)};
    load packed = {{points, MANY, 0, 0}, copy, NULL}, strided = {{particles, MANY, sizeof *particles, 0}, NULL, NULL};
    shift_points(&packed, 0);
    size_t wrong = 0;
    for (size_t i = 0; i < MANY; i++)
        wrong += points[i].x != copy[i].x - 1024 || points[i].y != copy[i].y - 16 || points[i].z != copy[i].z + 512;

    method shifts[] = {{shift_points, &packed, 0}, {copy_points, &packed, 0}, {shift_points, &strided, 0}};
    race_warm(shifts, COUNT_OF(shifts), ROUNDS, 2);
    report("shift_1m_us", shifts[0].seconds * 1e6);
    report_at_most("shift_1m_over_memcpy", shifts[0].seconds / shifts[1].seconds, 1.5);
    report("shift_1m_in_32_byte_records_us", shifts[2].seconds * 1e6);

    must(vast_view_create(NULL, &packed.view, NULL));
    load few = {{points, FEW, 0, 0}, NULL, packed.view};
    method frames[] = {{quiet_frame, &few, 0}, {quiet_frame, &packed, 0}};
    race_warm(frames, COUNT_OF(frames), ROUNDS, 2000);
    report("quiet_frame_ns", frames[1].seconds * 1e9);
    report_at_most("quiet_frame_1m_over_100", frames[1].seconds / frames[0].seconds, 1.1);

    vast_view_destroy(packed.view);
    free(points);
    free(copy);
    free(particles);
    return !wrong || fail(error, "%zu points are not where a plain subtraction puts them", wrong);
}

typedef struct world {
    vast_frames *frames;
    vast_frame deepest;
    vast_view *views[VIEWS];
    vast_body players[VIEWS];
    double stride_m; // How far each player goes in a call.
} world;

static void resolve_chain(void *user, size_t call) {
    const world *w = user;
    vast_body body = {.frame = w->deepest};
    must(vast_frames_transfer(w->frames, &body, (vast_frame){0}, (vast_fixed){(call + 1) * 71582788, 0}, &body, NULL));
}

static void update_views(void *user, size_t call) {
    world *w = user;
    for (size_t i = 0; i < VIEWS; i++) {
        must(vast_pos_add(&w->players[i].pos, &(vast_dvec3){call % 2 ? w->stride_m : -w->stride_m, 0, 0},
                          &w->players[i].pos));
        must(vast_view_update(w->views[i], &w->players[i], (vast_fixed){0, 0}, NULL, NULL));
    }
}

static double time_of(void (*run)(void *user, size_t call), world *w) {
    method alone = {run, w, 0};
    race_warm(&alone, 1, ROUNDS, 10);
    return alone.seconds;
}

static void race_frames_and_views(void) {
    world *w = allocate(1, sizeof *w);
    must(vast_frames_create(NULL, &w->frames, NULL));
    for (uint64_t key = 1; key <= DEPTH; key++) {
        vast_frame_motion motion = {
            .struct_size = sizeof motion, .velocity = {1, 2, 3}, .spin_axis = {1, (double)key, 2}};
        must(vast_pos_parse("1au,2km,3", &motion.pos, NULL));
        must(vast_fixed_from_double(60 + (double)key, &motion.spin_period));
        must(vast_frames_add(w->frames, key, w->deepest, &motion, &w->deepest, NULL));
    }
    report("resolve_100_moving_frames_us", time_of(resolve_chain, w) * 1e6);

    for (size_t i = 0; i < VIEWS; i++) {
        must(vast_pos_from_metres(&(vast_dvec3){1e17 * (double)i, 0, 0}, &w->players[i].pos));
        must(vast_view_create(&(vast_view_desc){.struct_size = sizeof(vast_view_desc), .frames = w->frames},
                              &w->views[i], NULL));
    }
    w->stride_m = 1;
    report("update_1000_views_us", time_of(update_views, w) * 1e6);
    w->stride_m = 2000;
    report("shift_1000_views_us", time_of(update_views, w) * 1e6);
    for (size_t i = 0; i < VIEWS; i++)
        vast_view_destroy(w->views[i]);
    vast_frames_destroy(w->frames);
    free(w);
}

bool bench_rebase(vast_error *error) {
    TRY(race_points(error));
    race_frames_and_views();
    return true;
}

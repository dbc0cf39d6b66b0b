// Crowds of walkers in a true cylinder, who turn, run into its walls and jump.
#include "base/number.h"
#include "support/bench.h"

#include <vast/motion.h>

static const double RADIUS_M = 12, STEP_S = 1.0 / 120;
enum { CALLS = 8, ROUNDS = 31, TICKS_BETWEEN_JUMPS = 480 };

typedef struct crowd {
    const vast_walker_desc *desc;
    size_t count, tick;
    vast_walker *walkers;
} crowd;

static void step_crowd(void *user, size_t call) {
    (void)call;
    crowd *c = user;
    c->tick++;
    for (size_t i = 0; i < c->count; i++) {
        vast_walker_input input = {
            .forward = 1, .speed_m_s = i % 4 ? 1.4 : 5, .jump_m_s = (c->tick + 7 * i) % TICKS_BETWEEN_JUMPS ? 0 : 3};
        must(vast_look_turn(&c->walkers[i].look, NULL, 0.3 * STEP_S, 0, STEP_S, NULL));
        must(vast_walker_step(&c->walkers[i], c->desc, &input, STEP_S, NULL, NULL));
    }
}

static crowd gather(const vast_walker_desc *desc, const vast_pos *centre, size_t count) {
    crowd c = {desc, count, 0, allocate(count, sizeof(vast_walker))};
    uint64_t luck = 1;
    for (vast_walker *w = c.walkers; w < c.walkers + count; w++) {
        vast_dvec3 at = {random_range(&luck, -40, 40), 0, random_range(&luck, -0.7, 0.7)};
        must(vast_ring_wrap(RADIUS_M, &at, NULL, NULL));
        must(vast_pos_add(centre, &at, &w->pos));
        w->look.up = vast_gravity_at(desc->gravity, &w->pos).up;
        must(vast_look_turn(&w->look, NULL, random_range(&luck, -M_PI, M_PI), 0, 0, NULL));
    }
    for (int tick = 0; tick < 120; tick++)
        step_crowd(&c, 0);
    return c;
}

static size_t count_strays(const crowd *c, const vast_pos *centre) {
    size_t strays = 0;
    for (const vast_walker *w = c->walkers; w < c->walkers + c->count; w++) {
        vast_dvec3 at = vast_pos_diff(&w->pos, centre);
        double height = RADIUS_M - hypot(at.x, at.y);
        strays +=
            !(height > -1e-3 && height < (w->state == VAST_WALKER_GROUNDED ? 1e-3 : RADIUS_M) && fabs(at.z) < 0.701);
    }
    return strays;
}

bool bench_walker(vast_error *error) {
    size_t allocations = 0;
    vast_host host = counting_host(&allocations);
    vast_cylinder ring = {.radius_m = RADIUS_M, .width_m = 2, .closed = 1};
    must(vast_pos_parse("26000ly,0,0", &ring.centre, NULL));
    vast_gravity_field field = {sizeof field, VAST_GRAVITY_SPIN_TRUE, ring.centre,
                                .spin_rad_s = sqrt(VAST_STANDARD_GRAVITY / RADIUS_M)};
    vast_gravity *gravity;
    must(vast_gravity_create(&host, &field, 1, &gravity, NULL));
    vast_walker_desc desc = {sizeof desc, .gravity = gravity, .collide = vast_cylinder_collide, .user = &ring};
    crowd crowds[] = {gather(&desc, &ring.centre, 1000), gather(&desc, &ring.centre, 8000)};

    allocations = 0;
    method methods[] = {{step_crowd, &crowds[0], 0}, {step_crowd, &crowds[1], 0}};
    race_warm(methods, COUNT_OF(methods), ROUNDS, CALLS);
    report("step_us", methods[0].seconds * 1e6);
    report("one_walker_ns", methods[0].seconds * 1e9 / (double)crowds[0].count);
    report_at_most("cost_each_8000_over_1000", methods[1].seconds / 8 / methods[0].seconds, 1.25);
    report_at_most("allocations", (double)allocations, 0);

    size_t strays = count_strays(&crowds[0], &ring.centre) + count_strays(&crowds[1], &ring.centre);
    free(crowds[0].walkers);
    free(crowds[1].walkers);
    vast_gravity_destroy(gravity);
    return !strays || fail(error, "%zu walkers left the ring's floor or passed its walls", strays);
}

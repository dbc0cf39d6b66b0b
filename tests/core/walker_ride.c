// The walker on a platform whose motion changes, at 30 Hz.
#include "support/test.h"

#include <vast/motion.h>

static const double STEP_S = 1. / 30;

// A platform's x, y, and turn about +Y.
enum { X, Y, TURN, WAYS };
// How a host moves it: by a formula, by its new velocity as most physics engines do, or by its old one.
enum { EXACTLY, BY_NEW_VELOCITY, BY_OLD_VELOCITY, HOSTS };
enum { BOX, TRIANGLE, BARE_CONTACT, SHAPES };

typedef struct platform {
    int shape;
    double at[WAYS], rate[WAYS];
} platform;

// Its place and rate of change at a time, for a size of 1.
typedef void course(double time, double *at, double *rate);

static void speeding_up(double time, double *at, double *rate) {
    *at = time * time / 2, *rate = time;
}

static void swinging(double time, double *at, double *rate) {
    *at = 1 - cos(2 * time), *rate = 2 * sin(2 * time);
}

// A point that is fixed on it, from `from`.
static vast_dvec3 point_on(const platform *p, double x, double y, double z, const vast_pos *from) {
    vast_dvec3 turned = rotated((vast_dquat){0, sin(p->at[TURN] / 2), 0, cos(p->at[TURN] / 2)}, (vast_dvec3){x, y, z});
    vast_pos pos = moved((vast_pos){0}, p->at[X] + turned.x, p->at[Y] + turned.y, turned.z);
    return vast_pos_diff(&pos, from);
}

static void collide(void *user, vast_probe *probe) {
    const platform *p = user;
    const vast_pos *from = &probe->centre;
    vast_dvec3 centre = point_on(p, 0, -1, 0, from);
    vast_contact *contact;
    if (p->shape == BOX)
        contact = vast_probe_box(probe, &centre, &(vast_dquat){0, sin(p->at[TURN] / 2), 0, cos(p->at[TURN] / 2)},
                                 &(vast_dvec3){20, 1, 20});
    else if (p->shape == TRIANGLE)
        contact = vast_probe_triangle(probe, (vast_dvec3[]){point_on(p, -30, 0, -30, from), point_on(p, 0, 0, 40, from),
                                                            point_on(p, 30, 0, -30, from)});
    else
        contact = vast_probe_add(probe, &(vast_dvec3){0, 1, 0}, probe->radius_m + probe->half_axis.y + centre.y + 1);
    if (!contact)
        return;
    contact->velocity = (vast_dvec3){p->rate[X] - p->rate[TURN] * centre.z, p->rate[Y], p->rate[TURN] * centre.x};
    contact->spin.y = p->rate[TURN];
}

// The farthest that a walker strays, in five seconds, from the spot 4 m off the middle where it stands.
static double worst_slip(int shape, int host, course *go, const double sizes[WAYS]) {
    platform p = {shape};
    vast_walker_desc desc = {.struct_size = sizeof desc, .collide = collide, .user = &p};
    vast_walker walker = {.pos = moved((vast_pos){0}, 4, 0, 0), .look.forward.x = 1};
    double worst = 0;
    for (int tick = -3; tick <= 150; tick++) {
        double at, rate;
        go(fmax(tick, 0) * STEP_S, &at, &rate);
        for (int way = 0; way < WAYS; way++) {
            double old = p.rate[way];
            p.rate[way] = sizes[way] * rate;
            p.at[way] =
                host == EXACTLY ? sizes[way] * at : p.at[way] + (host == BY_OLD_VELOCITY ? old : p.rate[way]) * STEP_S;
        }
        assert_ok(vast_walker_step(&walker, &desc, NULL, STEP_S, NULL, NULL));
        assert_int_equal(walker.state, VAST_WALKER_GROUNDED);
        worst = fmax(worst, distance_between(point_on(&p, 4, 0, 0, &walker.pos), (vast_dvec3){0}));
    }
    assert_near(distance_between(walker.look.forward, (vast_dvec3){cos(p.at[TURN]), 0, -sin(p.at[TURN])}), 0, 0.003);
    return worst;
}

TEST(a_rider_stays_within_a_centimetre_however_the_host_moves_the_platform) {
    const double sizes[][WAYS] = {{5, 0, 0}, {-2, 1, 0}, {0, -2, 0}, {0, 0, 0.3}, {2, 1, 0.1}};
    for (int shape = 0; shape < SHAPES; shape++)
        // A bare contact has no anchor, so its velocity is taken to change evenly.
        for (int host = 0; host < (shape == BARE_CONTACT ? 1 : HOSTS); host++)
            for (size_t i = 0; i < 2 * COUNT(sizes); i++)
                assert_near(worst_slip(shape, host, i % 2 ? swinging : speeding_up, sizes[i / 2]), 0, 0.01);
}

// A deck of squares of half a metre, which moves along x.
static void collide_mesh(void *user, vast_probe *probe) {
    const platform *p = user;
    for (int square = 0; square < 100; square++) {
        vast_dvec3 c[4];
        for (int k = 0; k < 4; k++) {
            int column = square % 10 + k % 2 - 5, row = square / 10 + k / 2 - 5;
            c[k] = point_on(p, column * 0.5, 0, row * 0.5, &probe->centre);
        }
        const vast_dvec3 halves[][3] = {{c[0], c[2], c[1]}, {c[3], c[1], c[2]}};
        for (size_t i = 0; i < COUNT(halves); i++) {
            vast_contact *contact = vast_probe_triangle(probe, halves[i]);
            if (contact)
                contact->velocity.x = p->rate[X];
        }
    }
}

TEST(a_jump_on_a_fast_mesh_comes_down_where_it_began) {
    for (double speed = 5; speed <= 40; speed *= 2) {
        platform p = {.rate[X] = speed};
        vast_walker_desc desc = {.struct_size = sizeof desc, .collide = collide_mesh, .user = &p};
        vast_walker walker = {.pos = moved((vast_pos){0}, 0.1, 0, 0.2), .velocity.x = speed};
        for (int tick = 0; tick < 60; tick++) {
            p.at[X] += speed * STEP_S;
            const vast_walker_input input = {.jump_m_s = tick == 5 ? 3 : 0};
            assert_ok(vast_walker_step(&walker, &desc, &input, STEP_S, NULL, NULL));
        }
        assert_int_equal(walker.state, VAST_WALKER_GROUNDED);
        assert_near(distance_between(point_on(&p, 0.1, 0, 0.2, &walker.pos), (vast_dvec3){0}), 0, 0.01);
    }
}

RUN_TESTS(CASE(a_rider_stays_within_a_centimetre_however_the_host_moves_the_platform),
          CASE(a_jump_on_a_fast_mesh_comes_down_where_it_began))

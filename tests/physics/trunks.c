#include "support/wood.h"

#include <vast/ode/trunks.h>

enum { RATE = 120, TREE = 7, ROCK = 8 };
#define BALL_M 0.5

static const vast_species kinds[] = {{sizeof *kinds, .shape = {VAST_SHAPE_CAPSULE, 0.4f, .b.y = 10}},
                                     {sizeof *kinds, .shape = {VAST_SHAPE_BOX, 0, {-2, 0, -1}, {2, 1.5f, 1}}}};

typedef struct yard {
    wood wood;
    vast_bubble *bubble;
    vast_trunks *trunks;
    int ticks;
    uint64_t touched; // The id of the last plant in a contact.
} yard;

static int note_contact(void *user, dContact *contact) {
    yard *y = user;
    const vast_obstacle *first = vast_trunks_find(y->trunks, contact->geom.g1),
                        *second = vast_trunks_find(y->trunks, contact->geom.g2);
    assert_false(first && second);
    if (first || second)
        y->touched = (first ? first : second)->id;
    return 1;
}

static void yard_create(yard *y, double gravity, size_t capacity) {
    *y = (yard){0};
    assert_ok(wood_create(&y->wood, NULL, kinds, COUNT(kinds)));
    wood_plant(&y->wood, (vast_placement[]){{.id = TREE, {600, 0, 0}}, {ROCK, {0, 0, 50}, .scale = 2, .species = 1}},
               2);
    vast_bubble_desc desc = {sizeof desc, .origin = &y->wood.origin, .gravity.y = -gravity, .boundary_m = 0.7,
                             .user = y,   .contact = note_contact};
    assert_ok(vast_bubble_create(&desc, &y->bubble, NULL));
    assert_ok(vast_trunks_create(
        y->bubble, &(vast_colliders_desc){.struct_size = sizeof(vast_colliders_desc), y->wood.foliage, capacity},
        &y->trunks, NULL));
}

static void yard_destroy(yard *y) {
    vast_trunks_destroy(y->trunks);
    vast_bubble_destroy(y->bubble);
    wood_destroy(&y->wood);
}

static dBodyID add_ball(yard *y, vast_dvec3 place, vast_dvec3 velocity) {
    dBodyID body;
    assert_ok(
        vast_bubble_add(y->bubble, &(vast_body){.pos = wood_pos(&y->wood, place), .velocity = velocity}, &body, NULL));
    dGeomSetBody(dCreateSphere(vast_bubble_space(y->bubble), BALL_M), body);
    return body;
}

static vast_dvec3 run_for(yard *y, int ticks, dBodyID body) {
    while (ticks--) {
        assert_ok(vast_trunks_update(y->trunks, NULL, 0, 1.0 / RATE, NULL));
        assert_ok(vast_bubble_step(y->bubble, seconds((double)++y->ticks / RATE), NULL, NULL));
    }
    vast_body state;
    assert_ok(vast_bubble_get(y->bubble, body, &state, NULL));
    return vast_pos_diff(&state.pos, &y->wood.origin.pos);
}

TEST(a_fast_ball_is_stopped_by_a_far_trunk_through_many_shifts) {
    yard y;
    yard_create(&y, 0, 1);
    dBodyID ball = add_ball(&y, (vast_dvec3){0, 3, 0}, (vast_dvec3){60, 0, 0});
    run_for(&y, RATE, ball);
    assert_int_equal(dSpaceGetNumGeoms(vast_bubble_space(y.bubble)), 1);
    double farthest = 0;
    for (int tick = 0; tick < 10 * RATE; tick++)
        farthest = fmax(farthest, run_for(&y, 1, ball).x);
    assert_near(farthest, 600 - 0.4 - BALL_M + 0.25, 0.26);
    assert_int_equal(y.touched, TREE);
    assert_true(vast_bubble_origin(y.bubble)->epoch > 500);
    yard_destroy(&y);
}

TEST(a_ball_sleeps_on_a_rock_and_falls_when_that_is_removed) {
    yard y;
    yard_create(&y, 9.81, 1);
    dBodyID ball = add_ball(&y, (vast_dvec3){3.5, 6, 51.5}, (vast_dvec3){0});
    assert_near(run_for(&y, 4 * RATE, ball).y, 3 + BALL_M, 0.01);
    assert_true(y.touched == ROCK && !dBodyIsEnabled(ball));
    vast_actor walker = {wood_pos(&y.wood, (vast_dvec3){600, 1, 0}), .radius_m = 1};
    assert_int_equal(vast_trunks_update(y.trunks, &walker, 1, 1.0 / RATE, NULL), VAST_ERR_LIMIT);
    assert_near(run_for(&y, RATE, ball).y, 3 + BALL_M, 0.01);
    assert_ok(vast_patch_remove(y.wood.patches[0], ROCK, NULL, NULL));
    assert_near(run_for(&y, RATE, ball).y, 3 + BALL_M - 9.81 / 2, 0.1);
    yard_destroy(&y);
}

RUN_TESTS(CASE(a_fast_ball_is_stopped_by_a_far_trunk_through_many_shifts),
          CASE(a_ball_sleeps_on_a_rock_and_falls_when_that_is_removed))

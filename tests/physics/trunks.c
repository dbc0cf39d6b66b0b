#include "support/house.h"
#include "support/wood.h"

#include <vast/ode/trunks.h>

enum { RATE = 120, TREE = 7, ROCK = 8, HOUSE = 9, BIG_HOUSE = 10 };
#define BALL_M 0.5

static const vast_species kinds[] = {{sizeof *kinds, .shape = {VAST_SHAPE_CAPSULE, 0.4f, .b.y = 10}},
                                     {sizeof *kinds, .shape = {VAST_SHAPE_BOX, 0, {-2, 0, -1}, {2, 1.5f, 1}}},
                                     {sizeof *kinds, {0, 1.375f, 0}, 6.1f, .is_prop = true}};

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
    *y = (yard){.wood.origin = {.pos = parse_pos("26000ly,-1e12,77"), .units_per_m = 1}};
    const vast_prop_mesh mesh = house_mesh(2, 1);
    const vast_foliage_desc foliage = {sizeof foliage, NULL, kinds, COUNT(kinds), .prop_mesh_count = 1, &mesh};
    assert_ok(vast_foliage_create(&foliage, &y->wood.foliage, NULL));
    free((void *)mesh.vertices);
    const vast_placement plants[] = {{.id = TREE, {600, 0, 0}},
                                     {ROCK, {0, 0, 50}, .scale = 2, .species = 1},
                                     {HOUSE, {100, 0, 100}, .species = 2},
                                     {BIG_HOUSE, {200, 0, 100}, {0, 1, 0, 0}, .scale = 2, .species = 2}};
    wood_plant(&y->wood, plants, COUNT(plants));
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

TEST(a_ball_flies_through_a_doorway_and_is_stopped_by_the_far_wall) {
    yard y;
    yard_create(&y, 0, 1);
    dBodyID ball = add_ball(&y, (vast_dvec3){100, 0.9, 110}, (vast_dvec3){0, 0, -4});
    double farthest = 110;
    for (int tick = 0; tick < 4 * RATE; tick++)
        farthest = fmin(farthest, run_for(&y, 1, ball).z);
    assert_near(farthest, 100 - HOUSE_Z + HOUSE_WALL + BALL_M, 0.05);
    assert_int_equal(y.touched, HOUSE);
    yard_destroy(&y);
}

TEST(balls_rest_on_the_roofs_of_houses_of_two_sizes_until_one_is_removed) {
    yard y;
    yard_create(&y, 9.81, 2);
    dBodyID low = add_ball(&y, (vast_dvec3){101, 5, 102}, (vast_dvec3){0}),
            high = add_ball(&y, (vast_dvec3){208, 8, 101}, (vast_dvec3){0});
    assert_near(run_for(&y, 4 * RATE, low).y, HOUSE_ROOF + BALL_M, 0.01);
    assert_near(run_for(&y, 0, high).y, 2 * HOUSE_ROOF + BALL_M, 0.01);
    assert_ok(vast_patch_remove(y.wood.patches[0], HOUSE, NULL, NULL));
    assert_near(run_for(&y, RATE, low).y, HOUSE_ROOF + BALL_M - 9.81 / 2, 0.1);
    assert_near(run_for(&y, 0, high).y, 2 * HOUSE_ROOF + BALL_M, 0.01);
    yard_destroy(&y);
}

RUN_TESTS(CASE(a_ball_flies_through_a_doorway_and_is_stopped_by_the_far_wall),
          CASE(balls_rest_on_the_roofs_of_houses_of_two_sizes_until_one_is_removed),
          CASE(a_fast_ball_is_stopped_by_a_far_trunk_through_many_shifts),
          CASE(a_ball_sleeps_on_a_rock_and_falls_when_that_is_removed))

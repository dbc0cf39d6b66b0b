#include "support/wood.h"

enum { SIDE = 64, TREES = SIDE * SIDE, GAP_M = 4, CAPACITY = 4096 };
#define STEP_S (1.0 / 120)
#define TRUNK_M 0.25
static const vast_species tree = {sizeof tree, .shape = {VAST_SHAPE_CAPSULE, TRUNK_M, .b.y = 10}};

// An orchard whose ids are row · SIDE + column, and what an engine would know from the events alone.
typedef struct orchard {
    wood wood;
    vast_colliders *colliders;
    vast_collider_events events;
    uint64_t slots[CAPACITY]; // One more than the id.
    int solid[TREES + 1];
} orchard;

static vast_result orchard_create(orchard *o, const vast_host *host, size_t capacity, double interval_s) {
    static vast_placement plants[TREES];
    for (uint64_t id = 0; id < TREES; id++)
        plants[id] = (vast_placement){.id = id, {id % SIDE * GAP_M, 0, (int)(id / SIDE) * GAP_M}};
    *o = (orchard){0};
    vast_result result = wood_create(&o->wood, host, &tree, 1);
    for (size_t first = 0; first < TREES && result == VAST_OK; first += TREES / 2)
        result =
            wood_add(&o->wood, (vast_dvec3){0}, (vast_patch_desc){.plants = plants + first, .plant_count = TREES / 2});
    return result == VAST_OK ? vast_colliders_create(&(vast_colliders_desc){sizeof(vast_colliders_desc),
                                                                            o->wood.foliage, capacity, interval_s},
                                                     &o->colliders, NULL)
                             : result;
}

static void orchard_destroy(orchard *o) {
    vast_colliders_destroy(o->colliders);
    wood_destroy(&o->wood);
}

static vast_result update(orchard *o, const vast_actor *actors, size_t count) {
    vast_result result = vast_colliders_update(o->colliders, actors, count, STEP_S, &o->events, NULL);
    for (size_t i = 0; result == VAST_OK && i < o->events.left_count; i++) {
        uint64_t *slot = &o->slots[o->events.left[i]];
        assert_true(*slot && --o->solid[*slot - 1] == 0);
        *slot = 0;
    }
    for (size_t i = 0; result == VAST_OK && i < o->events.entered_count; i++) {
        uint64_t *slot = &o->slots[o->events.entered[i]], id = o->events.pool[o->events.entered[i]].id;
        assert_true(!*slot && ++o->solid[id] == 1);
        *slot = id + 1;
    }
    return result;
}

static vast_actor actor_at(const orchard *o, double x, double z, double radius_m) {
    return (vast_actor){wood_pos(&o->wood, (vast_dvec3){x, 1, z}), .radius_m = radius_m};
}

// Checks the start, middle and end of the step, and returns how many trunks were in reach.
static size_t check_reach(const orchard *o, const vast_actor *actor) {
    size_t reached = 0;
    for (int half = 0; half <= 2; half++) {
        vast_dvec3 p = vast_pos_diff(&actor->pos, &o->wood.origin.pos);
        double x = p.x + actor->velocity.x * STEP_S * half / 2, z = p.z + actor->velocity.z * STEP_S * half / 2,
               reach = actor->radius_m + TRUNK_M;
        for (int row = (int)fmax(ceil((z - reach) / GAP_M), 0); row < SIDE && row * GAP_M < z + reach; row++)
            for (int column = (int)fmax(ceil((x - reach) / GAP_M), 0); column < SIDE && column * GAP_M < x + reach;
                 column++)
                if (hypot(column * GAP_M - x, row * GAP_M - z) < reach) {
                    assert_int_equal(o->solid[row * SIDE + column], 1);
                    reached++;
                }
    }
    return reached;
}

TEST(thirty_metres_hold_about_177_trunks_and_a_teleport_has_them_at_once) {
    static orchard o;
    assert_ok(orchard_create(&o, NULL, 200, 10));
    assert_int_equal(vast_colliders_capacity(o.colliders), 200);
    for (int jump = 0; jump < 10; jump++) {
        vast_actor actor = actor_at(&o, random_between(40, 210), random_between(40, 210), 30);
        assert_ok(update(&o, &actor, 1));
        assert_near((double)o.events.live_count, 177, 10);
        assert_near((double)check_reach(&o, &actor) / 3, 177, 10);
        assert_ok(update(&o, &actor, 1));
        assert_int_equal(o.events.left_count + o.events.entered_count, 0);
    }
    assert_ok(update(&o, NULL, 0));
    assert_int_equal(o.events.live_count, 0);
    orchard_destroy(&o);
}

TEST(a_thousand_actors_are_never_late_however_they_swerve) {
    enum { ACTORS = 1000 };
    static orchard o;
    static vast_actor actors[ACTORS];
    size_t reached = 0;
    assert_ok(orchard_create(&o, NULL, CAPACITY, 0));
    for (size_t i = 0; i < ACTORS; i++)
        actors[i] = actor_at(&o, random_between(0, 250), random_between(0, 250), random_between(0.3, 1.5));
    for (int tick = 0; tick < 120; tick++) {
        size_t count = ACTORS - tick % 7;
        for (size_t i = 0; i < count; i++)
            if (random_bits() % 60 == 0) {
                vast_dvec3 v = random_vector(i % 100 ? 5 : 300);
                actors[i].velocity = (vast_dvec3){v.x, 0, v.z};
            }
        assert_ok(update(&o, actors, count));
        assert_true(o.events.live_count < TREES * 3 / 4);
        for (size_t i = 0; i < count; i++) {
            reached += check_reach(&o, &actors[i]);
            actors[i].pos = moved(actors[i].pos, actors[i].velocity.x * STEP_S, 0, actors[i].velocity.z * STEP_S);
        }
    }
    assert_true(reached > 50000);
    orchard_destroy(&o);
}

TEST(a_steady_actor_is_served_once_an_interval) {
    for (int searches = 2; searches <= 8; searches *= 2) {
        static orchard o;
        int busy = 0;
        assert_ok(orchard_create(&o, NULL, 0, 2.0 / searches));
        for (int tick = 0; tick < 240; tick++) {
            vast_actor actor = actor_at(&o, 20 + 50 * tick * STEP_S, 100, 2);
            actor.velocity.x = 50;
            assert_ok(update(&o, &actor, 1));
            check_reach(&o, &actor);
            busy += o.events.entered_count > 0;
        }
        assert_in_range(busy, searches, searches + 1);
        orchard_destroy(&o);
    }
}

TEST(felling_planting_and_unloading_show_in_the_next_update) {
    static orchard o;
    assert_ok(orchard_create(&o, NULL, 0, 1000));
    vast_patch *patch = o.wood.patches[0];
    vast_actor actor = actor_at(&o, 0, 0, 10);
    assert_ok(update(&o, &actor, 1));
    assert_ok(vast_patch_remove(patch, 1, NULL, NULL));
    // This moves the patch's corner, and the other colliders must stay.
    assert_ok(vast_patch_insert(patch, &(vast_placement){.id = TREES, {-3, 0, -3}}, NULL, NULL, NULL));
    assert_ok(update(&o, &actor, 1));
    assert_true(o.events.left_count == 1 && o.events.entered_count == 1 && !o.solid[1] && o.solid[TREES]);

    assert_ok(vast_patch_remove(patch, TREES, NULL, NULL));
    assert_ok(vast_patch_insert(patch, &(vast_placement){.id = TREES, {-5, 0, -3}}, NULL, NULL, NULL));
    // So many edits elsewhere that the foliage forgets where the first were.
    for (uint64_t id = TREES - 100; id < TREES; id++)
        assert_ok(vast_patch_remove(o.wood.patches[1], id, NULL, NULL));
    assert_ok(update(&o, &actor, 1));
    assert_true(o.events.left_count == 1 && o.events.entered_count == 1);
    const vast_volume *volume = &o.events.pool[o.events.entered[0]].volume;
    assert_near(distance_between(vast_pos_diff(&volume->pos, &o.wood.origin.pos), (vast_dvec3){-5, 5, -3}), 0, 1e-3);

    vast_patch_destroy(patch);
    o.wood.patches[0] = NULL;
    assert_ok(update(&o, &actor, 1));
    assert_int_equal(o.events.live_count, 0);
    orchard_destroy(&o);
}

TEST(a_trunk_has_a_slot_in_each_group_that_is_near_it) {
    enum { GROUPS = 1000 };
    static orchard o;
    static vast_actor actors[2 * GROUPS];
    static bool seen[GROUPS];
    assert_ok(orchard_create(&o, NULL, GROUPS, 0));
    for (size_t i = 0; i < COUNT(actors); i++) {
        actors[i] = actor_at(&o, i < GROUPS ? 39 : 41, 40, 1);
        actors[i].group = (uint64_t)(i % GROUPS) << 40;
    }
    vast_collider_events events;
    assert_ok(vast_colliders_update(o.colliders, actors, COUNT(actors), STEP_S, &events, NULL));
    assert_int_equal(events.entered_count, GROUPS);
    for (size_t i = 0; i < GROUPS; i++) {
        const uint32_t slot = events.entered[i];
        assert_true(events.pool[slot].id == 10 * SIDE + 10 && !seen[vast_colliders_group(o.colliders, slot) >> 40]);
        seen[vast_colliders_group(o.colliders, slot) >> 40] = true;
    }
    // The trunk stays in a group until the last of its actors has left.
    for (size_t leaver = 7; leaver < COUNT(actors); leaver += GROUPS) {
        actors[leaver].group = 0;
        assert_ok(vast_colliders_update(o.colliders, actors, COUNT(actors), STEP_S, &events, NULL));
        assert_true(events.entered_count == 0 && events.left_count == leaver / GROUPS);
    }
    assert_true(vast_colliders_group(o.colliders, events.left[0]) >> 40 == 7);
    assert_int_equal(vast_colliders_group(o.colliders, UINT32_MAX), 0);
    orchard_destroy(&o);
}

TEST(a_full_pool_or_a_bad_actor_is_an_error_and_changes_nothing) {
    static orchard o;
    assert_ok(orchard_create(&o, NULL, 30, 0));
    vast_actor actors[2] = {actor_at(&o, 100, 100, 10)};
    assert_ok(update(&o, actors, 1));
    size_t live = o.events.live_count;
    for (int round = 0; round < 30; round++) {
        actors[1] = actor_at(&o, 50, 50, (double[]){10, 40, NAN}[round % 3]);
        assert_int_equal(update(&o, actors, 2), round % 3 == 2 ? VAST_ERR_ARGUMENT : VAST_ERR_LIMIT);
        assert_ok(update(&o, actors, 1));
        assert_true(o.events.live_count == live && o.events.left_count + o.events.entered_count == 0);
    }
    actors[0] = actor_at(&o, 50, 50, 10);
    assert_ok(update(&o, actors, 1));
    assert_int_equal(o.events.left_count, live);
    check_reach(&o, actors);
    orchard_destroy(&o);
}

static vast_result pace_to_and_fro(const vast_host *host) {
    static orchard o;
    vast_result result = orchard_create(&o, host, 0, 0);
    size_t calls = 0;
    for (int tick = 0; tick < 12 && result == VAST_OK; tick++) {
        vast_actor actor = actor_at(&o, 50 + tick % 3 * 20, 50, 9);
        result = update(&o, &actor, 1);
        assert_true(tick < 6 || ((test_heap *)host->user)->calls == calls);
        calls = ((test_heap *)host->user)->calls;
    }
    orchard_destroy(&o);
    return result;
}

TEST(a_full_allocator_leaks_nothing_and_steady_updates_take_none) {
    sweep_allocations(pace_to_and_fro);
}

RUN_TESTS(CASE(thirty_metres_hold_about_177_trunks_and_a_teleport_has_them_at_once),
          CASE(a_thousand_actors_are_never_late_however_they_swerve), CASE(a_steady_actor_is_served_once_an_interval),
          CASE(felling_planting_and_unloading_show_in_the_next_update),
          CASE(a_trunk_has_a_slot_in_each_group_that_is_near_it),
          CASE(a_full_pool_or_a_bad_actor_is_an_error_and_changes_nothing),
          CASE(a_full_allocator_leaks_nothing_and_steady_updates_take_none))

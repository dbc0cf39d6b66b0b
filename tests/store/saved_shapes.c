// Shapes in saves. tests/core/shape_edits.c has what a later world does to them.
#include "support/changing.h"

#include <vast/store.h>

enum { WORLD = 77 };

typedef struct session {
    planned world;
    vast_save *save;
} session;

// The world has one shape of its own, with the key 1.
static void begin(session *s) {
    plan village = plain_plan(0);
    village.shapes[0] = level_disc(-40, 0, 8, 50);
    village.shapes[0].key = 1;
    assert_ok(planned_create(&s->world, &village, NULL, 0));
    assert_ok(vast_save_open(NULL, "game.vsave", WORLD, &s->save, NULL));
    assert_ok(vast_save_restore(s->save, s->world.land, NULL));
    assert_ok(vast_land_fill(s->world.land, s->world.loader, &(vast_observer){sizeof(vast_observer)}, 1, NULL));
}

static void commit_and_end(session *s) {
    assert_ok(vast_save_commit(s->save, s->world.land, &(vast_file){"bag", "axe", 3}, 1, NULL));
    vast_save_close(s->save);
    planned_destroy(&s->world);
}

static double ground_at(const session *s, double x) {
    vast_ground ground;
    const vast_pos pos = planned_place(&s->world, x, 0, 0);
    assert_ok(vast_terrain_ground(vast_land_terrain(s->world.land), &pos, &ground));
    return ground.height_m;
}

static void assert_counts(const char *file, vast_save_counts expected) {
    vast_save *save;
    vast_save_counts counts = {.struct_size = sizeof counts};
    assert_ok(vast_save_peek(NULL, file, &save, NULL));
    assert_ok(vast_save_count(save, &counts, NULL));
    expected.struct_size = sizeof expected;
    assert_memory_equal(&counts, &expected, sizeof counts);
    vast_save_close(save);
}

TEST(a_shape_and_the_removal_of_the_worlds_own_outlive_a_restart_and_a_rule_does_not) {
    enter_scratch_folder();
    session s;
    begin(&s);
    assert_near(ground_at(&s, -40), 50, 1e-4);
    vast_land_shape plot = level_disc(40, 0, 8, 60);
    plot.key = 2;
    assert_ok(vast_land_set_shape(s.world.land, &plot, NULL));
    assert_ok(vast_land_remove_shape(s.world.land, 1, NULL));
    assert_ok(vast_land_remove_rule(s.world.land, 1, NULL));
    for (uint64_t id = 1; id <= 2; id++)
        assert_ok(vast_land_plant(s.world.land, &(vast_planting){sizeof(vast_planting), id}, NULL, NULL));
    commit_and_end(&s);
    assert_counts("game.vsave", (vast_save_counts){.plantings = 2, .shapes = 1, .removed_shapes = 1, .items = 1});

    begin(&s);
    assert_near(ground_at(&s, 40), 60, 1e-4);
    assert_true(ground_at(&s, -40) < 40);
    assert_ok(vast_land_remove_rule(s.world.land, 1, NULL));
    assert_ok(vast_land_remove_shape(s.world.land, 2, NULL));
    assert_ok(vast_land_set_shape(s.world.land, &s.world.plan.shapes[0], NULL));
    commit_and_end(&s);
    assert_counts("game.vsave", (vast_save_counts){.plantings = 2, .items = 1});
}

TEST(a_land_that_was_never_restored_does_not_replace_a_save_of_shapes) {
    enter_scratch_folder();
    session s;
    begin(&s);
    assert_ok(vast_land_remove_shape(s.world.land, 1, NULL));
    assert_ok(vast_save_commit(s.save, s.world.land, NULL, 0, NULL));
    planned other;
    assert_ok(planned_create(&other, &s.world.plan, NULL, 0));
    assert_int_equal(vast_save_commit(s.save, other.land, NULL, 0, NULL), VAST_ERR_ARGUMENT);
    planned_destroy(&other);
    commit_and_end(&s);
}

TEST(a_save_of_version_1_is_counted) {
    assert_counts(VAST_SOURCE_DIR "/tests/samples/1/save.vsave",
                  (vast_save_counts){.fellings = 1, .plantings = 1, .items = 2});
}

RUN_TESTS(CASE(a_shape_and_the_removal_of_the_worlds_own_outlive_a_restart_and_a_rule_does_not),
          CASE(a_land_that_was_never_restored_does_not_replace_a_save_of_shapes), CASE(a_save_of_version_1_is_counted))

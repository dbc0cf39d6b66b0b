// `export --scattered` and `--save`, against what a game that streams the same pack has.
#include "app/support/game.h"
#include "app/support/listed.h"
#include "app/support/worlds.h"
#include "base/files.h"

#include <unistd.h>

#define HOME "--area 0,0,256,256"

static void make_wood(void) {
    make_small_world();
    vast_quietly("scatter w --species oak --per-hectare 60 --tilt 0,10");
    vast_quietly("scatter w --species birch --per-hectare 30");
}

static void assert_lists_the_home_cell(const char *file, const game *g) {
    listed_plants plants = listed_in(file);
    id_list standing = game_standing(g);
    assert_int_equal(plants.count, standing.count);
    for (size_t i = 0; i < standing.count; i++) {
        vast_placement kept;
        vast_pos pos;
        assert_ok(vast_patch_get(g->patch, i, &kept));
        assert_ok(vast_patch_pose(g->patch, i, &pos, NULL));
        const listed_plant *p = listed_find(&plants, &(listed_plant){.id = kept.id, .cell_z = -1});
        if (!p)
            fail_msg("a plant is not listed");
        assert_near(distance_between(vast_pos_to_metres(&pos), (vast_dvec3){p->x, p->elevation, -p->y}), 0, 1e-3);
        assert_string_equal(p->species, kept.species ? "birch" : "oak");
    }
    free(plants.items);
}

static size_t count_placed_by(const char *file, const char *placer) {
    listed_plants plants = listed_in(file);
    size_t count = 0;
    for (size_t i = 0; i < plants.count; i++)
        count += strcmp(plants.items[i].placed_by, placer) == 0;
    free(plants.items);
    return count;
}

TEST(the_plants_listed_are_those_that_a_game_loads) {
    make_wood();
    vast_quietly("bake w -o w.vast");
    game g = game_start("w.vast", "a.vsave");
    const char *const targets[] = {"w", "w.vast"};
    for (size_t i = 0; i < COUNT(targets); i++) {
        assert_contains(vast("export %s -o a.csv --scattered " HOME, targets[i]).err, "2 placed plants, 5");
        assert_lists_the_home_cell("a.csv", &g);
        assert_int_equal(count_placed_by("a.csv", "designer"), 2);
    }
    game_stop(&g);
}

TEST(a_save_takes_away_what_was_felled_adds_what_was_planted_and_is_not_changed) {
    make_wood();
    vast_quietly("bake w -o w.vast");
    vast_quietly("export w -o before.csv --scattered " HOME);
    listed_plants before = listed_in("before.csv");
    game g = game_start("w.vast", "a.vsave");
    for (size_t i = 0, felled_placed = 0; i < before.count; i++)
        if (strcmp(before.items[i].placed_by, "rule") == 0 ? i % 9 == 0 : !felled_placed++)
            assert_ok(vast_land_fell(g.land, &(vast_plant_id){home_cell, before.items[i].id}, NULL, NULL));
    free(before.items);
    vast_planting sapling = {.struct_size = sizeof sapling, .id = 77, .pos = parse_pos("50,106.5,-60"), .species = 1};
    assert_ok(vast_land_plant(g.land, &sapling, NULL, NULL));
    assert_ok(vast_save_commit(g.save, g.land, NULL, 0, NULL));
    size_t size, size_after;
    char *bytes = read_text_file("a.vsave", &size);
    const char *const targets[] = {"w", "w.vast"};
    for (size_t i = 0; i < COUNT(targets); i++) {
        vast("export %s -o a.csv --scattered --save a.vsave " HOME, targets[i]);
        assert_lists_the_home_cell("a.csv", &g);
        assert_true(count_placed_by("a.csv", "player") == 1 && count_placed_by("a.csv", "designer") == 1);
        assert_contains(vast("export %s -o a.csv --save a.vsave", targets[i]).err, "4 placed plants, 1 planted");
    }
    game_stop(&g);
    char *after = read_text_file("a.vsave", &size_after);
    assert_true(size == size_after && memcmp(bytes, after, size) == 0);
    free(bytes);
    free(after);

    vast_quietly("import plants plants.csv other");
    vast_refuses(1, "another world", "export other -o a.csv --save a.vsave");
    vast_refuses(1, "No such file", "export w -o a.csv --save none.vsave");
    assert_int_not_equal(access("none.vsave", F_OK), 0);
}

TEST(importing_the_export_again_does_not_double_the_forest) {
    make_wood();
    vast_quietly("export w -o all.csv --scattered " HOME);
    assert_contains(vast("import plants all.csv w").err, "skipped, as scattered");
    vast_quietly("export w -o again.csv --scattered " HOME);
    assert_true(files_match("all.csv", "again.csv"));
    vast_quietly("export w -o wild.csv --scattered --area 700,700,800,800");
    vast_refuses(1, "grow already", "import plants wild.csv w --add");

    // A world with no such rules takes them as placed plants.
    size_t count = count_placed_by("wild.csv", "rule");
    vast_quietly("import terrain slope.asc bare");
    vast_quietly("import plants wild.csv bare");
    assert_near(figure(vast("info bare --json"), "plants"), (double)count, 0);
    vast_quietly("export w -o wild.csv --scattered --area 600,600,700,700");
    edit_text("wild.csv", "placed_by", "deleted");
    assert_contains(vast("import plants wild.csv w").err, "stand twice");
}

TEST(too_many_are_refused_and_no_file_is_left) {
    enter_scratch_folder();
    write_text("a.csv", "x,y\n1,2\n");
    vast_quietly("import plants a.csv w");
    vast_quietly("scatter w --species tree --per-hectare 400");
    vast_refuses(1, "--area", "export w -o big.csv --scattered");
    vast_refuses(1, "limit", "export w -o big.csv --scattered --area 0,0,1e9,1e9");
    vast_refuses(1, "limit", "export w -o big.csv --scattered --area 0,0,23km,23km");
    assert_int_not_equal(access("big.csv", F_OK), 0);
}

RUN_TESTS(CASE(the_plants_listed_are_those_that_a_game_loads),
          CASE(a_save_takes_away_what_was_felled_adds_what_was_planted_and_is_not_changed),
          CASE(importing_the_export_again_does_not_double_the_forest), CASE(too_many_are_refused_and_no_file_is_left))

// The examples that take a pack.
#include "app/support/scene.h"

#include <vast/store.h>

static outcome play(const char *actions) {
    window_start_command("'" VAST_EXAMPLES_DIR "/own_renderer' w.vast game.save");
    window_do(actions);
    return window_quit();
}

static uint64_t id_after(outcome run, const char *words) {
    assert_contains(run.out, words);
    return strtoull(strstr(run.out, words) + strlen(words), NULL, 16);
}

static vast_pos saved_place(void) {
    vast_save *save;
    vast_file place;
    assert_ok(vast_save_peek(NULL, "game.save", &save, NULL));
    assert_ok(vast_save_get(save, "place", &place, NULL));
    vast_pos pos = parse_pos(place.bytes);
    vast_save_close(save);
    return pos;
}

static void bake_a_hill(void) {
    enter_scratch_folder();
    write_text("hill.asc", "ncols 3\nnrows 3\nxllcenter 0\nyllcenter 0\ncellsize 60\n0 2 0\n2 9 2\n0 2 0\n");
    vast("import terrain hill.asc w");
    vast("scatter w --species spruce --per-hectare 100");
    vast("bake w -o w.vast");
}

TEST(land_draws_lists_groups_that_add_up_and_says_if_there_is_no_pack) {
    bake_a_hill();
    outcome run = run_command("'" VAST_EXAMPLES_DIR "/land_draws' w.vast");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "frame 120: ");
    char *at;
    long tiles = strtol(strstr(run.out, "frame 120: ") + strlen("frame 120: "), &at, 10),
         plants = strtol(at + strlen(" tiles and "), &at, 10), grouped = 0;
    for (const char *end = strstr(at, "frame 240"); (at = strchr(at, ':')) < end;)
        grouped += strtol(at + 1, &at, 10);
    assert_true(tiles > 0 && plants > 5 && grouped == plants);
    run = run_command("'" VAST_EXAMPLES_DIR "/land_draws' missing.vast");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "No such file");
}

TEST(a_tree_that_was_felled_is_gone_on_the_next_run_and_the_player_walks) {
    bake_a_hill();
    outcome first = play("key f");
    uint64_t felled = id_after(first, "felled ");
    assert_int_equal(id_after(first, "nearest is "), felled);
    assert_true(strtol(first.out, NULL, 10) > 10);
    vast_pos start = saved_place();

    uint64_t nearest = id_after(play("keydown w sleep 1.5 keyup w"), "nearest is ");
    assert_true(nearest != 0 && nearest != felled);
    vast_pos end = saved_place();
    vast_dvec3 walked = vast_pos_diff(&end, &start);
    assert_true(walked.z < -0.5 && walked.y < 0 && walked.y > -2);
}

RUN_TESTS(CASE(land_draws_lists_groups_that_add_up_and_says_if_there_is_no_pack),
          CASE(a_tree_that_was_felled_is_gone_on_the_next_run_and_the_player_walks))

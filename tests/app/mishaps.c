// A kill or a full disk at every call that changes a file, and two commands at once.
#include "app/support/worlds.h"
#include "support/mishap.h"
#include "world/terrain/heightfield.h"

#include <unistd.h>

#define CELL "w/cells/0_-1/plants.csv"

enum { BALLAST_BYTES = 9 << 20 };

static int run_line(void *line) {
    return vast_here(line);
}

// `reset` brings back the old state, and `state` gives a hash of what the next command would find.
static void sweep(const char *line, void (*reset)(void), uint64_t (*state)(void)) {
    reset();
    uint64_t old = state();
    vast_quietly(line);
    uint64_t new = state(), now = new;
    assert_int_not_equal(old, new);
    for (mishap kind = 0; kind < MISHAP_KINDS; kind++) {
        size_t olds = 0;
        // While the old state holds, each try starts among what the last one left behind.
        for (size_t step = 0;; step++) {
            if (now == new)
                reset();
            mishap_outcome end = run_with_mishap(kind, step, run_line, (void *)line);
            now = state();
            bool succeeded = end.finished && end.result == 0;
            if (now != new && (now != old || succeeded))
                fail_msg("%s\nleft %s after mishap %d at step %zu:\n%s", line, now == old ? "no change" : "a mixture",
                         kind, step, read_text_file("mishap.err", NULL));
            assert_in_range(end.result, 0, 1);
            olds += now == old;
            if (!end.struck) {
                assert_true(succeeded);
                break;
            }
        }
        assert_true(olds >= 3);
    }
}

static void reset_world(void) {
    copy_folder("before", "w");
}

static uint64_t world_state(void) {
    world w;
    vast_error error;
    if (!world_open(&w, "w", false, &error))
        fail_msg("%s", error.message);
    world_close(&w);
    return folder_hash("w");
}

// After a write that fails GDAL may lay a sound file out otherwise, so this goes by the heights.
static uint64_t terrain_state(void) {
    world w;
    heightfield field;
    vast_error error;
    if (!world_open(&w, "w", false, &error) || !heightfield_create(&field, &w, ".", &error))
        fail_msg("%s", error.message);
    uint64_t hash = vast_hash(w.folder.listing.count, field.base->heights,
                              field.layout.columns * field.layout.rows * sizeof(float));
    heightfield_destroy(&field);
    world_close(&w);
    return hash;
}

TEST(an_import_leaves_the_old_world_or_the_new) {
    make_small_world();
    copy_folder("w", "before");
    write_text("more.csv", "x,y,species\n5,5,oak\n1900,1900,rowan\n");
    write_text("east.asc", "ncols 2\nnrows 2\nxllcenter 2000\nyllcenter 0\ncellsize 1000\n220 900\n120 130\n");
    sweep("import plants more.csv w", reset_world, world_state);
    sweep("import terrain east.asc w", reset_world, terrain_state);
    sweep("import model tree.obj w --name ash", reset_world, world_state);
}

static void remove_world(void) {
    folder_remove("w");
}

// A world that is not there yet counts as one with no species.
static uint64_t new_world_state(void) {
    world w;
    vast_error error;
    if (!world_open(&w, "w", true, &error))
        fail_msg("%s", error.message);
    uint64_t species = w.species.count;
    world_close(&w);
    return species + (access("w/cells", F_OK) == 0 ? folder_hash("w/cells") : 0);
}

TEST(a_first_import_leaves_a_whole_world_or_none) {
    enter_scratch_folder();
    write_text("plants.csv", "x,y,species\n5,5,oak\n1900,1900,rowan\n");
    sweep("import plants plants.csv w", remove_world, new_world_state);
}

static void reset_pack(void) {
    edit_text(CELL, ",11,20,", ",10,20,");
    vast_quietly("bake w -o a.vast");
    edit_text(CELL, ",10,20,", ",11,20,");
}

static uint64_t pack_state(void) {
    // The one file is all that is needed.
    assert_int_not_equal(access("a.vast-journal", F_OK), 0);
    return pack_hash("a.vast");
}

TEST(a_bake_leaves_the_old_pack_or_the_new_whether_it_is_replaced_or_patched) {
    make_small_world();
    edit_text(CELL, ",10,20,", ",11,20,");
    sweep("bake w -o a.vast --threads 2", reset_pack, pack_state);
    write_noise("w/cells/ballast/noise", BALLAST_BYTES);
    usleep(30000);
    sweep("bake w -o a.vast --threads 2", reset_pack, pack_state);
    reset_pack();
    outcome again = vast("bake w -o a.vast --json");
    assert_true(json_is_true(json_object_get(again.json, "patched")));
    vast("check a.vast");
}

enum { WRITERS = 6 };

static void run_together(const char *format) {
    pid_t processes[WRITERS];
    for (int i = 0; i < WRITERS; i++) {
        path name = path_format("writer%d", i), line = path_format(format, i);
        processes[i] = start_command(name.text, "'%s' %s", VAST_PROGRAM, line.text);
    }
    for (int i = 0; i < WRITERS; i++) {
        path name = path_format("writer%d", i);
        outcome end = finish_command(name.text, processes[i]);
        if (end.status)
            fail_msg("%s", end.err);
    }
}

TEST(imports_at_once_into_one_new_world_all_arrive) {
    enter_scratch_folder();
    for (int i = 0; i < WRITERS; i++) {
        path name = path_format("%d.csv", i), table = path_format("x,y,species\n%d,5,oak\n%d,900,oak\n", i, i);
        write_text(name.text, table.text);
    }
    run_together("import plants %d.csv w --add");
    assert_near(figure(vast("info w --json"), "plants"), 2 * WRITERS, 0);
    vast("check w");
}

TEST(bakes_at_once_of_different_worlds_into_one_file_leave_one_of_them) {
    uint64_t hashes[WRITERS];
    make_small_world();
    for (int i = 0; i < WRITERS; i++) {
        path copy = path_format("w%d", i), note = path_format("w%d/cells/0_0/note", i),
             line = path_format("bake w%d -o alone.vast", i);
        copy_folder("w", copy.text);
        write_noise(note.text, 1 << 20);
        vast_quietly(line.text);
        hashes[i] = pack_hash("alone.vast");
    }
    run_together("bake w%d -o a.vast");
    uint64_t left = pack_hash("a.vast");
    assert_non_null(memmem(hashes, sizeof hashes, &left, sizeof left));
}

RUN_TESTS(CASE(an_import_leaves_the_old_world_or_the_new), CASE(a_first_import_leaves_a_whole_world_or_none),
          CASE(a_bake_leaves_the_old_pack_or_the_new_whether_it_is_replaced_or_patched),
          CASE(imports_at_once_into_one_new_world_all_arrive),
          CASE(bakes_at_once_of_different_worlds_into_one_file_leave_one_of_them))

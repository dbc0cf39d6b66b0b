// What a kill leaves of a pack that was being patched, and of a save of version 1.
#include "support/damage.h"
#include "support/mishap.h"
#include "support/whole_files.h"

#include <sqlite3.h>
#include <unistd.h>
#include <vast/store.h>

#define OLD_SAVE VAST_SOURCE_DIR "/tests/samples/1/save.vsave"
// It has characters that mean something in a URI.
#define PACK "file:a%41?b#.vast"
#define THEN(call) result = result == VAST_OK ? (call) : result

enum { CELLS = 3, FILE_WORDS = 300 };

// Each cell gets a file of noise whose first word is the edition, so every edition is as large as every other.
static vast_result write_edition(vast_pack_writer *writer, vast_result result, uint64_t edition) {
    uint64_t words[FILE_WORDS] = {edition};
    for (int64_t x = 0; x < CELLS; x++) {
        for (size_t i = 1; i < COUNT(words); i++)
            words[i] = random_bits();
        THEN(vast_pack_writer_files(writer, &(vast_cell_key){VAST_GRID_PLANTS, .x = x},
                                    &(vast_cell_files){"", &(vast_file){"f", words, sizeof words}, 1}, NULL));
    }
    THEN(vast_pack_writer_commit(writer, &(vast_pack_info){sizeof(vast_pack_info), .stamp = edition}, NULL));
    vast_pack_writer_destroy(writer);
    return result;
}

static void make_pack(const char *file, uint64_t edition) {
    vast_pack_writer *writer;
    assert_ok(vast_pack_writer_create(NULL, file, &writer, NULL));
    assert_ok(write_edition(writer, VAST_OK, edition));
}

static int patch_to_edition(void *edition) {
    vast_pack_writer *writer = NULL;
    vast_result result = vast_pack_writer_patch(NULL, PACK, &writer, NULL);
    return write_edition(writer, result, *(uint64_t *)edition);
}

static uint64_t edition_of_pack(void) {
    vast_pack *pack;
    vast_file file;
    assert_ok(vast_pack_open(NULL, PACK, &pack, NULL));
    uint64_t edition = vast_pack_describe(pack)->stamp;
    for (int64_t x = 0; x < CELLS; x++) {
        assert_ok(vast_pack_file(pack, &(vast_cell_key){VAST_GRID_PLANTS, .x = x}, "f", &file, NULL));
        assert_int_equal(*(const uint64_t *)file.bytes, edition);
    }
    vast_pack_close(pack);
    return edition;
}

static bool kill_patch(size_t step) {
    (void)remove(PACK "-journal");
    copy_whole_file("first.vast", PACK);
    return run_with_mishap(MISHAP_KILL, step, patch_to_edition, &(uint64_t){2}).struck;
}

TEST(a_patch_that_is_killed_leaves_one_whole_edition_and_its_journal_spares_another_pack) {
    enter_scratch_folder();
    make_pack("first.vast", 1);
    make_pack("good.vast", 7);
    size_t step = 0;
    for (; kill_patch(step); step++) {
        assert_in_range(edition_of_pack(), 1, 2);

        kill_patch(step);
        copy_whole_file("good.vast", PACK);
        assert_int_equal(edition_of_pack(), 7);
        assert_int_equal(hash_of_file(PACK), hash_of_file("good.vast"));

        kill_patch(step);
        copy_whole_file("good.vast", PACK);
        assert_ok(patch_to_edition(&(uint64_t){8}));
        assert_int_equal(edition_of_pack(), 8);
    }
    assert_true(step > 10);
}

enum { SMALL_CELLS = 200 };

static const vast_species tree = {.struct_size = sizeof tree, .radius_m = 1};
static const vast_pack_info one_species = {.struct_size = sizeof one_species, .species = &tree, .species_count = 1};

static void make_pack_of_small_cells(const char *file) {
    vast_pack_writer *writer;
    assert_ok(vast_pack_writer_create(NULL, file, &writer, NULL));
    for (int64_t x = 0; x < SMALL_CELLS; x++)
        assert_ok(vast_pack_writer_placed(writer, &(vast_cell_key){VAST_GRID_PLANTS, .x = x},
                                          &(vast_placed){&(vast_placement){.id = 1}, 1}, NULL));
    assert_ok(vast_pack_writer_commit(writer, &one_species, NULL));
    vast_pack_writer_destroy(writer);
}

static int remove_a_cell(void *key) {
    vast_pack_writer *writer = NULL;
    vast_result result = vast_pack_writer_patch(NULL, PACK, &writer, NULL);
    THEN(vast_pack_writer_remove(writer, key, NULL));
    THEN(vast_pack_writer_commit(writer, &one_species, NULL));
    vast_pack_writer_destroy(writer);
    return result;
}

// The pages of the row and of the list of cells are apart, so either change alone leaves a sound database.
TEST(a_killed_patch_that_only_removes_a_cell_leaves_it_whole_or_gone) {
    vast_cell_key key = {VAST_GRID_PLANTS, .x = 3};
    enter_scratch_folder();
    make_pack_of_small_cells("first.vast");
    for (size_t step = 0, struck = true; struck; step++) {
        vast_pack *pack;
        (void)remove(PACK "-journal");
        copy_whole_file("first.vast", PACK);
        struck = run_with_mishap(MISHAP_KILL, step, remove_a_cell, &key).struck;
        assert_ok(vast_pack_open(NULL, PACK, &pack, NULL));
        vast_land_source source = {.struct_size = sizeof source};
        assert_ok(vast_pack_source(pack, &source));
        assert_ok(source.placed(source.user, &key, &(vast_placed){0}, NULL));
        vast_pack_close(pack);
    }
}

TEST(a_new_pack_that_is_refused_plays_no_journal_into_the_file_in_its_way) {
    vast_pack_writer *writer;
    enter_scratch_folder();
    make_pack("first.vast", 1);
    make_pack("good.vast", 7);
    for (size_t step = 0; kill_patch(step); step++) {
        copy_whole_file("good.vast", PACK);
        assert_int_equal(vast_pack_writer_create(NULL, PACK, &writer, NULL), VAST_ERR_IO);
        assert_int_equal(hash_of_file(PACK), hash_of_file("good.vast"));
    }
}

static vast_result read_player(const vast_host *host, const char *file, bool peek, char *out) {
    vast_save *save = NULL;
    vast_file item;
    vast_result result = vast_save_peek(host, peek ? file : OLD_SAVE, &save, NULL);
    if (!peek && result == VAST_OK) {
        uint64_t world = vast_save_world_id(save);
        vast_save_close(save);
        save = NULL;
        result = vast_save_open(host, file, world, &save, NULL);
    }
    THEN(vast_save_get(save, "player", &item, NULL));
    if (result == VAST_OK)
        snprintf(out, 32, "%s", (const char *)item.bytes);
    vast_save_close(save);
    return result;
}

static vast_result read_old_save(const vast_host *host) {
    char player[32];
    vast_result result = read_player(host, "a.save", true, player);
    if (result == VAST_OK)
        assert_string_equal(player, "at the cave");
    return result;
}

// As 1.0.0 commits, with rows that no reader looks at.
static int commit_with_sqlite(void *user) {
    (void)user;
    change_database("a.save", "INSERT INTO blobs SELECT grid, level + 1, x, y, z, seal, randomblob(3000) FROM blobs"
                              " WHERE grid = 100");
    return 0;
}

static bool kill_old_commit(size_t step) {
    (void)remove("a.save-journal");
    copy_whole_file(OLD_SAVE, "a.save");
    return run_with_mishap(MISHAP_KILL, step, commit_with_sqlite, NULL).struck;
}

TEST(a_journal_of_version_1_mends_its_own_save_and_spares_a_backup) {
    char player[32];
    enter_scratch_folder();
    copy_whole_file(OLD_SAVE, "backup");
    change_database("backup", "PRAGMA page_size = 512; VACUUM");
    for (size_t step = 0; kill_old_commit(step); step++)
        for (int peek = 0; peek < 2; peek++) {
            kill_old_commit(step);
            assert_ok(read_player(NULL, "a.save", peek, player));
            kill_old_commit(step);
            copy_whole_file("backup", "a.save");
            assert_ok(read_player(NULL, "a.save", peek, player));
            assert_string_equal(player, "at the cave");
            assert_int_equal(hash_of_file("a.save"), hash_of_file("backup"));
        }
}

static int remove_rows_with_sqlite(void *user) {
    (void)user;
    change_database("a.save", "DELETE FROM blobs WHERE grid = 2");
    return 0;
}

// As when a kill comes after a removal has been written, and before the head that tells of it.
TEST(a_journal_of_version_1_puts_back_rows_that_its_head_still_counts) {
    size_t journals = 0;
    enter_scratch_folder();
    for (size_t step = 0, struck = true; struck; step++) {
        (void)remove("a.save-journal");
        copy_whole_file(OLD_SAVE, "a.save");
        struck = run_with_mishap(MISHAP_KILL, step, remove_rows_with_sqlite, NULL).struck;
        if (access("a.save-journal", F_OK) == 0) {
            journals++;
            assert_ok(read_old_save(NULL));
        }
    }
    assert_true(journals > 5);
}

TEST(a_save_of_version_1_that_is_cut_or_damaged_is_refused) {
    enter_scratch_folder();
    copy_whole_file(OLD_SAVE, "a.save");
    sweep_allocations(read_old_save);
    sweep_damage("a.save", 0, read_old_save);
    change_database("a.save", "DELETE FROM blobs WHERE grid = 2");
    assert_int_equal(read_old_save(NULL), VAST_ERR_CORRUPT);
}

static int commit_an_item(void *world) {
    vast_save *save = NULL;
    vast_result result = vast_save_open(NULL, "a.save", *(uint64_t *)world, &save, NULL);
    THEN(vast_save_commit(save, NULL, &(vast_file){"bag", "full", 4}, 1, NULL));
    vast_save_close(save);
    return result;
}

TEST(the_first_commit_to_a_save_of_version_1_loses_nothing_whatever_befalls_it) {
    vast_save *save;
    enter_scratch_folder();
    assert_ok(vast_save_peek(NULL, OLD_SAVE, &save, NULL));
    uint64_t world = vast_save_world_id(save);
    vast_save_close(save);
    for (mishap kind = 0; kind < MISHAP_KINDS; kind++)
        for (size_t step = 0, struck = true; struck; step++) {
            copy_whole_file(OLD_SAVE, "a.save");
            mishap_outcome end = run_with_mishap(kind, step, commit_an_item, &world);
            struck = end.struck;
            assert_ok(read_old_save(NULL));
            assert_ok(vast_save_peek(NULL, "a.save", &save, NULL));
            if (end.finished && end.result == VAST_OK)
                assert_ok(vast_save_get(save, "bag", &(vast_file){0}, NULL));
            vast_save_close(save);
            assert_ok(commit_an_item(&world));
            assert_ok(read_old_save(NULL));
        }
}

RUN_TESTS(CASE(a_patch_that_is_killed_leaves_one_whole_edition_and_its_journal_spares_another_pack),
          CASE(a_killed_patch_that_only_removes_a_cell_leaves_it_whole_or_gone),
          CASE(a_new_pack_that_is_refused_plays_no_journal_into_the_file_in_its_way),
          CASE(a_journal_of_version_1_mends_its_own_save_and_spares_a_backup),
          CASE(a_journal_of_version_1_puts_back_rows_that_its_head_still_counts),
          CASE(a_save_of_version_1_that_is_cut_or_damaged_is_refused),
          CASE(the_first_commit_to_a_save_of_version_1_loses_nothing_whatever_befalls_it))

#include "support/damage.h"
#include "support/land.h"
#include "support/mishap.h"
#include "support/whole_files.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vast/land/edits.h>
#include <vast/store.h>

enum { WORLD = 77, TURNS = 5, FIRST_BITS = 1000, VERSION_BYTE = 63, ID_BYTE = 71 };

#define THEN(call) result = result == VAST_OK ? (call) : result

// A level land of one species, where each turn plants a tree in each of two cells.
typedef struct game {
    vast_land *land;
    vast_loader *loader;
    vast_save *save;
} game;

static vast_result game_start(game *g, const vast_host *host, const char *file) {
    const vast_species tree = {.struct_size = sizeof tree, .radius_m = 1};
    const vast_layout layout = {.struct_size = sizeof layout, .cell_m = 64, .spacing_m = 64, .levels = 1};
    const vast_land_desc desc = {sizeof desc,        .layout = &layout,    .species = &tree,
                                 .species_count = 1, .plant_radius_m = 10, .horizon_m = 10};
    *g = (game){0};
    vast_result result = vast_save_open(host, file, WORLD, &g->save, NULL);
    THEN(vast_land_create(&desc, &g->land, NULL));
    THEN(vast_loader_create(g->land, &(vast_land_source){.struct_size = sizeof(vast_land_source)}, &g->loader, NULL));
    THEN(vast_save_restore(g->save, g->land, NULL));
    THEN(load_land_around(g->land, g->loader, (vast_pos){0}));
    return result;
}

static void game_stop(game *g) {
    vast_save_close(g->save);
    vast_loader_destroy(g->loader);
    vast_land_destroy(g->land);
}

static vast_result plant_pair(game *g, uint64_t turn) {
    vast_result result = VAST_OK;
    for (int side = -1; side <= 1; side += 2)
        THEN(vast_land_plant(
            g->land,
            &(vast_planting){sizeof(vast_planting), FIRST_BITS + turn, moved((vast_pos){0}, side * (double)turn, 0, 1)},
            NULL, NULL));
    return result;
}

static vast_result commit_turn(game *g, uint64_t turn) {
    static uint64_t noise[3000];
    for (size_t i = 0; i < COUNT(noise); i++)
        noise[i] = random_bits();
    // Every other turn removes the noise, which leaves the file long enough to be compacted.
    const vast_file items[] = {{"turn", &turn, sizeof turn}, {"noise", turn % 2 ? NULL : noise, sizeof noise}};
    return vast_save_commit(g->save, g->land, items, COUNT(items), NULL);
}

// The turn that the save says it is at, which must also be the number of trees in each cell.
static vast_result read_turn(const vast_host *host, const char *file, uint64_t *turn) {
    game g;
    vast_file item;
    vast_result result = game_start(&g, host, file);
    *turn = 0;
    if (result == VAST_OK) {
        result = vast_save_get(g.save, "turn", &item, NULL);
        if (result == VAST_OK)
            *turn = *(const uint64_t *)item.bytes;
        result = result == VAST_ERR_NOT_FOUND ? VAST_OK : result;
    }
    for (int64_t x = -1; result == VAST_OK && x <= 0; x++)
        for (uint64_t i = 1; i <= TURNS; i++) {
            const vast_plant_id id = {{VAST_GRID_PLANTS, 0, x, 0, 0}, FIRST_BITS + i};
            assert_int_equal(vast_land_fell(g.land, &id, NULL, NULL), i <= *turn ? VAST_OK : VAST_ERR_NOT_FOUND);
        }
    game_stop(&g);
    return result;
}

static uint64_t saved_turn(const char *file) {
    uint64_t turn;
    assert_ok(read_turn(NULL, file, &turn));
    return turn;
}

// It goes on after a commit that fails, as a game would.
static vast_result play(const vast_host *host, volatile uint64_t *confirmed) {
    game g;
    (void)remove("a.save");
    vast_result result = game_start(&g, host, "a.save"), failure = result;
    for (uint64_t turn = 1; result == VAST_OK && turn <= TURNS; turn++) {
        result = plant_pair(&g, turn);
        vast_result committed = commit_turn(&g, turn);
        if (committed == VAST_OK)
            *confirmed = turn;
        else
            failure = committed;
    }
    game_stop(&g);
    return failure;
}

static int play_in_child(void *confirmed) {
    return play(NULL, confirmed);
}

TEST(a_kill_or_a_full_disk_at_any_point_loses_no_confirmed_edit) {
    uint64_t *confirmed = mmap(NULL, sizeof *confirmed, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    enter_scratch_folder();
    for (mishap kind = 0; kind < MISHAP_KINDS; kind++) {
        unsigned turns_seen = 0;
        for (size_t step = 0;; step++) {
            *confirmed = 0;
            (void)remove("a.save");
            mishap_outcome end = run_with_mishap(kind, step, play_in_child, confirmed);
            // The one file is all that is needed.
            (void)remove("copy.save");
            (void)rename("a.save", "copy.save");
            uint64_t turn = saved_turn("copy.save");
            assert_in_range(turn, *confirmed, *confirmed + 1);
            assert_true(!end.finished || end.result == VAST_OK || end.result == VAST_ERR_IO);
            turns_seen |= 1u << turn;
            if (!end.struck)
                break;
        }
        assert_int_equal(*confirmed, TURNS);
        if (kind != MISHAP_FULL_ONCE)
            assert_int_equal(turns_seen, (2u << TURNS) - 1);
    }
    munmap(confirmed, sizeof *confirmed);
}

static vast_result play_and_keep_what_is_confirmed(const vast_host *host) {
    uint64_t confirmed = 0;
    vast_result result = play(host, &confirmed);
    assert_int_equal(saved_turn("a.save"), confirmed);
    return result;
}

static vast_result read_last_turn(const vast_host *host) {
    uint64_t turn;
    vast_result result = read_turn(host, "a.save", &turn);
    if (result == VAST_OK)
        assert_int_equal(turn, TURNS);
    return result;
}

TEST(a_full_allocator_leaks_nothing_and_loses_nothing) {
    enter_scratch_folder();
    sweep_allocations(play_and_keep_what_is_confirmed);
    sweep_allocations(read_last_turn);
}

TEST(every_cut_is_refused_and_no_changed_byte_gives_wrong_data) {
    enter_scratch_folder();
    assert_ok(play_and_keep_what_is_confirmed(NULL));
    sweep_damage("a.save", 0, read_last_turn);
}

static vast_result add_size(void *user, const vast_file *item) {
    *(size_t *)user += 100 + item->size;
    return VAST_OK;
}

TEST(items_are_replaced_removed_and_listed_and_their_names_stay_text) {
    const vast_file items[] = {{"'; DROP TABLE blobs; --", "abc", 3}, {"背包", "", 0}, {"gone", "x", 1}};
    vast_save *save;
    vast_file item;
    size_t total = 0;
    enter_scratch_folder();
    assert_ok(vast_save_open(NULL, ":memory:", WORLD, &save, NULL));
    assert_ok(vast_save_commit(save, NULL, items, COUNT(items), NULL));
    assert_ok(vast_save_get(save, items[0].name, &item, NULL));
    const vast_file changes[] = {{"gone", NULL, 0}, {"copy", "old", 3}, {"copy", item.bytes, 2}};
    assert_ok(vast_save_commit(save, NULL, changes, COUNT(changes), NULL));
    assert_int_equal(vast_save_commit(save, NULL, (vast_file[]){{"copy", "new", 3}, {0}}, 2, NULL), VAST_ERR_ARGUMENT);
    vast_save_close(save);
    assert_ok(vast_save_peek(NULL, ":memory:", &save, NULL));
    assert_int_equal(vast_save_world_id(save), WORLD);
    assert_int_equal(vast_save_get(save, "gone", &item, NULL), VAST_ERR_NOT_FOUND);
    assert_ok(vast_save_get(save, "copy", &item, NULL));
    assert_string_equal(item.bytes, "ab");
    assert_ok(vast_save_each(save, add_size, &total, NULL));
    assert_int_equal(total, 305);
    assert_int_equal(vast_save_commit(save, NULL, items, 1, NULL), VAST_ERR_ARGUMENT);
    vast_save_close(save);
}

TEST(a_copy_replaces_a_slot_with_all_that_was_ever_committed) {
    game g, other;
    enter_scratch_folder();
    assert_ok(play_and_keep_what_is_confirmed(NULL));
    assert_ok(game_start(&g, NULL, "a.save"));
    assert_ok(game_start(&other, NULL, "b.save"));
    assert_ok(plant_pair(&other, 1));
    assert_ok(vast_save_commit(other.save, other.land, &(vast_file){"extra", "", 0}, 1, NULL));
    assert_ok(vast_save_copy(g.save, other.save, NULL));
    assert_int_equal(vast_save_get(other.save, "extra", &(vast_file){0}, NULL), VAST_ERR_NOT_FOUND);
    game_stop(&other);
    game_stop(&g);
    assert_int_equal(saved_turn("b.save"), TURNS);
}

static void set_byte(const char *file, off_t at, unsigned char value) {
    int handle = open(file, O_WRONLY);
    assert_int_equal(pwrite(handle, &value, 1, at), 1);
    close(handle);
}

static void assert_refused(uint64_t world, vast_result code, const char *cause) {
    vast_save *save;
    vast_error error;
    assert_int_equal(vast_save_open(NULL, "a.save", world, &save, &error), code);
    assert_contains(error.message, cause);
}

TEST(a_second_writer_another_world_and_a_newer_version_are_refused) {
    game g;
    enter_scratch_folder();
    assert_ok(game_start(&g, NULL, "a.save"));
    assert_refused(WORLD, VAST_ERR_IO, "in use");
    assert_ok(plant_pair(&g, 1));
    assert_ok(commit_turn(&g, 1));
    assert_refused(WORLD, VAST_ERR_IO, "in use");
    game_stop(&g);
    assert_ok(game_start(&g, NULL, "a.save"));
    assert_refused(WORLD, VAST_ERR_IO, "in use");
    game_stop(&g);
    assert_refused(WORLD + 1, VAST_ERR_ARGUMENT, "world");
    assert_int_equal(saved_turn("a.save"), 1);
    set_byte("a.save", VERSION_BYTE, VAST_SAVE_VERSION + 1);
    assert_refused(WORLD, VAST_ERR_VERSION, "newer vast");
    set_byte("a.save", ID_BYTE, 1);
    assert_refused(WORLD, VAST_ERR_CORRUPT, "not a vast save");
}

TEST(a_release_that_reads_saves_with_sqlite_finds_the_version) {
    sqlite3 *database;
    sqlite3_stmt *question;
    enter_scratch_folder();
    assert_ok(play_and_keep_what_is_confirmed(NULL));
    assert_int_equal(sqlite3_open_v2("a.save", &database, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_prepare_v2(database, "PRAGMA user_version", -1, &question, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_step(question), SQLITE_ROW);
    assert_int_equal(sqlite3_column_int(question, 0), VAST_SAVE_VERSION);
    sqlite3_finalize(question);
    sqlite3_close(database);
}

static vast_save *open_slot(const char *file) {
    vast_save *save;
    assert_ok(vast_save_open(NULL, file, WORLD, &save, NULL));
    return save;
}

static void commit_to(const char *file, const game *g, uint64_t turn) {
    game slot = {g->land, .save = open_slot(file)};
    assert_ok(commit_turn(&slot, turn));
    vast_save_close(slot.save);
}

TEST(each_slot_has_the_land_as_it_was_at_its_last_commit) {
    game g;
    enter_scratch_folder();
    assert_ok(game_start(&g, NULL, "auto.save"));
    for (uint64_t turn = 1; turn <= 4; turn++) {
        assert_ok(plant_pair(&g, turn));
        if (turn != 3)
            commit_to(turn % 2 ? "odd.save" : "even.save", &g, turn);
        if (turn < 4)
            assert_ok(commit_turn(&g, turn));
    }
    game_stop(&g);
    assert_true(saved_turn("odd.save") == 1 && saved_turn("auto.save") == 3 && saved_turn("even.save") == 4);

    // An earlier game, and then a new one, go over a later one.
    assert_ok(game_start(&g, NULL, "odd.save"));
    commit_to("even.save", &g, 1);
    game_stop(&g);
    assert_ok(game_start(&g, NULL, "new.save"));
    commit_to("auto.save", &g, 0);
    game_stop(&g);
    assert_true(saved_turn("even.save") == 1 && saved_turn("auto.save") == 0);
}

TEST(a_land_that_was_never_restored_replaces_no_edits_even_at_the_address_of_one_that_was) {
    game g;
    vast_error error;
    enter_scratch_folder();
    assert_ok(play_and_keep_what_is_confirmed(NULL));
    assert_ok(game_start(&g, NULL, "a.save"));
    vast_loader_destroy(g.loader);
    vast_land_destroy(g.land);
    g.loader = NULL;
    assert_ok(vast_land_create(&(vast_land_desc){.struct_size = sizeof(vast_land_desc)}, &g.land, NULL));
    assert_int_equal(vast_save_commit(g.save, g.land, NULL, 0, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "restore");
    assert_int_equal(vast_save_stage(g.save, g.land, NULL, 0, NULL), VAST_ERR_ARGUMENT);
    game_stop(&g);
    assert_int_equal(saved_turn("a.save"), TURNS);
}

TEST(a_commit_writes_what_was_staged_and_not_what_changed_since) {
    game g;
    enter_scratch_folder();
    assert_ok(game_start(&g, NULL, "a.save"));
    for (uint64_t turn = 1; turn <= 2; turn++) {
        assert_ok(plant_pair(&g, turn));
        assert_ok(vast_save_stage(g.save, g.land, &(vast_file){"turn", &turn, sizeof turn}, 1, NULL));
    }
    assert_ok(plant_pair(&g, 3));
    // A call that fails leaves nothing of its own staged.
    const vast_file bad[] = {{"turn", &(uint64_t){3}, sizeof(uint64_t)}, {0}};
    assert_int_equal(vast_save_stage(g.save, g.land, bad, COUNT(bad), NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_save_commit(g.save, g.land, bad, COUNT(bad), NULL), VAST_ERR_ARGUMENT);
    assert_ok(vast_save_commit(g.save, NULL, NULL, 0, NULL));
    game_stop(&g);
    assert_int_equal(saved_turn("a.save"), 2);
}

TEST(a_commit_adds_only_what_changed_and_the_file_never_grows_without_end) {
    static uint64_t chest[20000];
    game g;
    enter_scratch_folder();
    for (size_t i = 0; i < COUNT(chest); i++)
        chest[i] = random_bits();
    assert_ok(game_start(&g, NULL, "a.save"));
    assert_ok(plant_pair(&g, 1));
    assert_ok(vast_save_commit(g.save, g.land, &(vast_file){"chest", chest, sizeof chest}, 1, NULL));
    game_stop(&g);
    size_t before = size_of_file("a.save");
    assert_ok(game_start(&g, NULL, "a.save"));
    assert_ok(vast_save_commit(g.save, g.land, NULL, 0, NULL));
    assert_int_equal(size_of_file("a.save"), before);
    assert_ok(plant_pair(&g, 2));
    assert_ok(vast_save_commit(g.save, g.land, NULL, 0, NULL));
    assert_in_range(size_of_file("a.save"), before + 1, before + 1000);
    for (int i = 0; i < 10; i++) {
        assert_ok(vast_save_commit(g.save, NULL, &(vast_file){"chest", chest, sizeof chest}, 1, NULL));
        assert_true(size_of_file("a.save") < 2.2 * sizeof chest);
    }
    game_stop(&g);
}

static void replace_by_rename(const char *from, const char *to) {
    copy_whole_file(from, "incoming");
    assert_int_equal(rename("incoming", to), 0);
}

static void remove_second(const char *from, const char *to) {
    (void)from;
    assert_int_equal(remove(to), 0);
}

TEST(a_commit_reaches_a_copy_that_took_the_files_place_and_spares_any_other_file) {
    void (*const replacements[])(const char *, const char *) = {replace_by_rename, copy_whole_file, remove_second};
    for (size_t i = 0; i < COUNT(replacements); i++) {
        game g;
        enter_scratch_folder();
        assert_ok(play_and_keep_what_is_confirmed(NULL));
        assert_ok(game_start(&g, NULL, "b.save"));
        for (uint64_t turn = 1; turn <= 2; turn++) {
            replace_by_rename("b.save", "b.save");
            assert_ok(plant_pair(&g, turn));
            assert_ok(commit_turn(&g, turn));
        }
        copy_whole_file("b.save", "ours.save");
        assert_int_equal(saved_turn("ours.save"), 2);

        replacements[i]("a.save", "b.save");
        assert_ok(plant_pair(&g, 3));
        assert_int_equal(commit_turn(&g, 3), VAST_ERR_IO);
        // The player may then choose to keep this game.
        commit_to("kept.save", &g, 3);
        game_stop(&g);
        assert_int_equal(saved_turn("kept.save"), 3);
        assert_int_equal(saved_turn("b.save"), replacements[i] == remove_second ? 0 : TURNS);
    }
}

TEST(a_commit_goes_where_its_path_leads_now_from_the_folder_that_it_was_opened_in) {
    game g;
    enter_scratch_folder();
    assert_int_equal(symlink("real.save", "link.save"), 0);
    assert_int_equal(mkdir("elsewhere", 0777), 0);
    assert_ok(game_start(&g, NULL, "link.save"));
    for (uint64_t turn = 1; turn <= 2; turn++) {
        // The second time, a copy takes the place of the link itself.
        replace_by_rename("real.save", turn == 1 ? "real.save" : "link.save");
        assert_ok(plant_pair(&g, turn));
        assert_int_equal(chdir("elsewhere"), 0);
        assert_ok(commit_turn(&g, turn));
        assert_int_equal(chdir(".."), 0);
    }
    game_stop(&g);
    assert_true(saved_turn("real.save") == 1 && saved_turn("link.save") == 2);
}

// The system's own layer, but for a sync that does something first.
static sqlite3_vfs *plain_files;
static sqlite3_io_methods spied_methods;
static int (*plain_sync)(sqlite3_file *file, int flags);
static void (*before_sync)(int flags);

static int spied_sync(sqlite3_file *file, int flags) {
    before_sync(flags);
    return plain_sync(file, flags);
}

static int spied_open(sqlite3_vfs *files, const char *name, sqlite3_file *file, int flags, int *given) {
    (void)files;
    int code = plain_files->xOpen(plain_files, name, file, flags, given);
    if (code == SQLITE_OK) {
        spied_methods = *file->pMethods;
        plain_sync = spied_methods.xSync;
        spied_methods.xSync = spied_sync;
        file->pMethods = &spied_methods;
    }
    return code;
}

// NULL stops it.
static void spy_on_syncs(void (*spy)(int flags)) {
    static sqlite3_vfs files;
    before_sync = spy;
    if (!spy) {
        sqlite3_vfs_unregister(&files);
        sqlite3_vfs_register(plain_files, 1);
        return;
    }
    plain_files = sqlite3_vfs_find(NULL);
    files = *plain_files;
    files.zName = "spied";
    files.xOpen = spied_open;
    sqlite3_vfs_register(&files, 1);
}

static int full_syncs;

static void count_full_sync(int flags) {
    assert_int_equal(flags, SQLITE_SYNC_FULL);
    full_syncs++;
}

TEST(a_commit_asks_for_a_full_sync_of_its_rows_and_then_of_its_head) {
    enter_scratch_folder();
    spy_on_syncs(count_full_sync);
    vast_save *save = open_slot("a.save");
    full_syncs = 0;
    assert_ok(vast_save_commit(save, NULL, &(vast_file){"bag", "", 0}, 1, NULL));
    assert_int_equal(full_syncs, 2);
    vast_save_close(save);
    spy_on_syncs(NULL);
}

static void deliver_a_save(int flags) {
    (void)flags;
    replace_by_rename("a.save", "b.save");
}

TEST(a_save_that_arrives_while_a_new_one_is_being_made_is_kept) {
    enter_scratch_folder();
    assert_ok(play_and_keep_what_is_confirmed(NULL));
    spy_on_syncs(deliver_a_save);
    uint64_t turn = saved_turn("b.save");
    spy_on_syncs(NULL);
    assert_int_equal(turn, TURNS);
}

static uint64_t turn_in(vast_save *save) {
    vast_file item;
    assert_ok(vast_save_get(save, "turn", &item, NULL));
    return *(const uint64_t *)item.bytes;
}

TEST(a_peek_holds_up_no_game_and_keeps_what_it_saw) {
    game g;
    vast_save *early, *late;
    enter_scratch_folder();
    assert_ok(game_start(&g, NULL, "a.save"));
    assert_ok(commit_turn(&g, 0));
    game_stop(&g);
    assert_ok(vast_save_peek(NULL, "a.save", &early, NULL));
    assert_ok(game_start(&g, NULL, "a.save"));
    for (uint64_t turn = 1; turn <= TURNS; turn++) {
        assert_ok(commit_turn(&g, turn));
        assert_ok(vast_save_peek(NULL, "a.save", &late, NULL));
        assert_true(turn_in(early) == 0 && turn_in(late) == turn);
        vast_save_close(late);
        assert_refused(WORLD, VAST_ERR_IO, "in use");
    }
    vast_save_close(early);
    game_stop(&g);
}

RUN_TESTS(CASE(a_release_that_reads_saves_with_sqlite_finds_the_version),
          CASE(each_slot_has_the_land_as_it_was_at_its_last_commit),
          CASE(a_land_that_was_never_restored_replaces_no_edits_even_at_the_address_of_one_that_was),
          CASE(a_commit_writes_what_was_staged_and_not_what_changed_since),
          CASE(a_commit_adds_only_what_changed_and_the_file_never_grows_without_end),
          CASE(a_commit_reaches_a_copy_that_took_the_files_place_and_spares_any_other_file),
          CASE(a_commit_goes_where_its_path_leads_now_from_the_folder_that_it_was_opened_in),
          CASE(a_commit_asks_for_a_full_sync_of_its_rows_and_then_of_its_head),
          CASE(a_save_that_arrives_while_a_new_one_is_being_made_is_kept),
          CASE(a_peek_holds_up_no_game_and_keeps_what_it_saw),
          CASE(a_kill_or_a_full_disk_at_any_point_loses_no_confirmed_edit),
          CASE(a_full_allocator_leaks_nothing_and_loses_nothing),
          CASE(every_cut_is_refused_and_no_changed_byte_gives_wrong_data),
          CASE(items_are_replaced_removed_and_listed_and_their_names_stay_text),
          CASE(a_copy_replaces_a_slot_with_all_that_was_ever_committed),
          CASE(a_second_writer_another_world_and_a_newer_version_are_refused))

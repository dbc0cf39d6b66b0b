// A bake that reuses an old pack must give what a bake from nothing gives.
#include "app/support/worlds.h"
#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CELL "w/cells/0_-1/plants.csv"

// Enough to make a pack one that is patched.
enum { BALLAST_BYTES = 9 << 20 };

static bool patching;

// Bakes over a.vast, and compares it with a pack made from nothing.
static void assert_redoes(int terrain, int models, int cells) {
    outcome again = vast("bake w -o a.vast --json");
    assert_near(figure(again, "terrain.baked"), terrain, 0);
    assert_near(figure(again, "models.baked"), models, 0);
    assert_near(figure(again, "cells.baked"), cells, 0);
    patching = json_is_true(json_object_get(again.json, "patched"));
    (void)remove("fresh.vast");
    vast_quietly("bake w -o fresh.vast --threads 3");
    assert_int_equal(pack_hash("a.vast"), pack_hash("fresh.vast"));
    assert_true(patching || files_match("a.vast", "fresh.vast"));
}

TEST(each_kind_of_change_redoes_its_own_part_and_gives_the_bytes_of_a_full_bake) {
    make_small_world();
    assert_redoes(1, 2, 4);
    edit_text(CELL, ",10,20,", ",11,20,");
    assert_redoes(0, 0, 1);
    write_file("w/cells/9_9/note.txt", "a", 1);
    folder_remove("w/cells/2_-1");
    assert_redoes(0, 0, 1);
    vast_quietly("scatter w --species oak --per-hectare 5");
    vast_quietly("import model tree.obj w --name ash");
    assert_redoes(0, 1, 0);
    edit_text("w/world.json", "\"height_m\": 9.0", "\"height_m\": 12");
    assert_redoes(0, 1, 0);
    write_text("east.asc", "ncols 2\nnrows 2\nxllcenter 2000\nyllcenter 0\ncellsize 1000\n220 900\n120 130\n");
    vast_quietly("import terrain east.asc w");
    assert_redoes(1, 0, 0);
    folder_remove("w/cells");
    assert_redoes(0, 0, 0);
}

TEST(putting_the_species_in_another_order_redoes_the_cells_that_name_them) {
    make_small_world();
    vast_quietly("bake w -o a.vast");
    json_t *root = json_load_file("w/world.json", 0, NULL), *species = json_object_get(root, "species");
    json_array_append(species, json_array_get(species, 0));
    json_array_remove(species, 0);
    assert_int_equal(json_dump_file(root, "w/world.json", 0), 0);
    json_decref(root);
    assert_redoes(0, 2, 4);
}

TEST(a_copy_of_a_world_bakes_to_the_same_bytes_and_no_change_writes_nothing) {
    struct stat before, after;
    make_small_world();
    copy_folder("w", "elsewhere/copy");
    vast_quietly("bake w -o a.vast --threads 1");
    vast_quietly("bake elsewhere/copy -o b.vast --threads 7");
    assert_true(files_match("a.vast", "b.vast"));
    assert_int_equal(stat("a.vast", &before), 0);
    write_file("w/cells/0_-1/.DS_Store", "x", 1);
    assert_contains(vast("bake w -o a.vast").err, "up to date");
    assert_int_equal(stat("a.vast", &after), 0);
    assert_memory_equal(&before.st_ctim, &after.st_ctim, sizeof after.st_ctim);
    assert_int_not_equal(access("a.vast.partial", F_OK), 0);
    assert_int_not_equal(access("a.vast.lock", F_OK), 0);
}

TEST(a_large_pack_is_patched_and_nobody_who_has_the_old_one_sees_it_change) {
    struct stat status;
    vast_pack *pack;
    make_small_world();
    write_noise("w/cells/ballast/noise", BALLAST_BYTES);
    usleep(30000);
    vast_quietly("bake w -o a.vast");
    // The size and the time of the file stay as they were.
    assert_int_equal(stat(CELL, &status), 0);
    edit_text(CELL, ",10,20,", ",11,20,");
    assert_int_equal(utimensat(AT_FDCWD, CELL, (struct timespec[]){status.st_atim, status.st_mtim}, 0), 0);
    folder_remove("w/cells/2_-1");
    assert_redoes(0, 0, 1);
    assert_true(patching);

    assert_ok(vast_pack_open(NULL, "a.vast", &pack, NULL));
    edit_text(CELL, ",11,20,", ",12,20,");
    assert_redoes(0, 0, 1);
    vast_land_source source = {.struct_size = sizeof source};
    vast_placed placed;
    assert_ok(vast_pack_source(pack, &source));
    assert_ok(source.placed(source.user, &(vast_cell_key){VAST_GRID_PLANTS, .z = -1}, &placed, NULL));
    assert_near(placed.plants[0].pos.x, 11, 0);
    vast_pack_close(pack);

    uint64_t shipped = pack_hash("a.vast");
    assert_int_equal(link("a.vast", "shipped.vast"), 0);
    edit_text(CELL, ",12,20,", ",13,20,");
    assert_redoes(0, 0, 1);
    assert_int_equal(pack_hash("shipped.vast"), shipped);

    shipped = pack_hash("a.vast");
    edit_text(CELL, ",13,20,", ",oops,20,");
    vast_refuses(1, "oops", "bake w -o a.vast");
    assert_int_equal(pack_hash("a.vast"), shipped);
}

TEST(a_large_cache_is_patched_where_it_lies) {
    struct stat before, after;
    make_small_world();
    write_noise("w/cells/ballast/noise", BALLAST_BYTES);
    usleep(30000);
    vast_quietly("info w");
    assert_int_equal(stat("w/.cache/world.vast", &before), 0);
    edit_text(CELL, ",10,20,", ",11,20,");
    vast_quietly("info w");
    vast_quietly("bake w -o fresh.vast");
    assert_int_equal(stat("w/.cache/world.vast", &after), 0);
    assert_int_equal(before.st_ino, after.st_ino);
    assert_int_equal(pack_hash("w/.cache/world.vast"), pack_hash("fresh.vast"));
}

// Stands in for the C library's. On NFS and SMB, flock takes a lock on all of a file's bytes, as SQLite's locks do.
int flock(int fd, int operation) {
    struct stat status;
    if (fstat(fd, &status) == 0 && !S_ISREG(status.st_mode))
        return (int)syscall(SYS_flock, fd, operation);
    return fcntl(fd, F_OFD_SETLKW, &(struct flock){.l_type = operation & LOCK_EX ? F_WRLCK : F_RDLCK});
}

TEST(a_bake_works_where_flock_locks_bytes) {
    make_small_world();
    assert_int_equal(vast_here("bake w -o a.vast"), 0);
    vast("check a.vast");
}

TEST(a_damaged_pack_is_baked_again) {
    make_small_world();
    vast_quietly("bake w -o a.vast");
    int file = open("a.vast", O_WRONLY);
    assert_int_equal(pwrite(file, "damage", 6, 4000), 6);
    close(file);
    assert_redoes(1, 2, 4);
}

TEST(a_users_files_reach_the_game_with_their_cells) {
    vast_pack *pack;
    vast_cell_files cell;
    vast_file file;
    make_small_world();
    write_file("w/cells/0_-1/quests/宝.json", "{}\0!", 4);
    write_file("w/cells/0_-1/.gitkeep", "", 0);
    write_file("w/cells/the cave/rooms.txt", "three", 5);
    write_file("w/cells/the cave/empty", "", 0);
    vast_quietly("bake w -o a.vast");
    assert_ok(vast_pack_open(NULL, "a.vast", &pack, NULL));
    assert_ok(vast_pack_files(pack, &(vast_cell_key){VAST_GRID_PLANTS, 0, 0, 0, -1}, &cell, NULL));
    assert_true(cell.count == 1 && cell.files[0].size == 4);
    assert_string_equal(cell.files[0].name, "quests/宝.json");
    assert_memory_equal(cell.files[0].bytes, "{}\0!", 4);
    const vast_cell_key cave = vast_cell_key_named("the cave");
    assert_ok(vast_pack_files(pack, &cave, &cell, NULL));
    assert_string_equal(cell.cell_name, "the cave");
    assert_int_equal(cell.count, 2);
    assert_ok(vast_pack_file(pack, &cave, "rooms.txt", &file, NULL));
    assert_string_equal(file.bytes, "three");
    assert_int_equal(vast_pack_file(pack, &cave, "doors.txt", &file, NULL), VAST_ERR_NOT_FOUND);
    vast_pack_close(pack);
    assert_contains(vast("info a.vast").out, "the cave");
}

TEST(input_past_a_limit_and_an_unfit_output_are_refused) {
    make_small_world();
    uint64_t before = folder_hash("w");
    vast_refuses(1, "own files", "bake w -o w/world.json");
    vast_refuses(1, "own files", "bake w -o w/cells/0_-1/a.vast");
    vast_refuses(1, "not a file", "bake w -o w");
    vast_refuses(1, "No such file", "bake w -o nowhere/a.vast");
    assert_int_equal(folder_hash("w"), before);
    write_file("w/cells/big/film", "", 0);
    assert_int_equal(truncate("w/cells/big/film", INT64_C(1) << 40), 0);
    vast_refuses(1, "the limit is 900", "bake w -o a.vast");
    assert_int_equal(truncate("w/world.json", INT64_C(1) << 40), 0);
    vast_refuses(1, "limit of 16", "bake w -o a.vast");
    assert_int_not_equal(access("a.vast", F_OK), 0);
}

TEST(thirty_thousand_trees_take_under_a_megabyte) {
    struct stat before, after;
    make_small_world();
    vast_quietly("bake w -o a.vast");
    assert_int_equal(stat("a.vast", &before), 0);
    FILE *table = fopen("many.csv", "w");
    fputs("x,y,yaw,scale\n", table);
    for (int i = 0; i < 30000; i++)
        fprintf(table, "%.3f,%.3f,%.1f,%.2f\n", random_between(0, 2000), random_between(0, 2000),
                random_between(0, 360), random_between(0.5, 2));
    assert_int_equal(fclose(table), 0);
    vast_quietly("import plants many.csv w --species oak");
    vast_quietly("bake w -o a.vast");
    assert_int_equal(stat("a.vast", &after), 0);
    assert_in_range(after.st_size - before.st_size, 30000 * 8, 1000000);
}

RUN_TESTS(CASE(each_kind_of_change_redoes_its_own_part_and_gives_the_bytes_of_a_full_bake),
          CASE(putting_the_species_in_another_order_redoes_the_cells_that_name_them),
          CASE(a_copy_of_a_world_bakes_to_the_same_bytes_and_no_change_writes_nothing),
          CASE(a_large_pack_is_patched_and_nobody_who_has_the_old_one_sees_it_change),
          CASE(a_damaged_pack_is_baked_again), CASE(a_large_cache_is_patched_where_it_lies),
          CASE(a_bake_works_where_flock_locks_bytes), CASE(a_users_files_reach_the_game_with_their_cells),
          CASE(input_past_a_limit_and_an_unfit_output_are_refused), CASE(thirty_thousand_trees_take_under_a_megabyte))

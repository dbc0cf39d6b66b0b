// A pack that is read from memory or through a callback, against the same pack as a file.
#include "support/damage.h"
#include "support/whole_files.h"

#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vast/store.h>

#define THEN(call) result = result == VAST_OK ? (call) : result

static const char *const packs[] = {"a.vast", VAST_SOURCE_DIR "/tests/samples/1/pack.vast",
                                    VAST_SOURCE_DIR "/tests/samples/2/pack.vast"};
static const vast_cell_key cell_key = {VAST_GRID_PLANTS, .x = 1};

// Noise does not compress, so each record takes several of SQLite's pages.
static void write_pack(const char *file, uint64_t world_id) {
    static const vast_layout layout = {sizeof layout, .spacing_m = 4, .columns = 9, .rows = 9, .levels = 1};
    static const vast_species kinds[3] = {
        {sizeof *kinds, .radius_m = 2}, {sizeof *kinds, .radius_m = 2}, {sizeof *kinds, .radius_m = 3}};
    static uint8_t noise[4096];
    static vast_placement plants[200];
    static float heights[VAST_TILE_SAMPLES];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)random_bits();
    for (size_t i = 0; i < COUNT(plants); i++)
        plants[i] = (vast_placement){random_bits(), {(float)random_between(0, 256)}, {0, 0, 0, 1}, 1};
    const vast_model own = {sizeof own,        .name = "own",
                            .height_m = 2,     .vertices = (vast_model_vertex[3]){{.pos.x = 1}, {.pos.y = 2}},
                            .vertex_count = 3, .indices = (uint32_t[]){0, 1, 2},
                            .index_count = 3,  .parts = &(vast_model_part){0, 0, 3, 1},
                            .part_count = 1,   .textures = &(vast_model_texture){32, 32, noise},
                            .texture_count = 1},
                     sharer = {sizeof sharer, .key = 1, .name = "sharer", .height_m = 4, .shared_from = 1};
    vast_pack_writer *writer;
    vast_cell_range tiles;
    assert_ok(vast_pack_writer_create(NULL, file, &writer, NULL));
    assert_ok(vast_layout_tiles(&layout, 0, &tiles, NULL));
    for (int64_t z = tiles.min[2]; z <= tiles.max[2]; z++)
        for (int64_t x = tiles.min[0]; x <= tiles.max[0]; x++) {
            for (size_t i = 0; i < COUNT(heights); i++)
                heights[i] = x == z ? (float)random_between(0, 9) : (float)x;
            assert_ok(vast_pack_writer_tile(writer, &(vast_cell_key){.x = x, .z = z}, heights, NULL));
        }
    assert_ok(vast_pack_writer_model(writer, 0, &own, NULL));
    assert_ok(vast_pack_writer_model(writer, 1, &sharer, NULL));
    assert_ok(vast_pack_writer_model(writer, 2, &own, NULL));
    assert_ok(vast_pack_writer_placed(writer, &cell_key, &(vast_placed){plants, COUNT(plants)}, NULL));
    assert_ok(vast_pack_writer_files(writer, &cell_key,
                                     &(vast_cell_files){"", &(vast_file){"noise", noise, sizeof noise}, 1}, NULL));
    assert_ok(vast_pack_writer_commit(
        writer, &(vast_pack_info){sizeof(vast_pack_info), world_id, &layout, kinds, COUNT(kinds)}, NULL));
    vast_pack_writer_destroy(writer);
}

typedef struct server {
    unsigned char bytes[1 << 17];
    size_t size, reads;
    size_t refused_read; // Counts from 1. Zero: none.
    vast_result refusal, reported;
    size_t reports;
} server;

static server served;

static vast_result serve(void *user, uint64_t offset, void *bytes, size_t size, vast_error *error) {
    server *s = user;
    assert_true(size > 0 && offset + size <= s->size);
    if (++s->reads == s->refused_read) {
        memset(bytes, 0x5a, size);
        strcpy(error->message, "the line is\ndown");
        return s->refusal;
    }
    memcpy(bytes, s->bytes + offset, size);
    return VAST_OK;
}

static vast_pack_reader serve_file(const char *file) {
    FILE *in = fopen(file, "rb");
    served = (server){0};
    served.size = fread(served.bytes, 1, sizeof served.bytes, in);
    assert_true(feof(in) && !fclose(in));
    return (vast_pack_reader){sizeof(vast_pack_reader), served.size, .user = &served, .read = serve};
}

static vast_error last;

static bool was_refused(vast_result result) {
    if (result == VAST_OK || !served.refused_read)
        return false;
    assert_int_equal(result, served.reported);
    assert_int_equal(last.code, result);
    assert_string_equal(last.message, "the line is?down");
    assert_int_equal(++served.reports, 1);
    return true;
}

// Makes a call, and again if the server refused it.
#define INSIST(call)                                                                                                   \
    do {                                                                                                               \
        if (result == VAST_OK && was_refused(result = (call)))                                                         \
            result = (call);                                                                                           \
    } while (0)

static vast_result hash_tiles(vast_pack *pack, const vast_land_source *source, uint64_t *hash) {
    vast_result result = VAST_OK;
    vast_cell_range tiles;
    float heights[VAST_TILE_SAMPLES] = {0};
    for (uint32_t level = 0; vast_layout_tiles(vast_pack_describe(pack)->layout, level, &tiles, NULL) == VAST_OK;
         level++)
        for (int64_t z = tiles.min[2]; z <= tiles.max[2]; z++)
            for (int64_t x = tiles.min[0]; x <= tiles.max[0]; x++) {
                const vast_cell_key key = {VAST_GRID_TERRAIN, level, x, 0, z};
                INSIST(source->heights(source->user, &key, heights, &last));
                *hash = vast_hash(*hash, heights, sizeof heights);
            }
    return result;
}

static uint64_t hash_model(uint64_t hash, const vast_model *model) {
    hash = vast_hash(hash, model->name, strlen(model->name));
    hash = vast_hash(hash, model->vertices, model->vertex_count * sizeof *model->vertices);
    if (!model->texture_count)
        return hash;
    return vast_hash(hash, model->textures->pixels, (size_t)model->textures->width * model->textures->height * 4);
}

static vast_result hash_entry(vast_pack *pack, const vast_cell_key *key, uint64_t *hash) {
    vast_result result = VAST_OK;
    vast_land_source source = {.struct_size = sizeof source};
    vast_placed placed = {0};
    vast_cell_files files = {0};
    const vast_model *model = NULL;
    const vast_material_look *look = NULL;
    vast_pack_source(pack, &source);
    if (key->grid == VAST_GRID_TERRAIN)
        return hash_tiles(pack, &source, hash);
    if (key->grid == VAST_GRID_MODEL)
        INSIST(vast_pack_model(pack, (size_t)key->x, VAST_AXES_Y_UP, &model, &last));
    if (key->grid == VAST_GRID_MATERIAL)
        INSIST(vast_pack_material(pack, (size_t)key->x, &look, &last));
    if (look)
        *hash = vast_hash(*hash, look->colour, sizeof look->colour);
    if (key->grid == VAST_GRID_PLANTS)
        INSIST(source.placed(source.user, key, &placed, &last));
    INSIST(vast_pack_files(pack, key, &files, &last));
    *hash = vast_hash(model ? hash_model(*hash, model) : *hash, placed.plants, placed.count * sizeof *placed.plants);
    for (size_t i = 0; i < files.count; i++)
        *hash = vast_hash(*hash, files.files[i].bytes, files.files[i].size);
    return result;
}

static vast_result hash_and_close(vast_pack *pack, uint64_t *hash) {
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(pack, &count);
    vast_result result = VAST_OK;
    *hash = vast_hash(vast_pack_describe(pack)->world_id, entries, count * sizeof *entries);
    for (size_t i = 0; i < count; i++)
        THEN(hash_entry(pack, &entries[i].key, hash));
    vast_pack_close(pack);
    return result;
}

static uint64_t hash_as_file(const char *file) {
    vast_pack *pack;
    uint64_t hash;
    assert_ok(vast_pack_open(NULL, file, &pack, NULL));
    assert_ok(hash_and_close(pack, &hash));
    return hash;
}

static vast_result hash_through(const vast_host *host, const vast_pack_reader *reader, uint64_t *hash) {
    vast_pack *first = NULL, *twin = NULL;
    vast_result result = VAST_OK;
    INSIST(vast_pack_open_reader(host, reader, &first, &last));
    INSIST(vast_pack_reopen(first, &twin, &last));
    vast_pack_close(first);
    THEN(hash_and_close(twin, hash));
    return result;
}

static void start(void) {
    enter_scratch_folder();
    served = (server){0};
    write_pack("a.vast", 1);
}

TEST(memory_and_a_callback_give_what_the_file_does_in_each_version) {
    start();
    for (size_t i = 0; i < COUNT(packs); i++) {
        const vast_pack_reader reader = serve_file(packs[i]), memory = {sizeof memory, served.size, served.bytes};
        uint64_t called = 0, held = 0;
        assert_ok(hash_through(NULL, &reader, &called));
        assert_ok(hash_through(NULL, &memory, &held));
        assert_true(called == hash_as_file(packs[i]) && held == called);
    }
}

static void sweep_reads(vast_result refusal, vast_result reported) {
    start();
    for (size_t i = 0; i < COUNT(packs); i++) {
        const vast_pack_reader reader = serve_file(packs[i]);
        const uint64_t truth = hash_as_file(packs[i]);
        uint64_t hash = 0;
        assert_ok(hash_through(NULL, &reader, &hash));
        served.refusal = refusal;
        served.reported = reported;
        for (size_t reads = served.reads; ++served.refused_read <= reads;) {
            served.reads = served.reports = 0;
            assert_ok(hash_through(NULL, &reader, &hash));
            assert_int_equal(served.reports, 1);
            assert_int_equal(hash, truth);
        }
        assert_true(served.refused_read > 10);
    }
}

TEST(any_read_may_be_not_here_yet_and_the_call_works_later) {
    sweep_reads(VAST_ERR_NOT_READY, VAST_ERR_NOT_READY);
}

TEST(any_read_may_fail_and_is_taken_for_neither_damage_nor_a_missing_key) {
    sweep_reads(VAST_ERR_NOT_FOUND, VAST_ERR_IO);
    sweep_reads(VAST_ERR_MEMORY, VAST_ERR_MEMORY);
}

TEST(a_model_outlasts_a_read_of_the_next_that_must_wait) {
    start();
    const vast_pack_reader reader = serve_file("a.vast");
    vast_pack *pack;
    const vast_model *held, *next;
    assert_ok(vast_pack_open_reader(NULL, &reader, &pack, NULL));
    assert_ok(vast_pack_model(pack, 2, VAST_AXES_Y_UP, &held, NULL));
    const uint64_t before = hash_model(0, held);
    served.refusal = VAST_ERR_NOT_READY;
    size_t waits = 0;
    // It waits for the sharer's own record, and then for the one that it shares.
    for (served.refused_read = served.reads + 1; vast_pack_model(pack, 1, VAST_AXES_Y_UP, &next, NULL); waits++) {
        assert_int_equal(hash_model(0, held), before);
        served.refused_read = served.reads + 2;
    }
    assert_true(waits > 2);
    assert_string_equal(next->name, "sharer");
    vast_pack_close(pack);
}

TEST(a_copy_that_had_to_wait_is_whole) {
    start();
    const vast_pack_reader reader = serve_file("a.vast");
    vast_pack *from;
    vast_pack_writer *writer;
    size_t count, waits = 0;
    assert_ok(vast_pack_open_reader(NULL, &reader, &from, NULL));
    assert_ok(vast_pack_writer_create(NULL, "b.vast", &writer, NULL));
    const vast_pack_entry *entries = vast_pack_entries(from, &count);
    served.refusal = VAST_ERR_NOT_READY;
    for (size_t i = 0; i < count; i++) {
        vast_result result;
        for (served.refused_read = served.reads + 2;
             (result = vast_pack_writer_copy(writer, from, &entries[i].key, NULL)) == VAST_ERR_NOT_READY; waits++)
            served.refused_read = served.reads + 2;
        assert_ok(result);
    }
    assert_ok(vast_pack_writer_commit(writer, vast_pack_describe(from), NULL));
    vast_pack_writer_destroy(writer);
    vast_pack_close(from);
    assert_true(waits > 10 && hash_as_file("b.vast") == hash_as_file("a.vast"));
}

static uint64_t sample_hash;

// It must be refused where the file is, and for the same cause.
static vast_result read_both_ways(const vast_host *host) {
    const vast_pack_reader reader = serve_file("b.vast");
    vast_pack *pack;
    uint64_t hash;
    vast_result result = hash_through(host, &reader, &hash);
    if (result == VAST_OK)
        assert_int_equal(hash, sample_hash);
    else if (!host)
        assert_true(result == VAST_ERR_CORRUPT || result == VAST_ERR_VERSION);
    if (result != VAST_OK && !host && vast_pack_open(NULL, "b.vast", &pack, NULL) == VAST_OK)
        assert_int_equal(hash_and_close(pack, &hash), result);
    return result;
}

TEST(every_cut_is_refused_no_changed_byte_gives_wrong_data_and_a_full_allocator_leaks_nothing) {
    start();
    copy_whole_file(packs[2], "b.vast");
    sample_hash = hash_as_file("b.vast");
    sweep_damage("b.vast", 0, read_both_ways);
    sweep_allocations(read_both_ways);
}

TEST(a_newer_version_a_lost_row_and_another_table_are_refused) {
    const struct {
        const char *change;
        vast_result result;
    } cases[] = {{"PRAGMA user_version = 1000", VAST_ERR_VERSION},
                 {"DELETE FROM blobs WHERE grid = 2", VAST_ERR_CORRUPT},
                 {"ALTER TABLE blobs RENAME TO t; CREATE VIEW blobs AS SELECT * FROM t", VAST_ERR_CORRUPT}};
    start();
    for (size_t i = 0; i < COUNT(cases); i++) {
        copy_whole_file("a.vast", "b.vast");
        change_database("b.vast", cases[i].change);
        const vast_pack_reader reader = serve_file("b.vast");
        assert_int_equal(hash_through(NULL, &reader, &(uint64_t){0}), cases[i].result);
    }
}

TEST(a_reader_needs_one_way_to_its_bytes) {
    start();
    vast_pack_reader reader = serve_file("a.vast");
    vast_pack *pack;
    reader.bytes = served.bytes;
    assert_int_equal(vast_pack_open_reader(NULL, &reader, &pack, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_pack_open_reader(NULL, &(vast_pack_reader){sizeof reader, 9}, &pack, NULL),
                     VAST_ERR_ARGUMENT);
    assert_int_equal(vast_pack_open_reader(NULL, &(vast_pack_reader){sizeof reader}, &pack, &last), VAST_ERR_CORRUPT);
    assert_contains(last.message, "empty");
}

static uint64_t hash_file_systems(void) {
    uint64_t hash = 0;
    for (const sqlite3_vfs *files = sqlite3_vfs_find(NULL); files; files = files->pNext)
        hash = vast_hash(hash, files->zName, strlen(files->zName));
    return hash;
}

TEST(open_packs_are_apart_and_leave_sqlite_as_it_was) {
    start();
    const uint64_t before = hash_file_systems();
    static unsigned char bytes[COUNT(packs)][sizeof served.bytes];
    vast_pack *open[COUNT(packs)];
    for (size_t i = 0; i < COUNT(packs); i++) {
        const vast_pack_reader memory = {sizeof memory, serve_file(packs[i]).size, bytes[i]};
        memcpy(bytes[i], served.bytes, served.size);
        assert_ok(vast_pack_open_reader(NULL, &memory, &open[i], NULL));
    }
    assert_int_equal(hash_file_systems(), before);
    for (size_t i = 0; i < COUNT(packs); i++) {
        uint64_t hash;
        assert_ok(hash_and_close(open[i], &hash));
        assert_int_equal(hash, hash_as_file(packs[i]));
    }
}

TEST(a_file_is_reopened_from_any_folder_unless_it_was_replaced) {
    start();
    vast_pack *pack, *twin;
    uint64_t hash, truth = hash_as_file("a.vast");
    assert_ok(vast_pack_open(NULL, "a.vast", &pack, NULL));
    assert_true(!mkdir("inner", 0700) && !chdir("inner"));
    assert_ok(vast_pack_reopen(pack, &twin, NULL));
    assert_ok(hash_and_close(twin, &hash));
    assert_int_equal(hash, truth);
    write_pack("b.vast", 2);
    assert_true(!rename("b.vast", "../a.vast") && !chdir(".."));
    assert_int_equal(vast_pack_reopen(pack, &twin, NULL), VAST_ERR_STALE);
    vast_pack_close(pack);
}

RUN_TESTS(CASE(memory_and_a_callback_give_what_the_file_does_in_each_version),
          CASE(any_read_may_be_not_here_yet_and_the_call_works_later),
          CASE(any_read_may_fail_and_is_taken_for_neither_damage_nor_a_missing_key),
          CASE(a_model_outlasts_a_read_of_the_next_that_must_wait), CASE(a_copy_that_had_to_wait_is_whole),
          CASE(every_cut_is_refused_no_changed_byte_gives_wrong_data_and_a_full_allocator_leaks_nothing),
          CASE(a_newer_version_a_lost_row_and_another_table_are_refused), CASE(a_reader_needs_one_way_to_its_bytes),
          CASE(open_packs_are_apart_and_leave_sqlite_as_it_was),
          CASE(a_file_is_reopened_from_any_folder_unless_it_was_replaced))

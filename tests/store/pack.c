#include "support/test.h"

#include <sqlite3.h>
#include <vast/store.h>

static const vast_layout layout = {
    .struct_size = sizeof layout, .cell_m = 256, .spacing_m = 4, .columns = 33, .rows = 33, .levels = 1};
static const vast_species kind = {sizeof kind, {0, 1, 0}, 2, {10, 50}};
static const vast_rule rule = {.struct_size = sizeof rule, .key = 9, .version = 1, .per_hectare = 12.5};
static const vast_placement plant = {7, {1, 2, 3}, {0, 0, 0, 1}, 1.5f, 0, 44};
static const vast_vertex vertices[3] = {{.pos = {1, 0, 0}}, {.pos = {0, 1, 0}, .u = 0.5f}, {.colour = {1, 2, 3, 4}}};
static const uint8_t pixels[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static const vast_cell_key tile_key = {VAST_GRID_TERRAIN, 0, -1, 0, 1},
                           cell_key = {VAST_GRID_PLANTS, 0, INT64_MIN, 0, 5};
static float tile[VAST_TILE_SAMPLES] = {3, 1, 4, 1, 5};

static vast_result write_pack(const vast_host *host) {
    const vast_model model = {sizeof model,
                              3,
                              "ёлка'; --",
                              18,
                              vertices,
                              3,
                              (uint32_t[]){0, 1, 2},
                              3,
                              &(vast_part){0, 0, 3, 1},
                              1,
                              &(vast_texture){2, 1, pixels},
                              1};
    const vast_pack_info info = {sizeof info,      99, &layout, &kind, 1, &rule, 1, "a CRS", .map_y = 4308573.595,
                                 .placed_count = 1};
    vast_pack_writer *writer = NULL;
    (void)remove("file:a.vast?mode=ro");
    vast_result result = vast_pack_writer_create(host, "file:a.vast?mode=ro", &writer, NULL);
    if (result == VAST_OK)
        result = vast_pack_writer_tile(writer, &tile_key, tile, NULL);
    if (result == VAST_OK)
        result = vast_pack_writer_placed(writer, &cell_key, &(vast_placed){&plant, 1, 0}, NULL);
    if (result == VAST_OK)
        result = vast_pack_writer_model(writer, 0, &model, NULL);
    if (result == VAST_OK)
        result = vast_pack_writer_commit(writer, &info, NULL);
    vast_pack_writer_destroy(writer);
    if (result == VAST_OK)
        assert_int_equal(rename("file:a.vast?mode=ro", "a.vast"), 0);
    return result;
}

// Whatever is read without an error must be what was written. Only a missing cell of plants cannot be told from none.
static vast_result read_pack(const vast_host *host) {
    vast_pack *pack = NULL;
    vast_source source = {.struct_size = sizeof source};
    vast_placed placed = {0};
    const vast_model *model;
    float heights[VAST_TILE_SAMPLES];
    vast_result result = vast_pack_open(host, "a.vast", &pack, NULL);
    if (result != VAST_OK)
        return result;
    const vast_pack_info *info = vast_pack_describe(pack);
    assert_true(info->world_id == 99 && info->map_y == 4308573.595 && info->layout->spacing_m == 4);
    assert_memory_equal(info->rules, &rule, sizeof rule);
    assert_memory_equal(info->species, &kind, sizeof kind);
    assert_string_equal(info->crs, "a CRS");
    vast_pack_source(pack, &source);
    result = source.heights(source.user, &tile_key, heights, NULL);
    if (result == VAST_OK) {
        assert_memory_equal(heights, tile, sizeof tile);
        result = source.placed(source.user, &cell_key, &placed, NULL);
    }
    if (result == VAST_OK && !placed.count)
        result = VAST_ERR_NOT_FOUND;
    if (result == VAST_OK) {
        assert_memory_equal(placed.plants, &plant, sizeof plant);
        result = vast_pack_model(pack, 0, &model, NULL);
    }
    if (result == VAST_OK) {
        assert_string_equal(model->name, "ёлка'; --");
        assert_memory_equal(model->vertices, vertices, sizeof vertices);
        assert_memory_equal(model->textures[0].pixels, pixels, sizeof pixels);
    }
    vast_pack_close(pack);
    return result;
}

TEST(a_pack_reads_back_and_a_full_allocator_leaks_nothing) {
    enter_scratch_folder();
    sweep_allocations(write_pack);
    sweep_allocations(read_pack);
}

static void replace_pack(const unsigned char *bytes, size_t size) {
    FILE *file = fopen("a.vast", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

TEST(a_cut_off_pack_is_refused_and_a_damaged_one_never_gives_wrong_data) {
    static unsigned char bytes[1 << 17];
    enter_scratch_folder();
    assert_ok(write_pack(NULL));
    FILE *file = fopen("a.vast", "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file), refused = 0;
    assert_int_equal(fclose(file), 0);
    for (size_t cut = 0; cut < size; cut += 97) {
        replace_pack(bytes, cut);
        assert_int_not_equal(read_pack(NULL), VAST_OK);
    }
    for (size_t i = 0; i < size; i++) {
        if (!bytes[i])
            continue;
        unsigned char flip = 1 << random_bits() % 8;
        bytes[i] ^= flip;
        replace_pack(bytes, size);
        refused += read_pack(NULL) != VAST_OK;
        bytes[i] ^= flip;
    }
    assert_true(refused > 200);
}

TEST(a_missing_or_newer_pack_is_named_as_such) {
    vast_pack *pack;
    vast_error error;
    sqlite3 *database;
    enter_scratch_folder();
    assert_int_equal(vast_pack_open(NULL, "a.vast", &pack, &error), VAST_ERR_IO);
    assert_contains(error.message, "No such file");
    assert_ok(write_pack(NULL));
    assert_int_equal(sqlite3_open("a.vast", &database), SQLITE_OK);
    assert_int_equal(sqlite3_exec(database, "PRAGMA user_version = 1000", NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
    assert_int_equal(vast_pack_open(NULL, "a.vast", &pack, &error), VAST_ERR_VERSION);
    assert_contains(error.message, "1000");
}

RUN_TESTS(CASE(a_pack_reads_back_and_a_full_allocator_leaks_nothing),
          CASE(a_cut_off_pack_is_refused_and_a_damaged_one_never_gives_wrong_data),
          CASE(a_missing_or_newer_pack_is_named_as_such))

// Shapes, materials, insets and water in a pack.
#include "support/damage.h"

#include <sqlite3.h>
#include <vast/store.h>
#include <zstd.h>

#define THEN(call) result = result == VAST_OK ? (call) : result
#define FILE_NAME "a.vast"

enum { SIDE = 4 };

static const vast_layout layout = {.struct_size = sizeof layout, .cell_m = 256, .spacing_m = 4};
static const vast_land_point square[] = {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {1, 1}, {2, 1}, {2, 2}};
static const vast_land_shape shapes[] = {
    {sizeof *shapes,
     1,
     -5,
     VAST_OUTLINE_POLYGON,
     VAST_EFFECT_LEVEL | VAST_EFFECT_MATERIAL,
     {.x = {7, 0}, .z = {UINT64_MAX, -1}},
     square,
     7,
     (const uint32_t[]){4},
     1,
     .level_m = 0.1,
     .material = 1},
    {sizeof *shapes, 2, 0, VAST_OUTLINE_POLYGON, VAST_EFFECT_LEVEL | VAST_EFFECT_MATERIAL, .points = square + 4,
     .point_count = 3, .level_m = 0.1, .material = 1},
    {sizeof *shapes, UINT64_MAX, INT64_MAX, VAST_OUTLINE_DISC, 0xfa, .radius_m = 1, .falloff_m = 2, .strength = 0.3,
     .level_m = 4, .raise_m = 5, .smooth_m = 6, .plant_share = 7, .grass_share = 8, .water_m = 9, .only_species = 1}};
static const vast_ground_material materials[] = {{sizeof *materials, 11, .min_slope = 0.5},
                                                 {sizeof *materials, 12, 1, .bare_share = 1}};
static const vast_terrain_inset inset = {0, 0, 10, 20, -2};
static const vast_ground_desc ground = {sizeof ground, NULL, 0, materials, 2, &inset, 1, 1, -3.5, 0.5, 77, 1};
static const vast_species kind = {sizeof kind, .radius_m = 2};
static const vast_pack_info info = {.struct_size = sizeof info,
                                    .layout = &layout,
                                    .species = &kind,
                                    .species_count = 1,
                                    .ground = &ground,
                                    .material_names = (const char *[]){"rock", "дорога"}};
static uint8_t texels[SIDE * SIDE * 4];
static const vast_material_look looks[] = {{sizeof *looks, {SIDE, SIDE, texels}, 2.5, {1, 2, 3, 4}},
                                           {sizeof *looks, .colour = {9, 8, 7, 255}}};

static vast_result write_pack(const vast_host *host) {
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (uint8_t)(i * i * 37);
    vast_pack_writer *writer = NULL;
    (void)remove(FILE_NAME);
    vast_result result = vast_pack_writer_create(host, FILE_NAME, &writer, NULL);
    THEN(vast_pack_writer_material(writer, 0, &looks[0], NULL));
    THEN(vast_pack_writer_material(writer, 1, &looks[1], NULL));
    THEN(vast_pack_writer_shapes(writer, 8, shapes + 2, 1, NULL));
    THEN(vast_pack_writer_shapes(writer, -3, shapes, 2, NULL));
    THEN(vast_pack_writer_shapes(writer, 0, NULL, 0, NULL));
    THEN(vast_pack_writer_commit(writer, &info, NULL));
    vast_pack_writer_destroy(writer);
    return result;
}

static void start(void) {
    enter_scratch_folder();
    assert_ok(write_pack(NULL));
}

static void assert_shape(const vast_land_shape *read, const vast_land_shape *s) {
    assert_true(read->key == s->key && read->order == s->order && read->outline == s->outline &&
                read->effects == s->effects);
    assert_true(read->point_count == s->point_count && read->hole_count == s->hole_count);
    assert_memory_equal(&read->anchor, &s->anchor, sizeof s->anchor);
    assert_memory_equal(&read->radius_m, &s->radius_m, sizeof *s - offsetof(vast_land_shape, radius_m));
    if (s->point_count)
        assert_memory_equal(read->points, s->points, s->point_count * sizeof *s->points);
    if (s->hole_count)
        assert_memory_equal(read->hole_starts, s->hole_starts, s->hole_count * sizeof *s->hole_starts);
}

static void assert_ground(const vast_pack *pack) {
    const vast_ground_desc *read = vast_pack_describe(pack)->ground;
    assert_true(read->shape_count == COUNT(shapes) && read->material_count == 2 && read->inset_count == 1);
    for (size_t i = 0; i < COUNT(shapes); i++)
        assert_shape(&read->shapes[i], &shapes[i]);
    assert_memory_equal(read->materials, materials, sizeof materials);
    assert_memory_equal(read->insets, &inset, sizeof inset);
    assert_true(read->has_sea && read->sea_m == -3.5 && read->detail == 0.5 && read->detail_seed == 77 &&
                read->detail_version == 1);
    assert_string_equal(vast_pack_describe(pack)->material_names[1], "дорога");
}

static vast_result read_look(vast_pack *pack, size_t index) {
    const vast_material_look *look;
    vast_result result = vast_pack_material(pack, index, &look, NULL);
    if (result != VAST_OK)
        return result;
    assert_true(look->texture.width == looks[index].texture.width && look->repeat_m == (index ? 4 : 2.5));
    assert_memory_equal(look->colour, looks[index].colour, 4);
    if (look->texture.width)
        assert_memory_equal(look->texture.pixels, texels, sizeof texels);
    return VAST_OK;
}

// The second connection outlives the first.
static vast_result read_pack(const vast_host *host) {
    vast_pack *first = NULL, *twin = NULL;
    vast_result result = vast_pack_open(host, FILE_NAME, &first, NULL);
    THEN(vast_pack_reopen(first, &twin, NULL));
    vast_pack_close(first);
    if (result == VAST_OK)
        assert_ground(twin);
    THEN(read_look(twin, 0));
    THEN(read_look(twin, 1));
    vast_pack_close(twin);
    return result;
}

TEST(all_of_the_ground_comes_back_and_makes_a_land) {
    start();
    assert_ok(read_pack(NULL));
    vast_pack *pack;
    vast_land *land;
    vast_land_desc desc = {.struct_size = sizeof desc};
    assert_ok(vast_pack_open(NULL, FILE_NAME, &pack, NULL));
    assert_int_equal(read_look(pack, 2), VAST_ERR_NOT_FOUND);
    assert_int_equal(vast_pack_find(pack, &(vast_cell_key){VAST_GRID_PACKED_SHAPES, .x = 8})->species_end, 1);
    assert_ok(vast_pack_land(pack, &desc));
    assert_ok(vast_land_create(&desc, &land, NULL));
    assert_true(vast_land_find_shape(land, UINT64_MAX)->water_m == 9);
    vast_land_destroy(land);
    vast_pack_close(pack);
}

TEST(a_pack_of_version_1_has_an_empty_ground) {
    vast_pack *pack;
    assert_ok(vast_pack_open(NULL, VAST_SOURCE_DIR "/tests/samples/1/pack.vast", &pack, NULL));
    const vast_ground_desc *read = vast_pack_describe(pack)->ground;
    assert_true(read->struct_size == sizeof *read && !read->shape_count && !read->material_count && !read->inset_count);
    assert_true(!read->has_sea && read->detail == 0);
    vast_pack_close(pack);
}

static size_t commit_and_count(vast_pack_writer *writer, size_t described_shapes) {
    vast_ground_desc own_ground = ground;
    vast_pack_info own = info;
    vast_pack *pack;
    own_ground.shapes = shapes;
    own_ground.shape_count = described_shapes;
    own.ground = &own_ground;
    assert_ok(vast_pack_writer_commit(writer, &own, NULL));
    vast_pack_writer_destroy(writer);
    assert_ok(vast_pack_open(NULL, FILE_NAME, &pack, NULL));
    size_t count = vast_pack_describe(pack)->ground->shape_count;
    vast_pack_close(pack);
    return count;
}

static vast_pack_writer *patching(void) {
    vast_pack_writer *writer;
    assert_ok(vast_pack_writer_patch(NULL, FILE_NAME, &writer, NULL));
    return writer;
}

TEST(a_patch_changes_one_batch_and_described_shapes_replace_them_all) {
    start();
    vast_pack_writer *writer = patching();
    assert_ok(vast_pack_writer_shapes(writer, -3, shapes, 1, NULL));
    assert_int_equal(commit_and_count(writer, 0), 2);
    assert_int_equal(commit_and_count(patching(), 3), 3);
    assert_ok(read_pack(NULL));
    assert_int_equal(commit_and_count(patching(), 0), 0);
}

TEST(tiles_below_level_zero_are_read_replaced_and_removed_one_by_one) {
    enter_scratch_folder();
    static const vast_layout bounded = {sizeof bounded, .spacing_m = 4, .columns = 9, .rows = 9, .levels = 1};
    const vast_pack_info own = {.struct_size = sizeof own, .layout = &bounded};
    const vast_cell_key keys[] = {{VAST_GRID_TERRAIN, (uint32_t)-1}, {VAST_GRID_TERRAIN, (uint32_t)-2, -1, 0, 3}};
    float heights[VAST_TILE_SAMPLES] = {1};
    vast_pack_writer *writer;
    assert_ok(vast_pack_writer_create(NULL, FILE_NAME, &writer, NULL));
    for (size_t i = 0; i < COUNT(keys); i++)
        assert_ok(vast_pack_writer_tile(writer, &keys[i], heights, NULL));
    assert_ok(vast_pack_writer_commit(writer, &own, NULL));
    vast_pack_writer_destroy(writer);
    writer = patching();
    assert_ok(vast_pack_writer_remove_tile(writer, &keys[0], NULL));
    assert_ok(vast_pack_writer_tile(writer, &keys[1], (float[VAST_TILE_SAMPLES]){2}, NULL));
    assert_ok(vast_pack_writer_commit(writer, &own, NULL));
    vast_pack_writer_destroy(writer);
    vast_pack *pack;
    vast_land_source source = {.struct_size = sizeof source};
    assert_ok(vast_pack_open(NULL, FILE_NAME, &pack, NULL));
    assert_ok(vast_pack_source(pack, &source));
    assert_int_equal(source.heights(source.user, &keys[0], heights, NULL), VAST_ERR_NOT_FOUND);
    assert_ok(source.heights(source.user, &keys[1], heights, NULL));
    assert_true(heights[0] == 2);
    vast_pack_close(pack);
}

TEST(what_a_record_cannot_hold_is_refused) {
    start();
    vast_pack_writer *writer = patching();
    vast_land_shape bad = shapes[0];
    bad.points = NULL;
    assert_int_equal(vast_pack_writer_shapes(writer, 1, &bad, 1, NULL), VAST_ERR_ARGUMENT);
    bad.point_count = VAST_MAX_SHAPE_POINTS + 1;
    assert_int_equal(vast_pack_writer_shapes(writer, 1, &bad, 1, NULL), VAST_ERR_LIMIT);
    assert_int_equal(vast_pack_writer_material(writer, VAST_MAX_MATERIALS, looks, NULL), VAST_ERR_LIMIT);
    assert_int_equal(vast_pack_writer_material(writer, 0, &(vast_material_look){sizeof *looks, .repeat_m = NAN}, NULL),
                     VAST_ERR_ARGUMENT);
    assert_int_equal(vast_pack_writer_material(writer, 0, &(vast_material_look){sizeof *looks, {1, 1}}, NULL),
                     VAST_ERR_ARGUMENT);
    assert_int_equal(commit_and_count(writer, 0), COUNT(shapes));
    assert_ok(read_pack(NULL));
}

TEST(a_failed_allocation_is_reported_and_leaks_nothing) {
    start();
    sweep_allocations(read_pack);
    sweep_allocations(write_pack);
}

TEST(a_damaged_file_or_a_lost_batch_is_refused) {
    start();
    sweep_damage(FILE_NAME, 0, read_pack);
    change_database(FILE_NAME, "DELETE FROM blobs WHERE grid = 7 AND x = 0");
    assert_int_equal(read_pack(NULL), VAST_ERR_CORRUPT);
}

// Reads a record, or if `size` is not zero, seals these bytes in its place. Gives its size.
static size_t swap_record(const vast_cell_key *key, void *bytes, size_t size) {
    enum { ROOM = 4096 };
    char packed[ROOM];
    sqlite3 *database;
    sqlite3_stmt *statement;
    assert_int_equal(sqlite3_open(FILE_NAME, &database), SQLITE_OK);
    sqlite3_exec(database, "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF", NULL, NULL, NULL);
    sqlite3_prepare_v2(database,
                       size ? "UPDATE blobs SET data = ?3, seal = ?4 WHERE grid = ?1 AND x = ?2"
                            : "SELECT data FROM blobs WHERE grid = ?1 AND x = ?2",
                       -1, &statement, NULL);
    sqlite3_bind_int64(statement, 1, key->grid);
    sqlite3_bind_int64(statement, 2, key->x);
    if (size) {
        size_t packed_size = ZSTD_compress(packed, sizeof packed, bytes, size, 1);
        sqlite3_bind_blob64(statement, 3, packed, packed_size, SQLITE_STATIC);
        sqlite3_bind_int64(statement, 4, (int64_t)vast_hash(vast_hash(0, key, sizeof *key), packed, packed_size));
    }
    assert_int_equal(sqlite3_step(statement), size ? SQLITE_DONE : SQLITE_ROW);
    if (!size)
        size =
            ZSTD_decompress(bytes, ROOM, sqlite3_column_blob(statement, 0), (size_t)sqlite3_column_bytes(statement, 0));
    sqlite3_finalize(statement);
    sqlite3_close(database);
    return size;
}

// Sizes from the manual's table, so a build for 32 bits that lays them out otherwise fails here.
TEST(records_have_fixed_sizes_and_one_that_is_cut_or_miscounts_is_refused) {
    enum { PLACE = 56, RUN = 104, MATERIAL_HEAD = 32, LENGTH = 8 };
    const vast_cell_key keys[] = {{VAST_GRID_PACKED_SHAPES, .x = -3}, {VAST_GRID_MATERIAL}};
    const size_t sizes[] = {4 * LENGTH + 2 * PLACE + 10 * 16 + 8 + RUN, 2 * LENGTH + MATERIAL_HEAD + sizeof texels};
    uint32_t words[1024];
    start();
    for (size_t i = 0; i < COUNT(keys); i++) {
        assert_int_equal(swap_record(&keys[i], words, 0), sizes[i]);
        for (size_t size = 4; size < sizes[i]; size += 4) {
            swap_record(&keys[i], words, size);
            assert_int_equal(read_pack(NULL), VAST_ERR_CORRUPT);
        }
        // The first shape's count of points, or the texture's width.
        uint32_t *count = &words[i ? 4 : (LENGTH + PLACE) / 4 - 2], sound = *count;
        const uint32_t wrong[] = {0, sound - 1, sound + 1, UINT32_MAX};
        for (size_t j = 0; j < COUNT(wrong); j++) {
            *count = wrong[j];
            swap_record(&keys[i], words, sizes[i]);
            assert_int_equal(read_pack(NULL), VAST_ERR_CORRUPT);
        }
        *count = sound;
        swap_record(&keys[i], words, sizes[i]);
        assert_ok(read_pack(NULL));
    }
}

typedef struct slow_host {
    unsigned char bytes[1 << 14];
    bool fetched[1 << 14];
} slow_host;

static vast_result read_once_fetched(void *user, uint64_t offset, void *bytes, size_t size, vast_error *error) {
    (void)error;
    slow_host *host = user;
    bool was_here = host->fetched[offset];
    host->fetched[offset] = true;
    memcpy(bytes, host->bytes + offset, was_here ? size : 0);
    return was_here ? VAST_OK : VAST_ERR_NOT_READY;
}

TEST(a_reader_that_is_not_ready_gives_it_all_in_the_end) {
    static slow_host host;
    start();
    // They take pages of their own, which opening the rest does not fetch.
    vast_pack_writer *writer = patching();
    uint8_t noise[32 * 16 * 4];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)random_bits();
    assert_ok(vast_pack_writer_material(writer, 2, &(vast_material_look){sizeof *looks, {32, 16, noise}}, NULL));
    commit_and_count(writer, 0);
    FILE *in = fopen(FILE_NAME, "rb");
    vast_pack_reader reader = {sizeof reader, fread(host.bytes, 1, sizeof host.bytes, in), .user = &host,
                               .read = read_once_fetched};
    assert_true(feof(in) && !fclose(in));
    vast_pack *pack;
    const vast_material_look *look, *kept;
    vast_result result;
    while ((result = vast_pack_open_reader(NULL, &reader, &pack, NULL)) != VAST_OK)
        assert_int_equal(result, VAST_ERR_NOT_READY);
    assert_ground(pack);
    while (vast_pack_material(pack, 0, &kept, NULL) == VAST_ERR_NOT_READY)
        continue;
    size_t waits = 0;
    for (; vast_pack_material(pack, 2, &look, NULL) == VAST_ERR_NOT_READY; waits++)
        assert_memory_equal(kept->texture.pixels, texels, sizeof texels);
    assert_true(waits > 0);
    assert_memory_equal(look->texture.pixels, noise, sizeof noise);
    vast_pack_close(pack);
}

RUN_TESTS(CASE(all_of_the_ground_comes_back_and_makes_a_land), CASE(a_pack_of_version_1_has_an_empty_ground),
          CASE(a_patch_changes_one_batch_and_described_shapes_replace_them_all),
          CASE(tiles_below_level_zero_are_read_replaced_and_removed_one_by_one),
          CASE(what_a_record_cannot_hold_is_refused), CASE(a_failed_allocation_is_reported_and_leaks_nothing),
          CASE(a_damaged_file_or_a_lost_batch_is_refused),
          CASE(records_have_fixed_sizes_and_one_that_is_cut_or_miscounts_is_refused),
          CASE(a_reader_that_is_not_ready_gives_it_all_in_the_end))

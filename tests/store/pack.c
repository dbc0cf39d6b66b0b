#include "support/damage.h"

#include <sqlite3.h>
#include <unistd.h>
#include <vast/store.h>

#define ODD_PATH "file:a.vast?mode=ro"
#define ODD_NAME "ёлка'; --"

static const vast_layout layout = {
    .struct_size = sizeof layout, .cell_m = 256, .spacing_m = 4, .columns = 33, .rows = 33, .levels = 1};
static const vast_species kind = {
    sizeof kind, {0, 1, 0}, 2, {10, 50}, 1, 0.5f, .shape = {VAST_SHAPE_CAPSULE, 0.3f, .b.y = 4}};
static const vast_scatter_rule rule = {
    .struct_size = sizeof rule, .key = 9, .version = 1, .per_hectare = 12.5, .spacing_m = 3, .image = 1};
static const vast_placement plants[2] = {{7, {1, 2, 3}, {0, 0, 0, 1}, 1.5f, 0, 44}, {8, {3, 90, 9}, {0, 0, 0, 1}, 1}};
static const vast_model_vertex vertices[3] = {
    {.pos = {1, 2, 3}, .normal = {-3, 0, 1}}, {.pos = {0, 1, 0}, .u = 0.5f}, {.colour = {1, 2, 3, 4}}};
static const vast_model_part parts[2] = {{0, 0, 3, 1}, {VAST_LOD_SHADOW, 0, 3, 0}};
static const uint8_t pixels[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static const vast_density_image image = {pixels, 4, 2, -10, 20, 100, 50};
static const vast_file files[2] = {{"empty", NULL, 0}, {"maps/" ODD_NAME, "a\0b", 3}};
static const vast_cell_key tile_keys[2] = {{VAST_GRID_TERRAIN, 0, -1, 0, 1}, {VAST_GRID_TERRAIN, 0, 0, 0, 1}},
                           cell_key = {VAST_GRID_PLANTS, 0, INT64_MIN, 0, 5};
static const float tiles[2][VAST_TILE_SAMPLES] = {{3, 1, 4, 1, 5}, {2, 7, 1, 8}};
static const uint64_t species_key = 3;
static const vast_prop_mesh prop_mesh = {
    sizeof prop_mesh, 0, &vertices->pos, 3, sizeof *vertices, .solid_indices = (const uint32_t[]){2, 1, 0}, 3, 3};
static const vast_pack_info info = {sizeof info,
                                    99,
                                    &layout,
                                    &kind,
                                    1,
                                    &rule,
                                    1,
                                    "a CRS",
                                    .map_y = 4308573.595,
                                    .species_keys = &species_key,
                                    .images = &image,
                                    .image_count = 1,
                                    .prop_mesh_count = 1,
                                    .prop_meshes = &prop_mesh};

#define THEN(call) result = result == VAST_OK ? (call) : result

static vast_result write_pack(const vast_host *host) {
    const vast_model model = {sizeof model,
                              3,
                              ODD_NAME,
                              18,
                              vertices,
                              3,
                              (uint32_t[]){0, 1, 2},
                              3,
                              parts,
                              2,
                              &(vast_model_texture){2, 1, pixels},
                              1};
    const vast_cell_key cave = vast_cell_key_named("cave");
    vast_pack_writer *writer = NULL;
    (void)remove(ODD_PATH);
    vast_result result = vast_pack_writer_create(host, ODD_PATH, &writer, NULL);
    THEN(vast_pack_writer_tile(writer, &tile_keys[0], tiles[0], NULL));
    THEN(vast_pack_writer_tile(writer, &tile_keys[1], tiles[1], NULL));
    THEN(vast_pack_writer_model(writer, 0, &model, NULL));
    THEN(vast_pack_writer_placed(writer, &cell_key, &(vast_placed){plants, 2, 1}, NULL));
    THEN(vast_pack_writer_files(writer, &cave, &(vast_cell_files){"cave", files, 2}, NULL));
    THEN(vast_pack_writer_stamp(writer, &cave, 1234, NULL));
    THEN(vast_pack_writer_commit(writer, &info, NULL));
    vast_pack_writer_destroy(writer);
    if (result == VAST_OK)
        assert_int_equal(rename(ODD_PATH, "a.vast"), 0);
    return result;
}

static void assert_described(const vast_pack *pack) {
    const vast_pack_info *read = vast_pack_describe(pack);
    assert_true(read->world_id == 99 && read->map_y == 4308573.595 && read->layout->spacing_m == 4);
    assert_memory_equal(read->rules, &rule, sizeof rule);
    assert_memory_equal(read->species, &kind, sizeof kind);
    assert_memory_equal(read->images->pixels, pixels, sizeof pixels);
    assert_true(read->images->columns == 4 && read->images->v_m == 20 && read->images->depth_m == 50);
    assert_int_equal(read->species_keys[0], species_key);
    assert_string_equal(read->crs, "a CRS");
    const vast_prop_mesh *mesh = read->prop_meshes;
    assert_true(read->prop_mesh_count == 1 && mesh->vertex_count == 3 && !mesh->indices && !mesh->vertex_stride);
    assert_true(mesh->vertices[1].y == 1 && mesh->solid_index_count == 3 && mesh->opaque_index_count == 3);
    assert_memory_equal(mesh->solid_indices, prop_mesh.solid_indices, 3 * sizeof(uint32_t));
    const vast_pack_entry *cell = vast_pack_find(pack, &cell_key);
    assert_true(cell->plant_count == 2 && cell->grounded_count == 1 && cell->species_end == 1);
    assert_true(cell->mean_x_m == 2 && cell->mean_z_m == 6 && cell->min_height_m == 90 && cell->max_height_m == 90);
}

// Whatever is read without an error must be what was written.
static vast_result read_pack(const vast_host *host) {
    vast_pack *pack = NULL;
    vast_land_source source = {.struct_size = sizeof source};
    vast_placed placed = {0};
    const vast_model *model;
    const vast_cell_key cave = vast_cell_key_named("cave");
    vast_file file;
    float heights[VAST_TILE_SAMPLES];
    vast_result result = vast_pack_open(host, "a.vast", &pack, NULL);
    if (result != VAST_OK)
        return result;
    assert_described(pack);
    vast_pack_source(pack, &source);
    for (size_t i = 0; i < COUNT(tiles); i++)
        if ((THEN(source.heights(source.user, &tile_keys[i], heights, NULL))) == VAST_OK)
            assert_memory_equal(heights, tiles[i], sizeof heights);
    if ((THEN(source.placed(source.user, &cell_key, &placed, NULL))) == VAST_OK) {
        assert_true(placed.count == 2 && placed.grounded_count == 1);
        assert_memory_equal(placed.plants, plants, sizeof plants);
    }
    if ((THEN(vast_pack_model(pack, 0, VAST_AXES_Y_UP, &model, NULL))) == VAST_OK) {
        assert_string_equal(model->name, ODD_NAME);
        assert_memory_equal(model->vertices, vertices, sizeof vertices);
        assert_memory_equal(model->parts, parts, sizeof parts);
        assert_memory_equal(model->textures[0].pixels, pixels, sizeof pixels);
    }
    if ((THEN(vast_pack_file(pack, &cave, files[1].name, &file, NULL))) == VAST_OK) {
        assert_int_equal(file.size, 3);
        assert_memory_equal(file.bytes, "a\0b", 4);
    }
    vast_pack_close(pack);
    return result;
}

static vast_result copy_pack(const vast_host *host) {
    vast_pack *from = NULL;
    vast_pack_writer *writer = NULL;
    size_t count = 0;
    (void)remove("b.vast");
    vast_result result = vast_pack_open(host, "a.vast", &from, NULL);
    THEN(vast_pack_writer_create(host, "b.vast", &writer, NULL));
    const vast_pack_entry *entries = result == VAST_OK ? vast_pack_entries(from, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        THEN(vast_pack_writer_copy(writer, from, &entries[i].key, NULL));
    THEN(vast_pack_writer_commit(writer, vast_pack_describe(from), NULL));
    vast_pack_writer_destroy(writer);
    vast_pack_close(from);
    return result;
}

// Takes the cave away. A patch that fails must leave it.
static vast_result patch_pack(const vast_host *host) {
    const vast_cell_key cave = vast_cell_key_named("cave");
    vast_pack_writer *writer = NULL;
    vast_result result = vast_pack_writer_patch(host, "a.vast", &writer, NULL);
    THEN(vast_pack_writer_remove(writer, &cave, NULL));
    THEN(vast_pack_writer_files(writer, &cell_key, &(vast_cell_files){"", files, 1}, NULL));
    THEN(vast_pack_writer_commit(writer, &info, NULL));
    vast_pack_writer_destroy(writer);
    assert_int_equal(read_pack(NULL), result == VAST_OK ? VAST_ERR_NOT_FOUND : VAST_OK);
    return result;
}

TEST(a_pack_is_written_copied_read_and_patched_and_a_full_allocator_leaks_nothing) {
    enter_scratch_folder();
    sweep_allocations(write_pack);
    sweep_allocations(copy_pack);
    assert_int_equal(rename("b.vast", "a.vast"), 0);
    sweep_allocations(read_pack);
    sweep_allocations(patch_pack);
    vast_pack *pack;
    vast_cell_files found;
    assert_ok(vast_pack_open(NULL, "a.vast", &pack, NULL));
    assert_ok(vast_pack_files(pack, &cell_key, &found, NULL));
    assert_true(found.count == 1 && found.files[0].size == 0);
    assert_ok(vast_pack_files(pack, &(vast_cell_key){.grid = VAST_GRID_PLANTS}, &found, NULL));
    assert_int_equal(found.count, 0);
    vast_pack_close(pack);
}

TEST(every_cut_is_refused_and_no_changed_byte_gives_wrong_data) {
    enter_scratch_folder();
    assert_ok(write_pack(NULL));
    sweep_damage("a.vast", 0, read_pack);
}

TEST(a_row_that_is_lost_or_moved_is_damage_and_not_an_empty_cell) {
    const char *const changes[] = {"DELETE FROM blobs WHERE grid = 2", "DELETE FROM blobs WHERE grid = 101",
                                   "UPDATE OR REPLACE blobs SET x = -1 WHERE grid = 1 AND x = 0",
                                   "ALTER TABLE blobs ADD COLUMN spin AS (length(zeroblob(1e9)))",
                                   "ALTER TABLE blobs RENAME TO t; CREATE VIEW blobs AS SELECT * FROM t"};
    enter_scratch_folder();
    for (size_t i = 0; i < COUNT(changes); i++) {
        assert_ok(write_pack(NULL));
        change_database("a.vast", changes[i]);
        assert_int_equal(read_pack(NULL), VAST_ERR_CORRUPT);
    }
}

TEST(keys_that_differ_only_in_y_are_different_cells) {
    vast_pack_writer *writer;
    vast_pack *pack;
    vast_land_source source = {.struct_size = sizeof source};
    vast_placed placed;
    float heights[VAST_TILE_SAMPLES];
    enter_scratch_folder();
    assert_ok(vast_pack_writer_create(NULL, "a.vast", &writer, NULL));
    for (int64_t y = 0; y < 2; y++) {
        assert_ok(vast_pack_writer_tile(writer, &(vast_cell_key){VAST_GRID_TERRAIN, .y = y}, tiles[y], NULL));
        assert_ok(vast_pack_writer_placed(writer, &(vast_cell_key){VAST_GRID_PLANTS, .y = y},
                                          &(vast_placed){&plants[y], 1}, NULL));
    }
    assert_int_equal(vast_pack_writer_placed(writer, &cell_key, &(vast_placed){.reserved = {1}}, NULL),
                     VAST_ERR_VERSION);
    assert_ok(vast_pack_writer_commit(writer, &info, NULL));
    vast_pack_writer_destroy(writer);
    assert_ok(vast_pack_open(NULL, "a.vast", &pack, NULL));
    assert_ok(vast_pack_source(pack, &source));
    for (int64_t y = 0; y < 2; y++) {
        assert_ok(source.heights(source.user, &(vast_cell_key){VAST_GRID_TERRAIN, .y = y}, heights, NULL));
        assert_memory_equal(heights, tiles[y], sizeof heights);
        assert_ok(source.placed(source.user, &(vast_cell_key){VAST_GRID_PLANTS, .y = y}, &placed, NULL));
        assert_int_equal(placed.plants->id, plants[y].id);
    }
    vast_pack_close(pack);
}

TEST(a_pack_that_is_open_is_not_patched) {
    vast_pack *pack;
    vast_pack_writer *writer;
    vast_error error;
    enter_scratch_folder();
    assert_ok(write_pack(NULL));
    assert_ok(vast_pack_open(NULL, "a.vast", &pack, NULL));
    assert_int_equal(vast_pack_writer_patch(NULL, "a.vast", &writer, &error), VAST_ERR_IO);
    assert_contains(error.message, "in use");
    vast_pack_close(pack);
    assert_int_equal(vast_pack_writer_create(NULL, "a.vast", &writer, NULL), VAST_ERR_IO);
    assert_ok(read_pack(NULL));
}

TEST(a_file_whose_name_could_leave_its_folder_is_refused) {
    const char *const names[] = {"", "/etc", "../a", "a/../../b", "a/..", "a//b", "a\\b", "c:a", "."};
    vast_pack_writer *writer;
    enter_scratch_folder();
    assert_ok(vast_pack_writer_create(NULL, "a.vast", &writer, NULL));
    for (size_t i = 0; i < COUNT(names); i++)
        assert_int_equal(
            vast_pack_writer_files(writer, &cell_key, &(vast_cell_files){"", &(vast_file){names[i], "", 0}, 1}, NULL),
            VAST_ERR_ARGUMENT);
    assert_int_equal(vast_pack_writer_files(writer, &cell_key,
                                            &(vast_cell_files){"", &(vast_file){"a", "", VAST_MAX_RECORD_BYTES}, 1},
                                            NULL),
                     VAST_ERR_LIMIT);
    assert_null(vast_pack_writer_find(writer, &cell_key));
    vast_pack_writer_destroy(writer);
}

TEST(a_journal_that_names_another_file_is_refused) {
    vast_pack *pack;
    vast_error error;
    enter_scratch_folder();
    assert_ok(write_pack(NULL));
    FILE *journal = fopen("a.vast-journal", "wb");
    fputs("some other file\xd9\xd5\x05\xf9\x20\xa1\x63\xd7", journal);
    assert_int_equal(fclose(journal), 0);
    assert_int_equal(vast_pack_open(NULL, "a.vast", &pack, &error), VAST_ERR_CORRUPT);
    assert_contains(error.message, "journal");
    assert_int_equal(access("a.vast-journal", F_OK), 0);
}

TEST(a_missing_or_newer_pack_is_named_as_such) {
    vast_pack *pack;
    vast_error error;
    enter_scratch_folder();
    assert_int_equal(vast_pack_open(NULL, "a.vast", &pack, &error), VAST_ERR_IO);
    assert_contains(error.message, "No such file");
    assert_ok(write_pack(NULL));
    change_database("a.vast", "PRAGMA user_version = 1000");
    assert_int_equal(vast_pack_open(NULL, "a.vast", &pack, &error), VAST_ERR_VERSION);
    assert_contains(error.message, "1000");
}

static void assert_same_vector(vast_vec3 a, vast_vec3 b) {
    assert_true(a.x == b.x && a.y == b.y && a.z == b.z);
}

TEST(a_model_comes_in_any_axes_with_its_faces_outward) {
    enter_scratch_folder();
    assert_ok(write_pack(NULL));
    vast_pack *pack;
    const vast_model *model;
    assert_ok(vast_pack_open(NULL, "a.vast", &pack, NULL));
    // The first vertex is 1 east, 2 up and 3 south, and its normal is that of the triangle.
    const struct {
        uint32_t axes;
        vast_vec3 pos, normal;
    } cases[] = {{VAST_AXES_Y_UP_LEFT, {1, 2, -3}, {-3, 0, -1}},
                 {VAST_AXES_Z_UP, {1, -3, 2}, {-3, -1, 0}},
                 {VAST_AXES_Z_UP_LEFT, {-3, 1, 2}, {-1, -3, 0}},
                 {VAST_AXES_Y_UP, {1, 2, 3}, {-3, 0, 1}}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_ok(vast_pack_model(pack, 0, cases[i].axes, &model, NULL));
        vast_vec3 a = model->vertices[model->indices[0]].pos, b = model->vertices[model->indices[1]].pos,
                  c = model->vertices[model->indices[2]].pos;
        vast_vec3 u = {b.x - a.x, b.y - a.y, b.z - a.z}, v = {c.x - a.x, c.y - a.y, c.z - a.z};
        assert_same_vector(model->vertices->pos, cases[i].pos);
        assert_same_vector(model->vertices->normal, cases[i].normal);
        assert_same_vector((vast_vec3){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x},
                           cases[i].normal);
    }
    assert_int_equal(vast_pack_model(pack, 0, 4, &model, NULL), VAST_ERR_ARGUMENT);
    vast_pack_close(pack);
}

RUN_TESTS(CASE(a_model_comes_in_any_axes_with_its_faces_outward),
          CASE(a_pack_is_written_copied_read_and_patched_and_a_full_allocator_leaks_nothing),
          CASE(every_cut_is_refused_and_no_changed_byte_gives_wrong_data),
          CASE(a_row_that_is_lost_or_moved_is_damage_and_not_an_empty_cell), CASE(a_pack_that_is_open_is_not_patched),
          CASE(keys_that_differ_only_in_y_are_different_cells),
          CASE(a_file_whose_name_could_leave_its_folder_is_refused), CASE(a_journal_that_names_another_file_is_refused),
          CASE(a_missing_or_newer_pack_is_named_as_such))

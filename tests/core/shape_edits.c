// Shapes that are set while a land runs, as edits: listed, turned to bytes, and given to a later world.
#include "support/test.h"

enum { WORLDS_OWN = 7, OAK = 30, PINE = 31, GRAVEL = 40, SAND = 41, MOST_BYTES = 400 };

typedef struct world_desc {
    const vast_host *host;
    uint64_t species[2], materials[2];
    uint64_t samples; // A side. Default: endless.
    bool lacks_own_shape;
} world_desc;

static const world_desc first_world = {.species = {OAK, PINE}, .materials = {GRAVEL, SAND}};

static vast_land_shape disc(uint64_t key, double level_m) {
    return (vast_land_shape){sizeof(vast_land_shape), key, .effects = VAST_EFFECT_LEVEL, .radius_m = 9,
                             .level_m = level_m};
}

// It has every number that a polygon can.
static vast_land_shape yard(void) {
    static const vast_land_point points[] = {{0, 0}, {60, 0}, {60, 50.25}, {0, 50}, {10, 10}, {20, 10}, {10, 20}};
    static const uint32_t hole = 4;
    return (vast_land_shape){sizeof(vast_land_shape),
                             UINT64_MAX - 1,
                             -5,
                             VAST_OUTLINE_POLYGON,
                             VAST_EFFECT_LEVEL | VAST_EFFECT_RAISE | VAST_EFFECT_PLANTS | VAST_EFFECT_GRASS |
                                 VAST_EFFECT_MATERIAL | VAST_EFFECT_WATER,
                             moved((vast_pos){0}, 5000.125, 0, -3),
                             points,
                             COUNT(points),
                             &hole,
                             1,
                             .radius_m = 1,
                             .falloff_m = 2,
                             .strength = 0.75,
                             .level_m = 3,
                             .raise_m = 5,
                             .plant_share = 6,
                             .grass_share = 0.5,
                             .water_m = 8,
                             .only_species = 2,
                             .material = 1};
}

static vast_result create(world_desc w, vast_land **land) {
    const vast_species tree = {.struct_size = sizeof tree, .radius_m = 1};
    const vast_ground_material materials[] = {{sizeof *materials, w.materials[0]}, {sizeof *materials, w.materials[1]}};
    const vast_land_shape own = disc(WORLDS_OWN, 1);
    const vast_ground_desc ground = {sizeof ground, &own, !w.lacks_own_shape, materials, COUNT(materials)};
    const vast_layout layout = {sizeof layout, .columns = w.samples, .rows = w.samples};
    const vast_land_desc desc = {sizeof desc,        w.host,
                                 .layout = &layout,  .species = (vast_species[]){tree, tree},
                                 .species_count = 2, .species_keys = w.species,
                                 .ground = &ground};
    *land = NULL;
    return vast_land_create(&desc, land, NULL);
}

static vast_land *land_of(world_desc w) {
    vast_land *land;
    assert_ok(create(w, &land));
    return land;
}

static vast_cell_key key_of(uint64_t shape) {
    return (vast_cell_key){VAST_GRID_SHAPES, .x = (int64_t)shape};
}

static size_t count_edits(const vast_land *land) {
    size_t count = 0;
    for (size_t cursor = 0; vast_land_edits_list(land, &cursor, &(vast_cell_key){0}, &(uint64_t){0}) == VAST_OK;)
        count++;
    return count;
}

// As a server keeps a client in step. Returns how many edits it sent.
static size_t send_unsaved(vast_land *from, vast_land *to) {
    size_t count = 0;
    vast_cell_key key;
    for (size_t cursor = 0; vast_land_edits_unsaved(from, &cursor, &key) == VAST_OK; count++) {
        char bytes[MOST_BYTES];
        const size_t size = vast_land_edits_encode(from, &key, bytes, sizeof bytes);
        assert_ok(vast_land_edits_decode(to, &key, bytes, size, NULL));
        assert_int_equal(vast_land_edits_encode(to, &key, NULL, 0), size);
    }
    vast_land_edits_saved(from, vast_land_edits_revision(from));
    assert_int_equal(vast_land_edits_unsaved(to, &(size_t){0}, &key), VAST_ERR_NOT_FOUND);
    return count;
}

static void assert_same_shape(const vast_land_shape *found, vast_land_shape expected) {
    assert_non_null(found);
    if (expected.point_count)
        assert_memory_equal(found->points, expected.points, expected.point_count * sizeof *expected.points);
    if (expected.hole_count)
        assert_memory_equal(found->hole_starts, expected.hole_starts,
                            expected.hole_count * sizeof *expected.hole_starts);
    expected.points = found->points;
    expected.hole_starts = found->hole_starts;
    assert_memory_equal(found, &expected, sizeof expected);
}

TEST(a_shape_names_its_species_and_material_by_key_and_arrives_whole) {
    vast_land *server = land_of(first_world),
              *client = land_of((world_desc){.species = {PINE, OAK}, .materials = {SAND, 9}});
    vast_land_shape shape = yard();
    assert_ok(vast_land_set_shape(server, &shape, NULL));
    assert_same_shape(vast_land_find_shape(server, shape.key), shape);
    assert_int_equal(send_unsaved(server, client), 1);
    shape.only_species = 1;
    shape.material = 0;
    assert_same_shape(vast_land_find_shape(client, shape.key), shape);
    assert_int_equal(vast_land_edits_unmatched(client, NULL, 0), 0);
    uint64_t hashes[2];
    assert_ok(vast_land_edits_list(server, &(size_t){0}, &(vast_cell_key){0}, &hashes[0]));
    assert_ok(vast_land_edits_list(client, &(size_t){0}, &(vast_cell_key){0}, &hashes[1]));
    assert_true(hashes[0] == hashes[1]);
    vast_land_destroy(server);
    vast_land_destroy(client);
}

// Sums key times level over the land's shapes.
static double weigh_shapes(const vast_land *land) {
    double sum = 0;
    size_t cursor = 0;
    for (const vast_land_shape *shape; (shape = vast_land_next_shape(land, &cursor));) {
        assert_ptr_equal(shape, vast_land_find_shape(land, shape->key));
        sum += (double)shape->key * shape->level_m;
    }
    return sum;
}

TEST(the_edits_are_just_what_differs_from_the_world_and_keep_a_copy_in_step) {
    enum { KEYS = 10 };
    vast_land *server = land_of(first_world), *client = land_of(first_world);
    vast_loader *loader;
    assert_ok(vast_loader_create(server, NULL, &loader, NULL));
    const vast_observer player = {.struct_size = sizeof player, .physics_radius_m = 1};
    double levels_m[KEYS] = {[WORLDS_OWN] = 1};
    for (int step = 0; step < 400; step++) {
        const uint64_t key = WORLDS_OWN - 1 + random_bits() % 3;
        const vast_land_shape shape = disc(key, (double)(random_bits() % 3));
        assert_int_equal(shape.level_m ? vast_land_set_shape(server, &shape, NULL)
                                       : vast_land_remove_shape(server, key, NULL),
                         shape.level_m || levels_m[key] ? VAST_OK : VAST_ERR_NOT_FOUND);
        levels_m[key] = shape.level_m;
        // After an update, changes wait until a fill.
        if (step % 5 == 0)
            assert_ok(step % 3 ? vast_land_update(server, &player, 1, 0, &(vast_stream_tasks){0}, NULL)
                               : vast_land_fill(server, loader, &player, 1, NULL));
        double weight = 0;
        size_t differences = 0;
        for (size_t i = 0; i < KEYS; i++) {
            weight += (double)i * levels_m[i];
            differences += levels_m[i] != (i == WORLDS_OWN);
        }
        assert_near(weigh_shapes(server), weight, 0);
        assert_int_equal(count_edits(server), differences);
        if (step % 4)
            continue;
        send_unsaved(server, client);
        assert_near(weigh_shapes(client), weight, 0);
        assert_int_equal(count_edits(client), differences);
        assert_int_equal(send_unsaved(server, client), 0);
    }
    vast_loader_destroy(loader);
    vast_land_destroy(server);
    vast_land_destroy(client);
}

static void copy_edits(const vast_land *from, vast_land *to) {
    vast_cell_key key;
    char bytes[MOST_BYTES];
    for (size_t cursor = 0; vast_land_edits_list(from, &cursor, &key, &(uint64_t){0}) == VAST_OK;)
        assert_ok(
            vast_land_edits_decode(to, &key, bytes, vast_land_edits_encode(from, &key, bytes, sizeof bytes), NULL));
}

TEST(a_shape_that_a_later_world_cannot_have_is_kept_and_fits_again_in_the_first) {
    const world_desc later[] = {{.species = {OAK, 9}, .materials = {GRAVEL, SAND}},
                                {.species = {OAK, PINE}, .materials = {GRAVEL, 9}},
                                {.species = {OAK, PINE}, .materials = {GRAVEL, SAND}, .samples = 100}};
    const uint32_t lost[] = {VAST_EFFECT_PLANTS, VAST_EFFECT_MATERIAL, 0};
    const vast_land_shape shape = yard();
    vast_land *played = land_of(first_world);
    assert_ok(vast_land_set_shape(played, &shape, NULL));
    for (size_t i = 0; i < COUNT(later); i++) {
        vast_land *updated = land_of(later[i]), *again = land_of(first_world);
        copy_edits(played, updated);
        const vast_land_shape *found = vast_land_find_shape(updated, shape.key);
        assert_true(lost[i] ? found && found->effects == (shape.effects ^ lost[i]) : !found);
        vast_plant_id id;
        assert_int_equal(vast_land_edits_unmatched(updated, &id, 1), 1);
        assert_true(id.cell.grid == VAST_GRID_SHAPES && id.bits == shape.key);
        copy_edits(updated, again);
        assert_same_shape(vast_land_find_shape(again, shape.key), shape);
        assert_ok(vast_land_remove_shape(updated, shape.key, NULL));
        assert_int_equal(count_edits(updated) + vast_land_edits_unmatched(updated, NULL, 0), 0);
        vast_land_destroy(updated);
        vast_land_destroy(again);
    }
    vast_land_destroy(played);
}

TEST(the_removal_of_a_shape_that_the_world_no_longer_has_is_kept) {
    vast_land *played = land_of(first_world),
              *updated = land_of((world_desc){.species = {1, 2}, .materials = {1, 2}, .lacks_own_shape = true});
    assert_ok(vast_land_remove_shape(played, WORLDS_OWN, NULL));
    copy_edits(played, updated);
    assert_true(count_edits(updated) == 1 && vast_land_edits_unmatched(updated, NULL, 0) == 1);
    vast_land_destroy(played);
    vast_land_destroy(updated);
}

TEST(every_cut_is_refused_and_no_changed_byte_does_harm) {
    vast_land *land = land_of(first_world);
    const vast_land_shape shape = yard();
    const vast_cell_key key = key_of(shape.key);
    unsigned char bytes[MOST_BYTES] = {0};
    assert_ok(vast_land_set_shape(land, &shape, NULL));
    const size_t size = vast_land_edits_encode(land, &key, bytes, sizeof bytes);
    for (size_t cut = 1; cut < sizeof bytes; cut++)
        assert_int_equal(vast_land_edits_decode(land, &key, bytes, cut, NULL),
                         cut == size ? VAST_OK : VAST_ERR_CORRUPT);
    assert_same_shape(vast_land_find_shape(land, shape.key), shape);
    for (size_t i = 0; i < 8 * size; i++) {
        bytes[i / 8] ^= (unsigned char)(1 << i % 8);
        const vast_result result = vast_land_edits_decode(land, &key, bytes, size, NULL);
        assert_true(result == VAST_OK || result == VAST_ERR_CORRUPT || result == VAST_ERR_VERSION);
        const vast_land_shape *found = vast_land_find_shape(land, shape.key);
        assert_true(!found || vast_land_shape_check(NULL, found, NULL) == VAST_OK);
        bytes[i / 8] ^= (unsigned char)(1 << i % 8);
    }
    vast_land_destroy(land);
}

// The same on every machine, and in every later release.
TEST(the_bytes_are_laid_out_as_the_manual_says) {
    vast_land *land = land_of(first_world);
    const vast_land_shape shape = yard();
    const vast_cell_key key = key_of(shape.key), removed = key_of(WORLDS_OWN);
    unsigned char bytes[MOST_BYTES];
    assert_ok(vast_land_set_shape(land, &shape, NULL));
    assert_int_equal(vast_land_edits_encode(land, &key, bytes, sizeof bytes), 152 + 7 * 16 + 4);
    assert_memory_equal(
        bytes, "VSHP\1\0\0\0\xf9\0\0\0\1\0\1\0\7\0\0\0\1\0\0\0\xfb\xff\xff\xff\xff\xff\xff\xff\0\0\0\x20\x88\x13\0\0",
        40);
    assert_true(bytes[48] == 0 && bytes[52] == 0xfd && bytes[56] == 0xff && bytes[64] == PINE && bytes[72] == SAND);
    const double numbers[] = {1, 2, 0.75, 3, 5, 0, 6, 0.5, 8, 0, 0, 60, 0};
    for (size_t i = 0; i < COUNT(numbers); i++) {
        uint64_t bits = 0;
        for (size_t j = 8; j-- > 0;)
            bits = bits << 8 | bytes[80 + 8 * i + j];
        assert_memory_equal(&bits, &numbers[i], sizeof bits);
    }
    assert_memory_equal(bytes + 152 + 7 * 16, "\4\0\0\0", 4);
    assert_ok(vast_land_remove_shape(land, WORLDS_OWN, NULL));
    assert_int_equal(vast_land_edits_encode(land, &removed, bytes, sizeof bytes), 16);
    assert_memory_equal(bytes, "VSHP\1\0\0\0\0\0\0\0\0\0\0\0", 16);
    vast_land_destroy(land);
}

#define THEN(call) result = result == VAST_OK ? (call) : result

static vast_result edit_and_decode(const vast_host *host) {
    world_desc w = first_world;
    w.host = host;
    vast_land *land;
    const vast_land_shape shape = yard();
    const vast_cell_key key = key_of(shape.key), own = key_of(WORLDS_OWN);
    char bytes[MOST_BYTES];
    vast_result result = create(w, &land);
    THEN(vast_land_set_shape(land, &shape, NULL));
    THEN(vast_land_edits_decode(land, &own, bytes, vast_land_edits_encode(land, &key, bytes, sizeof bytes), NULL));
    THEN(vast_land_edits_decode(land, &own, NULL, 0, NULL));
    THEN(vast_land_remove_shape(land, WORLDS_OWN, NULL));
    vast_land_destroy(land);
    return result;
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    sweep_allocations(edit_and_decode);
}

RUN_TESTS(CASE(a_shape_names_its_species_and_material_by_key_and_arrives_whole),
          CASE(the_edits_are_just_what_differs_from_the_world_and_keep_a_copy_in_step),
          CASE(a_shape_that_a_later_world_cannot_have_is_kept_and_fits_again_in_the_first),
          CASE(the_removal_of_a_shape_that_the_world_no_longer_has_is_kept),
          CASE(every_cut_is_refused_and_no_changed_byte_does_harm), CASE(the_bytes_are_laid_out_as_the_manual_says),
          CASE(every_failed_allocation_is_reported_and_leaks_nothing))

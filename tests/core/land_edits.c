#include "support/land.h"

enum { MOST_NEAR = 512, PLANTED = 77 };

static const uint64_t keys[] = {111, 222};

// The plants within 30 m of flat zero, and a sum that tells any two sets of them apart.
static uint64_t survey(const hills *h, vast_obstacle *found, size_t *count) {
    vast_volume region = {.pos = hills_place(h, 0, 0, 0), .radius_m = 30};
    assert_ok(
        vast_foliage_obstacles(vast_land_foliage(h->land), &region, VAST_QUERY_SOLID, found, MOST_NEAR, count, NULL));
    uint64_t sum = 0;
    for (size_t i = 0; i < *count; i++) {
        vast_dvec3 at = vast_pos_diff(&found[i].volume.pos, &region.pos);
        sum +=
            vast_hash(found[i].id, (long[]){lround(at.x * 10), lround(at.y * 10), lround(at.z * 10)}, 3 * sizeof(long));
    }
    return sum;
}

static vast_result fell_and_plant(hills *h, vast_plant_id *felled, vast_plant_id *planted) {
    vast_obstacle found[MOST_NEAR];
    size_t count;
    vast_land_change change;
    survey(h, found, &count);
    *felled = vast_land_identify(h->land, found[0].patch, found[0].id);
    vast_result result = vast_land_fell(h->land, felled, &change, NULL);
    if (result != VAST_OK)
        return result;
    assert_ptr_equal(change.patch, found[0].patch);
    vast_planting plant = {sizeof plant, PLANTED, hills_place(h, -3.02, 1.01, 4.02), .species = 1};
    result = vast_land_plant(h->land, &plant, &change, NULL);
    *planted = change.id;
    return result;
}

static void copy_edits(const hills *from, hills *to) {
    char bytes[256];
    vast_cell_key key;
    for (size_t cursor = 0; vast_land_edits_unsaved(from->land, &cursor, &key) == VAST_OK;) {
        size_t size = vast_land_edits_encode(from->land, &key, bytes, sizeof bytes);
        for (size_t cut = 0; cut < size; cut++)
            assert_int_equal(vast_land_edits_decode(to->land, &key, bytes, cut, NULL), VAST_ERR_CORRUPT);
        assert_ok(vast_land_edits_decode(to->land, &key, bytes, size, NULL));
    }
}

TEST(edits_outlive_unloading_and_reach_another_land) {
    for (int ring = 0; ring < 2; ring++) {
        hills h, other;
        hills_desc desc = {NULL, 150 * ring, 3, 300, keys};
        vast_obstacle found[MOST_NEAR];
        size_t count, count_before;
        vast_plant_id felled, planted;
        assert_ok(hills_create(&h, desc));
        assert_ok(load_land_around(h.land, h.loader, hills_place(&h, 0, 0, 0)));
        uint64_t before = survey(&h, found, &count_before);
        assert_ok(fell_and_plant(&h, &felled, &planted));
        uint64_t after = survey(&h, found, &count);
        assert_true(after != before && count == count_before);
        assert_int_equal(vast_land_fell(h.land, &felled, NULL, NULL), VAST_ERR_NOT_FOUND);

        assert_ok(load_land_around(h.land, h.loader, hills_place(&h, 0, 0, 5000)));
        assert_int_equal(vast_land_fell(h.land, &planted, NULL, NULL), VAST_ERR_NOT_FOUND);
        assert_ok(load_land_around(h.land, h.loader, hills_place(&h, 0, 0, 0)));
        assert_int_equal(survey(&h, found, &count), after);

        desc.species_keys = (uint64_t[]){222, 111};
        assert_ok(hills_create(&other, desc));
        copy_edits(&h, &other);
        assert_ok(load_land_around(other.land, other.loader, hills_place(&h, 0, 0, 0)));
        assert_int_equal(survey(&other, found, &count), after);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(found[i].species, 0);
        assert_int_equal(vast_land_edits_unmatched(other.land, NULL, 0), 0);

        vast_land_edits_saved(h.land, vast_land_edits_revision(h.land));
        assert_int_equal(vast_land_edits_unsaved(h.land, &(size_t){0}, &(vast_cell_key){0}), VAST_ERR_NOT_FOUND);
        hills_destroy(&h);
        hills_destroy(&other);
    }
}

TEST(edits_that_no_longer_fit_are_kept_and_reported) {
    hills h, bare;
    vast_plant_id felled, planted, unmatched[2];
    assert_ok(hills_create(&h, (hills_desc){NULL, 0, 3, 300, keys}));
    assert_ok(load_land_around(h.land, h.loader, h.origin));
    assert_ok(fell_and_plant(&h, &felled, &planted));
    assert_ok(hills_create(&bare, (hills_desc){NULL, 0, 3, 0, (uint64_t[]){111, 333}}));
    copy_edits(&h, &bare);
    assert_ok(vast_land_edits_check(bare.land, bare.loader, NULL));
    assert_int_equal(vast_land_edits_unmatched(bare.land, unmatched, 2), 2);
    assert_memory_equal(&unmatched[0], &felled, sizeof felled);
    assert_memory_equal(&unmatched[1], &planted, sizeof planted);
    assert_int_equal(vast_land_edits_encode(bare.land, &felled.cell, NULL, 0),
                     vast_land_edits_encode(h.land, &felled.cell, NULL, 0));
    hills_destroy(&h);
    hills_destroy(&bare);
}

TEST(a_bare_cell_takes_a_plant_and_felling_that_leaves_no_trace) {
    hills h;
    vast_land_change change;
    assert_ok(hills_create(&h, (hills_desc){0}));
    assert_ok(load_land_around(h.land, h.loader, h.origin));
    vast_planting plant = {sizeof plant, PLANTED, h.origin, .species = 2};
    assert_int_equal(vast_land_plant(h.land, &plant, NULL, NULL), VAST_ERR_NOT_FOUND);
    plant.species = 0;
    assert_ok(vast_land_plant(h.land, &plant, &change, NULL));
    assert_int_equal(change.plants.plant_count, 1);
    assert_int_not_equal(vast_land_plant(h.land, &plant, NULL, NULL), VAST_OK);
    assert_ok(vast_land_fell(h.land, &change.id, NULL, NULL));
    assert_int_equal(vast_land_edits_encode(h.land, &change.id.cell, NULL, 0), 0);
    hills_destroy(&h);
}

static vast_result edit_with(const vast_host *host) {
    static hills h;
    vast_plant_id felled, planted;
    vast_result result = hills_create(&h, (hills_desc){host, 10, 1, 300, keys});
    if (result == VAST_OK)
        result = load_land_around(h.land, h.loader, hills_place(&h, 0, 0, 0));
    if (result == VAST_OK)
        result = fell_and_plant(&h, &felled, &planted);
    if (result == VAST_OK)
        result = vast_land_fill(h.land, h.loader, NULL, 0, NULL);
    if (result == VAST_OK)
        result = load_land_around(h.land, h.loader, hills_place(&h, 0, 0, 0));
    hills_destroy(&h);
    return result;
}

TEST(a_full_allocator_is_reported_and_leaks_nothing) {
    sweep_allocations(edit_with);
}

TEST(an_edit_made_while_a_save_is_written_stays_unsaved) {
    hills h;
    vast_plant_id felled, planted;
    vast_cell_key key;
    assert_ok(hills_create(&h, (hills_desc){NULL, 0, 3, 300, keys}));
    assert_ok(load_land_around(h.land, h.loader, h.origin));
    assert_ok(fell_and_plant(&h, &felled, &planted));
    uint64_t encoded = vast_land_edits_revision(h.land);
    assert_ok(vast_land_fell(h.land, &planted, NULL, NULL));
    vast_land_edits_saved(h.land, encoded);
    size_t cursor = 0;
    assert_ok(vast_land_edits_unsaved(h.land, &cursor, &key));
    assert_memory_equal(&key, &planted.cell, sizeof key);
    assert_int_equal(vast_land_edits_unsaved(h.land, &cursor, &key), VAST_ERR_NOT_FOUND);
    hills_destroy(&h);
}

TEST(a_pinned_cell_can_be_edited_with_nobody_near) {
    hills h;
    vast_stream_status status = {.struct_size = sizeof status};
    assert_ok(hills_create(&h, (hills_desc){NULL, 150, 3, 300, keys}));
    const vast_cell_key key = {VAST_GRID_PLANTS, .z = 50};
    const vast_planting plant = {sizeof plant, PLANTED, hills_place(&h, 5, 0, 50.5 * h.layout.cell_m)};
    assert_int_equal(vast_land_pin(h.land, &(vast_cell_key){.grid = 9}, NULL), VAST_ERR_ARGUMENT);
    assert_ok(vast_land_pin(h.land, &key, NULL));
    assert_ok(vast_land_fill(h.land, h.loader, NULL, 0, NULL));
    assert_ok(vast_land_plant(h.land, &plant, NULL, NULL));
    assert_ok(vast_land_status(h.land, &(vast_observer){sizeof(vast_observer), plant.pos}, 1, &status, NULL));
    assert_true(status.loaded == 1 && status.pending == h.layout.levels);
    assert_ok(vast_land_unpin(h.land, &key));
    assert_ok(vast_land_fill(h.land, h.loader, NULL, 0, NULL));
    assert_int_equal(vast_land_plant(h.land, &plant, NULL, NULL), VAST_ERR_NOT_FOUND);
    hills_destroy(&h);
}

TEST(a_refused_plant_leaves_a_bare_cell_bare) {
    hills h;
    vast_land_cell *cell;
    vast_stream_tasks tasks;
    assert_ok(hills_create(&h, (hills_desc){0}));
    assert_ok(vast_land_pin(h.land, &(vast_cell_key){VAST_GRID_PLANTS}, NULL));
    assert_ok(vast_land_update(h.land, NULL, 0, 0, &tasks, NULL));
    assert_ok(vast_loader_load(h.loader, &tasks.items->key, &cell, NULL));
    assert_ok(vast_land_finish(h.land, tasks.items, cell, NULL, NULL));
    const vast_planting giant = {sizeof giant, PLANTED, hills_place(&h, 1, 0, 1), .scale = 1000};
    assert_int_equal(vast_land_plant(h.land, &giant, NULL, NULL), VAST_ERR_ARGUMENT);
    assert_null(cell->patch);
    hills_destroy(&h);
}

RUN_TESTS(CASE(edits_outlive_unloading_and_reach_another_land), CASE(edits_that_no_longer_fit_are_kept_and_reported),
          CASE(a_bare_cell_takes_a_plant_and_felling_that_leaves_no_trace),
          CASE(a_full_allocator_is_reported_and_leaks_nothing),
          CASE(an_edit_made_while_a_save_is_written_stays_unsaved), CASE(a_pinned_cell_can_be_edited_with_nobody_near),
          CASE(a_refused_plant_leaves_a_bare_cell_bare))

// Edits, as the world changes under them and as their cells load again.
#include "support/land.h"

enum { PLANTED = 77, MOST_BYTES = 4096 };

// A land whose ground is a slope with ripples, and that has a few placed plants.
typedef struct world {
    double cell_m, lift_m, slope, per_hectare;
    bool unique_ids;
    struct {
        uint64_t id;
        double x, z;
    } placed[2];
    const vast_host *host;

    vast_placement in_cell[2];
    vast_land *land;
    vast_loader *loader;
} world;

static vast_result heights(void *user, const vast_cell_key *key, float *out, vast_error *error) {
    (void)error;
    const world *w = user;
    for (int i = 0; i < VAST_TILE_SAMPLES; i++) {
        double x = (double)(key->x * VAST_TILE_QUADS + i % VAST_TILE_SIDE - 1) * (1 << key->level);
        out[i] = (float)(w->lift_m + w->slope * x + sin(x));
    }
    return VAST_OK;
}

static vast_result placed(void *user, const vast_cell_key *key, vast_placed *out, vast_error *error) {
    (void)error;
    world *w = user;
    for (size_t i = 0; i < COUNT(w->placed) && w->placed[i].id; i++) {
        double x = w->placed[i].x - (double)key->x * w->cell_m, z = w->placed[i].z - (double)key->z * w->cell_m;
        if (x >= 0 && x < w->cell_m && z >= 0 && z < w->cell_m)
            w->in_cell[out->count++] = (vast_placement){w->placed[i].id, {(float)x, 0, (float)z}};
    }
    out->plants = w->in_cell;
    out->grounded_count = out->count;
    return VAST_OK;
}

static void start(world *w) {
    const vast_species tree = {.struct_size = sizeof tree, .radius_m = 1};
    const vast_scatter_rule rule = {.struct_size = sizeof rule, .key = 9, .per_hectare = w->per_hectare};
    w->cell_m = w->cell_m ? w->cell_m : 64;
    const vast_layout layout = {.struct_size = sizeof layout, .cell_m = w->cell_m, .spacing_m = 1, .levels = 2};
    const vast_land_desc desc = {
        sizeof desc,    w->host,         .layout = &layout, .species = &tree,      .species_count = 1,
        .rules = &rule, .rule_count = 1, .horizon_m = 100,  .plant_radius_m = 200, .unique_placed_ids = w->unique_ids};
    assert_ok(vast_land_create(&desc, &w->land, NULL));
    assert_ok(vast_loader_create(w->land, &(vast_land_source){sizeof(vast_land_source), w, heights, placed}, &w->loader,
                                 NULL));
}

static void stop(world *w) {
    vast_loader_destroy(w->loader);
    vast_land_destroy(w->land);
}

static void load(world *w) {
    assert_ok(load_land_around(w->land, w->loader, (vast_pos){0}));
}

// Starts `to` with the edits of `from`.
static void carry(const world *from, world *to) {
    char bytes[MOST_BYTES];
    vast_cell_key key;
    uint64_t hash;
    start(to);
    for (size_t cursor = 0; vast_land_edits_list(from->land, &cursor, &key, &hash) == VAST_OK;) {
        size_t size = vast_land_edits_encode(from->land, &key, bytes, sizeof bytes);
        assert_ok(vast_land_edits_decode(to->land, &key, bytes, size, NULL));
    }
}

static double ground_at(const world *w, double x, double z) {
    vast_ground ground;
    vast_pos pos = moved((vast_pos){0}, x, 0, z);
    assert_ok(vast_loader_ground(w->loader, &pos, &ground, NULL));
    return ground.height_m;
}

static void plant_above_ground(world *w, uint64_t id, double x, double above_m, double z) {
    const vast_planting plant = {sizeof plant, id, moved((vast_pos){0}, x, ground_at(w, x, z) + above_m, z)};
    assert_ok(vast_land_plant(w->land, &plant, NULL, NULL));
}

static size_t list_plants(const world *w, vast_obstacle *found, size_t capacity) {
    size_t count;
    assert_ok(vast_foliage_obstacles(vast_land_foliage(w->land), &(vast_volume){.radius_m = 5000}, VAST_QUERY_ALL,
                                     found, capacity, &count, NULL));
    return count;
}

// NaN if no plant has this id.
static double height_above_ground(const world *w, uint64_t id) {
    vast_obstacle found[8];
    size_t count = list_plants(w, found, COUNT(found)), index;
    for (size_t i = 0; i < count; i++) {
        vast_pos pos;
        if (found[i].id != id)
            continue;
        assert_ok(vast_patch_find(found[i].patch, id, &index));
        assert_ok(vast_patch_pose(found[i].patch, index, &pos, NULL));
        vast_dvec3 at = vast_pos_to_metres(&pos);
        return at.y - ground_at(w, at.x, at.z);
    }
    return NAN;
}

static vast_plant_id id_in(int64_t x, uint64_t bits) {
    return (vast_plant_id){{VAST_GRID_PLANTS, .x = x}, bits};
}

TEST(a_planted_plant_keeps_its_height_above_ground_that_changes) {
    world old = {.lift_m = 300}, new = {.lift_m = 297, .slope = 0.3};
    start(&old);
    load(&old);
    plant_above_ground(&old, 1, 10.3, 0, 20.1);
    plant_above_ground(&old, 2, -40.7, 6.5, 3);
    carry(&old, &new);
    load(&new);
    assert_near(height_above_ground(&new, 1), 0, 0.002);
    assert_near(height_above_ground(&new, 2), 6.5, 0.002);
    stop(&old);
    stop(&new);
}

TEST(a_plant_that_was_planted_with_no_terrain_loaded_follows_the_ground_too) {
    world old = {.lift_m = 300}, same = old, lower = {.lift_m = 297}, tilted = {.lift_m = 290, .slope = 0.3};
    start(&old);
    assert_ok(vast_land_pin(old.land, &(vast_cell_key){VAST_GRID_PLANTS}, NULL));
    assert_ok(vast_land_fill(old.land, old.loader, NULL, 0, NULL));
    plant_above_ground(&old, 1, 9.3, 2, 20.1);
    carry(&old, &same);
    carry(&old, &lower);
    load(&same);
    load(&lower);
    assert_near(height_above_ground(&same, 1), 2, 0.002);
    assert_near(height_above_ground(&lower, 1), 2, 0.002);
    // Loading it has measured the ground under the plant itself, and that is to be saved.
    assert_ok(vast_land_edits_unsaved(lower.land, &(size_t){0}, &(vast_cell_key){0}));
    carry(&lower, &tilted);
    load(&tilted);
    assert_near(height_above_ground(&tilted, 1), 2, 0.002);
    stop(&old);
    stop(&same);
    stop(&lower);
    stop(&tilted);
}

TEST(edits_from_cells_of_another_width_touch_no_plant_and_fit_again_later) {
    vast_obstacle found[1];
    world old = {.per_hectare = 20}, wider = {.cell_m = 100, .per_hectare = 20}, untouched = wider, back = old;
    start(&old);
    load(&old);
    size_t wild = list_plants(&old, found, 1);
    const vast_plant_id felled = vast_land_identify(old.land, found->patch, found->id);
    assert_ok(vast_land_fell(old.land, &felled, NULL, NULL));
    plant_above_ground(&old, PLANTED, 70, 0, 5);
    plant_above_ground(&old, PLANTED + 1, 75, 0, 5);

    carry(&old, &wider);
    start(&untouched);
    load(&wider);
    load(&untouched);
    assert_ok(vast_land_edits_check(wider.land, wider.loader, NULL));
    assert_int_equal(vast_land_edits_unmatched(wider.land, NULL, 0), 3);
    assert_int_equal(list_plants(&wider, NULL, 0), list_plants(&untouched, NULL, 0));
    // This goes into a list with the edits that sleep.
    plant_above_ground(&wider, PLANTED + 2, 150, 0, 5);

    carry(&wider, &back);
    load(&back);
    assert_int_equal(vast_land_edits_unmatched(back.land, NULL, 0), 1);
    assert_int_equal(list_plants(&back, NULL, 0), wild + 1);
    assert_int_equal(vast_land_fell(back.land, &felled, NULL, NULL), VAST_ERR_NOT_FOUND);
    stop(&old);
    stop(&wider);
    stop(&untouched);
    stop(&back);
}

TEST(a_felled_plant_stays_felled_in_whatever_cell_it_is_moved_to) {
    world old = {.unique_ids = true, .placed = {{5, 63.9, 1}, {6, 63.8, 2}}};
    start(&old);
    load(&old);
    const vast_plant_id felled = id_in(0, 5);
    assert_ok(vast_land_fell(old.land, &felled, NULL, NULL));
    const world updates[] = {{.unique_ids = true, .placed = {{5, 64.1, 1}, {6, 64.2, 2}}},
                             {.unique_ids = true, .placed = {{5, -150, -90}, {6, 1, 2}}},
                             {.unique_ids = true, .placed = {{5, 63.9, 1}, {6, 63.8, 2}}, .cell_m = 20}};
    for (size_t i = 0; i < COUNT(updates); i++) {
        world new = updates[i];
        carry(&old, &new);
        assert_ok(vast_land_edits_check(new.land, new.loader, NULL));
        // Only the cells next door are searched, but the plant is found when its cell loads.
        assert_int_equal(vast_land_edits_unmatched(new.land, NULL, 0), i > 0);
        load(&new);
        assert_int_equal(vast_land_edits_unmatched(new.land, NULL, 0), 0);
        assert_true(isnan(height_above_ground(&new, 5)));
        assert_near(height_above_ground(&new, 6), 0, 0.002);
        stop(&new);
    }
    stop(&old);
}

TEST(a_plant_with_the_same_id_in_another_cell_stands_unless_ids_are_unique) {
    world old = {.placed = {{5, 1, 1}, {5, 65, 1}}}, new = old;
    start(&old);
    load(&old);
    const vast_plant_id felled = id_in(0, 5), twin = id_in(1, 5);
    assert_ok(vast_land_fell(old.land, &felled, NULL, NULL));
    carry(&old, &new);
    load(&new);
    assert_int_equal(list_plants(&new, NULL, 0), 1);
    assert_ok(vast_land_fell(new.land, &twin, NULL, NULL));
    stop(&old);
    stop(&new);
}

TEST(a_felling_that_is_replaced_no_longer_follows_its_plant) {
    char bytes[MOST_BYTES];
    world old = {.unique_ids = true, .placed = {{5, 1, 1}, {6, 2, 2}}}, other = old;
    world new = {.unique_ids = true, .placed = {{5, 70, 1}, {6, 70, 2}}};
    const vast_plant_id five = id_in(0, 5), six = id_in(0, 6);
    start(&old);
    start(&other);
    load(&old);
    load(&other);
    assert_ok(vast_land_fell(old.land, &five, NULL, NULL));
    assert_ok(vast_land_fell(other.land, &six, NULL, NULL));
    carry(&old, &new);
    size_t size = vast_land_edits_encode(other.land, &six.cell, bytes, sizeof bytes);
    assert_ok(vast_land_edits_decode(new.land, &six.cell, bytes, size, NULL));
    load(&new);
    assert_true(!isnan(height_above_ground(&new, 5)) && isnan(height_above_ground(&new, 6)));
    stop(&old);
    stop(&other);
    stop(&new);
}

static size_t count_in(const vast_land_cell *cell) {
    vast_patch_info info = {.struct_size = sizeof info};
    if (cell->patch)
        assert_ok(vast_patch_describe(cell->patch, &info));
    return info.plant_count;
}

// Making edits one by one copies the patch for each, so the count of allocations would show it.
TEST(the_loader_makes_all_of_a_cells_edits_at_once) {
    enum { EDITS = 1500 };
    test_heap heap = {0};
    const vast_host host = test_host(&heap);
    world w = {.host = &host};
    vast_land_cell *cell;
    start(&w);
    load(&w);
    for (uint64_t i = 0; i < EDITS; i++)
        plant_above_ground(&w, i, random_between(0, 63), 0, random_between(0, 63));
    size_t before = heap.calls;
    assert_ok(vast_loader_load(w.loader, &(vast_cell_key){VAST_GRID_PLANTS}, &cell, NULL));
    assert_int_equal(count_in(cell), EDITS);
    assert_true(heap.calls - before < 20);
    vast_land_discard(w.land, cell);
    stop(&w);
    assert_int_equal(heap.live_bytes, 0);
}

TEST(a_cell_whose_edits_are_replaced_while_it_loads_is_loaded_again) {
    char bytes[MOST_BYTES];
    const vast_cell_key key = {VAST_GRID_PLANTS};
    world old = {0}, new = {0};
    vast_stream_tasks tasks;
    start(&old);
    start(&new);
    load(&old);
    plant_above_ground(&old, PLANTED, 5, 0, 5);
    size_t size = vast_land_edits_encode(old.land, &key, bytes, sizeof bytes);
    assert_ok(vast_land_pin(new.land, &key, NULL));
    for (size_t turn = 0; turn < 2; turn++) {
        vast_land_cell *cell;
        assert_ok(vast_land_update(new.land, NULL, 0, 0, &tasks, NULL));
        assert_int_equal(tasks.count, 1);
        assert_ok(vast_loader_load(new.loader, &key, &cell, NULL));
        assert_int_equal(count_in(cell), turn);
        assert_ok(vast_land_edits_decode(new.land, &key, bytes, size, NULL));
        assert_int_equal(vast_land_finish(new.land, tasks.items, cell, NULL, NULL), turn ? VAST_OK : VAST_ERR_STALE);
        vast_land_discard(new.land, turn ? NULL : cell);
    }
    stop(&old);
    stop(&new);
}

TEST(a_planting_that_the_patch_could_not_span_is_unmatched_and_its_cell_loads) {
    world old = {0}, new = {.placed = {{5, 1, 1}}};
    start(&old);
    load(&old);
    plant_above_ground(&old, PLANTED, 5, 3000, 5);
    carry(&old, &new);
    load(&new);
    assert_int_equal(list_plants(&new, NULL, 0), 1);
    assert_int_equal(vast_land_edits_unmatched(new.land, NULL, 0), 1);
    stop(&old);
    stop(&new);
}

RUN_TESTS(CASE(a_planted_plant_keeps_its_height_above_ground_that_changes),
          CASE(a_plant_that_was_planted_with_no_terrain_loaded_follows_the_ground_too),
          CASE(edits_from_cells_of_another_width_touch_no_plant_and_fit_again_later),
          CASE(a_felled_plant_stays_felled_in_whatever_cell_it_is_moved_to),
          CASE(a_plant_with_the_same_id_in_another_cell_stands_unless_ids_are_unique),
          CASE(a_felling_that_is_replaced_no_longer_follows_its_plant),
          CASE(the_loader_makes_all_of_a_cells_edits_at_once),
          CASE(a_cell_whose_edits_are_replaced_while_it_loads_is_loaded_again),
          CASE(a_planting_that_the_patch_could_not_span_is_unmatched_and_its_cell_loads))

// Which cells a land wants, by an observer's distance in 3D.
#include "support/test.h"

enum { LEVELS = 4, PLANT_RADIUS_M = 150 };
#define RING_M 650.0

// Ridges 200 m high that repeat once round a ring.
typedef struct world {
    double ring_radius_m, lift_m, split;
    uint64_t budget_bytes, max_loads;
    uint32_t broken_levels; // A bit for each.

    vast_pos origin;
    vast_layout layout;
    vast_land *land;
    vast_loader *loader;
    size_t reads;
} world;

static double zigzag(double turns) {
    return fabs(2 * (turns - floor(turns)) - 1);
}

static double height_at(const world *w, double x, double z) {
    return w->lift_m + 150 * zigzag(3 * x / (2 * M_PI * RING_M)) + 50 * zigzag(z / 310) - 40;
}

static void sample(const world *w, const vast_cell_key *key, float *out) {
    double spacing_m = ldexp(w->layout.spacing_m, (int)key->level);
    for (int64_t z = key->z * VAST_TILE_QUADS - 1; z <= (key->z + 1) * VAST_TILE_QUADS + 1; z++)
        for (int64_t x = key->x * VAST_TILE_QUADS - 1; x <= (key->x + 1) * VAST_TILE_QUADS + 1; x++)
            *out++ = (float)height_at(w, (double)x * spacing_m, (double)z * spacing_m);
}

static vast_result ridges(void *user, const vast_cell_key *key, float *out, vast_error *error) {
    (void)error;
    world *w = user;
    w->reads++;
    sample(w, key, out);
    return w->broken_levels >> key->level & 1 ? VAST_ERR_IO : VAST_OK;
}

static void start(world *w) {
    const vast_species tree = {.struct_size = sizeof tree, .centre.y = 4, .radius_m = 5};
    w->origin = parse_pos("1e20,-3au,26000ly");
    w->layout = (vast_layout){sizeof w->layout, 48, 2, .levels = LEVELS, .ring_radius_m = w->ring_radius_m};
    assert_ok(vast_layout_resolve(&w->layout, &w->layout, NULL));
    const vast_land_desc desc = {sizeof desc,
                                 .origin = w->origin,
                                 .layout = &w->layout,
                                 .species = &tree,
                                 .species_count = 1,
                                 .plant_radius_m = PLANT_RADIUS_M,
                                 .horizon_m = w->ring_radius_m ? 2100 : 1200,
                                 .split = w->split,
                                 .budget_bytes = w->budget_bytes,
                                 .max_loads = w->max_loads};
    assert_ok(vast_land_create(&desc, &w->land, NULL));
    assert_ok(vast_loader_create(w->land, &(vast_land_source){sizeof(vast_land_source), w, ridges}, &w->loader, NULL));
}

static void stop(world *w) {
    vast_loader_destroy(w->loader);
    vast_land_destroy(w->land);
}

static vast_pos place(const world *w, double x, double y, double z) {
    double radius = w->ring_radius_m;
    return radius ? moved(w->origin, (radius - y) * sin(x / radius), (y - radius) * cos(x / radius), z)
                  : moved(w->origin, x, y, z);
}

static vast_observer above(const world *w, double x, double above_m, double z) {
    return (vast_observer){sizeof(vast_observer), place(w, x, height_at(w, x, z) + above_m, z)};
}

static void fill(world *w, vast_observer observer) {
    assert_ok(vast_land_fill(w->land, w->loader, &observer, 1, NULL));
}

static vast_stream_status status_of(const world *w, const vast_observer *around, double radius_m) {
    vast_stream_status status = {.struct_size = sizeof status};
    assert_ok(vast_land_status(w->land, around, radius_m, &status, NULL));
    return status;
}

static bool has(const world *w, uint32_t grid, uint32_t level, const vast_pos *pos) {
    vast_cell_key key;
    assert_ok(vast_land_locate(w->land, grid, level, pos, &key, NULL, NULL));
    return vast_land_find(w->land, &key);
}

static void do_loads(world *w, vast_stream_tasks tasks) {
    for (const vast_stream_task *task = tasks.items; task < tasks.items + tasks.count; task++) {
        vast_land_cell *cell;
        if (task->kind == VAST_TASK_LOAD && vast_loader_load(w->loader, &task->key, &cell, NULL) == VAST_OK)
            assert_ok(vast_land_finish(w->land, task, cell, NULL, NULL));
        else if (task->kind == VAST_TASK_LOAD)
            assert_ok(vast_land_fail(w->land, task));
    }
}

// ---- What a select would choose

static vast_tile_draws choose(vast_terrain_eye *eye, const vast_observer *from) {
    vast_tile_draws draws;
    const vast_origin origin = {.pos = from->pos, .units_per_m = 1};
    assert_ok(vast_terrain_eye_select(eye, &(vast_camera){sizeof(vast_camera), &origin, .detail = (float)from->detail},
                                      &draws, NULL));
    return draws;
}

// The children of every tile that is drawn are pinned, and the choice made again, until it goes no deeper. So it ends
// as it would with every tile there.
static size_t choose_with_every_tile(world *w, vast_terrain_eye *eye, const vast_observer *from) {
    for (size_t count = 0;;) {
        vast_tile_draws draws = choose(eye, from);
        if (draws.count == count)
            return count;
        count = draws.count;
        for (const vast_tile_draw *d = draws.items; d < draws.items + draws.count; d++)
            for (int i = 0; d->key.level && i < 4; i++) {
                const vast_cell_key child = {VAST_GRID_TERRAIN, d->key.level - 1, .x = 2 * d->key.x + i % 2,
                                             .z = 2 * d->key.z + i / 2};
                assert_ok(vast_land_pin(w->land, &child, NULL));
            }
        fill(w, *from);
    }
}

TEST(what_a_select_would_choose_is_loaded_and_little_else) {
    for (int round = 0; round < 16; round++) {
        world w = {.ring_radius_m = round % 2 ? RING_M : 0, .split = round % 8 < 6 ? 1.5 : 1};
        vast_terrain_eye *eye;
        start(&w);
        assert_ok(vast_terrain_eye_create(vast_land_terrain(w.land), &eye, NULL));
        vast_observer observer =
            above(&w, random_between(-3000, 3000), round < 4 ? 2 : random_between(0, 550), random_between(-3000, 3000));
        observer.detail = round % 3 ? 1 : 1.75;
        observer.ignored_layers = 1 << LEVELS;
        fill(&w, observer);
        const size_t drawn = choose(eye, &observer).count, wanted = status_of(&w, &observer, INFINITY).loaded;
        assert_int_equal(choose_with_every_tile(&w, eye, &observer), drawn);
        // A third more than are drawn are their parents, and the rest are on the point of being drawn.
        assert_true(drawn > 20 && (double)wanted < 2.1 * (double)drawn);
        vast_terrain_eye_destroy(eye);
        stop(&w);
    }
}

TEST(every_cell_of_plants_within_the_radius_is_loaded_and_none_from_far_above) {
    size_t through_air = 0;
    for (int round = 0; round < 12; round++) {
        // The ring's hills come within 100 m of its axis.
        world w = {.ring_radius_m = round % 2 ? RING_M : 0, .lift_m = round % 4 == 3 ? 390 : 0};
        start(&w);
        const double x = random_between(-3000, 3000), z = random_between(-500, 500);
        const vast_observer observer = above(&w, x, random_between(0, 100), z);
        fill(&w, observer);
        for (int i = 0; i < 3000; i++) {
            double along = random_between(-1100, 1100) / (w.lift_m ? 1 : 5), beside = z + random_between(-160, 160);
            const vast_pos foot = above(&w, x + along, 0, beside).pos;
            if (distance_between(vast_pos_diff(&foot, &observer.pos), (vast_dvec3){0}) > PLANT_RADIUS_M)
                continue;
            assert_true(has(&w, VAST_GRID_PLANTS, 0, &foot));
            through_air += fabs(along) > 2 * PLANT_RADIUS_M;
        }
        const vast_observer high = {sizeof high, place(&w, x, 480, z), .ignored_layers = (1 << LEVELS) - 1};
        const vast_stream_status plants = status_of(&w, &high, INFINITY);
        assert_true(w.lift_m || plants.loaded + plants.pending == 0);
        stop(&w);
    }
    assert_true(through_air > 0);
}

TEST(from_orbit_only_top_tiles_are_wanted_and_few_others_are_read) {
    world w = {0};
    start(&w);
    vast_observer observer = above(&w, 100, 4e5, 100);
    fill(&w, observer);
    const uint64_t loaded = status_of(&w, NULL, 0).loaded;
    observer.ignored_layers = ~(UINT64_C(1) << (LEVELS - 1));
    assert_int_equal(status_of(&w, &observer, INFINITY).loaded, loaded);
    assert_true(has(&w, VAST_GRID_TERRAIN, LEVELS - 1, &observer.pos));
    observer = above(&w, 100, 0, 100);
    assert_true(w.reads - loaded < status_of(&w, &observer, INFINITY).pending / 4);
    stop(&w);
}

TEST(an_observer_under_the_ground_has_all_that_one_on_it_has) {
    for (int bent = 0; bent < 2; bent++) {
        world w = {.ring_radius_m = bent * RING_M, .lift_m = bent ? -200 : 1500};
        start(&w);
        const vast_observer on_it = above(&w, 700, 0, -90);
        fill(&w, above(&w, 700, -1500, -90));
        const vast_stream_status status = status_of(&w, &on_it, bent ? 500 : INFINITY);
        assert_true(status.loaded > 100 && !status.pending);
        stop(&w);
    }
}

static vast_result one_tree_at_1500_m(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    (void)user, (void)key, (void)error;
    static const vast_placement tree = {.pos.y = 1500};
    *placed = (vast_placed){&tree, 1};
    return VAST_OK;
}

TEST(with_no_terrain_placed_plants_load_at_their_elevations) {
    world w = {0};
    start(&w);
    vast_loader_destroy(w.loader);
    const vast_land_source source = {sizeof source, .placed = one_tree_at_1500_m};
    assert_ok(vast_loader_create(w.land, &source, &w.loader, NULL));
    const vast_observer observer = {sizeof observer, place(&w, 5, 1502, 5)};
    fill(&w, observer);
    assert_true(has(&w, VAST_GRID_PLANTS, 0, &observer.pos));
    stop(&w);
}

// ---- While it loads

TEST(a_teleport_that_waits_for_nothing_pending_has_its_ground_even_if_coarse_tiles_fail) {
    for (int round = 0; round < 4; round++) {
        world w = {.ring_radius_m = round % 2 * RING_M, .broken_levels = round < 2 ? 0 : 0xc};
        start(&w);
        const vast_observer observer = above(&w, -777, 2, 333);
        int updates = 0;
        for (vast_stream_tasks tasks; status_of(&w, &observer, 10).pending; updates++) {
            assert_ok(vast_land_update(w.land, &observer, 1, 0, &tasks, NULL));
            do_loads(&w, tasks);
        }
        assert_int_equal(updates, 1);
        assert_true(has(&w, VAST_GRID_TERRAIN, 0, &observer.pos) && has(&w, VAST_GRID_PLANTS, 0, &observer.pos));
        stop(&w);
    }
}

TEST(bobbing_at_any_height_loads_nothing_twice) {
    for (int round = 0; round < 8; round++) {
        world w = {.ring_radius_m = round % 2 * RING_M, .budget_bytes = round % 4 < 2 ? 0 : 500000};
        start(&w);
        const double above_m = random_between(50, 450);
        size_t reads = 0;
        for (int i = 0; i < 8; i++) {
            fill(&w, above(&w, 100, above_m + i % 2 * 4, 50));
            assert_true(i < 4 || w.reads == reads);
            reads = w.reads;
        }
        stop(&w);
    }
}

// Cancels and unloads have no order.
static void assert_same_tasks(vast_stream_tasks a, vast_stream_tasks b) {
    uint64_t sum = 0;
    assert_int_equal(a.count, b.count);
    for (size_t i = 0; i < a.count; i++) {
        sum += vast_hash(a.items[i].kind, &a.items[i].key, sizeof a.items[i].key) -
               vast_hash(b.items[i].kind, &b.items[i].key, sizeof b.items[i].key);
        if (a.items[i].kind == VAST_TASK_LOAD)
            assert_memory_equal(&a.items[i].key, &b.items[i].key, sizeof a.items[i].key);
    }
    assert_int_equal(sum, 0);
}

// A change to `ignored_layers`, even to a bit that is of no layer, has an observer's cells found from scratch.
TEST(a_land_that_follows_small_moves_gives_the_tasks_of_one_that_starts_afresh) {
    enum { PLAYERS = 4 };
    for (int round = 0; round < 4; round++) {
        world w = {.ring_radius_m = round % 2 * RING_M, .lift_m = round == 3 ? -150 : 0, .max_loads = 40}, afresh = w;
        start(&w);
        start(&afresh);
        vast_dvec3 at[PLAYERS], step[PLAYERS];
        size_t late_tasks = 0;
        for (int frame = 0; frame < 500; frame++) {
            vast_observer observers[PLAYERS];
            for (int i = 0; i < PLAYERS; i++) {
                if (frame == 0)
                    at[i] = (vast_dvec3){random_between(-99, 99), 130 * i + w.lift_m, random_between(-99, 99)};
                if (frame % 100 == 0)
                    step[i] = random_vector(0.6);
                at[i] = (vast_dvec3){at[i].x + step[i].x, at[i].y + step[i].y, at[i].z + step[i].z};
                observers[i] = (vast_observer){sizeof *observers, place(&w, at[i].x, at[i].y, at[i].z), step[i],
                                               .physics_radius_m = i == 1 ? 300 : 0};
            }
            vast_stream_tasks tasks, truth;
            assert_ok(vast_land_update(w.land, observers, PLAYERS, 0, &tasks, NULL));
            for (int i = 0; i < PLAYERS; i++)
                observers[i].ignored_layers = (uint64_t)(frame % 2) << 63;
            assert_ok(vast_land_update(afresh.land, observers, PLAYERS, 0, &truth, NULL));
            assert_same_tasks(tasks, truth);
            late_tasks += frame > 50 ? tasks.count : 0;
            do_loads(&w, tasks);
            do_loads(&afresh, truth);
        }
        assert_true(late_tasks > 50);
        stop(&w);
        stop(&afresh);
    }
}

TEST(a_detail_or_a_radius_that_is_nan_negative_or_vast_is_refused) {
    world w = {0};
    vast_stream_tasks tasks;
    start(&w);
    const double wrong[] = {NAN, -1, 1e9, INFINITY};
    for (size_t i = 0; i < 2 * COUNT(wrong); i++) {
        vast_observer observer = above(&w, 0, 0, 0);
        *(i % 2 ? &observer.detail : &observer.physics_radius_m) = wrong[i / 2];
        assert_int_equal(vast_land_update(w.land, &observer, 1, 0, &tasks, NULL),
                         i < 4 ? VAST_ERR_ARGUMENT : VAST_ERR_LIMIT);
    }
    assert_int_equal(status_of(&w, NULL, 0).pending, 0);
    stop(&w);
}

RUN_TESTS(CASE(what_a_select_would_choose_is_loaded_and_little_else),
          CASE(every_cell_of_plants_within_the_radius_is_loaded_and_none_from_far_above),
          CASE(from_orbit_only_top_tiles_are_wanted_and_few_others_are_read),
          CASE(an_observer_under_the_ground_has_all_that_one_on_it_has),
          CASE(with_no_terrain_placed_plants_load_at_their_elevations),
          CASE(a_teleport_that_waits_for_nothing_pending_has_its_ground_even_if_coarse_tiles_fail),
          CASE(bobbing_at_any_height_loads_nothing_twice),
          CASE(a_land_that_follows_small_moves_gives_the_tasks_of_one_that_starts_afresh),
          CASE(a_detail_or_a_radius_that_is_nan_negative_or_vast_is_refused))

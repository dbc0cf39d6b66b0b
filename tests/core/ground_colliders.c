#include "support/moor.h"
#include "support/tiles.h"

enum { CAPACITY = 2048, SIDE = VAST_PIECE_SQUARES + 1 };
#define STEP_S (1.0 / 60)

// What an engine would know from the events alone.
typedef struct engine {
    vast_ground_colliders *colliders;
    vast_ground_events events;
    size_t changes; // Of the last update.
    struct mesh {
        bool is_live;
        vast_ground_piece piece;
        vast_vec3 vertices[VAST_PIECE_POINTS];
    } meshes[CAPACITY];
    size_t slots_used;
    uint32_t indices[VAST_PIECE_INDICES];
} engine;

static engine e;

static vast_result engine_start(const vast_land *land, const vast_terrain *terrain, uint64_t capacity) {
    memset(&e, 0, sizeof e);
    const vast_ground_colliders_desc desc = {sizeof desc, land, terrain, capacity};
    return vast_ground_colliders_create(&desc, &e.colliders, NULL);
}

static vast_result update(const vast_actor *actors, size_t count) {
    const vast_result result = vast_ground_colliders_update(e.colliders, actors, count, STEP_S, &e.events, NULL);
    if (result != VAST_OK)
        return result;
    for (size_t i = 0; i < e.events.left_count; i++) {
        assert_true(e.meshes[e.events.left[i]].is_live);
        e.meshes[e.events.left[i]].is_live = false;
    }
    for (size_t i = 0; i < e.events.entered_count; i++) {
        const uint32_t slot = e.events.entered[i];
        struct mesh *mesh = &e.meshes[slot];
        assert_false(mesh->is_live);
        *mesh = (struct mesh){true, e.events.pool[slot]};
        vast_ground_colliders_mesh(e.colliders, &mesh->piece, mesh->vertices, e.indices);
        e.slots_used = slot >= e.slots_used ? slot + 1 : e.slots_used;
    }
    for (size_t slot = 0; slot < e.slots_used; slot++)
        assert_int_equal(e.events.pool[slot].spacing_m > 0, e.meshes[slot].is_live);
    e.changes = e.events.left_count + e.events.entered_count;
    return VAST_OK;
}

static vast_dvec3 minus(vast_dvec3 a, vast_dvec3 b) {
    return (vast_dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double volume(vast_dvec3 a, vast_dvec3 b, vast_dvec3 c) {
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);
}

// Counts the triangles of a group that face a ray, and gives the way to the last of them.
static int cast(uint64_t group, const vast_pos *from, vast_dvec3 direction, double *distance_m) {
    int hits = 0;
    for (const struct mesh *mesh = e.meshes; mesh < e.meshes + e.slots_used; mesh++) {
        const vast_dquat q = mesh->piece.rotation, back = {-q.x, -q.y, -q.z, q.w};
        const vast_dvec3 start = rotated(back, vast_pos_diff(from, &mesh->piece.pos)), way = rotated(back, direction);
        const double side_m = VAST_PIECE_SQUARES * mesh->piece.spacing_m;
        if (!mesh->is_live || mesh->piece.group != group || fabs(start.z - side_m / 2) > side_m ||
            fabs(start.x - side_m / 2) > side_m)
            continue;
        for (int i = 0; i < VAST_PIECE_INDICES; i += 3) {
            vast_dvec3 p[3];
            for (int k = 0; k < 3; k++) {
                const vast_vec3 v = mesh->vertices[e.indices[i + k]];
                p[k] = minus((vast_dvec3){v.x, v.y, v.z}, start);
            }
            const double a = volume(p[0], p[1], way), b = volume(p[1], p[2], way), c = volume(p[2], p[0], way);
            if (a > 0 || b > 0 || c > 0)
                continue;
            *distance_m = volume(p[0], p[1], p[2]) / (a + b + c);
            hits++;
        }
    }
    return hits;
}

// Under a flat point there is one triangle, where the terrain has its ground.
static void check_point(const vast_terrain *terrain, const vast_surface *surface, uint64_t group, double x, double z) {
    vast_pos pos = moved((vast_pos){0}, x, 0, z), from;
    vast_dquat axes;
    vast_ground ground;
    assert_ok(vast_surface_place(surface, &pos, &from, NULL));
    assert_ok(vast_terrain_ground(terrain, &from, &ground));
    pos = moved(pos, 0, ground.height_m + 1, 0);
    assert_ok(vast_surface_place(surface, &pos, &from, &axes));
    const vast_dvec3 down = rotated(axes, (vast_dvec3){0, -1, 0});
    double distance_m = NAN;
    assert_int_equal(cast(group, &from, down, &distance_m), 1);
    // On a ring, triangles are chords of the surface whose height is given.
    assert_near(distance_m, 1, surface->ring_radius_m ? 0.02 : 1e-4);
    vast_terrain_hit hit;
    assert_ok(vast_terrain_ray(terrain, &from, &down, 10, &hit, NULL));
    assert_near(distance_m, hit.distance_m, 1e-3);
}

static void check_disc(const moor *m, uint64_t group, double x, double z, double radius_m, int count) {
    for (int i = 0; i < count; i++) {
        const vast_dvec3 off = random_vector(0.7 * radius_m);
        check_point(vast_land_terrain(m->land), vast_land_surface(m->land), group, x + off.x, z + off.z);
    }
}

static vast_actor actor_at(moor *m, double x, double height_m, double z, double radius_m) {
    return (vast_actor){moor_above(m, x, height_m, z), .radius_m = radius_m};
}

static void start(moor *m, moor_desc desc) {
    assert_ok(moor_create(m, desc));
    assert_ok(engine_start(m->land, NULL, CAPACITY));
}

static void finish(moor *m) {
    vast_ground_colliders_destroy(e.colliders);
    moor_destroy(m);
}

static int count_levels(void) {
    uint32_t seen = 0;
    int count = 0;
    for (const struct mesh *mesh = e.meshes; mesh < e.meshes + e.slots_used; mesh++) {
        const uint32_t bit = mesh->is_live ? 1u << (mesh->piece.tile.level & 31) : 0;
        count += (bit & ~seen) != 0;
        seen |= bit;
    }
    return count;
}

static const vast_terrain_inset inset = {30, -20, 60, 10, .level = -2};

TEST(pieces_cover_the_finest_ground_once_with_insets_and_across_a_rings_seam) {
    for (int ring = 0; ring < 2; ring++) {
        moor m;
        start(&m,
              (moor_desc){.ring_radius_m = ring * 1000, .base_m = ring ? 0 : 3000, .relief_m = 40, .inset = &inset});
        assert_ok(moor_load(&m, 0, 0, 330));
        const vast_actor actor = actor_at(&m, 0, 0, 0, 260);
        assert_ok(update(&actor, 1));
        assert_int_equal(e.events.lacking_count, 0);
        assert_int_equal(count_levels(), 3);
        check_disc(&m, 0, 0, 0, 240, 600);
        check_disc(&m, 0, 45, 0, 40, 200);
        finish(&m);
    }
}

TEST(a_flat_piece_is_a_small_heightfield_that_is_cut_from_its_least_corner) {
    moor m;
    start(&m, (moor_desc){.base_m = 8000, .relief_m = 40});
    assert_ok(moor_load(&m, -500, 700, 100));
    const vast_actor actor = actor_at(&m, -500, 0, 700, 30);
    assert_ok(update(&actor, 1));
    assert_in_range(e.events.live_count, 4, 9);
    for (size_t slot = 0; slot < e.events.live_count; slot++) {
        const vast_ground_piece *piece = &e.events.pool[slot];
        const vast_dvec3 zero = moor_flat(&m, &piece->pos);
        assert_true(!piece->is_bent && piece->spacing_m == 4 && piece->rotation.w == 1 && zero.y == piece->height_m);
        for (int j = 0; j < VAST_PIECE_SQUARES; j++)
            for (int i = 0; i < VAST_PIECE_SQUARES; i++) {
                const float *low = &piece->heights[j * SIDE + i];
                assert_true(fabsf(*low) < 10);
                assert_near(zero.y + *low, moor_ground(&m, zero.x + 4 * i, zero.z + 4 * j), 1e-6);
                assert_near(zero.y + (*low + low[SIDE + 1]) / 2,
                            moor_ground(&m, zero.x + 4 * i + 2, zero.z + 4 * j + 2), 1e-5);
            }
    }
    finish(&m);
}

TEST(actors_are_never_late_at_any_speed_or_after_a_teleport) {
    enum { ACTORS = 12 };
    moor m;
    start(&m, (moor_desc){.relief_m = 10});
    assert_ok(moor_load(&m, 0, 0, 900));
    vast_dvec3 at[ACTORS] = {0};
    vast_actor actors[ACTORS] = {0};
    for (int tick = 0; tick < 100; tick++) {
        for (int i = 0; i < ACTORS; i++) {
            if (random_bits() % 20 == 0)
                actors[i].velocity = random_vector(i % 4 ? 30 : i ? 300 : 3000);
            if (random_bits() % 40 == 0 || fmax(fabs(at[i].x), fabs(at[i].z)) > 400)
                at[i] = random_vector(400);
            actors[i] = (vast_actor){moor_above(&m, at[i].x, 0, at[i].z), actors[i].velocity, 2, .group = i % 3};
            const vast_dvec3 v = actors[i].velocity;
            actors[i].velocity.y =
                (moor_ground(&m, at[i].x + v.x * STEP_S, at[i].z + v.z * STEP_S) - moor_ground(&m, at[i].x, at[i].z)) /
                STEP_S;
        }
        assert_ok(update(actors, ACTORS));
        assert_int_equal(e.events.lacking_count, 0);
        for (int i = 0; i < ACTORS; i++) {
            check_disc(&m, actors[i].group, at[i].x, at[i].z, 1.5, 1);
            at[i].x += actors[i].velocity.x * STEP_S;
            at[i].z += actors[i].velocity.z * STEP_S;
            check_disc(&m, actors[i].group, at[i].x, at[i].z, 1.5, 1);
        }
    }
    assert_ok(update(NULL, 0));
    assert_int_equal(e.events.live_count, 0);
    finish(&m);
}

TEST(a_slow_actor_takes_up_to_four_pieces_and_a_fast_one_four_or_five) {
    moor m;
    start(&m, (moor_desc){0});
    assert_ok(moor_load(&m, 0, 0, 200));
    size_t pieces = 0;
    for (int i = 0; i < 100; i++) {
        // These pieces are half as wide as the default layout's, so it goes half as fast.
        const vast_dvec3 at = random_vector(100);
        const double turn = random_between(0, 2 * M_PI);
        vast_actor actor = actor_at(&m, at.x, 0, at.z, 1);
        assert_ok(update(&actor, 1));
        assert_in_range(e.events.live_count, 1, 4);
        actor.velocity = (vast_dvec3){150 * cos(turn), 0, 150 * sin(turn)};
        assert_ok(update(&actor, 1));
        pieces += e.events.live_count;
    }
    assert_near((double)pieces / 100, 4.5, 0.5);
    finish(&m);
}

TEST(each_group_has_its_own_pieces) {
    moor m;
    start(&m, (moor_desc){0});
    assert_ok(moor_load(&m, 0, 0, 100));
    vast_actor actors[3] = {actor_at(&m, 16, 0, 16, 1), actor_at(&m, 17, 0, 16, 1), actor_at(&m, 18, 0, 16, 1)};
    assert_ok(update(actors, 3));
    assert_int_equal(e.events.live_count, 1);
    actors[2].group = UINT64_MAX;
    assert_ok(update(actors, 3));
    assert_true(e.changes == 1 && e.events.pool[e.events.entered[0]].group == UINT64_MAX);
    actors[0].group = actors[1].group = UINT64_MAX;
    assert_ok(update(actors, 3));
    assert_true(e.changes == 1 && e.events.live_count == 1);
    finish(&m);
}

TEST(an_actor_that_sways_over_the_edge_of_a_piece_takes_it_once) {
    moor m;
    start(&m, (moor_desc){0});
    assert_ok(moor_load(&m, 0, 0, 100));
    size_t changes = 0;
    for (int tick = 0; tick < 200; tick++) {
        const vast_actor actor = actor_at(&m, tick % 40 < 20 ? 30 : 31.5, 0, 16, 1);
        assert_ok(update(&actor, 1));
        changes += e.changes;
    }
    assert_int_equal(changes, 2);
    const vast_actor gone = actor_at(&m, 20, 0, 16, 1);
    assert_ok(update(&gone, 1));
    assert_int_equal(e.events.live_count, 1);
    finish(&m);
}

TEST(a_shape_replaces_the_pieces_that_it_changes_and_no_others) {
    moor m;
    start(&m, (moor_desc){.relief_m = 10});
    assert_ok(moor_load(&m, 0, 0, 200));
    const vast_actor actor = actor_at(&m, 0, 0, 0, 60);
    assert_ok(update(&actor, 1));

    assert_ok(vast_land_redo(m.land, VAST_GRID_TERRAIN, NULL, NULL, NULL));
    const size_t reads = m.fine_reads;
    assert_ok(moor_load(&m, 0, 0, 200));
    assert_true(m.fine_reads > reads);
    assert_ok(update(&actor, 1));
    assert_int_equal(e.changes, 0);

    // Until its tiles have loaded, the ground is the old.
    const double before_m = moor_ground(&m, 10, 10);
    moor_raise(&m, 10, 10, 3, 5);
    const vast_actor both[] = {actor, {moor_place(&m, 10, before_m, 10), .radius_m = 2, .group = 1}};
    assert_ok(update(both, 2));
    assert_true(e.events.lacking_count == 0 && e.events.left_count == 0);
    check_disc(&m, 1, 10, 10, 1, 5);
    assert_ok(moor_load(&m, 0, 0, 200));
    assert_ok(update(&actor, 1));
    assert_near(moor_ground(&m, 10, 10), before_m + 5, 1e-3);
    assert_true(e.events.pool[e.events.entered[0]].spacing_m < 4);
    check_disc(&m, 0, 0, 0, 50, 200);
    check_disc(&m, 0, 10, 10, 10, 100);

    moor_raise(&m, 10, 10, 3, 6);
    assert_ok(moor_load(&m, 0, 0, 200));
    assert_ok(update(&actor, 1));
    assert_true(e.events.left_count > 0 && e.events.left_count == e.events.entered_count);
    for (size_t i = 0; i < e.events.entered_count; i++) {
        const vast_ground_piece *piece = &e.events.pool[e.events.entered[i]];
        const vast_dvec3 zero = moor_flat(&m, &piece->pos);
        const double half_m = piece->spacing_m * VAST_PIECE_SQUARES / 2;
        assert_true(fmax(fabs(zero.x + half_m - 10), fabs(zero.z + half_m - 10)) < half_m + 8);
    }
    check_disc(&m, 0, 10, 10, 10, 100);

    assert_ok(vast_land_remove_shape(m.land, 1, NULL));
    assert_ok(moor_load(&m, 0, 0, 200));
    assert_ok(update(&actor, 1));
    assert_int_equal(count_levels(), 1);
    check_disc(&m, 0, 0, 0, 50, 100);
    finish(&m);
}

TEST(coarse_ground_never_stands_in_for_finer_that_is_not_loaded) {
    moor m;
    start(&m, (moor_desc){.relief_m = 10, .inset = &inset});
    // A camera has level 0 out to 440 m, and level −2 out to 110 m.
    const vast_observer camera = {sizeof camera, moor_above(&m, 400, 2, 0)};
    assert_ok(vast_land_fill(m.land, m.loader, &camera, 1, NULL));
    const vast_actor actors[] = {actor_at(&m, 45, 0, 0, 1), actor_at(&m, 410, 0, 10, 1), actor_at(&m, 1500, 0, 0, 1)};
    vast_cell_key key;
    assert_ok(vast_land_locate(m.land, VAST_GRID_TERRAIN, 0, &actors[0].pos, &key, NULL, NULL));
    assert_non_null(vast_land_find(m.land, &key));
    vast_ground coarse;
    assert_ok(vast_terrain_ground(vast_land_terrain(m.land), &actors[2].pos, &coarse));
    assert_ok(update(actors, 3));
    assert_true(e.events.lacking_count == 2 && e.events.lacking[0] == 0 && e.events.lacking[1] == 2);
    assert_int_equal(e.events.live_count, 1);

    assert_ok(moor_load(&m, 45, 0, 20));
    assert_ok(update(actors, 3));
    assert_true(e.events.lacking_count == 2 && e.events.lacking[0] == 1);
    check_disc(&m, 0, 45, 0, 1, 10);
    finish(&m);
}

TEST(an_actor_lacks_ground_only_in_the_step_that_may_reach_it) {
    moor m;
    start(&m, (moor_desc){0});
    assert_ok(moor_load(&m, 64, 64, 10));
    for (int x = 100; x < 128; x++) {
        const vast_actor actor = {moor_place(&m, x, 0, 64), {60, 0, 0}, .radius_m = 1.5};
        assert_ok(update(&actor, 1));
        assert_int_equal(e.events.lacking_count, x + 1 + 1.5 > 128);
    }
    finish(&m);
}

TEST(far_above_the_ground_or_off_its_edge_there_is_no_piece_and_no_lack) {
    moor m;
    start(&m, (moor_desc){.base_m = 1000, .relief_m = 40, .samples = 200});
    vast_actor actors[] = {{moor_place(&m, 0, 400e3, 0), {7800, 0, 0}, 50},
                           {moor_place(&m, 1e7, 1000, 0), .radius_m = 1},
                           {parse_pos("0,0,0"), .radius_m = 1},
                           actor_at(&m, 100, 2000, 100, 10)};
    assert_ok(update(actors, 4));
    assert_true(e.events.lacking_count == 1 && e.events.lacking[0] == 3);

    // This one wants level 4 alone, whose samples are 64 m apart.
    const vast_observer high = {sizeof high, actors[3].pos, .physics_radius_m = 50,
                                .ignored_layers = 15 | UINT64_C(1) << m.layout.levels};
    assert_ok(vast_land_fill(m.land, m.loader, &high, 1, NULL));
    vast_stream_status status = {sizeof status};
    assert_ok(vast_land_status(m.land, NULL, 0, &status, NULL));
    assert_true(status.loaded == 1 && m.fine_reads == 0);
    assert_ok(update(actors, 4));
    assert_true(e.events.lacking_count == 0 && e.events.live_count == 0);

    // A tower that falls between those samples.
    moor_raise(&m, 100, 100, 5, 1995);
    assert_ok(vast_land_fill(m.land, m.loader, &high, 1, NULL));
    assert_ok(update(actors, 4));
    assert_int_equal(e.events.lacking_count, 1);
    finish(&m);
}

TEST(past_the_samples_of_a_land_the_finest_ground_is_its_rim) {
    moor m;
    start(&m, (moor_desc){.relief_m = 10, .samples = 100});
    assert_ok(moor_load(&m, -300, 0, 400));
    const vast_actor actor = actor_at(&m, -300, 0, 0, 300);
    assert_ok(update(&actor, 1));
    assert_true(e.events.lacking_count == 0 && count_levels() == 3);
    check_disc(&m, 0, -300, 0, 290, 300);
    finish(&m);
}

TEST(a_terrain_alone_gives_level_zero_and_the_finer_tiles_that_it_has) {
    for (int ring = 0; ring < 2; ring++) {
        rough_tiles t = rough_tiles_create(ring, 0, 0);
        assert_ok(engine_start(NULL, t.terrain, CAPACITY));
        vast_actor actor = {moved((vast_pos){0}, 80, 0, 30), .radius_m = 40};
        assert_ok(vast_surface_place(&t.surface, &actor.pos, &actor.pos, NULL));
        assert_ok(update(&actor, 1));
        static const float level[VAST_TILE_SAMPLES];
        assert_ok(vast_terrain_add(t.terrain, &(vast_cell_key){.level = (uint32_t)-1, .x = 3}, level, NULL, NULL));
        assert_ok(update(&actor, 1));
        assert_true(e.events.left_count == 4 && e.events.entered_count == 16 && e.events.lacking_count == 0);
        for (int i = 0; i < 200; i++) {
            const vast_dvec3 off = random_vector(25);
            check_point(t.terrain, &t.surface, 0, 80 + off.x, 30 + off.z);
        }
        assert_ok(vast_terrain_remove(t.terrain, &(vast_cell_key){0}));
        assert_ok(update(&actor, 1));
        assert_true(e.events.left_count > 0 && e.events.entered_count == 0 && e.events.lacking_count == 1);
        vast_ground_colliders_destroy(e.colliders);
        rough_tiles_destroy(&t);
    }
}

TEST(a_full_pool_or_a_bad_actor_is_an_error_and_changes_nothing) {
    moor m;
    assert_ok(moor_create(&m, (moor_desc){0}));
    assert_int_equal(engine_start(NULL, NULL, 0), VAST_ERR_ARGUMENT);
    assert_int_equal(engine_start(m.land, vast_land_terrain(m.land), 0), VAST_ERR_ARGUMENT);
    assert_int_equal(engine_start(m.land, NULL, UINT64_C(1) << 40), VAST_ERR_LIMIT);
    assert_ok(engine_start(m.land, NULL, 4));
    vast_actor actors[2] = {actor_at(&m, 16, 0, 16, 1), actor_at(&m, 0, 0, 0, 9e8)};
    assert_int_equal(update(actors, 2), VAST_ERR_LIMIT);
    assert_ok(moor_load(&m, 0, 0, 200));
    assert_ok(update(actors, 1));
    const struct {
        vast_actor actor;
        vast_result result;
    } bad[] = {{actor_at(&m, 64, 0, 64, 1), VAST_ERR_LIMIT},
               {actor_at(&m, 0, 0, 0, 100), VAST_ERR_LIMIT},
               {actor_at(&m, 0, 0, 0, NAN), VAST_ERR_ARGUMENT},
               {{.velocity.x = INFINITY}, VAST_ERR_ARGUMENT},
               {{.pos.x.hi = INT64_MAX}, VAST_ERR_RANGE}};
    for (size_t i = 0; i < COUNT(bad); i++) {
        actors[1] = bad[i].actor;
        assert_int_equal(update(actors, 2), bad[i].result);
        assert_ok(update(actors, 1));
        assert_true(e.changes == 0 && e.events.live_count == 1);
    }
    finish(&m);
}

static vast_result pace_to_and_fro(const vast_host *host) {
    moor m;
    e.colliders = NULL;
    vast_result result = moor_create(&m, (moor_desc){.host = host});
    if (result == VAST_OK)
        result = moor_load(&m, 64, 64, 10);
    if (result == VAST_OK)
        result = engine_start(m.land, NULL, 32);
    size_t calls = 0;
    for (int tick = 0; tick < 12 && result == VAST_OK; tick++) {
        const vast_actor actor = {moor_place(&m, 20 + tick % 3 * 50, 0, 60), .radius_m = 9};
        result = update(&actor, 1);
        assert_true(tick < 6 || (e.changes && ((test_heap *)host->user)->calls == calls));
        calls = ((test_heap *)host->user)->calls;
    }
    finish(&m);
    return result;
}

TEST(a_full_allocator_leaks_nothing_and_steady_updates_take_none) {
    sweep_allocations(pace_to_and_fro);
}

RUN_TESTS(CASE(pieces_cover_the_finest_ground_once_with_insets_and_across_a_rings_seam),
          CASE(a_flat_piece_is_a_small_heightfield_that_is_cut_from_its_least_corner),
          CASE(actors_are_never_late_at_any_speed_or_after_a_teleport),
          CASE(a_slow_actor_takes_up_to_four_pieces_and_a_fast_one_four_or_five), CASE(each_group_has_its_own_pieces),
          CASE(an_actor_that_sways_over_the_edge_of_a_piece_takes_it_once),
          CASE(a_shape_replaces_the_pieces_that_it_changes_and_no_others),
          CASE(coarse_ground_never_stands_in_for_finer_that_is_not_loaded),
          CASE(an_actor_lacks_ground_only_in_the_step_that_may_reach_it),
          CASE(far_above_the_ground_or_off_its_edge_there_is_no_piece_and_no_lack),
          CASE(past_the_samples_of_a_land_the_finest_ground_is_its_rim),
          CASE(a_terrain_alone_gives_level_zero_and_the_finer_tiles_that_it_has),
          CASE(a_full_pool_or_a_bad_actor_is_an_error_and_changes_nothing),
          CASE(a_full_allocator_leaks_nothing_and_steady_updates_take_none))

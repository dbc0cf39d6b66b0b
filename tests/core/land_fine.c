// A land whose shapes need tiles below level 0: what is loaded, and that all its users meet the same ground.
#include "support/test.h"

enum { QUADS = VAST_TILE_QUADS };
#define PAD_M 40.0
#define PAD_RADIUS_M 8.0

// Hills that are sampled every 32 m, and a level pad. On a ring it lies across the seam.
typedef struct site {
    vast_layout layout;
    vast_pos pad; // Flat.
    vast_land *land;
    vast_loader *loader;
} site;

enum { NEAR, FAR_OUT, RING, PLACES };

static vast_result hills(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)user, (void)error;
    assert_true(key->level < VAST_MAX_TERRAIN_LEVELS);
    for (int i = 0; i < VAST_TILE_SAMPLES; i++) {
        const uint64_t column = ((uint64_t)key->x * QUADS + (uint64_t)(i % VAST_TILE_SIDE - 1)) << key->level,
                       row = ((uint64_t)key->z * QUADS + (uint64_t)(i / VAST_TILE_SIDE - 1)) << key->level;
        heights[i] = (float)(PAD_M - 9 + 0.75 * (double)((column % 16 * 5 + row % 8 * 3) % 23));
    }
    return VAST_OK;
}

static void open_site(site *s, int place, uint64_t budget_bytes) {
    *s = (site){.layout = {sizeof s->layout, .spacing_m = 32, .levels = 3, .ring_radius_m = place == RING ? 5000 : 0},
                .pad = moved((vast_pos){0}, place == FAR_OUT ? 0x1p57 : 0, 0, 0)};
    s->pad = moved(s->pad, place == RING ? 3 : 1021, 0, 207.3);
    assert_ok(vast_layout_resolve(&s->layout, &s->layout, NULL));
    const vast_land_shape pad = {
        sizeof pad,      .key = 1,        .effects = VAST_EFFECT_LEVEL, .anchor = s->pad, .radius_m = PAD_RADIUS_M,
        .falloff_m = 12, .level_m = PAD_M};
    const vast_land_desc desc = {.struct_size = sizeof desc,
                                 .origin = parse_pos("26000ly,1e20,-3au"),
                                 .layout = &s->layout,
                                 .plant_radius_m = 100,
                                 .horizon_m = 6000,
                                 .budget_bytes = budget_bytes,
                                 .ground = &(vast_ground_desc){sizeof(vast_ground_desc), &pad, 1}};
    vast_error error;
    if (vast_land_create(&desc, &s->land, &error) != VAST_OK)
        fail_msg("%s", error.message);
    assert_ok(
        vast_loader_create(s->land, &(vast_land_source){sizeof(vast_land_source), .heights = hills}, &s->loader, NULL));
}

static void close_site(site *s) {
    vast_loader_destroy(s->loader);
    vast_land_destroy(s->land);
}

// From flat metres round the middle of the pad's surface.
static vast_pos by_pad(const site *s, double x, double y, double z) {
    vast_pos pos = moved(s->pad, x, PAD_M + y, z);
    assert_ok(vast_surface_place(vast_land_surface(s->land), &pos, &pos, NULL));
    return pos;
}

static double above_pad(const site *s, vast_pos pos) {
    assert_ok(vast_surface_flatten(vast_land_surface(s->land), &pos, &pos, NULL));
    return vast_fixed_to_double(pos.y) - PAD_M;
}

static void fill(site *s, vast_observer observer) {
    observer.struct_size = sizeof observer;
    assert_ok(vast_land_fill(s->land, s->loader, &observer, 1, NULL));
}

static vast_cell_key finest_key(const site *s, vast_pos pos) {
    vast_cell_key key;
    for (uint32_t level = 0; vast_land_locate(s->land, VAST_GRID_TERRAIN, level, &pos, &key, NULL, NULL) == VAST_OK;)
        level--;
    return key;
}

static uint64_t loaded_count(const site *s) {
    vast_stream_status status = {.struct_size = sizeof status};
    assert_ok(vast_land_status(s->land, NULL, 0, &status, NULL));
    return status.loaded;
}

static void assert_level_to_rays(const site *s) {
    for (int i = 0; i < 40; i++) {
        const vast_dvec3 at = random_vector(0.7 * PAD_RADIUS_M), aside = random_vector(4);
        const vast_pos to = by_pad(s, at.x, 0, at.z), from = by_pad(s, at.x + aside.x, 30, at.z + aside.z);
        vast_land_hit hit;
        assert_ok(vast_land_ray(
            s->land, &(vast_ray){sizeof(vast_ray), from, vast_pos_diff(&to, &from), .length_m = 100}, &hit, NULL));
        assert_near(vast_dvec3_length(vast_pos_diff(&hit.pos, &to)), 0, 0.01);
    }
}

// Walks over the pad, and on up or down its bank. The pad is by a ring's seam, where up is nearly +Y.
static vast_pos walk_over_pad(const site *s) {
    const vast_walker_desc desc = {sizeof desc, NULL, vast_land_collide, .user = s->land};
    vast_walker walker = {.pos = by_pad(s, -7, 0.1, 0.3), .look = {.up = {0, 1, 0}, .forward = {1, 0, 0}}};
    for (int step = 0; step < 30 * 6; step++) {
        assert_ok(
            vast_walker_step(&walker, &desc, &(vast_walker_input){.forward = 1, .speed_m_s = 4}, 1.0 / 30, NULL, NULL));
        if (step > 10 && step < 100)
            assert_near(above_pad(s, walker.pos), 0, 0.01);
    }
    vast_ground ground;
    assert_ok(vast_loader_ground(s->loader, &walker.pos, &ground, NULL));
    assert_near(above_pad(s, walker.pos) + PAD_M, ground.height_m, 0.15);
    return walker.pos;
}

static void assert_drawn_level(const site *s, vast_pos eye_pos) {
    static vast_morph_vertex morphing[VAST_TILE_VERTICES];
    static vast_tile_vertex vertices[VAST_TILE_VERTICES];
    const vast_terrain *terrain = vast_land_terrain(s->land);
    const vast_pos middle = by_pad(s, 0, 0, 0);
    vast_terrain_eye *eye;
    vast_tile_draws draws;
    size_t count = 0;
    assert_ok(vast_terrain_eye_create(terrain, &eye, NULL));
    assert_ok(vast_terrain_eye_select(
        eye, &(vast_camera){sizeof(vast_camera), .origin = &(vast_origin){.pos = eye_pos, .units_per_m = 1}}, &draws,
        NULL));
    for (const vast_tile_draw *draw = draws.items; draw->distance_m < 40; draw++) {
        assert_ok(vast_terrain_vertices(terrain, &draw->key, morphing, NULL));
        vast_terrain_morph(terrain, draws.items, draw, morphing, vertices);
        for (const vast_tile_vertex *v = vertices; v < vertices + VAST_TILE_VERTICES; v++) {
            const vast_dvec3 offset = rotated(draws.items->rotation, (vast_dvec3){v->pos.x, v->pos.y, v->pos.z});
            const vast_pos pos = moved(draws.items->corner, offset.x, offset.y, offset.z);
            const vast_dvec3 from_middle = vast_pos_diff(&pos, &middle);
            if (hypot(from_middle.x, from_middle.z) > PAD_RADIUS_M)
                continue;
            assert_near(above_pad(s, pos), 0, 0.01);
            count++;
        }
    }
    assert_true(count >= 12);
    vast_terrain_eye_destroy(eye);
}

TEST(a_pad_finer_than_the_terrain_is_level_to_the_walker_rays_and_the_picture_at_any_detail) {
    for (int place = 0; place < PLACES; place++) {
        vast_pos first_end;
        static const vast_observer kinds[] = {{.detail = 1}, {.detail = 0.6}, {.detail = 2}, {.physics_radius_m = 30}};
        for (size_t i = 0; i < COUNT(kinds); i++) {
            site s;
            open_site(&s, place, 0);
            vast_observer observer = kinds[i];
            observer.pos = by_pad(&s, 0, 1.7, 0);
            fill(&s, observer);
            assert_level_to_rays(&s);
            const vast_pos end = walk_over_pad(&s);
            first_end = i ? first_end : end;
            assert_memory_equal(&end, &first_end, sizeof end);
            if (observer.detail >= 1)
                assert_drawn_level(&s, observer.pos);
            if (observer.physics_radius_m > 0)
                assert_true(loaded_count(&s) < 40);
            close_site(&s);
        }
    }
}

TEST(fine_tiles_exist_by_the_pad_alone_and_can_be_pinned) {
    for (int place = 0; place < PLACES; place++) {
        site s;
        open_site(&s, place, 0);
        const vast_pos away = by_pad(&s, 0, 0, 4000);
        vast_cell_key key = finest_key(&s, by_pad(&s, -5, 0, 0)), beyond = key;
        assert_true((int32_t)key.level <= -3 && finest_key(&s, away).level == 0);
        beyond.z += 200;
        assert_int_equal(vast_land_pin(s.land, &beyond, NULL), VAST_ERR_ARGUMENT);
        assert_ok(vast_land_pin(s.land, &key, NULL));
        fill(&s, (vast_observer){.pos = away, .physics_radius_m = 1});
        const vast_land_cell *tile = vast_land_find(s.land, &key);
        assert_true(tile && tile->spacing_m == ldexp(s.layout.spacing_m, (int32_t)key.level));
        assert_ok(vast_land_unpin(s.land, &key));
        fill(&s, (vast_observer){.pos = away, .physics_radius_m = 1});
        assert_null(vast_land_find(s.land, &key));
        close_site(&s);
    }
}

// A count is made from scratch, while an update trusts its last survey for as long as it can.
TEST(a_flight_over_the_pad_leaves_nothing_missing_and_nothing_behind) {
    for (int place = 0; place < PLACES; place++) {
        site s;
        open_site(&s, place, 0);
        const vast_cell_key key = finest_key(&s, by_pad(&s, 0, 0, 0));
        for (int step = -60; step <= 60; step++) {
            const double x = step * abs(step) * 1.3;
            const vast_observer observer = {sizeof observer, by_pad(&s, x, 20, x / 3)};
            vast_stream_status status = {.struct_size = sizeof status};
            fill(&s, observer);
            assert_ok(vast_land_status(s.land, &observer, INFINITY, &status, NULL));
            assert_true(status.pending == 0 && status.loaded > 20);
            if (abs(step) < 3 || abs(step) > 30)
                assert_int_equal(vast_land_find(s.land, &key) != NULL, abs(step) < 3);
        }
        close_site(&s);
    }
}

TEST(a_budget_keeps_the_finest_ground_underfoot_and_ignoring_level_zero_drops_it) {
    site s;
    open_site(&s, NEAR, 0);
    vast_observer observer = {.pos = by_pad(&s, 0, 1.7, 0), .detail = 3};
    fill(&s, observer);
    const uint64_t all = loaded_count(&s);
    close_site(&s);
    open_site(&s, NEAR, all * VAST_TILE_BYTES * 2 / 3);
    fill(&s, observer);
    assert_true(loaded_count(&s) < all * 3 / 4);
    assert_drawn_level(&s, observer.pos);
    observer.ignored_layers = 1;
    fill(&s, observer);
    const vast_cell_key key = finest_key(&s, observer.pos);
    assert_null(vast_land_find(s.land, &key));
    close_site(&s);
}

RUN_TESTS(CASE(a_pad_finer_than_the_terrain_is_level_to_the_walker_rays_and_the_picture_at_any_detail),
          CASE(fine_tiles_exist_by_the_pad_alone_and_can_be_pinned),
          CASE(a_flight_over_the_pad_leaves_nothing_missing_and_nothing_behind),
          CASE(a_budget_keeps_the_finest_ground_underfoot_and_ignoring_level_zero_drops_it))

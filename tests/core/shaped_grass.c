// The grass of a land's eye under shapes, in water and on materials.
#include "support/land.h"
#include "support/shaped.h"

enum { MOST_BLADES = 1 << 17, STRIPS = 8, STRIP_M = 4 };

static shaped s;
static test_heap heap;
static vast_land_eye *eye;
static vast_blade buffer[MOST_BLADES];

static void upload(void *user, size_t first, const vast_blade *blades, size_t count) {
    (void)user;
    assert_true(first + count <= MOST_BLADES);
    memcpy(buffer + first, blades, count * sizeof *blades);
}

// Tags each blade with its material, and moves every other one a strip to the west.
static void choose(void *moves, const vast_grass_tile *tile, vast_blade *blades, const vast_blade_ground *grounds,
                   size_t count) {
    (void)tile;
    for (size_t i = 0; i < count; i++) {
        blades[i].tag = (uint16_t)grounds[i].material;
        blades[i].pos.x -= moves && i % 2 ? STRIP_M : 0;
    }
}

static double beach(double x, double z) {
    (void)z;
    return x / 100;
}

static vast_pos eye_pos(void) {
    vast_pos pos = moved(s.zero, 0, 20, 0);
    assert_ok(vast_surface_place(vast_land_surface(s.land), &pos, &pos, NULL));
    return pos;
}

static void open_meadow(shaped_desc desc, bool moves) {
    const vast_grass_desc grass = {sizeof grass,    .reach_m = 64, .levels = 1, .per_m2 = 4, .user = moves ? &s : NULL,
                                   .upload = upload};
    const vast_host host = test_host(&heap);
    desc.host = &host;
    desc.height_at = beach;
    assert_ok(shaped_create(&s, desc, NULL));
    assert_ok(load_land_around(s.land, s.loader, eye_pos()));
    assert_ok(
        vast_land_eye_create(s.land, &(vast_land_eye_desc){sizeof(vast_land_eye_desc), &grass, choose}, &eye, NULL));
}

// The land goes first, as it may.
static void close_meadow(void) {
    shaped_destroy(&s);
    vast_land_eye_destroy(eye);
    assert_int_equal(heap.live_bytes, 0);
}

// Of strips that run north and south, from x = -16 to 16.
typedef struct census {
    double blades[STRIPS], painted[STRIPS];
} census;

static census look_down(void) {
    const vast_origin origin = {.pos = eye_pos(), .units_per_m = 1};
    const float from_above[16] = {0.02f, 0, 0, 0, 0, 0, -0.01f, 0, 0, -0.02f, 0, 0, 0, 0, 0, 1};
    const vast_land_camera camera = {
        sizeof camera,         &origin, from_above, VAST_DEPTH_MINUS_ONE_TO_ONE, .max_grass_tiles = UINT32_MAX,
        .pos = &(vast_vec3){0}};
    const vast_land_draws *draws;
    assert_ok(vast_land_eye_cull(eye, &camera, &draws, NULL));
    census c = {0};
    for (const vast_grass_range *range = draws->grass; range < draws->grass + draws->grass_count; range++)
        for (const vast_blade *b = buffer + range->first; b < buffer + range->first + range->count; b++) {
            const double x = (double)range->tile->key.x * range->tile->size_m + b->pos.x,
                         z = (double)range->tile->key.z * range->tile->size_m + b->pos.z;
            if (fabs(x) < 16 && fabs(z) < 16) {
                c.blades[(int)((x + 16) / STRIP_M)]++;
                c.painted[(int)((x + 16) / STRIP_M)] += b->tag == 0;
            }
        }
    return c;
}

static vast_land_shape strip(int index, uint32_t effects) {
    static const vast_land_point ends[] = {{0, -100}, {0, 100}};
    return (vast_land_shape){sizeof(vast_land_shape),
                             (uint64_t)index,
                             0,
                             VAST_OUTLINE_STROKE,
                             effects,
                             moved((vast_pos){0}, (index + 0.5) * STRIP_M - 16, 0, 0),
                             ends,
                             2,
                             .radius_m = STRIP_M / 2.0};
}

TEST(grass_is_thinned_by_shapes_bare_materials_and_water_and_told_its_material) {
    const vast_ground_material gravel = {sizeof gravel, 1, .only_painted = 1, .bare_share = 0.75};
    vast_land_shape shapes[] = {strip(2, VAST_EFFECT_GRASS), strip(3, VAST_EFFECT_GRASS),
                                strip(4, VAST_EFFECT_MATERIAL), strip(5, VAST_EFFECT_MATERIAL | VAST_EFFECT_GRASS),
                                strip(7, VAST_EFFECT_WATER)};
    shapes[1].grass_share = 0.5, shapes[3].grass_share = 8, shapes[4].water_m = 1;
    open_meadow((shaped_desc){0}, false);
    const census full = look_down();
    close_meadow();
    open_meadow((shaped_desc){.ground = {0, shapes, COUNT(shapes), &gravel, 1, .has_sea = 1, .sea_m = -0.12}}, false);
    const census c = look_down();
    close_meadow();
    const double shares[STRIPS] = {0, 1, 0, 0.5, 0.25, 1, 1, 0};
    for (int i = 0; i < STRIPS; i++) {
        assert_true(full.blades[i] > 400);
        assert_near(c.blades[i] / full.blades[i], shares[i], shares[i] == floor(shares[i]) ? 0 : 0.07);
        assert_true(c.painted[i] == (i == 4 || i == 5 ? c.blades[i] : 0));
    }
}

TEST(a_blade_that_the_host_moves_onto_a_road_does_not_grow) {
    // The second is at the edge of a tile of grass.
    const vast_land_shape roads[] = {strip(1, VAST_EFFECT_GRASS), strip(3, VAST_EFFECT_GRASS)};
    open_meadow((shaped_desc){.ground = {0, roads, 2}}, true);
    const census c = look_down();
    close_meadow();
    assert_true(c.blades[1] == 0 && c.blades[3] == 0 && c.blades[2] > 200);
}

TEST(grass_follows_a_shape_that_comes_and_goes_while_the_land_runs) {
    open_meadow((shaped_desc){0}, false);
    const census full = look_down();
    const vast_land_shape road = strip(4, VAST_EFFECT_GRASS);
    assert_ok(vast_land_set_shape(s.land, &road, NULL));
    assert_ok(load_land_around(s.land, s.loader, eye_pos()));
    census c = look_down();
    assert_true(c.blades[4] == 0 && c.blades[3] == full.blades[3]);
    assert_ok(vast_land_remove_shape(s.land, road.key, NULL));
    assert_ok(load_land_around(s.land, s.loader, eye_pos()));
    c = look_down();
    assert_memory_equal(&c, &full, sizeof c);
    close_meadow();
}

RUN_TESTS(CASE(grass_is_thinned_by_shapes_bare_materials_and_water_and_told_its_material),
          CASE(a_blade_that_the_host_moves_onto_a_road_does_not_grow),
          CASE(grass_follows_a_shape_that_comes_and_goes_while_the_land_runs))

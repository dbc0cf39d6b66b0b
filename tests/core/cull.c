#include "support/test.h"

enum { PATCHES = 6, PLANTS = 700, KINDS = 3 };

static const vast_species kinds[KINDS] = {{.struct_size = sizeof *kinds, {0, 6, 0}, 7, {40, 120, 400}},
                                          {.struct_size = sizeof *kinds, {1, 0.5f, -2}, 0.7f, {90}},
                                          {.struct_size = sizeof *kinds, {0, 0, 0}, 2, {0}}};

typedef struct world {
    vast_foliage *foliage;
    vast_patch *patches[PATCHES];
    vast_eye *eye;
} world;

static vast_patch_desc poses[PATCHES];
static vast_placement given[PATCHES][PLANTS];

static void invent_plants(vast_pos centre) {
    for (size_t p = 0; p < PATCHES; p++) {
        vast_dvec3 place = random_vector(300);
        double reach = random_between(5, 250);
        poses[p] = (vast_patch_desc){.struct_size = sizeof *poses,
                                     moved(centre, place.x, place.y, place.z),
                                     p % 2 ? random_rotation() : (vast_dquat){0},
                                     given[p],
                                     PLANTS,
                                     p % 3 ? 0 : 20};
        for (size_t i = 0; i < PLANTS; i++) {
            vast_dvec3 at = random_vector(reach);
            vast_dquat q = random_rotation();
            given[p][i] = (vast_placement){i,
                                           {(float)at.x, (float)at.y / 4, (float)at.z},
                                           {(float)q.x, (float)q.y, (float)q.z, (float)q.w},
                                           (float)exp(random_between(-3, 2)),
                                           i % KINDS,
                                           i * 91 % 65536};
        }
    }
}

static vast_result build(world *w, const vast_host *host) {
    *w = (world){0};
    vast_result result = vast_foliage_create(
        &(vast_foliage_desc){sizeof(vast_foliage_desc), host, kinds, KINDS, .group_m = 256}, &w->foliage, NULL);
    for (size_t p = 0; p < PATCHES && result == VAST_OK; p++) {
        result = vast_patch_create(w->foliage, &poses[p], &w->patches[p], NULL);
        if (result == VAST_OK)
            result = vast_foliage_add(w->foliage, w->patches[p], &poses[p], NULL);
    }
    return result == VAST_OK ? vast_eye_create(host, &w->eye, NULL) : result;
}

static void destroy(world *w) {
    for (size_t p = 0; p < PATCHES; p++)
        vast_patch_destroy(w->patches[p]);
    vast_eye_destroy(w->eye);
    vast_foliage_destroy(w->foliage);
}

typedef struct shot {
    vast_origin origin;
    vast_plane planes[5];
    vast_camera camera;
} shot;

static void aim_at_random(shot *s, vast_pos centre) {
    vast_dvec3 place = random_vector(500);
    double units = pow(10, random_between(-3, 3)), wide = random_between(0.05, 3), tall = random_between(0.05, 3);
    s->origin = (vast_origin){
        .pos = moved(centre, place.x, place.y, place.z), .rotation = random_rotation(), .units_per_m = units};
    vast_dvec3 eye = random_vector(200 * units),
               normals[5] = {{1, 0, -wide}, {-1, 0, -wide}, {0, 1, -tall}, {0, -1, -tall}, {0, 0, 3}};
    vast_dquat turn = random_rotation();
    for (size_t i = 0; i < 5; i++) {
        vast_dvec3 n = rotated(turn, normals[i]);
        s->planes[i] = (vast_plane){(float)n.x, (float)n.y, (float)n.z,
                                    (float)((i == 4 ? 2000 * units : 0) - n.x * eye.x - n.y * eye.y - n.z * eye.z)};
    }
    s->camera = (vast_camera){sizeof s->camera,
                              &s->origin,
                              s->planes,
                              random_bits() % 8 ? 5 : 0,
                              {(float)eye.x, (float)eye.y, (float)eye.z},
                              (float)random_between(0.5, 3)};
}

// How many metres inside the view a plant's sphere is, in doubles, from its decoded pose.
static double depth_in_view(const shot *s, const vast_patch *patch, size_t index) {
    vast_placement plant;
    float m[16];
    assert_ok(vast_patch_get(patch, index, &plant));
    vast_patch_info info = {.struct_size = sizeof info};
    assert_ok(vast_patch_describe(patch, &info));
    vast_origin_matrix(&s->origin, &info.pos, &info.rotation, m);
    const vast_species *kind = &kinds[plant.species];
    vast_quat q = plant.rotation;
    vast_dvec3 arm =
        rotated((vast_dquat){q.x, q.y, q.z, q.w}, (vast_dvec3){kind->centre.x, kind->centre.y, kind->centre.z});
    double x = plant.pos.x + arm.x * plant.scale, y = plant.pos.y + arm.y * plant.scale,
           z = plant.pos.z + arm.z * plant.scale, units = s->origin.units_per_m;
    vast_dvec3 c = {m[0] * x + m[4] * y + m[8] * z + m[12], m[1] * x + m[5] * y + m[9] * z + m[13],
                    m[2] * x + m[6] * y + m[10] * z + m[14]};
    const double reaches[KINDS] = {400, 90, INFINITY};
    double depth = reaches[plant.species] * s->camera.detail -
                   distance_between(c, (vast_dvec3){s->camera.pos.x, s->camera.pos.y, s->camera.pos.z}) / units;
    for (const vast_plane *p = s->planes; p < s->planes + s->camera.plane_count; p++)
        depth = fmin(depth, (p->x * c.x + p->y * c.y + p->z * c.z + p->d) /
                                distance_between((vast_dvec3){p->x, p->y, p->z}, (vast_dvec3){0}) / units);
    return depth + (double)kind->radius_m * plant.scale;
}

// Sets each listed plant's mark to its LOD plus one.
static void mark(const vast_visible *visible, uint8_t marks[PATCHES][PLANTS]) {
    size_t total = 0;
    memset(marks, 0, (size_t)PATCHES * PLANTS);
    for (const vast_range *range = visible->ranges; range && range < visible->ranges + visible->range_count; range++)
        for (uint32_t i = range->first; i < range->first + range->count; i++, total++) {
            uint8_t *entry = &marks[(vast_patch_desc *)range->user - poses][visible->indices ? visible->indices[i] : i];
            assert_int_equal(*entry, 0);
            *entry = range->lod + 1;
        }
    assert_int_equal(total, visible->plant_count);
}

TEST(the_cull_never_drops_what_brute_force_keeps_and_the_scalar_twin_agrees) {
    size_t kept = 0, dropped = 0;
    for (int round = 0; round < 12; round++) {
        vast_pos centre = parse_pos(round % 2 ? "1e26,-26000ly,3" : "0,0,0");
        world w, twin;
        invent_plants(centre);
        assert_ok(build(&w, NULL));
        assert_ok(build(&twin, &(vast_host){sizeof(vast_host), .no_simd = 1}));
        for (int pose = 0; pose < 25; pose++) {
            shot s;
            vast_visible visible;
            static uint8_t coarse[2][PATCHES][PLANTS], exact[2][PATCHES][PLANTS];
            aim_at_random(&s, centre);
            for (int i = 0; i < 2; i++) {
                const world *which = i ? &twin : &w;
                assert_ok(vast_foliage_cull(which->foliage, which->eye, &s.camera, &visible, NULL));
                mark(&visible, coarse[i]);
                assert_ok(vast_foliage_cull_plants(which->foliage, which->eye, &s.camera, &visible, NULL));
                mark(&visible, exact[i]);
            }
            assert_memory_equal(coarse[0], coarse[1], sizeof *coarse);
            assert_memory_equal(exact[0], exact[1], sizeof *exact);
            for (size_t p = 0; p < PATCHES; p++)
                for (size_t i = 0; i < PLANTS; i++) {
                    double depth = depth_in_view(&s, w.patches[p], i);
                    if (depth >= 0)
                        assert_true(coarse[0][p][i]);
                    if (fabs(depth) > 1e-3)
                        assert_int_equal(exact[0][p][i], depth > 0 ? coarse[0][p][i] : 0);
                    kept += depth >= 0;
                    dropped += !coarse[0][p][i];
                }
        }
        destroy(&w);
        destroy(&twin);
    }
    assert_true(kept > 50000 && dropped > 500000);
}

TEST(a_packed_plant_is_where_and_how_it_was_given) {
    world w;
    vast_origin origin = {.pos = parse_pos("26000ly,0,0"), .rotation = random_rotation(), .units_per_m = 1};
    invent_plants(origin.pos);
    assert_ok(build(&w, NULL));
    vast_visible visible;
    assert_ok(vast_foliage_cull(
        w.foliage, w.eye, &(vast_camera){sizeof(vast_camera), .origin = &origin, .detail = 1000}, &visible, NULL));
    assert_int_equal(visible.plant_count, PATCHES * PLANTS);
    for (size_t r = 0; r < visible.range_count; r++) {
        static float matrices[PLANTS][16];
        const vast_range *range = &visible.ranges[r];
        const vast_patch_desc *pose = range->user;
        vast_visible_matrices(&visible, r, &origin, *matrices);
        for (uint32_t i = 0; i < range->count; i++) {
            vast_placement kept;
            assert_ok(vast_patch_get(range->patch, range->first + i, &kept));
            const vast_placement *plant = &pose->plants[kept.id];
            assert_true(kept.species == plant->species && kept.species == range->species && kept.tag == plant->tag);
            assert_near(kept.scale / plant->scale, 1, 2e-4);
            // The root, and a point one metre along the model's y.
            for (int y = 0; y < 2; y++) {
                vast_quat q = plant->rotation;
                vast_dvec3 arm =
                    rotated((vast_dquat){q.x, q.y, q.z, q.w}, (vast_dvec3){0, (double)y * plant->scale, 0});
                vast_dvec3 local = rotated(
                    pose->rotation, (vast_dvec3){plant->pos.x + arm.x, plant->pos.y + arm.y, plant->pos.z + arm.z});
                vast_pos exact = moved(pose->pos, local.x, local.y, local.z);
                const float *m = matrices[i];
                vast_dvec3 drawn = {m[12] + (double)y * m[4], m[13] + (double)y * m[5], m[14] + (double)y * m[6]};
                assert_near(distance_between(drawn, vast_origin_to_view(&origin, &exact)), 0,
                            5e-4 + 5e-3 * y * plant->scale);
            }
        }
    }
    destroy(&w);
}

TEST(each_lod_follows_the_last_with_no_gap) {
    vast_foliage *foliage;
    vast_patch *patch;
    vast_eye *eye;
    assert_ok(vast_foliage_create(&(vast_foliage_desc){sizeof(vast_foliage_desc), .species = kinds, .species_count = 1},
                                  &foliage, NULL));
    assert_ok(vast_patch_create(
        foliage, &(vast_patch_desc){sizeof(vast_patch_desc), .plants = &(vast_placement){0}, .plant_count = 1}, &patch,
        NULL));
    assert_ok(vast_foliage_add(foliage, patch, NULL, NULL));
    assert_ok(vast_eye_create(NULL, &eye, NULL));
    for (int mm = -2000; mm < 2000; mm++) {
        vast_visible visible;
        assert_ok(vast_foliage_cull(
            foliage, eye, &(vast_camera){sizeof(vast_camera), .pos = {47 + (float)mm / 1000, 6, 0}}, &visible, NULL));
        assert_int_equal(visible.plant_count, 1);
        if (abs(mm) > 20)
            assert_int_equal(visible.ranges[0].lod, mm > 0);
    }
    vast_eye_destroy(eye);
    vast_foliage_destroy(foliage);
}

TEST(a_bad_plant_is_refused_with_its_cause) {
    static const struct {
        vast_placement plant;
        const char *cause;
    } cases[] = {{{.pos.x = NAN}, "NaN"},
                 {{.species = KINDS}, "species"},
                 {{.scale = 300}, "scale"},
                 {{.rotation.w = NAN}, "NaN"},
                 {{.pos.z = 5000}, "subcell"}};
    vast_foliage *foliage;
    assert_ok(vast_foliage_create(
        &(vast_foliage_desc){sizeof(vast_foliage_desc), .species = kinds, .species_count = KINDS}, &foliage, NULL));
    for (size_t i = 0; i < COUNT(cases); i++) {
        vast_placement plants[2] = {{0}, cases[i].plant};
        vast_patch *patch = NULL;
        vast_error error;
        assert_int_not_equal(
            vast_patch_create(foliage, &(vast_patch_desc){sizeof(vast_patch_desc), .plants = plants, .plant_count = 2},
                              &patch, &error),
            VAST_OK);
        assert_contains(error.message, cases[i].cause);
        assert_null(patch);
    }
    vast_foliage_destroy(foliage);
}

static vast_result build_and_cull(const vast_host *host) {
    world w;
    vast_camera camera = {.struct_size = sizeof camera};
    vast_visible visible;
    vast_result result = build(&w, host);
    if (result == VAST_OK)
        result = vast_foliage_cull_plants(w.foliage, w.eye, &camera, &visible, NULL);
    if (result == VAST_OK) {
        size_t calls = ((test_heap *)host->user)->calls;
        assert_ok(vast_foliage_cull_plants(w.foliage, w.eye, &camera, &visible, NULL));
        assert_int_equal(((test_heap *)host->user)->calls, calls);
    }
    destroy(&w);
    return result;
}

TEST(a_full_allocator_leaks_nothing_and_a_steady_cull_takes_none) {
    invent_plants((vast_pos){0});
    sweep_allocations(build_and_cull);
}

RUN_TESTS(CASE(the_cull_never_drops_what_brute_force_keeps_and_the_scalar_twin_agrees),
          CASE(a_packed_plant_is_where_and_how_it_was_given), CASE(each_lod_follows_the_last_with_no_gap),
          CASE(a_bad_plant_is_refused_with_its_cause),
          CASE(a_full_allocator_leaks_nothing_and_a_steady_cull_takes_none))

// Cascades, fades, hysteresis and jobs.
#include "support/wood.h"

static const vast_dquat level = {0, 0, 0, 1};
static const vast_species mixed[] = {{sizeof *mixed, {0, 6, 0}, 7, {40, 120, 400}, .fade_m = 15},
                                     {sizeof *mixed, {1, 0.5f, -2}, 0.7f, {90, 95}, .fade_m = 30},
                                     {.struct_size = sizeof *mixed, {0, 0, 0}, 2}};
enum { PATCHES = 8, EACH = 500, PLANTS = PATCHES * EACH };

static vast_passes cull_with(const wood *w, vast_cull_desc cull) {
    vast_passes passes;
    cull.struct_size = sizeof cull;
    cull.eye = cull.eye ? cull.eye : w->eye;
    assert_ok(vast_foliage_cull_passes(w->foliage, &cull, 1, &passes, NULL));
    return passes;
}

static uint64_t id_at(const vast_visible *visible, const vast_range *range, uint32_t i) {
    vast_patch_info info = {.struct_size = sizeof info};
    vast_patch_describe(range->patch, &info);
    return info.ids[visible->indices ? visible->indices[range->first + i] : range->first + i];
}

// Of all that a list says, in its order, but for addresses.
static uint64_t digest(const vast_visible *visible) {
    uint64_t hash = visible->plant_count;
    for (size_t r = 0; r < visible->range_count; r++) {
        const vast_range *range = &visible->ranges[r];
        hash = vast_hash(hash, &range->first, sizeof *range - offsetof(vast_range, first));
        for (uint32_t i = 0; i < range->count; i++)
            hash = vast_hash(hash, &(uint64_t){id_at(visible, range, i)}, sizeof hash);
    }
    return hash;
}

// The fade of each plant at each LOD.
typedef float fades[PLANTS][3];

static void note_fades(const vast_visible *visible, fades noted) {
    memset(noted, 0, sizeof(fades));
    for (size_t r = 0; r < visible->range_count; r++)
        for (uint32_t i = 0; i < visible->ranges[r].count; i++) {
            float *fade = &noted[id_at(visible, &visible->ranges[r], i)][visible->ranges[r].lod];
            assert_true(*fade == 0);
            *fade = visible->ranges[r].fade;
        }
}

TEST(a_tree_behind_the_camera_casts_only_if_its_shadow_reaches_the_view) {
    wood w;
    lens l;
    assert_ok(wood_create(&w, NULL, &(vast_species){.struct_size = sizeof(vast_species), {0, 10, 0}, 10}, 1));
    wood_plant(&w, (vast_placement[]){{.id = 10, {0, 0, 10}}, {.id = 60, {0, 0, 60}}}, 2);
    lens_aim(&l, &w.origin, (vast_dvec3){0, 2, 0}, level, 0.5, 1000);
    vast_plane planes[VAST_MAX_PLANES];
    vast_cascade cascade = {planes, vast_cascade_planes(l.planes, 6, &(vast_vec3){0, 0.5f, sqrtf(0.75f)}, planes)};
    for (uint32_t flags = 0; flags <= VAST_CULL_SINGLE_PLANTS; flags++) {
        vast_passes passes = cull_with(
            &w, (vast_cull_desc){.camera = &l.camera, .cascades = &cascade, .cascade_count = 1, .flags = flags});
        assert_int_equal(passes.camera.plant_count, 0);
        assert_int_equal(passes.cascades[0].plant_count, 1);
        assert_int_equal(id_at(&passes.cascades[0], passes.cascades[0].ranges, 0), 10);
    }
    wood_destroy(&w);
}

static double height_over(vast_plane p, vast_dvec3 v) {
    return p.x * v.x + p.y * v.y + p.z * v.z + p.d;
}

// Whether the ray from a point, away from the light, passes within all six planes once they are moved out by `pad`.
static bool shades(const vast_plane *planes, vast_dvec3 point, vast_dvec3 to_light, double pad) {
    double enters = 0, leaves = INFINITY;
    for (int i = 0; i < 6; i++) {
        double rate = planes[i].d - height_over(planes[i], to_light),
               at = -(height_over(planes[i], point) + pad) / rate;
        *(rate > 0 ? &enters : &leaves) = rate > 0 ? fmax(enters, at) : fmin(leaves, at);
    }
    return enters <= leaves;
}

TEST(caster_planes_hold_just_the_points_that_shade_the_slice) {
    size_t casting = 0;
    for (int round = 0; round < 300; round++) {
        lens l;
        vast_plane planes[VAST_MAX_PLANES];
        lens_aim(&l, NULL, random_vector(20), random_rotation(), random_between(1, 30), random_between(40, 100));
        vast_dvec3 light = random_vector(1);
        size_t count =
            vast_cascade_planes(l.planes, 6, &(vast_vec3){(float)light.x, (float)light.y, (float)light.z}, planes);
        for (int i = 0; i < 300; i++) {
            vast_dvec3 point = random_vector(150);
            bool within = true;
            for (size_t p = 0; p < count; p++)
                within &= height_over(planes[p], point) >= 0;
            assert_true(within ? shades(l.planes, point, light, 0.01) : !shades(l.planes, point, light, -0.01));
            casting += within;
        }
    }
    assert_true(casting > 3000);
}

typedef struct rig {
    lens lenses[1 + VAST_MAX_CASCADES];
    vast_cascade cascades[VAST_MAX_CASCADES];
    vast_cull_desc cull;
} rig;

static void rig_at_random(rig *r, const wood *w) {
    for (size_t i = 0; i < COUNT(r->lenses); i++)
        lens_aim(&r->lenses[i], &w->origin, random_vector(150), random_rotation(), 1, random_between(50, 600));
    for (size_t i = 0; i < VAST_MAX_CASCADES; i++)
        r->cascades[i] = (vast_cascade){r->lenses[1 + i].planes, 6};
    r->lenses[0].camera.detail = (float)random_between(0.5, 2);
    r->cull = (vast_cull_desc){sizeof r->cull,
                               w->eye,
                               &r->lenses[0].camera,
                               r->cascades,
                               random_bits() % (VAST_MAX_CASCADES + 1),
                               .flags = random_bits() % 2};
}

TEST(each_cascade_lists_what_a_cull_of_its_own_would_with_the_same_fades) {
    wood w;
    vast_eye *other;
    size_t listed = 0, fading = 0;
    assert_ok(wood_create(&w, NULL, mixed, COUNT(mixed)));
    assert_ok(wood_fill(&w, PATCHES, EACH, 300, COUNT(mixed)));
    assert_ok(vast_eye_create(NULL, &other, NULL));
    for (int round = 0; round < 40; round++) {
        rig r;
        rig_at_random(&r, &w);
        vast_passes passes = cull_with(&w, r.cull);
        static fades seen, cast, alone;
        note_fades(&passes.camera, seen);
        for (size_t i = 0; i < r.cull.cascade_count; i++) {
            vast_camera light = *r.cull.camera;
            light.planes = r.cascades[i].planes;
            vast_passes own = cull_with(&w, (vast_cull_desc){.eye = other, .camera = &light, .flags = r.cull.flags});
            note_fades(&passes.cascades[i], cast);
            note_fades(&own.camera, alone);
            assert_memory_equal(cast, alone, sizeof cast);
            for (size_t id = 0; id < PLANTS; id++)
                for (int lod = 0; lod < 3; lod++) {
                    assert_true(cast[id][lod] == 0 || seen[id][lod] == 0 || cast[id][lod] == seen[id][lod]);
                    fading += cast[id][lod] < 0 && seen[id][lod] < 0;
                }
            listed += passes.cascades[i].plant_count;
        }
        for (size_t i = r.cull.cascade_count; i < VAST_MAX_CASCADES; i++)
            assert_int_equal(passes.cascades[i].range_count, 0);
    }
    assert_true(listed > 20000 && fading > 50);
    vast_eye_destroy(other);
    wood_destroy(&w);
}

TEST(fade_weights_sum_to_one_and_the_shadow_fades_with_its_plant) {
    wood w;
    assert_ok(wood_create(&w, NULL, &(vast_species){sizeof(vast_species), .lod_m = {50, 60}, .fade_m = 4}, 1));
    wood_plant(&w, &(vast_placement){0}, 1);
    for (int mm = 45000; mm < 61000; mm++) {
        vast_camera camera = {sizeof camera, &w.origin, .pos.x = (float)mm / 1000};
        vast_passes passes =
            cull_with(&w, (vast_cull_desc){.camera = &camera, .cascades = &(vast_cascade){0}, .cascade_count = 1});
        assert_int_equal(digest(&passes.camera), digest(&passes.cascades[0]));
        float weights[2] = {0};
        for (size_t i = 0; i < passes.camera.range_count; i++) {
            const vast_range *range = &passes.camera.ranges[i];
            assert_int_equal(range->fade < 0, i == 1);
            weights[range->lod] += fabsf(range->fade);
        }
        assert_near(weights[0], fmin(fmax((50000 - mm) / 4000.0, 0), 1), 0.002);
        assert_near(weights[0] + weights[1], fmin(fmax((60000 - mm) / 4000.0, 0), 1), mm < 55999 ? 0 : 0.002);
    }
    wood_destroy(&w);
}

static int changes_while_swaying(double hysteresis_m, float start_m) {
    wood w;
    assert_ok(wood_create(&w, NULL, &(vast_species){sizeof(vast_species), .lod_m = {50, 500}}, 1));
    wood_plant(&w, &(vast_placement){0}, 1);
    int changes = 0;
    for (int frame = 0, last = 0; frame <= 1000; frame++) {
        // The origin jumps about as well.
        float shift = frame % 3 * 1000.f, x = frame ? 50 + (frame % 2 ? 0.1f : -0.1f) : start_m;
        vast_origin origin = {.pos = wood_pos(&w, (vast_dvec3){shift, 0, 0}), .units_per_m = 1};
        vast_camera camera = {sizeof camera, &origin, .pos.x = x - shift};
        int lod = cull_with(&w, (vast_cull_desc){.camera = &camera, .hysteresis_m = hysteresis_m}).camera.ranges[0].lod;
        assert_true(fabsf(x - 50) <= hysteresis_m || lod == (x > 50));
        changes += frame && lod != last;
        last = lod;
    }
    for (int side = -1; side <= 1; side += 2) {
        vast_camera camera = {sizeof camera, &w.origin, .pos.x = (float)(50 + side * (hysteresis_m + 0.01))};
        assert_int_equal(
            cull_with(&w, (vast_cull_desc){.camera = &camera, .hysteresis_m = hysteresis_m}).camera.ranges[0].lod,
            side > 0);
    }
    wood_destroy(&w);
    return changes;
}

TEST(a_swaying_camera_changes_the_lod_at_most_once) {
    assert_true(changes_while_swaying(0, 50) > 990);
    for (int start = 0; start < 5; start++)
        assert_in_range(changes_while_swaying(0.25, (float[]){0, 49.9f, 50, 50.1f, 400}[start]), 0, 1);
}

TEST(a_hanging_plant_is_bounded_with_its_sway) {
    wood w;
    assert_ok(wood_create(&w, NULL, &(vast_species){sizeof(vast_species), {0, 0.5f, 0}, 0.5f, .sway_m = 0.3f}, 1));
    wood_plant(&w, &(vast_placement){.pos.y = 10, .rotation.x = 1}, 1);
    const vast_plane planes[] = {{0, -1, 0, 8.71f},  {0, -1, 0, 8.69f}, {0, 1, 0, -10.29f},
                                 {0, 1, 0, -10.31f}, {1, 0, 0, -0.79f}, {1, 0, 0, -0.81f}};
    for (size_t i = 0; i < 2 * COUNT(planes); i++) {
        vast_camera camera = {.struct_size = sizeof camera, &w.origin, &planes[i / 2], 1};
        assert_int_equal(cull_with(&w, (vast_cull_desc){.camera = &camera, .flags = i % 2}).camera.plant_count,
                         i / 2 % 2 == 0);
    }
    wood_destroy(&w);
}

TEST(a_shift_changes_no_id_and_no_lod) {
    wood w;
    static fades before, after;
    assert_ok(wood_create(&w, NULL, mixed, COUNT(mixed)));
    assert_ok(wood_fill(&w, PATCHES, EACH, 300, COUNT(mixed)));
    vast_origin shifted = {.pos = wood_pos(&w, (vast_dvec3){1000, 0, 0}), .units_per_m = 1};
    vast_camera here = {sizeof here, &w.origin, .pos = {8, 2, 0}},
                there = {sizeof there, &shifted, .pos = {-992, 2, 0}};
    vast_passes passes = cull_with(&w, (vast_cull_desc){.camera = &here, .hysteresis_m = 1});
    assert_true(passes.camera.plant_count > PLANTS / 2);
    note_fades(&passes.camera, before);
    passes = cull_with(&w, (vast_cull_desc){.camera = &there, .hysteresis_m = 1});
    note_fades(&passes.camera, after);
    assert_memory_equal(before, after, sizeof before);
    wood_destroy(&w);
}

// Any order is one that some set of threads could take. Like many a job system, it does not nest.
static void run_backwards(void *user, size_t count, void (*job)(void *context, size_t index), void *context) {
    size_t *loops = user;
    assert_true(++*loops % 2);
    while (count--)
        job(context, count);
    ++*loops;
}

static uint64_t digest_all(const vast_passes *passes) {
    uint64_t hash = digest(&passes->camera);
    for (size_t i = 0; i < VAST_MAX_CASCADES; i++)
        hash = hash * 3 + digest(&passes->cascades[i]);
    return hash;
}

TEST(the_lists_are_the_same_for_any_number_of_jobs_and_either_kernel) {
    enum { CAMERAS = 6 };
    wood w, scalar;
    size_t loops = 0;
    assert_ok(wood_create(&w, &(vast_host){sizeof(vast_host), .user = &loops, .parallel_for = run_backwards}, mixed,
                          COUNT(mixed)));
    assert_ok(wood_create(&scalar, &(vast_host){sizeof(vast_host), .no_simd = 1}, mixed, COUNT(mixed)));
    for (size_t p = 0; p < PATCHES; p++) {
        vast_placement plants[EACH];
        for (size_t i = 0; i < EACH; i++)
            plants[i] = random_plant(p * EACH + i, 100, COUNT(mixed));
        vast_dvec3 place = random_vector(200);
        assert_ok(wood_add(&w, place, (vast_patch_desc){.plants = plants, .plant_count = EACH}));
        assert_ok(wood_add(&scalar, place, (vast_patch_desc){.plants = plants, .plant_count = EACH}));
    }
    rig rigs[CAMERAS];
    vast_cull_desc culls[CAMERAS];
    vast_passes together[CAMERAS];
    for (size_t i = 0; i < CAMERAS; i++) {
        rig_at_random(&rigs[i], &scalar);
        culls[i] = rigs[i].cull;
        culls[i].jobs = 4;
        assert_ok(vast_eye_create(NULL, &culls[i].eye, NULL));
    }
    assert_ok(vast_foliage_cull_passes(w.foliage, culls, CAMERAS, together, NULL));
    assert_int_equal(loops, 2);
    for (size_t i = 0; i < CAMERAS; i++) {
        vast_passes alone = cull_with(&scalar, rigs[i].cull);
        assert_int_equal(digest_all(&together[i]), digest_all(&alone));
        for (culls[i].jobs = 2; culls[i].jobs <= VAST_MAX_CULL_JOBS; culls[i].jobs = 2 * culls[i].jobs - 1) {
            vast_passes split = cull_with(&w, culls[i]);
            assert_int_equal(digest_all(&split), digest_all(&alone));
        }
        vast_eye_destroy(culls[i].eye);
    }
    assert_true(loops > 2 * CAMERAS);
    wood_destroy(&w);
    wood_destroy(&scalar);
}

TEST(a_bad_cull_is_refused_and_the_eye_still_works) {
    wood w;
    assert_ok(wood_create(&w, NULL, mixed, COUNT(mixed)));
    vast_cull_desc good = {.struct_size = sizeof good, w.eye}, twice[2] = {good, good};
    const vast_cull_desc bad[] = {
        {.struct_size = sizeof good},
        {sizeof good, w.eye, .cascade_count = VAST_MAX_CASCADES + 1},
        {sizeof good, w.eye, .cascades = &(vast_cascade){&(vast_plane){.x = NAN}, 1}, .cascade_count = 1},
        {sizeof good, w.eye, .hysteresis_m = -1},
        {sizeof good, w.eye, .flags = 4},
        {sizeof good, w.eye, .jobs = VAST_MAX_CULL_JOBS + 1}};
    vast_passes passes[2];
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_int_not_equal(vast_foliage_cull_passes(w.foliage, &bad[i], 1, passes, NULL), VAST_OK);
    assert_int_equal(vast_foliage_cull_passes(w.foliage, twice, 2, passes, NULL), VAST_ERR_ARGUMENT);
    assert_ok(vast_foliage_cull_passes(w.foliage, &good, 1, passes, NULL));
    wood_destroy(&w);
}

static vast_result cull_a_frame_twice(const vast_host *host) {
    wood w;
    vast_result result = wood_create(&w, host, &mixed[2], 1);
    for (int i = 0; i < 3 && result == VAST_OK; i++)
        result =
            wood_add(&w, (vast_dvec3){i, 0, 0}, (vast_patch_desc){.plants = &(vast_placement){0}, .plant_count = 1});
    vast_cull_desc cull = {sizeof cull,        w.eye, &(vast_camera){.struct_size = sizeof(vast_camera), &w.origin},
                           &(vast_cascade){0}, 1,     .flags = VAST_CULL_SINGLE_PLANTS,
                           .jobs = 2};
    vast_passes passes;
    if (result == VAST_OK)
        result = vast_foliage_cull_passes(w.foliage, &cull, 1, &passes, NULL);
    if (result == VAST_OK) {
        size_t calls = ((test_heap *)host->user)->calls;
        assert_int_equal(cull_with(&w, cull).cascades[0].plant_count, 3);
        assert_int_equal(((test_heap *)host->user)->calls, calls);
    }
    wood_destroy(&w);
    return result;
}

TEST(a_full_allocator_leaks_nothing_and_a_steady_frame_takes_none) {
    sweep_allocations(cull_a_frame_twice);
}

RUN_TESTS(CASE(a_tree_behind_the_camera_casts_only_if_its_shadow_reaches_the_view),
          CASE(caster_planes_hold_just_the_points_that_shade_the_slice),
          CASE(each_cascade_lists_what_a_cull_of_its_own_would_with_the_same_fades),
          CASE(fade_weights_sum_to_one_and_the_shadow_fades_with_its_plant),
          CASE(a_swaying_camera_changes_the_lod_at_most_once), CASE(a_hanging_plant_is_bounded_with_its_sway),
          CASE(a_shift_changes_no_id_and_no_lod), CASE(the_lists_are_the_same_for_any_number_of_jobs_and_either_kernel),
          CASE(a_bad_cull_is_refused_and_the_eye_still_works),
          CASE(a_full_allocator_leaks_nothing_and_a_steady_frame_takes_none))

#include "support/test.h"

#include <vast/foliage/grass.h>

enum { MOST_RANGES = 1024, REACH_M = 32, PER_M2 = 40, FULL_M = 4 };

typedef struct lawn {
    vast_grass *grass;
    vast_pos zero;
    vast_blade *buffer;
    size_t uploaded;
    vast_result answer;
    bool hilly;
} lawn;

// Hilly ground is turned too, and has bare stripes.
static vast_result settle(void *user, vast_grass_tile *tile, vast_blade *blades, size_t count, vast_error *error) {
    (void)error;
    const lawn *l = user;
    if (l->hilly)
        tile->rotation = (vast_dquat){0.2, 0.1, -0.1, 1};
    for (size_t i = 0; l->hilly && i < count; i++)
        blades[i].pos.y = sinf(blades[i].pos.z) > 0.8f ? NAN : 2 * sinf(blades[i].pos.x);
    return l->answer;
}

static void upload(void *user, size_t first, const vast_blade *blades, size_t count) {
    lawn *l = user;
    assert_true(first + count <= vast_grass_capacity(l->grass, NULL));
    memcpy(l->buffer + first, blades, count * sizeof *blades);
    l->uploaded += count;
}

static void lawn_create(lawn *l, const vast_host *host) {
    vast_grass_desc desc = {sizeof desc,      host,      l->zero,          .reach_m = REACH_M,
                            .per_m2 = PER_M2, .user = l, .settle = settle, .upload = upload};
    assert_ok(vast_grass_create(&desc, &l->grass, NULL));
    l->buffer = calloc(vast_grass_capacity(l->grass, NULL), sizeof *l->buffer);
}

static void lawn_destroy(lawn *l) {
    vast_grass_destroy(l->grass);
    free(l->buffer);
}

static void go_to(lawn *l, vast_dvec3 place) {
    vast_pos eye = moved(l->zero, place.x, place.y, place.z);
    assert_ok(vast_grass_update(l->grass, &eye, NULL));
}

typedef struct census {
    size_t listed, showing, by_distance[REACH_M];
    uint64_t hash;
} census;

// Of the blades that a cull from `eye` lists, those that show and reach to the plane's inner side.
static census take_census(const lawn *l, vast_dvec3 eye, vast_plane plane, bool cull_by_plane) {
    static vast_grass_range ranges[MOST_RANGES];
    vast_origin origin = {.pos = l->zero, .units_per_m = 1};
    vast_camera camera = {sizeof camera, &origin, &plane, cull_by_plane, {eye.x, eye.y, eye.z}, 1};
    size_t count;
    assert_ok(vast_grass_cull(l->grass, &camera, ranges, MOST_RANGES, &count, NULL));
    census c = {0};
    for (const vast_grass_range *r = ranges; r < ranges + count; r++)
        for (const vast_blade *b = l->buffer + r->first; b < l->buffer + r->first + r->count; b++) {
            vast_dvec3 corner = vast_pos_diff(&r->tile->pos, &l->zero),
                       p = rotated(r->tile->rotation, (vast_dvec3){b->pos.x, b->pos.y, b->pos.z});
            p = (vast_dvec3){p.x + corner.x, p.y + corner.y, p.z + corner.z};
            double away_m = distance_between(p, eye);
            c.listed++;
            if (away_m >= b->last / 65535.0 * REACH_M || plane.x * p.x + plane.y * p.y + plane.z * p.z + plane.d < -1)
                continue;
            c.showing++;
            c.by_distance[(size_t)away_m]++;
            c.hash += vast_hash(0, b, sizeof *b);
        }
    return c;
}

static census all_from(const lawn *l, vast_dvec3 eye) {
    return take_census(l, eye, (vast_plane){0}, false);
}

// The share of the full density that shows at a distance.
static double share_at(double away_m) {
    return fmin((pow(away_m, -2) - pow(REACH_M, -2)) / (pow(FULL_M, -2) - pow(REACH_M, -2)), 1);
}

TEST(density_is_full_near_by_and_falls_with_the_square_of_the_distance) {
    lawn l = {0};
    lawn_create(&l, NULL);
    vast_dvec3 eye = {-1000.3, 0, 77.7};
    go_to(&l, eye);
    census c = all_from(&l, eye);
    for (int ring = 0; ring < REACH_M; ring++) {
        double expected = PER_M2 * M_PI * (2 * ring + 1) * share_at(ring + 0.5);
        assert_near(c.by_distance[ring], expected, 4 * sqrt(expected));
    }
    assert_true(c.listed < 1.6 * c.showing);
    lawn_destroy(&l);
}

TEST(blades_are_the_same_wherever_the_world_is_and_however_the_eye_came) {
    lawn l = {0};
    lawn_create(&l, NULL);
    for (vast_dvec3 eye = {-9, 1.7, 3}; eye.x < 9; eye.x += 0.7, eye.z -= 0.4) {
        // A world made here at once, and far away, has the same blades.
        lawn fresh = {.zero = parse_pos("26000ly,-1e20,1e26")};
        lawn_create(&fresh, NULL);
        go_to(&fresh, eye);
        go_to(&l, eye);
        census walked = all_from(&l, eye), made = all_from(&fresh, eye);
        assert_true(walked.showing > 5000);
        assert_int_equal(walked.hash, made.hash);
        lawn_destroy(&fresh);
    }
    lawn_destroy(&l);
}

TEST(a_cull_drops_no_blade_that_shows) {
    lawn l = {.hilly = true};
    lawn_create(&l, NULL);
    size_t culled = 0, whole = 0;
    for (int trial = 0; trial < 40; trial++) {
        vast_dvec3 eye = random_vector(3), n = rotated(random_rotation(), (vast_dvec3){1, 0, 0});
        vast_plane plane = {n.x, n.y, n.z, random_between(-5, 5)};
        go_to(&l, eye);
        census with = take_census(&l, eye, plane, true), without = take_census(&l, eye, plane, false);
        assert_int_equal(with.hash, without.hash);
        culled += with.listed;
        whole += without.listed;
    }
    assert_true(culled < 0.8 * whole);
    lawn_destroy(&l);
}

TEST(only_missing_tiles_are_made_and_nothing_is_allocated) {
    test_heap heap = {0};
    vast_host host = test_host(&heap);
    lawn l = {.answer = VAST_ERR_NOT_FOUND};
    lawn_create(&l, &host);
    size_t calls = heap.calls;
    vast_dvec3 eye = {0.5, 1, 0.5};
    go_to(&l, eye);
    assert_int_equal(all_from(&l, eye).listed, 0);
    l.answer = VAST_ERR_IO;
    assert_int_equal(vast_grass_update(l.grass, &l.zero, NULL), VAST_ERR_IO);
    l.answer = VAST_OK;
    go_to(&l, eye);
    size_t all = l.uploaded, tile = vast_grass_capacity(l.grass, NULL) / (size_t)(3 * 81);
    uint64_t hash = all_from(&l, eye).hash;
    go_to(&l, eye);
    assert_int_equal(l.uploaded, all);
    vast_pos spot = moved(l.zero, 0.5, 0, 0.5);
    vast_grass_forget(l.grass, &spot, 0.1);
    go_to(&l, eye);
    assert_int_equal(l.uploaded, all + 3 * tile);
    assert_int_equal(all_from(&l, eye).hash, hash);
    assert_int_equal(heap.calls, calls);
    lawn_destroy(&l);
}

TEST(the_hosts_own_points_thin_the_same_way_and_evenly) {
    enum { POINTS = 20000 };
    static vast_blade blades[POINTS];
    for (size_t i = 0; i < POINTS; i++)
        blades[i] = (vast_blade){.pos.x = i, .tag = i};
    lawn l = {0};
    lawn_create(&l, NULL);
    vast_grass_rank(l.grass, blades, POINTS);
    for (int away_m = 1; away_m <= REACH_M; away_m++)
        assert_near(vast_grass_shown(l.grass, blades, POINTS, away_m), POINTS * share_at(away_m), 6);
    double sum = 0;
    for (size_t i = 0; i < POINTS; i++) {
        sum += blades[i].tag;
        if (i == 999)
            assert_near(sum / 1000, POINTS / 2.0, 700);
    }
    assert_true(sum == POINTS * (POINTS - 1.0) / 2);
    lawn_destroy(&l);
}

static vast_result create_and_destroy(const vast_host *host) {
    vast_grass *grass = NULL;
    vast_result result = vast_grass_create(&(vast_grass_desc){sizeof(vast_grass_desc), .host = host}, &grass, NULL);
    vast_grass_destroy(grass);
    return result;
}

TEST(bad_input_is_refused) {
    vast_grass *grass = NULL;
    const size_t size = sizeof(vast_grass_desc);
    assert_int_equal(vast_grass_create(&(vast_grass_desc){size, .reach_m = NAN}, &grass, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_grass_create(&(vast_grass_desc){size, .per_m2 = -1}, &grass, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_grass_create(&(vast_grass_desc){size, .per_m2 = 1e6}, &grass, NULL), VAST_ERR_LIMIT);
    assert_int_equal(vast_grass_create(&(vast_grass_desc){size, .levels = 9}, &grass, NULL), VAST_ERR_LIMIT);
    assert_null(grass);
    sweep_allocations(create_and_destroy);
    lawn l = {0};
    lawn_create(&l, NULL);
    vast_pos far = parse_pos("1e27,0,0");
    assert_int_equal(vast_grass_update(l.grass, &far, NULL), VAST_ERR_RANGE);
    lawn_destroy(&l);
}

TEST(its_description_has_the_defaults_filled_in) {
    vast_grass *grass;
    assert_ok(vast_grass_create(&(vast_grass_desc){sizeof(vast_grass_desc), .seed = 5, .per_m2 = 9}, &grass, NULL));
    const vast_grass_desc *desc = vast_grass_describe(grass);
    assert_true(desc->seed == 5 && desc->per_m2 == 9 && desc->reach_m == 64 && desc->levels == 3 && desc->blade_m == 1);
    vast_grass_destroy(grass);
}

RUN_TESTS(CASE(density_is_full_near_by_and_falls_with_the_square_of_the_distance),
          CASE(blades_are_the_same_wherever_the_world_is_and_however_the_eye_came),
          CASE(a_cull_drops_no_blade_that_shows), CASE(only_missing_tiles_are_made_and_nothing_is_allocated),
          CASE(the_hosts_own_points_thin_the_same_way_and_evenly), CASE(bad_input_is_refused),
          CASE(its_description_has_the_defaults_filled_in))

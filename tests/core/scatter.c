#include "support/test.h"

enum { MOST = 8000 };

static const vast_scatter_rule even = {
    .struct_size = sizeof even, .key = 77, .per_hectare = 400, .min_scale = 0.5, .max_scale = 2};
static vast_placement plants[MOST], others[MOST];

static vast_result hillside(void *user, double u_m, double v_m, vast_ground *out, vast_error *error) {
    (void)user, (void)error;
    *out = (vast_ground){u_m, v_m / 256};
    return VAST_OK;
}

static size_t grow(const vast_scatter_rule *rule, int64_t u, int64_t v, vast_placement *out) {
    size_t count;
    assert_ok(vast_scatter_grow(rule, &(vast_scatter_cell){sizeof(vast_scatter_cell), u, v, 256, .ground = hillside},
                                out, MOST, &count, NULL));
    assert_true(count <= MOST);
    return count;
}

TEST(density_is_the_same_at_cell_borders_as_anywhere) {
    size_t strips[64] = {0}, across = 0, within = 0;
    for (int64_t u = 0; u < 40; u++) {
        size_t count = grow(&even, INT64_MAX - 40 + u, -7, plants), next = grow(&even, INT64_MAX - 39 + u, -7, others);
        for (size_t i = 0; i < count; i++) {
            strips[(int)(plants[i].pos.x / 4)]++;
            if (fmodf(plants[i].pos.x, 128) < 123)
                continue;
            // Pairs within 5 m that straddle the border, and those that straddle the cell's middle.
            bool border = plants[i].pos.x > 128;
            for (size_t j = 0; j < (border ? next : count); j++) {
                vast_vec3 other = border ? others[j].pos : plants[j].pos;
                other.x += border ? 256 : 0;
                if (other.x >= 128 * (1.f + border) && hypotf(other.x - plants[i].pos.x, other.z - plants[i].pos.z) < 5)
                    *(border ? &across : &within) += 1;
            }
        }
    }
    for (size_t i = 0; i < COUNT(strips); i++)
        assert_near((double)strips[i] / (40 * 4 * 256 * 0.04), 1, 0.02);
    assert_near((double)across / (double)within, 1, 0.12);
}

TEST(plants_keep_their_ids_and_places_when_a_rule_changes) {
    vast_scatter_rule thinned = even;
    thinned.per_hectare = 250, thinned.max_slope = 0.8, thinned.min_altitude_m = 20, thinned.max_altitude_m = 200,
    thinned.fade_m = 30, thinned.clump_m = 64, thinned.bare_share = 0.4;
    size_t all = grow(&even, 3, 4, plants), few = grow(&thinned, 3, 4, others), match = 0;
    assert_in_range(few, 100, all / 2);
    for (size_t i = 0; i < few; i++) {
        while (match < all && plants[match].id != others[i].id)
            match++;
        assert_true(match < all);
        assert_memory_equal(&plants[match], &others[i], sizeof *plants);
        assert_true(others[i].pos.y >= 20 && others[i].pos.y <= 200 && others[i].pos.z <= 0.8 * 256);
    }
}

TEST(stands_run_on_across_cell_borders) {
    for (int level = -3; level < 4; level++) {
        vast_scatter_rule rule = even;
        rule.clump_m = ldexp(256, level), rule.bare_share = 0.5;
        int partial = 0;
        for (int64_t u = -200; u < 200; u++) {
            float shares[2];
            for (int side = 0; side < 2; side++)
                assert_ok(vast_scatter_cover(
                    &rule, &(vast_scatter_cell){sizeof(vast_scatter_cell), u + side, INT64_MIN + 5, .size_m = 256},
                    side ? 0.001 : 255.999, 99, 1, 1, &shares[side], NULL));
            assert_near(shares[0], shares[1], 0.01);
            partial += shares[0] > 0 && shares[0] < 1;
        }
        assert_in_range(partial, 10, 300);
    }
}

// Saves name these plants. If this fails, restore the algorithm and give the new one a new version.
TEST(version_1_grows_what_it_always_has) {
    vast_scatter_rule rule = {.struct_size = sizeof rule, 77, 1, 0, 400, 0.5, 2, 0.9, 10, 240, 20, 100, 0.3};
    size_t count = grow(&rule, -5, INT64_C(1) << 60, plants);
    assert_int_equal(count, 598);
    assert_int_equal(vast_hash(0, plants, count * sizeof *plants), 0x416028f03fd30768);
}

TEST(a_bad_or_newer_rule_is_refused) {
    const vast_scatter_cell cell = {.struct_size = sizeof cell, .size_m = 256};
    size_t count;
    assert_int_equal(
        vast_scatter_grow(&(vast_scatter_rule){sizeof even, .per_hectare = NAN}, &cell, NULL, 0, &count, NULL),
        VAST_ERR_ARGUMENT);
    assert_int_equal(
        vast_scatter_grow(&(vast_scatter_rule){sizeof even, .per_hectare = 1e12}, &cell, NULL, 0, &count, NULL),
        VAST_ERR_LIMIT);
    assert_int_equal(vast_scatter_grow(&(vast_scatter_rule){sizeof even, .version = VAST_SCATTER_VERSION + 1}, &cell,
                                       NULL, 0, &count, NULL),
                     VAST_ERR_VERSION);
    const vast_scatter_rule bad[] = {{sizeof even, .spacing_m = 129},
                                     {sizeof even, .spacing_m = NAN},
                                     {sizeof even, .max_tilt = 4},
                                     {sizeof even, .min_tilt = 0.2, .max_tilt = 0.1}};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_int_equal(vast_scatter_grow(&bad[i], &cell, NULL, 0, &count, NULL), VAST_ERR_ARGUMENT);
}

static size_t grow_level(const vast_scatter_rule *rule, vast_scatter_cell cell, vast_placement *out) {
    size_t count;
    cell.struct_size = sizeof cell;
    assert_ok(vast_scatter_grow(rule, &cell, out, MOST, &count, NULL));
    assert_true(count <= MOST);
    return count;
}

// Grows 3 by 3 cells, round a ring of 3 if asked, and returns the least distance between two plants.
static double closest_pair(const vast_scatter_rule *rule, double size_m, uint64_t wrap_u, size_t *count) {
    *count = 0;
    for (int i = 0; i < 9; i++) {
        size_t grown = grow_level(
            rule, (vast_scatter_cell){.u = i % 3, .v = i / 3 - 1, .size_m = size_m, .wrap_u = wrap_u}, others);
        for (size_t j = 0; j < grown; j++) {
            assert_true(*count < MOST);
            plants[(*count)++].pos = (vast_vec3){others[j].pos.x + (float)size_m * (i % 3), 0,
                                                 others[j].pos.z + (float)size_m * (int)(i / 3)};
        }
    }
    double least = INFINITY;
    for (size_t i = 0; i < *count; i++)
        for (size_t j = 0; j < i; j++) {
            double x = fabsf(plants[i].pos.x - plants[j].pos.x), z = plants[i].pos.z - plants[j].pos.z;
            x = wrap_u && x > 1.5 * size_m ? 3 * size_m - x : x;
            least = x * x + z * z < least ? x * x + z * z : least;
        }
    return sqrt(least);
}

TEST(spacing_holds_across_borders_and_round_a_ring_and_keeps_the_density) {
    for (double spacing = 0.1; spacing <= 32; spacing *= 1.55)
        for (uint64_t wrap_u = 0; wrap_u <= 3; wrap_u += 3) {
            vast_scatter_rule rule = {
                .struct_size = sizeof rule, .key = random_bits(), .per_hectare = 500, .spacing_m = spacing};
            size_t count;
            assert_true(closest_pair(&rule, 64, wrap_u, &count) > spacing - 1e-4);
            double per_hectare = (double)count / (9 * 64 * 64 / 1e4), room = 4500 / (spacing * spacing);
            if (room > 600)
                assert_near(per_hectare, 500, 3);
            else
                assert_true(per_hectare > 0.8 * fmin(room, 500));
        }
}

TEST(a_spaced_rule_keeps_its_plants_when_its_density_rises) {
    vast_scatter_rule rule = {.struct_size = sizeof rule, .key = 3, .per_hectare = 100, .spacing_m = 3};
    size_t few = grow(&rule, INT64_MAX, INT64_MIN, others);
    rule.per_hectare = 400;
    assert_true(grow(&rule, INT64_MAX, INT64_MIN, plants) > 3 * few);
    assert_memory_equal(plants, others, (few - 1) * sizeof *plants);
}

TEST(an_image_scales_the_density_and_only_rejects) {
    // Strips of 64 m along u, over cell −1, 2 and half of the next.
    const uint8_t pixels[] = {255, 255, 0, 0, 51, 51};
    const vast_density_image image = {pixels, 6, 1, -256, 512, 384, 256};
    vast_scatter_rule masked = even;
    masked.image = 1;
    size_t strips[16] = {0};
    for (int u = -1; u < 1; u++) {
        vast_scatter_cell cell = {.u = u, .v = 2, .size_m = 256, .images = &image, .image_count = 1};
        size_t all = grow_level(&even, cell, plants), few = grow_level(&masked, cell, others);
        for (size_t i = 0, match = 0; i < few; i++) {
            while (plants[match].id != others[i].id)
                assert_true(++match < all);
            assert_memory_equal(&plants[match], &others[i], sizeof *plants);
            strips[(u + 1) * 8 + (int)(others[i].pos.x / 32)]++;
        }
    }
    const double shares[16] = {1, 1, 1, 0.75, 0.25, 0, 0, 0.05, 0.15, 0.2, 0.2, 0.2};
    for (size_t i = 0; i < COUNT(strips); i++)
        assert_near((double)strips[i] / (32 * 256 * 0.04), shares[i], shares[i] ? 0.04 : 0);
    size_t count;
    assert_int_equal(vast_scatter_grow(&masked, &(vast_scatter_cell){sizeof(vast_scatter_cell), .size_m = 256}, NULL, 0,
                                       &count, NULL),
                     VAST_ERR_NOT_FOUND);
}

TEST(plants_tilt_within_the_range_in_every_direction) {
    vast_scatter_rule rule = even;
    rule.min_tilt = 0.1, rule.max_tilt = 0.4;
    for (uint64_t z_up = 0; z_up < 2; z_up++) {
        size_t count = grow_level(&rule, (vast_scatter_cell){.size_m = 256, .z_up = z_up}, plants), quarters[4] = {0};
        double sum = 0;
        for (size_t i = 0; i < count; i++) {
            vast_quat q = plants[i].rotation;
            vast_dvec3 up = rotated((vast_dquat){q.x, q.y, q.z, q.w}, (vast_dvec3){0, !z_up, z_up});
            double tilt = acos(z_up ? up.z : up.y);
            assert_near(tilt, 0.25, 0.15 + 1e-5);
            sum += tilt;
            quarters[2 * (up.x > 0) + ((z_up ? up.y : up.z) > 0)]++;
        }
        assert_near(sum / (double)count, 0.25, 0.01);
        for (int i = 0; i < 4; i++)
            assert_near((double)quarters[i] / (double)count, 0.25, 0.03);
    }
}

TEST(stands_have_no_seam_round_a_ring) {
    int partial = 0;
    for (int round = 0; round < 400; round++) {
        vast_scatter_rule rule = even;
        rule.clump_m = ldexp(256, round % 7 - 3), rule.bare_share = 0.5;
        uint64_t cells = 1 + random_bits() % 30;
        float shares[2];
        for (int side = 0; side < 2; side++)
            assert_ok(vast_scatter_cover(&rule,
                                         &(vast_scatter_cell){sizeof(vast_scatter_cell), side ? 0 : (int64_t)cells - 1,
                                                              round, 256, .wrap_u = cells},
                                         side ? 0.001 : 255.999, 99, 1, 1, &shares[side], NULL));
        assert_near(shares[0], shares[1], 0.01);
        partial += shares[0] > 0 && shares[0] < 1;
    }
    assert_in_range(partial, 30, 300);
}

RUN_TESTS(CASE(spacing_holds_across_borders_and_round_a_ring_and_keeps_the_density),
          CASE(a_spaced_rule_keeps_its_plants_when_its_density_rises),
          CASE(an_image_scales_the_density_and_only_rejects), CASE(plants_tilt_within_the_range_in_every_direction),
          CASE(stands_have_no_seam_round_a_ring), CASE(density_is_the_same_at_cell_borders_as_anywhere),
          CASE(plants_keep_their_ids_and_places_when_a_rule_changes), CASE(stands_run_on_across_cell_borders),
          CASE(version_1_grows_what_it_always_has), CASE(a_bad_or_newer_rule_is_refused))

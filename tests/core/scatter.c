#include "support/test.h"

enum { MOST = 8000 };

static const vast_rule even = {
    .struct_size = sizeof even, .key = 77, .per_hectare = 400, .min_scale = 0.5, .max_scale = 2};
static vast_placement plants[MOST], others[MOST];

static vast_result hillside(void *user, double u_m, double v_m, vast_ground *out, vast_error *error) {
    (void)user, (void)error;
    *out = (vast_ground){u_m, v_m / 256};
    return VAST_OK;
}

static size_t grow(const vast_rule *rule, int64_t u, int64_t v, vast_placement *out) {
    size_t count;
    assert_ok(vast_scatter(rule, &(vast_scatter_cell){sizeof(vast_scatter_cell), u, v, 256, .ground = hillside}, out,
                           MOST, &count, NULL));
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
    vast_rule thinned = even;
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
        vast_rule rule = even;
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
    vast_rule rule = {sizeof rule, 77, 1, 0, 400, 0.5, 2, 0.9, 10, 240, 20, 100, 0.3};
    size_t count = grow(&rule, -5, INT64_C(1) << 60, plants);
    assert_int_equal(count, 598);
    assert_int_equal(vast_hash(0, plants, count * sizeof *plants), 0x416028f03fd30768);
}

TEST(a_bad_or_newer_rule_is_refused) {
    const vast_scatter_cell cell = {.struct_size = sizeof cell, .size_m = 256};
    size_t count;
    assert_int_equal(vast_scatter(&(vast_rule){sizeof even, .per_hectare = NAN}, &cell, NULL, 0, &count, NULL),
                     VAST_ERR_ARGUMENT);
    assert_int_equal(vast_scatter(&(vast_rule){sizeof even, .per_hectare = 1e12}, &cell, NULL, 0, &count, NULL),
                     VAST_ERR_LIMIT);
    assert_int_equal(
        vast_scatter(&(vast_rule){sizeof even, .version = VAST_SCATTER_VERSION + 1}, &cell, NULL, 0, &count, NULL),
        VAST_ERR_VERSION);
}

RUN_TESTS(CASE(density_is_the_same_at_cell_borders_as_anywhere),
          CASE(plants_keep_their_ids_and_places_when_a_rule_changes), CASE(stands_run_on_across_cell_borders),
          CASE(version_1_grows_what_it_always_has), CASE(a_bad_or_newer_rule_is_refused))

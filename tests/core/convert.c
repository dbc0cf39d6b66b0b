#include "space/convert.h"
#include "support/exact.h"

enum { MOST = 67 };

// Near the origin, as most are, or anywhere at all.
static size_t random_batch(vast_pos *origin, vast_pos *pos) {
    size_t count = random_bits() % MOST;
    double reach = ldexp(1, (int)(random_bits() % 70) - 25);
    bool mixed = random_bits() % 2;
    *origin = random_pos();
    for (size_t i = 0; i < count; i++) {
        vast_dvec3 step = random_vector(reach);
        if ((mixed && random_bits() % 4 == 0) || vast_pos_add(origin, &step, &pos[i]) != VAST_OK)
            pos[i] = random_pos();
    }
    return count;
}

static void assert_within_an_ulp(float value, vast_fixed pos, vast_fixed origin, double scale) {
    assert_true(big_difference_error(value, pos, origin, scale) <= nextafterf(fabsf(value), INFINITY) - fabsf(value));
}

TEST(local_floats_are_within_an_ulp_of_big_integers) {
    for (int round = 0; round < 1500; round++) {
        vast_pos origin, pos[MOST];
        vast_vec3 out[MOST];
        size_t count = random_batch(&origin, pos);
        double scale = round % 2 ? 1 : pow(10, random_between(-25, 8));
        vast_pos_to_local(&origin, scale, pos, count, out);
        for (size_t i = 0; i < count; i++) {
            assert_within_an_ulp(out[i].x, pos[i].x, origin.x, scale);
            assert_within_an_ulp(out[i].y, pos[i].y, origin.y, scale);
            assert_within_an_ulp(out[i].z, pos[i].z, origin.z, scale);
        }
    }
}

TEST(the_wide_kernel_matches_its_scalar_twin_and_writes_no_further) {
    for (int round = 0; round < 3000; round++) {
        vast_pos origin, pos[MOST];
        vast_vec3 wide[MOST + 1] = {0}, scalar[MOST + 1] = {0};
        size_t count = random_batch(&origin, pos);
        double scale = pow(10, random_between(-25, 8));
        vast_pos_to_local(&origin, scale, pos, count, wide);
        vasti_to_local_scalar(&origin, scale, pos, count, scalar);
        assert_memory_equal(wide, scalar, sizeof wide);
    }
}

RUN_TESTS(CASE(local_floats_are_within_an_ulp_of_big_integers),
          CASE(the_wide_kernel_matches_its_scalar_twin_and_writes_no_further))

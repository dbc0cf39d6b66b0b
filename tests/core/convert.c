#include "space/convert.h"
#include "base/cpu.h"
#include "support/test.h"

TEST(the_wide_kernel_matches_its_scalar_twin_and_writes_no_further) {
    for (int round = 0; round < 3000; round++) {
        vast_pos origin, pos[BATCH];
        vast_vec3 wide[BATCH + 1] = {0}, scalar[BATCH + 1] = {0};
        size_t count = random_batch(&origin, pos);
        double scale = pow(10, random_between(-25, 8));
        vasti_to_local(&origin, scale, pos, count, wide, vasti_has_avx2());
        vasti_to_local(&origin, scale, pos, count, scalar, false);
        assert_memory_equal(wide, scalar, sizeof wide);
    }
}

RUN_TESTS(CASE(the_wide_kernel_matches_its_scalar_twin_and_writes_no_further))

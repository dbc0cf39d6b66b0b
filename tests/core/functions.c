// The library's own functions, against the C library's in long double.
#include "support/test.h"

#include "base/exp.h"
#include "base/trig.h"

TEST(exp_log_and_atan2_are_within_a_few_ulps) {
    for (int i = 0; i < 20000; i++) {
        double x = random_between(-1, 1) * exp2(random_between(-30, 9)), y = random_between(-9, 9), large = exp(x);
        assert_near(vasti_exp(x) / (double)expl(x), 1, 1e-15);
        assert_near(vasti_log(large), (double)logl(large), fabs(x) * 1e-15);
        assert_near(vasti_atan2(x, y) / (double)atan2l(x, y), 1, 2e-15);
    }
    assert_true(vasti_exp(-1e9) == 0 && isinf(vasti_exp(1e9)) && vasti_log(1) == 0 && vasti_atan2(0, 0) == 0);
}

RUN_TESTS(CASE(exp_log_and_atan2_are_within_a_few_ulps))

// vast's exact numbers in GMP's, as the independent reference.
#ifndef TEST_EXACT_H
#define TEST_EXACT_H

#include "support/test.h"

#include <gmp.h>

void big_from_fixed(mpz_t steps, vast_fixed value);
// False if `steps` is outside the valid range.
bool big_to_fixed(const mpz_t steps, vast_fixed *out);
// The nearest integer, ties to even.
void big_round(mpz_t out, const mpq_t value);
// |value − (a − b) · scale|, worked out exactly and then rounded.
double big_difference_error(double value, vast_fixed a, vast_fixed b, double scale);

#endif

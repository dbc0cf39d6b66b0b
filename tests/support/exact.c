#include "support/exact.h"

void big_from_fixed(mpz_t steps, vast_fixed value) {
    mpz_set_si(steps, value.hi);
    mpz_mul_2exp(steps, steps, 64);
    mpz_add_ui(steps, steps, value.lo);
}

bool big_to_fixed(const mpz_t steps, vast_fixed *out) {
    if (mpz_sizeinbase(steps, 2) > 126)
        return false;
    mpz_t part;
    mpz_init(part);
    mpz_fdiv_r_2exp(part, steps, 64);
    out->lo = mpz_get_ui(part);
    mpz_fdiv_q_2exp(part, steps, 64);
    out->hi = mpz_get_si(part);
    mpz_clear(part);
    return true;
}

void big_round(mpz_t out, const mpq_t value) {
    mpz_t rest;
    mpz_init(rest);
    mpz_fdiv_qr(out, rest, mpq_numref(value), mpq_denref(value));
    mpz_mul_2exp(rest, rest, 1);
    int side = mpz_cmp(rest, mpq_denref(value));
    if (side > 0 || (side == 0 && mpz_odd_p(out)))
        mpz_add_ui(out, out, 1);
    mpz_clear(rest);
}

double big_difference_error(double value, vast_fixed a, vast_fixed b, double scale) {
    mpq_t exact, other;
    mpq_inits(exact, other, NULL);
    big_from_fixed(mpq_numref(exact), a);
    big_from_fixed(mpq_numref(other), b);
    mpq_sub(exact, exact, other);
    mpq_div_2exp(exact, exact, 32);
    mpq_set_d(other, scale);
    mpq_mul(exact, exact, other);
    mpq_set_d(other, value);
    mpq_sub(exact, exact, other);
    double error = fabs(mpq_get_d(exact));
    mpq_clears(exact, other, NULL);
    return error;
}

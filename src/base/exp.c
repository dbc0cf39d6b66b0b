#include "base/exp.h"

#include <math.h>

// ln 2 in two parts, so that a whole multiple of the first is exact.
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

double vasti_exp(double x) {
    if (!(fabs(x) < 800))
        return x < 0 ? 0 : x * HUGE_VAL;
    double doublings = floor(x / LN2_HIGH + 0.5), rest = x - doublings * LN2_HIGH - doublings * LN2_LOW, sum = 1;
    for (int term = 14; term > 0; term--)
        sum = 1 + sum * rest / term;
    return ldexp(sum, (int)doublings);
}

// The series of 2 artanh, on a mantissa between √½ and √2.
double vasti_log(double x) {
    int exponent;
    frexp(x * 0x1.6a09e667f3bcdp-1, &exponent);
    double mantissa = ldexp(x, -exponent), ratio = (mantissa - 1) / (mantissa + 1), sum = 0;
    for (int term = 23; term > 0; term -= 2)
        sum = 1.0 / term + sum * ratio * ratio;
    return exponent * LN2_HIGH + (2 * ratio * sum + exponent * LN2_LOW);
}

#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int compare_words(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static uint64_t stir(uint64_t bits) {
    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93u;
    bits = (bits ^ bits >> 29) * 0xca5a826395121157u;
    return bits ^ bits >> 32;
}

double random_range(uint64_t *state, double low, double high) {
    *state += 0x9e3779b97f4a7c15u;
    return mix(low, high, (double)(stir(*state) >> 11) * 0x1p-53);
}

noise noise_at(uint64_t seed, double x, double y, uint64_t period) {
    double column = floor(x), row = floor(y), u = x - column, v = y - row;
    const double weights[2] = {u * u * u * (u * (u * 6 - 15) + 10), v * v * v * (v * (v * 6 - 15) + 10)};
    const double rates[2] = {30 * u * u * (u - 1) * (u - 1), 30 * v * v * (v - 1) * (v - 1)};
    noise sum = {0, 0, 0};
    for (uint64_t j = 0; j < 2; j++)
        for (uint64_t i = 0; i < 2; i++) {
            uint64_t a = ((uint64_t)(int64_t)column + i) & (period - 1),
                     b = ((uint64_t)(int64_t)row + j) & (period - 1);
            uint64_t bits = stir(seed * 0x2545f4914f6cdd1du + a * 0x9e3779b97f4a7c15u + b * 0xc2b2ae3d27d4eb4fu + 1);
            double gx = (double)(bits & 0xffff) / 16384 - 2, gy = (double)(bits >> 16 & 0xffff) / 16384 - 2;
            double height = gx * (u - (double)i) + gy * (v - (double)j);
            double across = i ? weights[0] : 1 - weights[0], along = j ? weights[1] : 1 - weights[1];
            sum.value += height * across * along;
            sum.dx += (gx * across + height * (i ? rates[0] : -rates[0])) * along;
            sum.dy += (gy * along + height * (j ? rates[1] : -rates[1])) * across;
        }
    return sum;
}

bool number_parse(const char *text, double *out) {
    char *end;
    *out = strtod(text, &end);
    return end != text && !*end && isfinite(*out) && !strpbrk(text, "xX");
}

number_text number_format(double value) {
    number_text made;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(made.text, sizeof made.text, "%.*g", digits, value + 0.0);
        if (strtod(made.text, NULL) == value)
            break;
    }
    return made;
}

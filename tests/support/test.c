#include "support/test.h"

void check_near(double value, double expected, double tolerance, const char *file, int line) {
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%.17g is not within %g of %.17g\n", value, tolerance, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part))
        return;
    print_error("\"%s\" is not in \"%s\"\n", part, text);
    _fail(file, line);
}

uint64_t random_bits(void) {
    static uint64_t counter;
    counter++;
    return vast_hash(2026, &counter, sizeof counter);
}

double random_between(double low, double high) {
    return low + (high - low) * ldexp((double)(random_bits() >> 11), -53);
}

vast_dvec3 random_vector(double reach) {
    double x = random_between(-reach, reach), y = random_between(-reach, reach);
    return (vast_dvec3){x, y, random_between(-reach, reach)};
}

vast_dquat random_rotation(void) {
    vast_dvec3 v = random_vector(1);
    double w = random_between(-1, 1), length = sqrt(v.x * v.x + v.y * v.y + v.z * v.z + w * w);
    return (vast_dquat){v.x / length, v.y / length, v.z / length, w / length};
}

vast_fixed random_fixed(void) {
    enum { RANGE_BITS = 126 };
    unsigned bits = random_bits() % 8 ? random_bits() % (RANGE_BITS + 1) : RANGE_BITS;
    uint64_t lo = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
    uint64_t hi = bits < 64 ? 0 : (UINT64_C(1) << (bits - 64)) - 1;
    if (random_bits() % 4) {
        lo &= random_bits();
        hi &= random_bits();
    } else if (random_bits() % 3 == 0) {
        lo &= ~UINT64_C(1);
    } else if (bits < RANGE_BITS && random_bits() % 2) {
        hi += ++lo == 0;
    }
    return random_bits() % 2 ? (vast_fixed){-lo, -(int64_t)hi - (lo != 0)} : (vast_fixed){lo, (int64_t)hi};
}

vast_pos random_pos(void) {
    vast_fixed x = random_fixed(), y = random_fixed();
    return (vast_pos){x, y, random_fixed()};
}

size_t random_batch(vast_pos *origin, vast_pos *pos) {
    size_t count = random_bits() % BATCH;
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

vast_pos parse_pos(const char *text) {
    vast_pos pos;
    assert_ok(vast_pos_parse(text, &pos, NULL));
    return pos;
}

vast_pos moved(vast_pos pos, double x, double y, double z) {
    assert_ok(vast_pos_add(&pos, &(vast_dvec3){x, y, z}, &pos));
    return pos;
}

vast_fixed seconds(double value) {
    vast_fixed time;
    assert_ok(vast_fixed_from_double(value, &time));
    return time;
}

// By the rotation matrix, which the library does not use for this.
vast_dvec3 rotated(vast_dquat q, vast_dvec3 v) {
    return (vast_dvec3){
        (1 - 2 * (q.y * q.y + q.z * q.z)) * v.x + 2 * (q.x * q.y - q.z * q.w) * v.y + 2 * (q.x * q.z + q.y * q.w) * v.z,
        2 * (q.x * q.y + q.z * q.w) * v.x + (1 - 2 * (q.x * q.x + q.z * q.z)) * v.y + 2 * (q.y * q.z - q.x * q.w) * v.z,
        2 * (q.x * q.z - q.y * q.w) * v.x + 2 * (q.y * q.z + q.x * q.w) * v.y +
            (1 - 2 * (q.x * q.x + q.y * q.y)) * v.z};
}

double distance_between(vast_dvec3 a, vast_dvec3 b) {
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

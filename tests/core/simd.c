// Each operation of base/simd.h, lane by lane against C.
#include "support/test.h"

#include "base/simd.h"

#ifdef VASTI_LANES
enum { LANES = VASTI_LANES, ROUNDS = 500 };

static float awkward_float(void) {
    static const float special[] = {0, -0.f, 1, -1, NAN, INFINITY, -INFINITY, 1e-40f, 3e38f};
    return random_bits() % 2 ? special[random_bits() % COUNT(special)] : (float)random_between(-1e3, 1e3);
}

static bool same(float a, float b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

// `scalar` may use i, the lane.
#define CHECK_FLOATS(vector, scalar)                                                                                   \
    do {                                                                                                               \
        float got[LANES];                                                                                              \
        vf32_store(got, vector);                                                                                       \
        for (int i = 0; i < LANES; i++)                                                                                \
            assert_true(same(got[i], scalar));                                                                         \
    } while (0)
#define CHECK_WORDS(vector, scalar)                                                                                    \
    do {                                                                                                               \
        uint32_t got[LANES];                                                                                           \
        vu32_store(got, vector);                                                                                       \
        for (int i = 0; i < LANES; i++)                                                                                \
            assert_int_equal(got[i], (uint32_t)(scalar));                                                              \
    } while (0)

VASTI_KERNEL TEST(floats_get_what_c_gives_even_for_nan_and_signed_zero) {
    for (int round = 0; round < ROUNDS; round++) {
        float a[LANES], b[LANES], tame[LANES];
        for (int i = 0; i < LANES; i++)
            a[i] = awkward_float(), b[i] = awkward_float(), tame[i] = (float)random_between(-99, 99);
        vf32 x = vf32_load(a), y = vf32_load(b);
        CHECK_FLOATS(vf32_add(x, y), a[i] + b[i]);
        CHECK_FLOATS(vf32_sub(x, y), a[i] - b[i]);
        CHECK_FLOATS(vf32_mul(x, y), a[i] * b[i]);
        CHECK_FLOATS(vf32_div(x, y), a[i] / b[i]);
        CHECK_FLOATS(vf32_min(x, y), a[i] < b[i] ? a[i] : b[i]);
        CHECK_FLOATS(vf32_max(x, y), a[i] > b[i] ? a[i] : b[i]);
        CHECK_FLOATS(vf32_sqrt(x), sqrtf(a[i]));
        CHECK_FLOATS(vf32_abs(x), fabsf(a[i]));
        CHECK_FLOATS(vf32_select(vf32_less(x, y), y, vf32_all(7)), a[i] < b[i] ? b[i] : 7);
        CHECK_WORDS(vf32_less(x, y), -(a[i] < b[i]));
        CHECK_WORDS(vf32_at_most(x, y), -(a[i] <= b[i]));
        CHECK_WORDS(vf32_truncate(vf32_load(tame)), (int32_t)tame[i]);
    }
}

VASTI_KERNEL TEST(integers_get_what_c_gives) {
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t a[LANES], b[LANES];
        for (int i = 0; i < LANES; i++)
            a[i] = (uint32_t)random_bits(), b[i] = random_bits() % 4 ? (uint32_t)random_bits() : a[i];
        vu32 x = vu32_load(a), y = vu32_load(b);
        CHECK_WORDS(vu32_add(x, y), a[i] + b[i]);
        CHECK_WORDS(vu32_sub(x, y), a[i] - b[i]);
        CHECK_WORDS(vu32_and(x, y), a[i] & b[i]);
        CHECK_WORDS(vu32_or(x, y), a[i] | b[i]);
        CHECK_WORDS(vu32_xor(x, y), a[i] ^ b[i]);
        CHECK_WORDS(vu32_and_not(x, y), a[i] & ~b[i]);
        CHECK_WORDS(vu32_left(x, 11), a[i] << 11);
        CHECK_WORDS(vu32_right(x, 11), a[i] >> 11);
        CHECK_WORDS(vu32_less_signed(x, y), -((int32_t)a[i] < (int32_t)b[i]));
        CHECK_FLOATS(vf32_from_signed(x), (float)(int32_t)a[i]);
    }
}

VASTI_KERNEL TEST(masks_become_bits_and_bits_become_places) {
    for (unsigned bits = 0; bits < 1u << LANES; bits++) {
        uint32_t all = (uint32_t)(random_bits() << LANES | bits) & UINT32_MAX >> (32 - 4 * LANES), masks[4 * LANES],
                 places[LANES], count = 0;
        for (int i = 0; i < 4 * LANES; i++)
            masks[i] = 0 - (all >> i & 1);
        assert_int_equal(vu32_bits(vu32_load(masks)), bits);
        assert_int_equal(vu32_bits4(vu32_load(masks), vu32_load(masks + LANES), vu32_load(masks + 2 * LANES),
                                    vu32_load(masks + 3 * LANES)),
                         all);
        vu32_store(places, vu32_set_lanes(bits));
        for (int i = 0; i < LANES; i++)
            if (bits >> i & 1)
                assert_int_equal(places[count++], i);
        assert_int_equal(vasti_count_lanes(bits), count);
        assert_int_equal(vasti_popcount(bits * 0x0101010101010101u), 8 * count);
    }
}

VASTI_KERNEL TEST(structs_become_a_vector_for_each_field_and_go_back) {
    float numbers[4 * LANES], back[4 * LANES];
    for (int i = 0; i < 4 * LANES; i++)
        numbers[i] = (float)i;
    vf32 fields[4];
    vf32_load3(numbers, &fields[0], &fields[1], &fields[2]);
    for (int field = 0; field < 3; field++)
        CHECK_FLOATS(fields[field], numbers[3 * i + field]);
    vf32_load4(numbers, &fields[0], &fields[1], &fields[2], &fields[3]);
    for (int field = 0; field < 4; field++)
        CHECK_FLOATS(fields[field], numbers[4 * i + field]);
    vf32_store4(back, fields[0], fields[1], fields[2], fields[3]);
    assert_memory_equal(back, numbers, sizeof back);
}
#endif

int main(void) {
#ifdef VASTI_LANES
    const struct CMUnitTest tests[] = {CASE(floats_get_what_c_gives_even_for_nan_and_signed_zero),
                                       CASE(integers_get_what_c_gives), CASE(masks_become_bits_and_bits_become_places),
                                       CASE(structs_become_a_vector_for_each_field_and_go_back)};
    if (LANES == 4 || vasti_simd_best() == VASTI_SIMD_AVX2)
        return cmocka_run_group_tests(tests, NULL, NULL);
#endif
    return 77; // Skipped: there are no such vectors here.
}

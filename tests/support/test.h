// What every test includes.
#ifndef TEST_H
#define TEST_H

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef TEST_WITHOUT_CMOCKA
#include "ports/harness.h"
#else
#include <setjmp.h>

#include <cmocka.h>
#endif
#include <vast/vast.h>

// The program has a `fail` of its own, and the linter needs telling that a failed test goes no further.
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__), abort())

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TEST(name) static void name(__attribute__((unused)) void **state)
#define CASE cmocka_unit_test
#define RUN_TESTS(...)                                                                                                 \
    int main(void) {                                                                                                   \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                                               \
        return cmocka_run_group_tests(tests, NULL, NULL);                                                              \
    }

#define assert_ok(call) assert_int_equal(call, VAST_OK)
#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_near(double value, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

// One seeded sequence for the whole program.
uint64_t random_bits(void);
double random_between(double low, double high);
vast_dvec3 random_vector(double reach);
vast_dquat random_rotation(void);
// Of any magnitude, and often at or beside a power of two or an end of the range.
vast_fixed random_fixed(void);
vast_pos random_pos(void);
// Fewer than BATCH positions: near `origin`, as most are, or anywhere at all.
enum { BATCH = 67 };
size_t random_batch(vast_pos *origin, vast_pos *pos);

vast_pos parse_pos(const char *text);
vast_pos moved(vast_pos pos, double x, double y, double z);
vast_fixed seconds(double value);
vast_dvec3 rotated(vast_dquat q, vast_dvec3 v);
double distance_between(vast_dvec3 a, vast_dvec3 b);

// An allocator that counts, checks the sizes it is handed back, and can refuse.
typedef struct test_heap {
    size_t calls, live_bytes;
    size_t refuse_call; // Counts from 1. Zero: none.
} test_heap;

vast_host test_host(test_heap *heap);
// Runs `work` with each of its allocations refused in turn. It must report each refusal, and leak nothing.
void sweep_allocations(vast_result (*work)(const vast_host *host));

// A new empty folder, which becomes the working directory and is removed at exit.
void enter_scratch_folder(void);

#endif

// The part of cmocka's interface that the core's tests use, for platforms that have no package of it.
// WebAssembly has no longjmp, so the first failure ends the program.
#ifndef TEST_HARNESS_H
#define TEST_HARNESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

#define print_error(...) fprintf(stderr, __VA_ARGS__)
#define _fail harness_fail

static inline _Noreturn void harness_fail(const char *file, int line) {
    print_error("%s:%d: failed\n", file, line);
    exit(EXIT_FAILURE);
}

static inline void harness_check(bool holds, const char *claim, const char *file, int line) {
    if (holds)
        return;
    print_error("not so: %s\n", claim);
    harness_fail(file, line);
}

// As in cmocka, integers are compared as unsigned and 64 bits wide.
static inline void harness_range(uint64_t value, uint64_t low, uint64_t high, const char *file, int line) {
    if (value >= low && value <= high)
        return;
    print_error("%lld is not from %lld to %lld\n", (long long)value, (long long)low, (long long)high);
    harness_fail(file, line);
}

static inline void harness_equal(uint64_t value, uint64_t expected, const char *file, int line) {
    harness_range(value, expected, expected, file, line);
}

static inline int harness_run(const struct CMUnitTest *tests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        print_error("%s\n", tests[i].name);
        tests[i].run(&(void *){NULL});
    }
    return EXIT_SUCCESS;
}

#define assert_true(claim) harness_check(claim, #claim, __FILE__, __LINE__)
#define assert_false(claim) assert_true(!(claim))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_int_not_equal(a, b) assert_true((uint64_t)(a) != (uint64_t)(b))
#define assert_int_equal(a, b) harness_equal((uint64_t)(a), (uint64_t)(b), __FILE__, __LINE__)
#define assert_in_range(value, low, high)                                                                              \
    harness_range((uint64_t)(value), (uint64_t)(low), (uint64_t)(high), __FILE__, __LINE__)

#define cmocka_unit_test(test) ((struct CMUnitTest){#test, test})
#define cmocka_run_group_tests(tests, setup, teardown) harness_run(tests, sizeof(tests) / sizeof *(tests))

#endif

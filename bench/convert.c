// Exact positions to floats, beside a memcpy of them.
#include "base/number.h"
#include "support/bench.h"

typedef struct load {
    size_t count;
    vast_pos origin, *positions, *copies;
    vast_vec3 *floats;
} load;

static void convert(void *user, size_t call) {
    (void)call;
    const load *l = user;
    vast_pos_to_local(&l->origin, 1, l->positions, l->count, l->floats);
}

static void copy(void *user, size_t call) {
    (void)call;
    const load *l = user;
    memcpy(l->copies, l->positions, l->count * sizeof *l->positions);
}

static bool race_count(size_t count, const char *time_key, const char *ratio_key, double target, vast_error *error) {
    load l = {.count = count,
              .positions = allocate(count, sizeof(vast_pos)),
              .copies = allocate(count, sizeof(vast_pos)),
              .floats = allocate(count, sizeof(vast_vec3))};
    must(vast_pos_parse("26000ly,-3au,1km", &l.origin, NULL));
    uint64_t luck = 1;
    for (size_t i = 0; i < count; i++) {
        double reach = pow(10, random_range(&luck, -3, 21));
        vast_dvec3 offset = {random_range(&luck, -reach, reach), random_range(&luck, -reach, reach), reach};
        must(vast_pos_add(&l.origin, &offset, &l.positions[i]));
    }
    convert(&l, 0);
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        vast_dvec3 right = vast_pos_diff(&l.positions[i], &l.origin);
        wrong += fabs(l.floats[i].x - right.x) > fabs(right.x) * 0x1p-23 ||
                 fabs(l.floats[i].y - right.y) > fabs(right.y) * 0x1p-23 ||
                 fabs(l.floats[i].z - right.z) > fabs(right.z) * 0x1p-23;
    }
    method methods[] = {{convert, &l, 0}, {copy, &l, 0}};
    if (!wrong) {
        race_warm(methods, COUNT_OF(methods), 31, 2000000 / count);
        report(time_key, methods[0].seconds * 1e6);
        report_at_most(ratio_key, methods[0].seconds / methods[1].seconds, target);
    }
    free(l.positions);
    free(l.copies);
    free(l.floats);
    return !wrong || fail(error, "%zu positions are more than an ulp from vast_pos_diff", wrong);
}

bool bench_convert(vast_error *error) {
    return race_count(20000, "time_20k_us", "time_20k_over_memcpy", 2, error) &&
           race_count(1000000, "time_1m_us", "time_1m_over_memcpy", 1, error);
}

// What a plant costs: what is uploaded, and all that the library asks its allocator for.
#include "support/stand.h"

static void measure(const char *key, size_t species_count) {
    stand s;
    stand_create_standard(&s, 1e6, species_count);
    report_at_most(key, (double)s.bytes / (double)s.plant_count, 28);
    stand_destroy(&s);
}

bool bench_memory(vast_error *error) {
    (void)error;
    report_at_most("gpu_bytes_a_plant", sizeof(vast_plant), 16);
    measure("resident_bytes_a_plant", 1);
    measure("resident_bytes_with_16_species", 16);
    return true;
}

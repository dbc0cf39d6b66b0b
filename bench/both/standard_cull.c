// standard_cull SCENE [ROUNDS]: one camera's cull of docs/benchmarks.md's standard scene, with nothing but libc.
// SCENE is "one" species, that with "no-simd", 1,000 that are "alike", or 1,000 with "varied" LOD distances.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <vast/vast.h>

enum { HEADINGS = 64, CELLS = 16, CELL_M = 256, CELL_PLANTS = 4096, HALF_M = 2000, MANY = 1000, MOST_ROUNDS = 99 };

typedef vast_result cull_function(const vast_foliage *foliage, vast_eye *eye, const vast_camera *camera,
                                  vast_visible *visible, vast_error *error);

static vast_foliage *foliage;
static vast_eye *eye;
static vast_plane planes[HEADINGS][6];
static double plant_count, bytes;
static uint64_t digest; // Of every list.

static void must(vast_result result) {
    if (result != VAST_OK)
        exit(EXIT_FAILURE);
}

static float random_share(void) {
    static uint64_t count;
    count++;
    return (float)(vast_hash(0, &count, sizeof count) >> 40) * 0x1p-24f;
}

static void create_foliage(size_t species_count, bool varied, bool no_simd) {
    static vast_species species[MANY];
    for (size_t i = 0; i < species_count; i++) {
        float by = varied ? 0.5f + random_share() : 1;
        species[i] = (vast_species){.struct_size = sizeof *species,
                                    .centre = {0, 2, 0},
                                    .radius_m = 2,
                                    .lod_m = {50 * by, 150 * by, 400 * by, 1600}};
    }
    vast_host host = {.struct_size = sizeof host, .no_simd = no_simd};
    vast_foliage_desc desc = {
        .struct_size = sizeof desc, .host = &host, .species = species, .species_count = species_count};
    must(vast_foliage_create(&desc, &foliage, NULL));
    must(vast_eye_create(NULL, &eye, NULL));
}

// The camera stands at zero, which is 37 m east and 91 m north of the middle.
static void add_cell(int x_m, int z_m, size_t species_count) {
    static vast_placement plants[CELL_PLANTS];
    vast_patch_desc desc = {.struct_size = sizeof desc, .plants = plants};
    for (uint32_t id = 0; id < CELL_PLANTS; id++) {
        vast_placement *plant = &plants[desc.plant_count];
        *plant = (vast_placement){.id = id, .species = (uint32_t)(id % species_count)};
        plant->pos.x = random_share() * CELL_M;
        plant->pos.z = random_share() * CELL_M;
        plant->rotation.y = random_share() - 0.5f;
        plant->rotation.w = random_share() - 0.5f;
        desc.plant_count += fabsf((float)x_m + plant->pos.x) < HALF_M && fabsf((float)z_m + plant->pos.z) < HALF_M;
    }
    vast_patch *patch;
    vast_patch_info info = {.struct_size = sizeof info};
    must(vast_pos_from_metres(&(vast_dvec3){x_m - 37, -2, z_m + 91}, &desc.pos));
    must(vast_patch_create(foliage, &desc, &patch, NULL));
    must(vast_foliage_add(foliage, patch, NULL, NULL));
    must(vast_patch_describe(patch, &info));
    plant_count += (double)info.plant_count;
    bytes += (double)info.bytes;
}

static void aim(int heading) {
    const double angle = 2 * 3.14159265358979 * heading / HEADINGS, up = 1 / sqrt(3), across = up * 16 / 9;
    const double ahead[6][4] = {{1, 0, across, 0}, {-1, 0, across, 0}, {0, 1, up, 0},
                                {0, -1, up, 0},    {0, 0, 1, -0.5},    {0, 0, -1, 1000}};
    for (int i = 0; i < 6; i++) {
        const double *p = ahead[i], length = hypot(p[0] + p[1], p[2]);
        planes[heading][i] =
            (vast_plane){(float)((p[0] * cos(angle) + p[2] * sin(angle)) / length), (float)(p[1] / length),
                         (float)((p[0] * sin(angle) - p[2] * cos(angle)) / length), (float)p[3]};
    }
}

static vast_visible cull_at(cull_function *cull, int heading) {
    vast_camera camera = {.struct_size = sizeof camera, .planes = planes[heading], .plane_count = 6};
    vast_visible visible;
    must(cull(foliage, eye, &camera, &visible, NULL));
    return visible;
}

static double now_us(void) {
    struct timespec now;
#ifdef __wasi__
    clock_gettime(CLOCK_MONOTONIC, &now);
#else
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
#endif
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Each round lies between two readings of the clock, which bench/ports/count_instructions.c relies on.
static void measure(const char *name, cull_function *cull, size_t rounds) {
    double draws = 0, plants = 0, us[MOST_ROUNDS];
    for (int heading = 0; heading < HEADINGS; heading++) {
        vast_visible visible = cull_at(cull, heading);
        draws += (double)visible.range_count / HEADINGS;
        plants += (double)visible.plant_count / HEADINGS;
        for (size_t i = 0; i < visible.range_count; i++)
            digest = vast_hash(digest, &visible.ranges[i].first, 2 * sizeof(uint32_t));
        if (visible.indices)
            digest = vast_hash(digest, visible.indices, visible.plant_count * sizeof *visible.indices);
    }
    for (size_t round = 0; round < rounds; round++) {
        double start_us = now_us();
        for (int heading = 0; heading < HEADINGS; heading++)
            cull_at(cull, heading);
        us[round] = (now_us() - start_us) / HEADINGS;
    }
    qsort(us, rounds, sizeof *us, by_size);
    printf("\"%s_us\": %f, \"%s_draws\": %f, \"%s_plants\": %f, ", name, us[rounds / 2], name, draws, name, plants);
}

int main(int count, char **arguments) {
    size_t rounds = count > 2 ? strtoul(arguments[2], NULL, 10) : 3;
    if (count < 2 || rounds < 1 || rounds > MOST_ROUNDS)
        return EXIT_FAILURE;
    bool varied = strcmp(arguments[1], "varied") == 0;
    size_t species_count = varied || strcmp(arguments[1], "alike") == 0 ? MANY : 1;
    create_foliage(species_count, varied, strcmp(arguments[1], "no-simd") == 0);
    for (int z = -CELLS / 2; z < CELLS / 2; z++)
        for (int x = -CELLS / 2; x < CELLS / 2; x++)
            add_cell(x * CELL_M, z * CELL_M, species_count);
    for (int heading = 0; heading < HEADINGS; heading++)
        aim(heading);
    printf("{");
    measure("ranges", vast_foliage_cull, rounds);
    measure("exact", vast_foliage_cull_plants, rounds);
    printf("\"bytes_a_plant\": %f, \"digest\": %u}\n", bytes / plant_count, (unsigned)(digest >> 32));
    vast_eye_destroy(eye);
    vast_foliage_destroy(foliage);
    return EXIT_SUCCESS;
}

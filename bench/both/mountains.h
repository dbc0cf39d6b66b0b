// The `land` benchmark's scene: 400 pines a hectare on the White Mountains, and a walk of a second at each of 8 places.
#ifndef BENCH_MOUNTAINS_H
#define BENCH_MOUNTAINS_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <vast/vast.h>

enum { MOUNTAIN_PLACES = 8, MOUNTAIN_FRAMES = 60, MOUNTAIN_FAR_M = 5000, SRTM_SIDE = 1201 };

typedef struct mountains {
    uint8_t srtm[SRTM_SIDE][SRTM_SIDE][2];
    vast_land *land;
    vast_loader *loader;
} mountains;

static inline double thread_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

// Zero is the middle of the SRTM tile, whose samples are 66 m by 93 m apart.
static inline double mountains_height(const mountains *m, double x_m, double z_m) {
    double column = fmin(fmax(x_m / 66 + 600, 0), SRTM_SIDE - 1.001),
           row = fmin(fmax(z_m / 93 + 600, 0), SRTM_SIDE - 1.001), height_m = 0;
    for (int corner = 0; corner < 4; corner++) {
        int i = (int)column + corner % 2, j = (int)row + corner / 2;
        const uint8_t *pair = m->srtm[j][i];
        height_m += (int16_t)(pair[0] << 8 | pair[1]) * (1 - fabs(column - i)) * (1 - fabs(row - j));
    }
    return height_m;
}

static inline vast_result mountains_tile(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)error;
    double spacing_m = ldexp(16, (int)key->level);
    for (int i = 0; i < VAST_TILE_SAMPLES; i++) {
        int64_t x = key->x * VAST_TILE_QUADS + i % VAST_TILE_SIDE - 1,
                z = key->z * VAST_TILE_QUADS + i / VAST_TILE_SIDE - 1;
        heights[i] = (float)mountains_height(user, (double)x * spacing_m, (double)z * spacing_m);
    }
    return VAST_OK;
}

static inline bool mountains_open(mountains *m, const char *hgt_file) {
    FILE *file = fopen(hgt_file, "rb");
    bool whole = file && fread(m->srtm, sizeof m->srtm, 1, file) == 1;
    if (file)
        fclose(file);
    vast_layout layout = {.struct_size = sizeof layout, .spacing_m = 16};
    vast_species pine = {.struct_size = sizeof pine, .centre.y = 9, .radius_m = 10, .lod_m = {50, 150, 400, 2000}};
    vast_scatter_rule rule = {.struct_size = sizeof rule, .key = 1, .version = 1, .per_hectare = 400};
    vast_land_desc desc = {.struct_size = sizeof desc,
                           .layout = &layout,
                           .species = &pine,
                           .species_count = 1,
                           .rules = &rule,
                           .rule_count = 1,
                           .plant_radius_m = 2000};
    vast_land_source source = {.struct_size = sizeof source, .user = m, .heights = mountains_tile};
    return whole && vast_land_create(&desc, &m->land, NULL) == VAST_OK &&
           vast_loader_create(m->land, &source, &m->loader, NULL) == VAST_OK;
}

static inline void mountains_close(mountains *m) {
    vast_loader_destroy(m->loader);
    vast_land_destroy(m->land);
}

// 2 m above the ground. Frame −1 is the arrival, which is not timed.
static inline vast_result mountains_stand(const mountains *m, int place, int frame, vast_pos *eye) {
    int east = place % 4, south = place / 4;
    vast_dvec3 at = {14000 + 3100 * east + 0.5 * frame, 0, 17000 + 9000 * south};
    vast_ground ground = {0};
    vast_result result = vast_pos_from_metres(&at, eye);
    if (result == VAST_OK)
        result = vast_loader_ground(m->loader, eye, &ground, NULL);
    return result == VAST_OK ? vast_pos_add(eye, &(vast_dvec3){0, ground.height_m + 2, 0}, eye) : result;
}

// From zero, level, with 60° upwards at 16:9 and depth from −1 to 1.
static inline void mountains_look(int place, int frame, float *view_projection) {
    const double heading = place + 0.01 * frame, near_m = 0.5, up = sqrt(3), across = up * 9 / 16,
                 stretch = (MOUNTAIN_FAR_M + near_m) / (MOUNTAIN_FAR_M - near_m), east = sin(heading),
                 north = cos(heading);
    const double rows[4][4] = {{across * north, 0, across * east, 0},
                               {0, up, 0, 0},
                               {stretch * east, 0, -stretch * north, -(stretch + 1) * near_m},
                               {east, 0, -north, 0}};
    for (int i = 0; i < 16; i++)
        view_projection[i] = (float)rows[i % 4][i / 4];
}

#endif

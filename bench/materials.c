// What a tile's maps cost, and one sample, on ground of one material and on ground where 16 meet everywhere.
#include "support/bench.h"

#include <math.h>

enum { MATERIALS = 16, SIDE = 65, SPACING_M = 32, TILE_M = SPACING_M * VAST_TILE_QUADS };

typedef struct painted_land {
    vast_land *land;
    vast_loader *loader;
    const vast_land_cell *tile;
} painted_land;

static vast_result fold_hills(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)user, (void)key, (void)error;
    const double step = 2 * M_PI / VAST_TILE_QUADS;
    for (int j = -1; j < VAST_TILE_SIDE - 1; j++)
        for (int i = -1; i < VAST_TILE_SIDE - 1; i++)
            *heights++ = (float)(200 + 60 * sin(step * i) * cos(2 * step * j) + 4 * sin(7 * step * i));
    return VAST_OK;
}

// After the first, bands of altitude and limits of slope take turns.
static bool paint(painted_land *p, size_t count, vast_error *error) {
    vast_ground_material materials[MATERIALS] = {{.struct_size = sizeof *materials}};
    for (size_t i = 1; i < count; i++)
        materials[i] = (vast_ground_material){.struct_size = sizeof *materials,
                                              .key = i,
                                              .min_altitude_m = i % 2 ? 100 + 12 * (double)i : 0,
                                              .max_altitude_m = i % 2 ? 124 + 12 * (double)i : 0,
                                              .min_slope = i % 2 ? 0 : 0.5 + 0.05 * (double)i};
    const vast_ground_desc ground = {.struct_size = sizeof ground, .materials = materials, .material_count = count};
    const vast_layout layout = {.struct_size = sizeof layout, .spacing_m = SPACING_M, .levels = 1};
    const vast_land_desc desc = {.struct_size = sizeof desc, .layout = &layout, .horizon_m = 100, .ground = &ground};
    const vast_land_source source = {.struct_size = sizeof source, .heights = fold_hills};
    TRY_VAST(vast_land_create(&desc, &p->land, error));
    TRY_VAST(vast_loader_create(p->land, &source, &p->loader, error));
    TRY_VAST(vast_land_fill(p->land, p->loader, &(vast_observer){.struct_size = sizeof(vast_observer)}, 1, error));
    p->tile = vast_land_find(p->land, &(vast_cell_key){.grid = VAST_GRID_TERRAIN});
    return p->tile || fail(error, "the tile under the observer was not loaded");
}

static void map_tile(void *user, size_t call) {
    static vast_material_mix mixes[SIDE * SIDE];
    const painted_land *p = user;
    (void)call;
    must(vast_land_maps(p->land, p->tile, &(vast_tile_maps){sizeof(vast_tile_maps), SIDE, .mixes = mixes}, NULL));
}

static void sample_ground(void *user, size_t call) {
    const painted_land *p = user;
    vast_pos pos;
    vast_ground_sample sample;
    must(vast_pos_from_metres(&(vast_dvec3){(double)(call * 37 % TILE_M), 0, (double)(call * 101 % TILE_M)}, &pos));
    must(vast_land_sample(p->land, &pos, &sample));
}

bool bench_materials(vast_error *error) {
    painted_land lands[2] = {0};
    const bool ok = paint(&lands[0], 1, error) && paint(&lands[1], MATERIALS, error);
    if (ok) {
        method maps[] = {{map_tile, &lands[0], 0}, {map_tile, &lands[1], 0}}, sample = {sample_ground, &lands[1], 0};
        race_warm(maps, COUNT_OF(maps), 15, 8);
        race_warm(&sample, 1, 15, 4096);
        report("even_map_us", 1e6 * maps[0].seconds);
        report("mixed_map_us", 1e6 * maps[1].seconds);
        report("sample_ns", 1e9 * sample.seconds);
    }
    for (size_t i = 0; i < COUNT_OF(lands); i++) {
        vast_loader_destroy(lands[i].loader);
        vast_land_destroy(lands[i].land);
    }
    return ok;
}

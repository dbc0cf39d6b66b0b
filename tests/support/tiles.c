#include "support/tiles.h"

enum { TILES = TOPS_X * TOPS_Z * ((1 << 2 * TILE_LEVELS) - 1) / 3, SAMPLES_X = TOPS_X * TOP_SAMPLES, RELIEF_M = 12 };

bool rough_tile_key(size_t number, vast_cell_key *key) {
    for (uint32_t down = 0; down < TILE_LEVELS; down++) {
        size_t columns = (size_t)TOPS_X << down, rows = (size_t)TOPS_Z << down;
        *key = (vast_cell_key){.level = TILE_LEVELS - 1 - down,
                               .x = (int64_t)(number % columns),
                               .z = (int64_t)(number / columns) - (int64_t)rows / 2};
        if (number < columns * rows)
            return true;
        number -= columns * rows;
    }
    return false;
}

// Hills, and on them a metre of noise, so that each level differs much from the next.
static float height_at(int64_t column, int64_t row) {
    column = (column + SAMPLES_X) % SAMPLES_X;
    uint32_t bits = (uint32_t)(column * 7919 + row * 104729) * 0x9e3779b1u;
    bits = (bits ^ bits >> 15) * 0x85ebca6bu;
    double across = (double)labs((long)column % 160 - 80) / 40 - 1,
           along = (double)labs(labs((long)row) % 110 - 55) / 55;
    return (float)((RELIEF_M - 1) * across * along + (bits >> 8) * 0x1p-24);
}

const float *rough_tile_heights(const vast_cell_key *key) {
    static float heights[TILES][VAST_TILE_SAMPLES];
    static bool made[TILES];
    uint32_t down = TILE_LEVELS - 1 - key->level;
    int64_t number =
        TOPS_X * TOPS_Z * ((1 << 2 * down) - 1) / 3 + (key->z + (TOPS_Z << down) / 2) * (TOPS_X << down) + key->x;
    for (int i = 0; !made[number] && i < VAST_TILE_SAMPLES; i++)
        heights[number][i] = height_at((key->x * VAST_TILE_QUADS + i % VAST_TILE_SIDE - 1) * (1 << key->level),
                                       (key->z * VAST_TILE_QUADS + i / VAST_TILE_SIDE - 1) * (1 << key->level));
    made[number] = true;
    return heights[number];
}

rough_tiles rough_tiles_create(bool ring, double split, double missing) {
    rough_tiles t = {
        .surface = {sizeof(vast_surface), parse_pos("1e26,3au,-1e26"), ring * SAMPLES_X * TILE_SPACING_M / (2 * M_PI)}};
    vast_terrain_desc desc = {.struct_size = sizeof desc,
                              .origin = t.surface.origin,
                              .spacing_m = TILE_SPACING_M,
                              .levels = TILE_LEVELS,
                              .split = split,
                              .ring_radius_m = t.surface.ring_radius_m};
    assert_ok(vast_terrain_create(&desc, &t.terrain, NULL));
    assert_ok(vast_terrain_eye_create(t.terrain, &t.eye, NULL));
    vast_cell_key key;
    for (size_t i = 0; rough_tile_key(i, &key); i++)
        if (key.level == TILE_LEVELS - 1 || random_between(0, 1) >= missing)
            assert_ok(vast_terrain_add(t.terrain, &key, rough_tile_heights(&key), NULL, NULL));
    return t;
}

void rough_tiles_destroy(rough_tiles *t) {
    vast_terrain_eye_destroy(t->eye);
    vast_terrain_destroy(t->terrain);
}

vast_dvec3 rough_tiles_random_point(double height_m) {
    double x = random_between(0, SAMPLES_X), y = random_between(0, height_m),
           z = random_between(-TOP_SAMPLES, TOP_SAMPLES);
    return (vast_dvec3){x * TILE_SPACING_M, RELIEF_M + y, z * TILE_SPACING_M};
}

vast_camera rough_tiles_camera(rough_tiles *t, vast_dvec3 flat_m) {
    vast_pos flat = moved((vast_pos){0}, flat_m.x, flat_m.y, flat_m.z);
    t->origin = (vast_origin){.units_per_m = 1};
    assert_ok(vast_surface_place(&t->surface, &flat, &t->origin.pos, NULL));
    return (vast_camera){.struct_size = sizeof(vast_camera), .origin = &t->origin};
}

vast_tile_draws rough_tiles_select(rough_tiles *t, vast_dvec3 flat_m) {
    vast_camera camera = rough_tiles_camera(t, flat_m);
    vast_tile_draws draws;
    assert_ok(vast_terrain_eye_select(t->eye, &camera, &draws, NULL));
    return draws;
}

void rough_tiles_morph(const rough_tiles *t, const vast_tile_draw *anchor, const vast_tile_draw *draw,
                       vast_tile_vertex *out) {
    static vast_morph_vertex vertices[VAST_TILE_VERTICES];
    assert_ok(vast_terrain_vertices(t->terrain, &draw->key, vertices, NULL));
    vast_terrain_morph(t->terrain, anchor, draw, vertices, out);
}

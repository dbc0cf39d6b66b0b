#include "game/country.h"

#include <math.h>

enum { SPACING_M = 4, CAMP_RADIUS_M = 12, ROAD_HALF_WIDTH_M = 6 };
enum { ROWS = 4, CAMPS_APART_M = 473 * 256 };

static double corner(double x, double z) {
    const int64_t at[2] = {(int64_t)x, (int64_t)z};
    return (double)(vast_hash(COUNTRY_ID, at, sizeof at) >> 11) * 0x1p-53;
}

static double blend(double a, double b, double share) {
    return a + (b - a) * share * share * (3 - 2 * share);
}

// Value noise from 0 to 1. It has no sine in it, so every machine gets the same bits.
static double noise(double x, double z) {
    const double u = floor(x), v = floor(z);
    return blend(blend(corner(u, v), corner(u + 1, v), x - u), blend(corner(u, v + 1), corner(u + 1, v + 1), x - u),
                 z - v);
}

static vast_result hills(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)user, (void)error;
    const double step_m = ldexp(SPACING_M, (int)key->level);
    for (int64_t j = -1; j <= VAST_TILE_QUADS + 1; j++)
        for (int64_t i = -1; i <= VAST_TILE_QUADS + 1; i++) {
            const double x = (double)(key->x * VAST_TILE_QUADS + i) * step_m,
                         z = (double)(key->z * VAST_TILE_QUADS + j) * step_m;
            *heights++ = (float)(100 + 24 * noise(x / 200, z / 200) + 3 * noise(x / 36, z / 36));
        }
    return VAST_OK;
}

const vast_land_source COUNTRY_HILLS = {.struct_size = sizeof COUNTRY_HILLS, .heights = hills};

vast_pos country_camp(size_t camp) {
    const size_t column = camp % ROWS, row = camp / ROWS;
    vast_pos pos;
    vast_pos_from_metres(&(vast_dvec3){128 + CAMPS_APART_M * (double)column, 0, 128 + CAMPS_APART_M * (double)row},
                         &pos);
    return pos;
}

const vast_land_desc *country_land(void) {
    static vast_land_shape clearings[CAMP_COUNT + ROWS];
    static const vast_land_point road[] = {{-CAMPS_APART_M, 0}, {ROWS * CAMPS_APART_M, 0}};
    for (size_t i = 0; i < CAMP_COUNT; i++)
        clearings[i] = (vast_land_shape){.struct_size = sizeof *clearings,
                                         .key = i + 1,
                                         .effects = VAST_EFFECT_PLANTS,
                                         .anchor = country_camp(i),
                                         .radius_m = CAMP_RADIUS_M};
    for (size_t row = 0; row < ROWS; row++)
        clearings[CAMP_COUNT + row] = (vast_land_shape){.struct_size = sizeof *clearings,
                                                        .key = CAMP_COUNT + row + 1,
                                                        .outline = VAST_OUTLINE_STROKE,
                                                        .effects = VAST_EFFECT_PLANTS,
                                                        .anchor = country_camp(row * ROWS),
                                                        .points = road,
                                                        .point_count = 2,
                                                        .radius_m = ROAD_HALF_WIDTH_M};
    static const vast_ground_desc ground = {
        .struct_size = sizeof ground, .shapes = clearings, .shape_count = CAMP_COUNT + ROWS};
    static const vast_layout layout = {.struct_size = sizeof layout, .spacing_m = SPACING_M};
    static const vast_species pine = {.struct_size = sizeof pine,
                                      .radius_m = 12,
                                      .shape = {.kind = VAST_SHAPE_CAPSULE, .radius_m = 0.35f, .b.y = 10}};
    static const vast_scatter_rule pines = {.struct_size = sizeof pines,
                                            .key = 1,
                                            .version = VAST_SCATTER_VERSION,
                                            .per_hectare = 160,
                                            .spacing_m = 4,
                                            .clump_m = 32,
                                            .bare_share = 0.3};
    static const vast_land_desc land = {.struct_size = sizeof land,
                                        .layout = &layout,
                                        .species = &pine,
                                        .species_count = 1,
                                        .rules = &pines,
                                        .rule_count = 1,
                                        .ground = &ground};
    return &land;
}

#include "render/land/tile_water.h"
#include "base/memory.h"
#include "base/number.h"

// As in shaders/pass.glsl.
#define CLEAR_WATER_M 6
#define SHORE_M 3

enum { QUADS = VAST_TILE_QUADS, ROW = QUADS + 1, BLOCKS_A_SIDE = 4, BLOCK_QUADS = QUADS / BLOCKS_A_SIDE };

static float ground_at(const vast_land_cell *tile, int x, int z) {
    return tile->heights[(z + 1) * VAST_TILE_SIDE + x + 1];
}

// However a vertex morphs, it is never lower than this.
static float lowest_around(const vast_land_cell *tile, int x, int z) {
    float lowest_m = INFINITY;
    for (int j = z - 1; j <= z + 1; j++)
        for (int i = x - 1; i <= x + 1; i++)
            lowest_m = ground_at(tile, i, j) < lowest_m ? ground_at(tile, i, j) : lowest_m;
    return lowest_m;
}

static bool has_shore(const vast_land_cell *tile, const float *levels_m) {
    for (int i = 0; i < VAST_TILE_VERTICES; i++)
        if (!isnan(levels_m[i]) && levels_m[i] + SHORE_M > lowest_around(tile, i % ROW, i / ROW))
            return true;
    return false;
}

// NaN if no neighbour is wet.
static float level_beside(const tile_water *water, int x, int z) {
    float level_m = NAN;
    for (int j = z ? z - 1 : 0; j <= z + 1 && j < ROW; j++)
        for (int i = x ? x - 1 : 0; i <= x + 1 && i < ROW; i++)
            if (water->vertices[j * ROW + i].is_wet > 0)
                level_m = fmaxf(level_m, water->vertices[j * ROW + i].level_m);
    return level_m;
}

static void note_vertices(tile_water *water, const vast_land_cell *tile, const float *levels_m, const float *lowest_m) {
    for (int i = 0; i < VAST_TILE_VERTICES; i++)
        water->vertices[i] = (water_vertex){levels_m[i], levels_m[i] > lowest_m[i]};
    for (int i = 0; i < VAST_TILE_VERTICES; i++) {
        water_vertex *vertex = &water->vertices[i];
        if (vertex->is_wet > 0) {
            water->deepest_m = fmaxf(water->deepest_m, vertex->level_m - lowest_m[i]);
            continue;
        }
        // Where the sea would stand under a lake's bank, the shore is the lake's.
        vertex->level_m = fmaxf(vertex->level_m, level_beside(water, i % ROW, i / ROW));
        if (isnan(vertex->level_m))
            vertex->level_m = ground_at(tile, i % ROW, i / ROW) - SHORE_M;
    }
}

static void note_block(tile_water *water, const vast_land_cell *tile, const float *lowest_m, int block) {
    const int first_x = block % BLOCKS_A_SIDE * BLOCK_QUADS, first_z = block / BLOCKS_A_SIDE * BLOCK_QUADS;
    float low_level_m = INFINITY, high_level_m = -INFINITY, lowest_dry_m = INFINITY, highest_m = -INFINITY;
    for (int z = first_z; z <= first_z + BLOCK_QUADS; z++)
        for (int x = first_x; x <= first_x + BLOCK_QUADS; x++) {
            const water_vertex *vertex = &water->vertices[z * ROW + x];
            highest_m = fmaxf(highest_m, ground_at(tile, x, z));
            if (vertex->is_wet > 0) {
                low_level_m = fminf(low_level_m, vertex->level_m);
                high_level_m = fmaxf(high_level_m, vertex->level_m);
            } else {
                lowest_dry_m = fminf(lowest_dry_m, lowest_m[z * ROW + x]);
            }
        }
    if (low_level_m > high_level_m)
        return;
    const bool is_level = low_level_m == high_level_m && lowest_dry_m >= high_level_m;
    water->block_levels_m[block] = high_level_m;
    water->wet_blocks |= (uint16_t)(1 << block);
    water->level_blocks |= (uint16_t)(is_level << block);
    water->deep_blocks |= (uint16_t)((is_level && highest_m <= high_level_m - CLEAR_WATER_M) << block);
}

// Water is drawn with no depth of its own, so within a tile only the ground can hide one lake behind another.
static bool has_one_level(const tile_water *water) {
    float level_m = NAN;
    for (int block = 0; block < VAST_TILE_BLOCKS; block++) {
        if (!(water->wet_blocks >> block & 1))
            continue;
        if (!isnan(level_m) && level_m != water->block_levels_m[block])
            return false;
        level_m = water->block_levels_m[block];
    }
    return true;
}

bool tile_water_note(const vast_land *land, const vast_land_cell *tile, tile_water **out, vast_error *error) {
    float levels_m[VAST_TILE_VERTICES], lowest_m[VAST_TILE_VERTICES];
    *out = NULL;
    TRY_VAST(vast_land_maps(land, tile, &(vast_tile_maps){sizeof(vast_tile_maps), .water_m = levels_m}, error));
    if (!has_shore(tile, levels_m))
        return true;
    tile_water *water = *out = allocate(1, sizeof *water);
    for (int i = 0; i < VAST_TILE_VERTICES; i++)
        lowest_m[i] = lowest_around(tile, i % ROW, i / ROW);
    note_vertices(water, tile, levels_m, lowest_m);
    for (int block = 0; block < VAST_TILE_BLOCKS; block++)
        note_block(water, tile, lowest_m, block);
    if (!has_one_level(water))
        water->deep_blocks = 0;
    return true;
}

water_vertex tile_water_vertex(const tile_water *water, int vertex, float ground_m) {
    return water ? water->vertices[vertex] : (water_vertex){ground_m - SHORE_M, 0};
}

double tile_water_level(const tile_water *water, float column, float row) {
    if (!water)
        return -INFINITY;
    const int x = (int)fminf(column, QUADS - 1), z = (int)fminf(row, QUADS - 1);
    const water_vertex *near = &water->vertices[z * ROW + x], *far = near + ROW;
    const double across = column - (float)x;
    return mix(mix(near[0].level_m, near[1].level_m, across), mix(far[0].level_m, far[1].level_m, across),
               row - (float)z);
}

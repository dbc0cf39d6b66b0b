#include "scenes/runner/sites.h"
#include "render/shapes.h"
#include "scenes/runner/valley.h"

bool valley_is_wooded(uint64_t seed, double x, double z, double height) {
    return valley_noise(seed + 20, x, z, 128) + smoothstep(6, 35, height) > 0.45 && height < TREE_LINE_M;
}

uint64_t tile_luck(uint64_t seed, int column, int row) {
    return vast_hash(seed, (int[]){column, row}, sizeof(int[2]));
}

// False if it stays empty.
static bool fill_site(uint64_t seed, int column, int row, uint64_t *luck, site *s) {
    s->place.x = random_float(luck, 0, VALLEY_TILE_M);
    s->place.z = random_float(luck, 0, VALLEY_TILE_M);
    const double x = (double)column * VALLEY_TILE_M + s->place.x, z = (double)row * VALLEY_TILE_M + s->place.z,
                 height = valley_height(seed, x, z), chance = random_float(luck, 0, 1);
    const bool flies = chance < 0.0022 && fabs(valley_off_river(x, z)) > 45 && height < 30;
    s->place.y = (float)fmax(height, 0) + (flies ? random_float(luck, 25, 70) : 0);
    s->size = flies ? 1 : random_float(luck, 0.75, 1.25);
    s->yaw = random_float(luck, 0, 2 * M_PI);
    if (flies) {
        s->kind = SITE_BALLOON;
    } else if (height < SHORE_M) {
        s->kind = SITE_SAILBOAT;
        return height < -2 && chance < 0.02;
    } else if (valley_is_wooded(seed, x, z, height) && chance < 0.6) {
        s->kind = height > random_float(luck, 4, 30) ? SITE_FIR : SITE_BROADLEAF;
    } else if (height < 12 && chance < 0.025) {
        s->kind = SITE_FARMHOUSE;
        return true;
    } else if (height < 30 && chance < 0.11) {
        s->kind = SITE_BROADLEAF;
    } else {
        return false;
    }
    s->luck = *luck;
    random_float(luck, 0, 1);
    return true;
}

size_t tile_sites(uint64_t seed, int column, int row, site sites[MOST_SITES]) {
    const int squares = VALLEY_TILE_M / VALLEY_FACET_M;
    uint64_t luck = tile_luck(seed, column, row);
    for (int i = 0; i < 4 * squares * squares; i++)
        random_float(&luck, 0, 1);
    size_t count = 0;
    for (int i = 0; i < MOST_SITES; i++)
        count += fill_site(seed, column, row, &luck, &sites[count]);
    return count;
}

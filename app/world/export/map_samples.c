#include "world/export/map_samples.h"
#include "base/number.h"

#include <string.h>

// Plants are counted over about this far, so that the map shows stands and not single trees.
#define SMOOTHING_M 3

static relief_point *point_at(const relief *map, int x, int y) {
    return &map->points[(size_t)y * (size_t)map->width + (size_t)x];
}

// The first pixel whose middle is at or past this many metres into the area.
static int pixel_from(const relief *map, double into_m, int count) {
    return (int)clamp(ceil(into_m / map->step_m - 0.5), 0, count);
}

static relief_point blend(relief_point a, relief_point b, double share) {
    return (relief_point){(float)mix(a.height_m, b.height_m, share), (float)mix(a.east, b.east, share),
                          (float)mix(a.south, b.south, share), (float)mix(a.per_hectare, b.per_hectare, share)};
}

static bool read_tile(const exporting *e, const vast_land_cell *tile, relief_point *corners, vast_error *error) {
    vast_tile_vertex vertices[VAST_TILE_VERTICES];
    vast_tile_vertices(tile->heights, tile->spacing_m, vertices);
    for (int i = 0; i < VAST_TILE_VERTICES; i++) {
        vast_vec3 normal = vertices[i].normal;
        corners[i] = (relief_point){vertices[i].pos.y, -normal.x / normal.y, -normal.z / normal.y, 0};
    }
    for (size_t rule = 0; rule < e->info->rule_count; rule++) {
        float shares[VAST_TILE_VERTICES];
        TRY_VAST(vast_land_cover(e->ground.land, tile, rule, shares, error));
        for (int i = 0; i < VAST_TILE_VERTICES; i++)
            corners[i].per_hectare += shares[i] * (float)e->info->rules[rule].per_hectare;
    }
    return true;
}

static void sample_tile(const relief *map, const exporting *e, const vast_land_cell *tile,
                        const relief_point *corners) {
    enum { ROW = VAST_TILE_QUADS + 1 };
    double tile_m = tile->spacing_m * VAST_TILE_QUADS,
           west = e->info->layout->corner_x_m + (double)tile->key.x * tile_m - e->area.west,
           north = e->info->layout->corner_z_m + (double)tile->key.z * tile_m - e->area.north;
    for (int y = pixel_from(map, north, map->height); y < pixel_from(map, north + tile_m, map->height); y++)
        for (int x = pixel_from(map, west, map->width); x < pixel_from(map, west + tile_m, map->width); x++) {
            double u = ((x + 0.5) * map->step_m - west) / tile->spacing_m,
                   v = ((y + 0.5) * map->step_m - north) / tile->spacing_m;
            int i = (int)clamp(u, 0, VAST_TILE_QUADS - 1), j = (int)clamp(v, 0, VAST_TILE_QUADS - 1);
            const relief_point *c = &corners[j * ROW + i];
            *point_at(map, x, y) = blend(blend(c[0], c[1], u - i), blend(c[ROW], c[ROW + 1], u - i), v - j);
        }
}

static bool sample_ground(const relief *map, const exporting *e, vast_error *error) {
    enum { MOST_TILES = 1 << 20 };
    vast_cell_key key = {.grid = VAST_GRID_TERRAIN};
    vast_cell_range tiles;
    while (ldexp(e->info->layout->spacing_m, (int)key.level + 1) <= map->step_m &&
           export_tiles(e, key.level + 1, &tiles))
        key.level++;
    export_tiles(e, key.level, &tiles);
    // Only level ground without end can have so many.
    if ((double)(tiles.max[0] - tiles.min[0] + 1) * (double)(tiles.max[2] - tiles.min[2] + 1) > MOST_TILES)
        return true;
    for (key.z = tiles.min[2]; key.z <= tiles.max[2]; key.z++)
        for (key.x = tiles.min[0]; key.x <= tiles.max[0]; key.x++) {
            vast_land_cell *tile;
            relief_point corners[VAST_TILE_VERTICES];
            TRY_VAST(vast_loader_load(e->ground.loader, &key, &tile, error));
            bool ok = read_tile(e, tile, corners, error);
            if (ok)
                sample_tile(map, e, tile, corners);
            vast_land_discard(e->ground.land, tile);
            TRY(ok);
        }
    return true;
}

static bool count_placed(const relief *map, const exporting *e, float *counts, vast_error *error) {
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(e->pack, &count);
    double cell_m = e->info->layout->cell_m;
    for (const vast_pack_entry *cell = entries; cell < entries + count; cell++) {
        vast_placed placed = {0};
        if (export_wants_cell(e, &cell->key, 0))
            TRY_VAST(e->ground.source.placed(e->ground.source.user, &cell->key, &placed, error));
        for (const vast_placement *p = placed.plants; placed.count && p < placed.plants + placed.count; p++) {
            double x = ((double)cell->key.x * cell_m + p->pos.x - e->area.west) / map->step_m,
                   y = ((double)cell->key.z * cell_m + p->pos.z - e->area.north) / map->step_m;
            if (x >= 0 && y >= 0 && x < map->width && y < map->height)
                counts[(size_t)y * (size_t)map->width + (size_t)x]++;
        }
    }
    return true;
}

// The mean of each value and its neighbours within `reach`.
static void smooth_line(float *line, int count, size_t stride, int reach, double *sums) {
    for (int i = 0; i < count; i++)
        sums[i + 1] = sums[i] + line[(size_t)i * stride];
    for (int i = 0; i < count; i++) {
        int from = i > reach ? i - reach : 0, to = i + reach < count ? i + reach + 1 : count;
        line[(size_t)i * stride] = (float)((sums[to] - sums[from]) / (to - from));
    }
}

static bool sample_placed(const relief *map, const exporting *e, vast_error *error) {
    enum { PASSES = 3 };
    size_t width = (size_t)map->width, height = (size_t)map->height;
    float *counts = allocate(width * height, sizeof *counts);
    double *sums = allocate(width + height + 1, sizeof *sums);
    bool ok = count_placed(map, e, counts, error);
    int reach = (int)clamp(round(SMOOTHING_M / map->step_m), 1, map->width + map->height);
    for (int pass = 0; pass < PASSES; pass++) {
        for (size_t y = 0; y < height; y++)
            smooth_line(counts + y * width, map->width, 1, reach, sums);
        for (size_t x = 0; x < width; x++)
            smooth_line(counts + x, map->height, width, reach, sums);
    }
    for (size_t i = 0; i < width * height; i++)
        map->points[i].per_hectare += counts[i] * (float)(1e4 / (map->step_m * map->step_m));
    free(counts);
    free(sums);
    return ok;
}

bool relief_take(relief *map, const exporting *e, int pixels, vast_error *error) {
    double width_m = e->area.east - e->area.west, length_m = e->area.south - e->area.north;
    map->step_m = fmax(fmax(width_m, length_m), 1) / pixels;
    map->width = (int)fmax(round(width_m / map->step_m), 1);
    map->height = (int)fmax(round(length_m / map->step_m), 1);
    map->points = allocate((size_t)map->width * (size_t)map->height, sizeof *map->points);
    for (size_t i = 0; i < (size_t)map->width * (size_t)map->height; i++)
        map->points[i].height_m = NAN;
    return sample_ground(map, e, error) && sample_placed(map, e, error);
}

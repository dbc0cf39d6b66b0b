#include "world/export/map_samples.h"
#include "base/number.h"
#include "world/export/tiles.h"

#include <string.h>
#include <vast/land/changes.h>
#include <vast/land/ground.h>

// Plants are counted over about this far, so that the map shows stands and not single trees.
#define SMOOTHING_M 3
// Water this deep is half as dark as it gets.
#define HALF_DARK_M 4

enum { ROW = VAST_TILE_QUADS + 1, FINEST_SIDE = 1025, MOST_TILES = 1 << 20 };

typedef struct sampling {
    relief *map;
    const exporting *e;
    bool density, has_water;
    relief_point corners[VAST_TILE_VERTICES];
    size_t side; // Of the two below.
    ARRAY(vast_material_mix) mixes;
    ARRAY(float) water_m;
} sampling;

// The four points of a square grid that are round a place, and its share of each.
typedef struct stencil {
    size_t at[4];
    double shares[4];
} stencil;

// `u` and `v` go from 0 to 1 across the grid.
static stencil stencil_at(double u, double v, size_t side) {
    double last = (double)side - 1;
    size_t i = (size_t)clamp(u * last, 0, last - 1), j = (size_t)clamp(v * last, 0, last - 1), first = j * side + i;
    double s = clamp(u * last - (double)i, 0, 1), t = clamp(v * last - (double)j, 0, 1);
    return (stencil){{first, first + 1, first + side, first + side + 1},
                     {(1 - s) * (1 - t), s * (1 - t), (1 - s) * t, s * t}};
}

// The first pixel whose middle is at or past this many metres into the area.
static int pixel_from(const relief *map, double into_m, int count) {
    return (int)clamp(ceil(into_m / map->step_m - 0.5), 0, count);
}

static bool read_corners(sampling *s, const vast_land_cell *tile, vast_error *error) {
    const vast_pack_info *info = s->e->info;
    vast_tile_vertex vertices[VAST_TILE_VERTICES];
    vast_tile_vertices(tile->heights, tile->spacing_m, vertices);
    for (int i = 0; i < VAST_TILE_VERTICES; i++) {
        vast_vec3 normal = vertices[i].normal;
        s->corners[i] =
            (relief_point){.height_m = vertices[i].pos.y, .east = -normal.x / normal.y, .south = -normal.z / normal.y};
    }
    for (size_t rule = 0; s->density && rule < info->rule_count; rule++) {
        float shares[VAST_TILE_VERTICES];
        if (info->species[info->rules[rule].species].is_prop)
            continue;
        TRY_VAST(vast_land_cover(s->e->ground.land, tile, rule, shares, error));
        for (int i = 0; i < VAST_TILE_VERTICES; i++)
            s->corners[i].per_hectare += shares[i] * (float)info->rules[rule].per_hectare;
    }
    return true;
}

static bool read_maps(sampling *s, const vast_land_cell *tile, vast_error *error) {
    s->side = (size_t)clamp(ceil(tile->spacing_m * VAST_TILE_QUADS / s->map->step_m) + 1, ROW, FINEST_SIDE);
    s->mixes.count = s->e->info->ground->material_count ? s->side * s->side : 0;
    s->water_m.count = s->has_water ? s->side * s->side : 0;
    RESERVE(s->mixes, s->mixes.count);
    RESERVE(s->water_m, s->water_m.count);
    const vast_tile_maps maps = {.struct_size = sizeof maps,
                                 .side = s->side,
                                 .mixes = s->mixes.count ? s->mixes.items : NULL,
                                 .water_m = s->water_m.count ? s->water_m.items : NULL};
    return (!maps.mixes && !maps.water_m) || vast_land_maps(s->e->ground.land, tile, &maps, error) == VAST_OK;
}

static relief_point blend_corners(const sampling *s, const stencil *round) {
    relief_point point = {0};
    double height_m = 0;
    for (int k = 0; k < 4; k++) {
        const relief_point *corner = &s->corners[round->at[k]];
        float share = (float)round->shares[k];
        height_m += round->shares[k] * corner->height_m;
        point.east += share * corner->east;
        point.south += share * corner->south;
        point.per_hectare += share * corner->per_hectare;
    }
    point.height_m = (float)height_m;
    return point;
}

static void paint(const sampling *s, const stencil *round, relief_point *point) {
    double sums[4] = {0};
    for (int k = 0; k < 4; k++) {
        const vast_material_mix *mix = &s->mixes.items[round->at[k]];
        for (size_t i = 0; i < COUNT_OF(mix->materials); i++) {
            double share = round->shares[k] * mix->weights[i] / UINT8_MAX;
            if (mix->materials[i] >= VAST_MAX_MATERIALS)
                continue;
            s->map->has_material[mix->materials[i]] |= share > 0.1;
            for (int c = 0; c < 4; c++)
                sums[c] += share * (c < 3 ? s->map->material_colours[mix->materials[i]][c] : UINT8_MAX);
        }
    }
    for (int c = 0; c < 4; c++)
        point->paint[c] = (uint8_t)fmin(sums[c] + 0.5, UINT8_MAX);
}

static void flood(const sampling *s, const stencil *round, relief_point *point) {
    double wet = 0, depths_m = 0;
    for (int k = 0; k < 4; k++) {
        double depth_m = (double)s->water_m.items[round->at[k]] - point->height_m;
        if (isnan(depth_m))
            continue;
        // The shore is as smooth as the ground's slope allows.
        double pixel_rise_m = hypotf(point->east, point->south) * s->map->step_m;
        double share =
            round->shares[k] * (pixel_rise_m > 1e-4 ? clamp(depth_m / pixel_rise_m + 0.5, 0, 1) : depth_m > 1e-4);
        wet += share;
        depths_m += share * fmax(depth_m, 0);
    }
    if (wet <= 0)
        return;
    point->wet = (uint8_t)lround(UINT8_MAX * fmin(wet, 1));
    point->deep = (uint8_t)lround(UINT8_MAX * depths_m / (depths_m + HALF_DARK_M * wet));
    s->map->has_water |= wet > 0.1;
}

static bool sample_tile(void *user, const area_tile *tile, vast_error *error) {
    sampling *s = user;
    relief *map = s->map;
    double tile_m = tile->spacing_m * VAST_TILE_QUADS, west = tile->west_m - s->e->area.west,
           north = tile->north_m - s->e->area.north;
    int left = pixel_from(map, west, map->width), right = pixel_from(map, west + tile_m, map->width),
        top = pixel_from(map, north, map->height), bottom = pixel_from(map, north + tile_m, map->height);
    if (left == right || top == bottom)
        return true;
    vast_land_cell *cell;
    TRY_VAST(vast_loader_load(s->e->ground.loader, &tile->key, &cell, error));
    bool ok = read_corners(s, cell, error) && read_maps(s, cell, error);
    vast_land_discard(s->e->ground.land, cell);
    for (int y = top; ok && y < bottom; y++)
        for (int x = left; x < right; x++) {
            double u = ((x + 0.5) * map->step_m - west) / tile_m, v = ((y + 0.5) * map->step_m - north) / tile_m;
            const stencil coarse = stencil_at(u, v, ROW), fine = stencil_at(u, v, s->side);
            relief_point point = blend_corners(s, &coarse);
            if (s->mixes.count)
                paint(s, &fine, &point);
            if (s->water_m.count)
                flood(s, &fine, &point);
            map->points[(size_t)y * (size_t)map->width + (size_t)x] = point;
        }
    return ok;
}

static bool may_have_water(const exporting *e) {
    size_t cursor = 0;
    for (const vast_land_shape *shape; (shape = vast_land_next_shape(e->ground.land, &cursor));)
        if (shape->effects & VAST_EFFECT_WATER)
            return true;
    return e->info->ground->has_sea;
}

static bool read_colours(relief *map, const exporting *e, vast_error *error) {
    for (size_t i = 0; i < e->info->ground->material_count; i++) {
        const vast_material_look *look;
        vast_result result = vast_pack_material(e->pack, i, &look, error);
        TRY(result == VAST_OK || result == VAST_ERR_NOT_FOUND);
        memcpy(map->material_colours[i], result == VAST_OK ? look->colour : (uint8_t[]){128, 128, 128}, 3);
    }
    return true;
}

bool relief_sample(relief *map, const exporting *e, bool density, vast_error *error) {
    // Only level ground without end can have so many.
    if (tiles_count(e, tiles_level_for(e, map->step_m)) > MOST_TILES)
        return true;
    sampling *s = allocate(1, sizeof *s);
    *s = (sampling){.map = map, .e = e, .density = density, .has_water = may_have_water(e)};
    bool ok = read_colours(map, e, error) && tiles_each(e, map->step_m, sample_tile, s, error);
    free(s->mixes.items);
    free(s->water_m.items);
    free(s);
    return ok;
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

void relief_add_counts(const relief *map, float *counts) {
    enum { PASSES = 3 };
    size_t width = (size_t)map->width, height = (size_t)map->height;
    double *sums = allocate(width + height + 1, sizeof *sums);
    int reach = (int)clamp(round(SMOOTHING_M / map->step_m), 1, map->width + map->height);
    for (int pass = 0; pass < PASSES; pass++) {
        for (size_t y = 0; y < height; y++)
            smooth_line(counts + y * width, map->width, 1, reach, sums);
        for (size_t x = 0; x < width; x++)
            smooth_line(counts + x, map->height, width, reach, sums);
    }
    for (size_t i = 0; i < width * height; i++)
        map->points[i].per_hectare += counts[i] * (float)(1e4 / (map->step_m * map->step_m));
    free(sums);
}

relief relief_create(const exporting *e, int pixels) {
    double width_m = e->area.east - e->area.west, length_m = e->area.south - e->area.north;
    relief map = {.step_m = fmax(fmax(width_m, length_m), 1) / pixels};
    map.width = (int)fmax(round(width_m / map.step_m), 1);
    map.height = (int)fmax(round(length_m / map.step_m), 1);
    map.points = allocate((size_t)map.width * (size_t)map.height, sizeof *map.points);
    for (size_t i = 0; i < (size_t)map.width * (size_t)map.height; i++)
        map.points[i].height_m = NAN;
    return map;
}

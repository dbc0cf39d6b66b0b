// What shapes cost a cell as it loads, how soon a new one is in the land, and how little of a bake it takes.
#include "base/number.h"
#include "platform/threads.h"
#include "support/bench.h"
#include "support/shape_bake.h"

#include <stdio.h>

// A world of 100 km each way, sampled like the White Mountains, with a quiet square in the middle that no shape of the
// crowd touches. The cells that are timed lie in that. They are more than a loader remembers anything of.
enum { CELL_M = 256, SPACING_M = 32, WORLD_M = 100000, QUIET_M = 9000, CROWD = 100000, UNDER = 20 };
enum { CELLS_A_SIDE = 16, CELLS = CELLS_A_SIDE * CELLS_A_SIDE };
enum { MOST_POINTS = 6, CHANGES = 15 };

typedef struct shape_list {
    vast_land_shape *shapes;
    vast_land_point (*points)[MOST_POINTS];
    size_t count;
    uint64_t luck;
} shape_list;

typedef struct shaped_land {
    vast_land *land;
    vast_loader *loader;
    uint32_t grid; // Of the cells that are timed.
    size_t loads, plants;
} shaped_land;

// The source only decodes a tile, as a pack's does after it has read and unpacked one. So it hides little of a ratio.
static unsigned char hills[VAST_TILE_BYTES];

static void encode_hills(void) {
    float heights[VAST_TILE_SAMPLES], *next = heights;
    for (int j = -1; j < VAST_TILE_SIDE - 1; j++)
        for (int i = -1; i < VAST_TILE_SIDE - 1; i++)
            *next++ = (float)(200 + 25 * sin(2 * M_PI * i / VAST_TILE_QUADS) * cos(4 * M_PI * j / VAST_TILE_QUADS));
    vast_tile_encode(heights, hills);
}

static vast_result decode_hills(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)user, (void)key;
    return vast_tile_decode(hills, sizeof hills, heights, error);
}

static const vast_land_source source = {.struct_size = sizeof source, .heights = decode_hills};

// Of each ten, five are pads, two are roads, and the others a thinned stand, a mound and a yard.
static void add_shape(shape_list *list, double x_m, double z_m, double size_m) {
    const size_t kind = list->count % 10;
    vast_land_point *points = list->points[list->count];
    vast_land_shape *shape = &list->shapes[list->count];
    *shape = (vast_land_shape){.struct_size = sizeof *shape,
                               .key = list->count++,
                               .points = points,
                               .radius_m = size_m,
                               .falloff_m = 6,
                               .level_m = 200,
                               .raise_m = 2,
                               .plant_share = kind == 7 ? 0.7 : 0};
    must(vast_pos_from_metres(&(vast_dvec3){x_m, 0, z_m}, &shape->anchor));
    shape->effects = kind < 5    ? VAST_EFFECT_LEVEL | VAST_EFFECT_PLANTS
                     : kind < 7  ? VAST_EFFECT_GRADE | VAST_EFFECT_PLANTS | VAST_EFFECT_MATERIAL
                     : kind == 7 ? VAST_EFFECT_PLANTS
                     : kind == 8 ? VAST_EFFECT_RAISE
                                 : VAST_EFFECT_MATERIAL;
    if (kind == 0 || kind == 8)
        return;
    const bool is_road = shape->effects & VAST_EFFECT_GRADE;
    const double turn = random_range(&list->luck, 0, 2 * M_PI);
    shape->outline = is_road ? VAST_OUTLINE_PATH : VAST_OUTLINE_POLYGON;
    shape->point_count = kind < 5 ? 4 : MOST_POINTS;
    shape->radius_m = is_road ? 3 : 0;
    for (size_t i = 0; i < shape->point_count; i++) {
        const double way = is_road ? turn + random_range(&list->luck, -0.2, 0.2)
                                   : turn + 2 * M_PI * (double)i / (double)shape->point_count,
                     out_m = is_road    ? 50 * ((double)i - 2.5)
                             : kind < 5 ? size_m
                                        : 3 * size_m;
        points[i] = (vast_land_point){out_m * cos(way), out_m * sin(way)};
    }
}

static void add_crowd(shape_list *list, size_t count) {
    while (list->count < count) {
        const double x_m = random_range(&list->luck, -WORLD_M / 2.0, WORLD_M / 2.0),
                     z_m = random_range(&list->luck, -WORLD_M / 2.0, WORLD_M / 2.0);
        if (fmax(fabs(x_m), fabs(z_m)) > QUIET_M)
            add_shape(list, x_m, z_m, random_range(&list->luck, 6, 14));
    }
}

// Each timed cell is in a tile of its own, and has 20 shapes.
static vast_cell_key timed_cell(uint32_t grid, size_t index) {
    const int64_t apart = grid == VAST_GRID_PLANTS ? VAST_TILE_QUADS * SPACING_M / CELL_M : 1,
                  within = grid == VAST_GRID_PLANTS;
    return (vast_cell_key){grid, .x = ((int64_t)(index % CELLS_A_SIDE) - CELLS_A_SIDE / 2) * apart + within,
                           .z = ((int64_t)(index % CELLS / CELLS_A_SIDE) - CELLS_A_SIDE / 2) * apart + within};
}

// With `stacked`, every one is a brush's dab that covers the whole cell, and leaves its plants.
static void add_villages(shape_list *list, bool stacked) {
    for (size_t i = 0; i < (size_t)CELLS * UNDER; i++) {
        const vast_cell_key cell = timed_cell(VAST_GRID_PLANTS, i / UNDER);
        const double x_m = ((double)cell.x + random_range(&list->luck, 0.1, 0.9)) * CELL_M,
                     z_m = ((double)cell.z + random_range(&list->luck, 0.1, 0.9)) * CELL_M;
        add_shape(list, x_m, z_m, random_range(&list->luck, 6, 14));
        vast_land_shape *shape = &list->shapes[list->count - 1];
        if (stacked)
            *shape = (vast_land_shape){.struct_size = sizeof *shape,
                                       .key = shape->key,
                                       .anchor = shape->anchor,
                                       .effects = i % 2 ? VAST_EFFECT_RAISE : VAST_EFFECT_PLANTS,
                                       .radius_m = 1.3 * CELL_M,
                                       .falloff_m = 50,
                                       .raise_m = 0.5,
                                       .plant_share = 0.999};
    }
}

static bool create_land(const shape_list *list, uint32_t version, shaped_land *out, vast_error *error) {
    const vast_species tree = {.struct_size = sizeof tree,
                               .centre.y = 9,
                               .radius_m = 9,
                               .shape = {.kind = VAST_SHAPE_CAPSULE, .radius_m = 0.3f, .b.y = 12}};
    const vast_scatter_rule rule = {
        .struct_size = sizeof rule, .key = 1, .version = version, .per_hectare = 400, .max_scale = 1.5, .max_slope = 1};
    const vast_ground_material gravel = {.struct_size = sizeof gravel, .only_painted = 1};
    const vast_ground_desc ground = {.struct_size = sizeof ground,
                                     .shapes = list->shapes,
                                     .shape_count = list->count,
                                     .materials = &gravel,
                                     .material_count = 1};
    const vast_layout layout = {.struct_size = sizeof layout, .cell_m = CELL_M, .spacing_m = SPACING_M};
    const vast_land_desc desc = {.struct_size = sizeof desc,
                                 .layout = &layout,
                                 .species = &tree,
                                 .species_count = 1,
                                 .rules = &rule,
                                 .rule_count = 1,
                                 .ground = &ground};
    return vast_land_create(&desc, &out->land, error) == VAST_OK &&
           vast_loader_create(out->land, &source, &out->loader, error) == VAST_OK;
}

static void load_cell(void *user, size_t call) {
    shaped_land *s = user;
    (void)call;
    const vast_cell_key key = timed_cell(s->grid, s->loads++);
    vast_land_cell *cell;
    vast_patch_info info = {.struct_size = sizeof info};
    must(vast_loader_load(s->loader, &key, &cell, NULL));
    if (cell->patch)
        must(vast_patch_describe(cell->patch, &info));
    s->plants += info.plant_count;
    vast_land_discard(s->land, cell);
}

enum { BARE, UNTOUCHED, VILLAGE, STACKED, LANDS };

static void race_loads(shaped_land *lands, uint32_t grid, method *methods) {
    for (size_t i = 0; i < LANDS; i++) {
        lands[i].grid = grid;
        methods[i] = (method){load_cell, &lands[i], 0};
    }
    race_warm(methods, LANDS, 31, grid == VAST_GRID_PLANTS ? 4 : CELLS);
}

// Version 1 is the quicker, so its ratios are the higher.
static bool report_loads(shaped_land *lands, uint32_t version, vast_error *error) {
    method m[LANDS];
    race_loads(lands, VAST_GRID_PLANTS, m);
    if (lands[UNTOUCHED].plants != lands[BARE].plants || lands[VILLAGE].plants >= lands[BARE].plants)
        return fail(error, "shapes must clear plants from the cells that they touch, and from no other");
    if (version == 1) {
        report("version_1_cell_us", 1e6 * m[BARE].seconds);
        report("version_1_untouched_over_none", m[UNTOUCHED].seconds / m[BARE].seconds);
        report("version_1_under_20_over_none", m[VILLAGE].seconds / m[BARE].seconds);
        report("version_1_under_20_stacked_over_none", m[STACKED].seconds / m[BARE].seconds);
        return true;
    }
    report("cell_us", 1e6 * m[BARE].seconds);
    report_at_most("untouched_over_none", m[UNTOUCHED].seconds / m[BARE].seconds, 1.1);
    report_at_most("under_20_over_none", m[VILLAGE].seconds / m[BARE].seconds, 2);
    report("under_20_share_of_plants_left", (double)lands[VILLAGE].plants / (double)lands[BARE].plants);
    report_at_most("under_20_stacked_over_none", m[STACKED].seconds / m[BARE].seconds, 2);
    race_loads(lands, VAST_GRID_TERRAIN, m);
    report("tile_us", 1e6 * m[BARE].seconds);
    report("untouched_tile_us", 1e6 * m[UNTOUCHED].seconds);
    report("tile_under_20_us", 1e6 * m[VILLAGE].seconds);
    return true;
}

static void destroy_land(shaped_land *s) {
    vast_loader_destroy(s->loader);
    vast_land_destroy(s->land);
}

static bool measure_loads(shape_list *list, uint32_t version, vast_error *error) {
    shaped_land lands[LANDS] = {0};
    bool ok = create_land(&(shape_list){0}, version, &lands[BARE], error) &&
              create_land(list, version, &lands[UNTOUCHED], error);
    for (size_t i = VILLAGE; i <= STACKED; i++) {
        shape_list more = *list;
        add_villages(&more, i == STACKED);
        ok = ok && create_land(&more, version, &lands[i], error);
    }
    ok = ok && report_loads(lands, version, error);
    for (size_t i = 0; i < LANDS; i++)
        destroy_land(&lands[i]);
    return ok;
}

static vast_stream_status status_of(const vast_land *land) {
    vast_stream_status status = {.struct_size = sizeof status};
    must(vast_land_status(land, NULL, 0, &status, NULL));
    return status;
}

// A shape of one of `add_shape`'s kinds goes in just ahead of a player, and all that it changes loads on this thread.
static void measure_change(const shaped_land *s, const vast_observer *player, size_t kind, const char *name) {
    vast_land_shape shapes[10];
    vast_land_point points[10][MOST_POINTS];
    double ready_s[CHANGES], cells = 0;
    for (size_t i = 0; i < CHANGES; i++) {
        add_shape(&(shape_list){shapes, points, kind, i + 1}, 110 + 3.0 * (double)i, 100, 8);
        shapes[kind].key = CROWD;
        const uint64_t loaded = status_of(s->land).loaded;
        const double start_s = wall_seconds();
        must(vast_land_set_shape(s->land, &shapes[kind], NULL));
        const uint64_t outdated = status_of(s->land).outdated;
        must(vast_land_fill(s->land, s->loader, player, 1, NULL));
        ready_s[i] = wall_seconds() - start_s;
        cells += (double)(outdated + status_of(s->land).loaded - loaded) / CHANGES;
        must(vast_land_remove_shape(s->land, CROWD, NULL));
        must(vast_land_fill(s->land, s->loader, player, 1, NULL));
    }
    char key[64];
    snprintf(key, sizeof key, "%s_ready_ms", name);
    report(key, 1e3 * percentile(ready_s, CHANGES, 0.5));
    snprintf(key, sizeof key, "%s_cells_and_tiles", name);
    report(key, cells);
}

static bool measure_changes(const shape_list *list, vast_error *error) {
    shaped_land s = {0};
    vast_observer player = {.struct_size = sizeof player};
    must(vast_pos_from_metres(&(vast_dvec3){128, 202, 128}, &player.pos));
    const double start_s = wall_seconds();
    bool ok = create_land(list, VAST_SCATTER_VERSION, &s, error);
    report("create_with_100000_ms", 1e3 * (wall_seconds() - start_s));
    if (ok && (ok = vast_land_fill(s.land, s.loader, &player, 1, error) == VAST_OK)) {
        measure_change(&s, &player, 0, "pad");
        measure_change(&s, &player, 5, "road");
    }
    destroy_land(&s);
    return ok;
}

bool bench_shapes(vast_error *error) {
    const size_t most = CROWD + CELLS * UNDER;
    shape_list list = {allocate(most, sizeof *list.shapes), allocate(most, sizeof *list.points), .luck = 1};
    encode_hills();
    add_crowd(&list, CROWD);
    bool ok = measure_loads(&list, VAST_SCATTER_VERSION, error) && measure_loads(&list, 1, error) &&
              measure_changes(&list, error);
    free(list.shapes);
    free(list.points);
    return ok && measure_shape_bake(error);
}

// What shapes cost a cell as it loads, how soon a new one is in the land, and how little of a bake it takes.
#include "base/number.h"
#include "support/settler.h"

// A world of 100 km each way, sampled like the White Mountains, with a quiet square in the middle that no shape of the
// crowd touches. The cells that are timed lie in that.
enum { CELL_M = 256, SPACING_M = 32, WORLD_M = 100000, QUIET_M = 2048, CELLS = 4, CROWD = 100000, UNDER = 20 };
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
    size_t plants;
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
    return (vast_cell_key){grid, .x = ((int64_t)(index % 2) - 1) * apart + within,
                           .z = ((int64_t)(index / 2 % 2) - 1) * apart + within};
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

static bool with_desc(const shape_list *list, bool (*create)(const vast_land_desc *, void *, vast_error *), void *out,
                      vast_error *error) {
    const vast_species tree = {.struct_size = sizeof tree,
                               .centre.y = 9,
                               .radius_m = 9,
                               .shape = {.kind = VAST_SHAPE_CAPSULE, .radius_m = 0.3f, .b.y = 12}};
    const vast_scatter_rule rule = {
        .struct_size = sizeof rule, .key = 1, .per_hectare = 400, .max_scale = 1.5, .max_slope = 1};
    const vast_ground_material gravel = {.struct_size = sizeof gravel, .only_painted = 1};
    const vast_ground_desc ground = {.struct_size = sizeof ground,
                                     .shapes = list->shapes,
                                     .shape_count = list->count,
                                     .materials = &gravel,
                                     .material_count = 1};
    const vast_layout layout = {.struct_size = sizeof layout, .cell_m = CELL_M, .spacing_m = SPACING_M};
    return create(&(vast_land_desc){.struct_size = sizeof(vast_land_desc),
                                    .layout = &layout,
                                    .species = &tree,
                                    .species_count = 1,
                                    .rules = &rule,
                                    .rule_count = 1,
                                    .ground = &ground},
                  out, error);
}

static bool create_land(const vast_land_desc *desc, void *out, vast_error *error) {
    shaped_land *s = out;
    return vast_land_create(desc, &s->land, error) == VAST_OK &&
           vast_loader_create(s->land, &source, &s->loader, error) == VAST_OK;
}

static void load_cell(void *user, size_t call) {
    shaped_land *s = user;
    const vast_cell_key key = timed_cell(s->grid, call);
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
    race_warm(methods, LANDS, 31, grid == VAST_GRID_PLANTS ? CELLS : 16 * CELLS);
}

static bool report_loads(shaped_land *lands, vast_error *error) {
    method m[LANDS];
    race_loads(lands, VAST_GRID_PLANTS, m);
    if (lands[UNTOUCHED].plants != lands[BARE].plants || lands[VILLAGE].plants >= lands[BARE].plants)
        return fail(error, "shapes must clear plants from the cells that they touch, and from no other");
    report("cell_us", 1e6 * m[BARE].seconds);
    report_at_most("untouched_over_none", m[UNTOUCHED].seconds / m[BARE].seconds, 1.1);
    report_at_most("under_20_over_none", m[VILLAGE].seconds / m[BARE].seconds, 2);
    report("under_20_share_of_plants_left", (double)lands[VILLAGE].plants / (double)lands[BARE].plants);
    report_at_most("under_20_stacked_over_none", m[STACKED].seconds / m[BARE].seconds, 2);
    race_loads(lands, VAST_GRID_TERRAIN, m);
    report("tile_us", 1e6 * m[BARE].seconds);
    report_at_most("untouched_tile_over_none", m[UNTOUCHED].seconds / m[BARE].seconds, 1.1);
    report("tile_under_20_us", 1e6 * m[VILLAGE].seconds);
    return true;
}

static bool measure_loads(shape_list *list, vast_error *error) {
    shaped_land lands[LANDS] = {0};
    bool ok = with_desc(list, create_land, &lands[BARE], error);
    add_crowd(list, CROWD);
    const double start_s = wall_seconds();
    ok = ok && with_desc(list, create_land, &lands[UNTOUCHED], error);
    report("create_with_100000_ms", 1e3 * (wall_seconds() - start_s));
    for (size_t i = VILLAGE; i <= STACKED; i++) {
        add_villages(list, i == STACKED);
        ok = ok && with_desc(list, create_land, &lands[i], error);
        list->count = CROWD;
    }
    ok = ok && report_loads(lands, error);
    for (size_t i = 0; i < LANDS; i++) {
        vast_loader_destroy(lands[i].loader);
        vast_land_destroy(lands[i].land);
    }
    return ok;
}

bool bench_shapes(vast_error *error) {
    const size_t most = CROWD + CELLS * UNDER;
    shape_list list = {allocate(most, sizeof *list.shapes), allocate(most, sizeof *list.points), .luck = 1};
    encode_hills();
    bool ok = measure_loads(&list, error);
    free(list.shapes);
    free(list.points);
    return ok;
}

#include "support/shaped.h"

static double wave(double turns) {
    double t = turns - floor(turns);
    return 16 * t * t * (1 - t) * (1 - t);
}

static double rolling_ground(double lap_m, double x, double z) {
    return 200 + 60 * wave(x * 4 / lap_m + z / 900) + 9 * wave(x * 31 / lap_m + 0.3) * wave(z / 170) + wave(z / 7);
}

static vast_result give_heights(void *user, const vast_cell_key *key, float *out, vast_error *error) {
    (void)error;
    const shaped *s = user;
    const int level = (int32_t)key->level;
    const double spacing_m = ldexp(s->layout.spacing_m, level), radius_m = s->layout.ring_radius_m;
    const int64_t zero = level < 0 ? s->zero_tile * (1 << -level) : s->zero_tile / (1 << level),
                  lap = radius_m ? (int64_t)(2 * M_PI * radius_m / spacing_m + 0.5) : 0;
    for (int j = -1; j < VAST_TILE_SIDE - 1; j++)
        for (int i = -1; i < VAST_TILE_SIDE - 1; i++) {
            const int64_t column = (key->x - zero) * VAST_TILE_QUADS + i;
            const double x = (double)(lap ? (column + lap) % lap : column) * spacing_m,
                         z = (double)((key->z - zero) * VAST_TILE_QUADS + j) * spacing_m;
            *out++ =
                (float)(s->height_at ? s->height_at(x, z) : rolling_ground(lap ? 2 * M_PI * radius_m : 4000, x, z));
        }
    return VAST_OK;
}

vast_result shaped_create(shaped *s, shaped_desc desc, vast_error *error) {
    const vast_species tree = {.struct_size = sizeof tree, .centre = {0, 4, 0}, .radius_m = 5};
    const vast_scatter_rule rule = {
        .struct_size = sizeof rule, .key = 9, .per_hectare = desc.per_hectare, .max_slope = 0.3};
    const vast_ground_material gravel = {.struct_size = sizeof gravel, .key = 1, .only_painted = 1};
    *s = (shaped){.layout = {.struct_size = sizeof s->layout,
                             .spacing_m = 32,
                             .columns = desc.samples,
                             .rows = desc.samples,
                             .levels = 2,
                             .ring_radius_m = desc.ring_radius_m},
                  .zero_tile = desc.zero_tile,
                  .height_at = desc.height_at};
    assert_ok(vast_layout_resolve(&s->layout, &s->layout, NULL));
    s->zero = moved(s->zero, 1024 * (double)desc.zero_tile, 0, 1024 * (double)desc.zero_tile);
    vast_land_shape *shapes = calloc(desc.ground.shape_count + 1, sizeof *shapes);
    for (size_t i = 0; i < desc.ground.shape_count; i++) {
        shapes[i] = desc.ground.shapes[i];
        assert_ok(vast_pos_sum(&s->zero, &shapes[i].anchor, &shapes[i].anchor));
    }
    desc.ground.struct_size = sizeof desc.ground;
    desc.ground.shapes = shapes;
    if (!desc.ground.material_count) {
        desc.ground.materials = &gravel;
        desc.ground.material_count = 1;
    }
    const vast_land_desc land = {.struct_size = sizeof land,
                                 .host = desc.host,
                                 .layout = &s->layout,
                                 .species = desc.species ? desc.species : &tree,
                                 .species_count = desc.species ? desc.species_count : 1,
                                 .rules = desc.rules ? desc.rules : &rule,
                                 .rule_count = desc.rules ? desc.rule_count : desc.per_hectare > 0,
                                 .images = desc.image,
                                 .image_count = desc.image != NULL,
                                 .plant_radius_m = 100,
                                 .horizon_m = 2000,
                                 .ground = &desc.ground};
    const vast_result result = vast_land_create(&land, &s->land, error);
    free(shapes);
    const vast_land_source source = {sizeof source, s, .heights = give_heights};
    return result == VAST_OK ? vast_loader_create(s->land, &source, &s->loader, error) : result;
}

void shaped_destroy(shaped *s) {
    vast_loader_destroy(s->loader);
    vast_land_destroy(s->land);
}

vast_pos shaped_place(const shaped *s, double x, double z) {
    vast_pos pos = moved(s->zero, x, 0, z);
    assert_ok(vast_surface_place(vast_land_surface(s->land), &pos, &pos, NULL));
    return pos;
}

vast_ground shaped_ground(const shaped *s, double x, double z) {
    const vast_pos pos = shaped_place(s, x, z);
    vast_ground ground;
    assert_ok(vast_loader_ground(s->loader, &pos, &ground, NULL));
    return ground;
}

vast_land_shape random_shape(uint64_t key, double x, double z, vast_land_point *points) {
    static const double ways[8][2] = {{1, 0}, {.7, .7}, {0, 1}, {-.7, .7}, {-1, 0}, {-.7, -.7}, {0, -1}, {.7, -.7}};
    static const double falloffs_m[] = {0, 3, 20, 60, 420};
    static const uint32_t effects[] = {VAST_EFFECT_LEVEL, VAST_EFFECT_RAISE, VAST_EFFECT_SMOOTH, VAST_EFFECT_GRADE};
    vast_land_shape shape = {.struct_size = sizeof shape, .key = key, .points = points};
    const double aside_m = random_between(-60, 60), along_m = random_between(-60, 60);
    shape.anchor = moved(shape.anchor, x + aside_m, 0, z + along_m);
    shape.order = (int64_t)(random_bits() % 3);
    shape.outline = (uint32_t)(random_bits() % 4);
    shape.effects = effects[random_bits() % (shape.outline < VAST_OUTLINE_PATH ? 3 : 4)];
    shape.point_count = shape.outline == VAST_OUTLINE_DISC      ? 0
                        : shape.outline == VAST_OUTLINE_POLYGON ? 8
                                                                : 2 + random_bits() % 4;
    for (size_t i = 0; i < shape.point_count; i++) {
        const double out_m = random_between(8, 50);
        points[i] = (vast_land_point){out_m * ways[i][0], out_m * ways[i][1]};
    }
    shape.radius_m = shape.outline == VAST_OUTLINE_POLYGON ? 0 : random_between(2, shape.point_count ? 6 : 40);
    shape.falloff_m = falloffs_m[random_bits() % COUNT(falloffs_m)];
    shape.strength = random_bits() % 3 ? 1 : 0.6;
    shape.level_m = random_between(200, 260);
    shape.raise_m = random_between(-20, 20);
    return shape;
}

#include "support/land.h"

vast_result load_land_around(vast_land *land, vast_loader *loader, vast_pos pos) {
    return vast_land_fill(land, loader, &(vast_observer){sizeof(vast_observer), .pos = pos}, 1, NULL);
}

static double height_m;

static vast_result hill_heights(void *user, const vast_cell_key *key, float *out, vast_error *error) {
    (void)error;
    const vast_layout *layout = user;
    double spacing = layout->spacing_m * (1 << key->level),
           period = layout->ring_radius_m ? 2 * M_PI * layout->ring_radius_m : 600;
    for (int j = -1; j < VAST_TILE_SIDE - 1; j++)
        for (int i = -1; i < VAST_TILE_SIDE - 1; i++) {
            double turn = 2 * M_PI * (double)(key->x * VAST_TILE_QUADS + i) * spacing / period,
                   z = (double)(key->z * VAST_TILE_QUADS + j) * spacing;
            *out++ = (float)(height_m * (sin(5 * turn + 1) * cos(z / 23) + 0.15 * sin(47 * turn + z / 3)));
        }
    return VAST_OK;
}

vast_result hills_create(hills *h, hills_desc desc) {
    const vast_species tree = {.struct_size = sizeof tree,
                               .centre = {0, 4, 0},
                               .radius_m = 5,
                               .shape = {VAST_SHAPE_CAPSULE, 0.4f, {0, 0, 0}, {0, 6, 0}}};
    const vast_scatter_rule rule = {.struct_size = sizeof rule, .key = 9, .per_hectare = desc.per_hectare};
    *h = (hills){.origin = parse_pos("26000ly,1e20,-3au"),
                 .layout = {.struct_size = sizeof h->layout,
                            .cell_m = 64,
                            .spacing_m = 2,
                            .levels = 3,
                            .ring_radius_m = desc.ring_radius_m}};
    height_m = desc.height_m;
    assert_ok(vast_layout_resolve(&h->layout, &h->layout, NULL));
    vast_land_desc land = {sizeof land,
                           desc.host,
                           h->origin,
                           &h->layout,
                           (vast_species[]){tree, tree},
                           2,
                           &rule,
                           desc.per_hectare > 0,
                           .plant_radius_m = desc.ring_radius_m ? fmin(desc.ring_radius_m, 100) : 100,
                           .horizon_m = desc.ring_radius_m ? 3.4 * desc.ring_radius_m : 500,
                           .split = 0.6,
                           .species_keys = desc.species_keys};
    vast_result result = vast_land_create(&land, &h->land, NULL);
    vast_land_source source = {sizeof source, &h->layout, .heights = hill_heights};
    return result == VAST_OK ? vast_loader_create(h->land, &source, &h->loader, NULL) : result;
}

void hills_destroy(hills *h) {
    vast_loader_destroy(h->loader);
    vast_land_destroy(h->land);
}

vast_pos hills_place(const hills *h, double x, double y, double z) {
    double radius = h->layout.ring_radius_m;
    return radius ? moved(h->origin, (radius - y) * sin(x / radius), (y - radius) * cos(x / radius), z)
                  : moved(h->origin, x, y, z);
}

double hills_ground(const hills *h, double x, double z) {
    vast_ground ground;
    vast_pos pos = hills_place(h, x, 0, z);
    assert_ok(vast_terrain_ground(vast_land_terrain(h->land), &pos, &ground));
    return ground.height_m;
}

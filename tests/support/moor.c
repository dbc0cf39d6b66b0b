#include "support/moor.h"
#include "support/house.h"

static double wave(double turns) {
    const double t = turns - floor(turns);
    return 16 * t * t * (1 - t) * (1 - t);
}

// Both count the samples of level −4.
static double roughness(int64_t column, int64_t row) {
    return (double)(vast_hash((uint64_t)column, &row, sizeof row) >> 40) * 0x1p-24;
}

static vast_result give_heights(void *user, const vast_cell_key *key, float *out, vast_error *error) {
    (void)error;
    moor *m = user;
    const int level = (int32_t)key->level;
    const int64_t step = INT64_C(1) << (level + 4);
    const double unit_m = m->layout.spacing_m / 16, round_m = 2 * M_PI * m->layout.ring_radius_m,
                 lap_m = round_m ? round_m : 4000;
    const int64_t lap = (int64_t)(round_m / unit_m + 0.5);
    if ((double)(key->x * VAST_TILE_QUADS * step) * unit_m > m->late_past_x_m)
        return VAST_ERR_NOT_READY;
    m->fine_reads += level <= 0;
    for (int j = -1; j < VAST_TILE_SIDE - 1; j++)
        for (int i = -1; i < VAST_TILE_SIDE - 1; i++) {
            const int64_t unwrapped = (key->x * VAST_TILE_QUADS + i) * step,
                          column = lap ? (unwrapped + lap) % lap : unwrapped,
                          row = (key->z * VAST_TILE_QUADS + j) * step;
            const double hills = wave((double)column * unit_m * 4 / lap_m + (double)row * unit_m / 900);
            const bool is_spire = fabs((double)column * unit_m - 24) <= 4 && fabs((double)row * unit_m - 24) <= 4;
            *out++ = (float)(m->desc.base_m + is_spire * m->desc.spire_m +
                             m->desc.relief_m * (hills + 0.02 * roughness(column, row)));
        }
    return VAST_OK;
}

static vast_result give_placed(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    (void)error;
    moor *m = user;
    size_t count = 0;
    for (size_t i = 0; i < m->desc.placed_count; i++) {
        vast_placement plant = m->desc.placed[i];
        const double x = plant.pos.x - (double)key->x * m->layout.cell_m,
                     z = plant.pos.z - (double)key->z * m->layout.cell_m;
        plant.pos.x = (float)x;
        plant.pos.z = (float)z;
        if (x >= 0 && x < m->layout.cell_m && z >= 0 && z < m->layout.cell_m)
            m->given[count++] = plant;
    }
    *placed = (vast_placed){m->given, count, count};
    return VAST_OK;
}

vast_result moor_create(moor *m, moor_desc desc) {
    const vast_species species[] = {{.struct_size = sizeof *species,
                                     .centre = {0, 4, 0},
                                     .radius_m = 5,
                                     .shape = {VAST_SHAPE_CAPSULE, (float)MOOR_TRUNK_M, .b.y = (float)MOOR_TREE_M}},
                                    house_species()};
    const vast_scatter_rule rule = {.struct_size = sizeof rule, .key = 9, .per_hectare = desc.per_hectare};
    const vast_ground_desc ground = {.struct_size = sizeof ground, .insets = desc.inset, .inset_count = !!desc.inset};
    const vast_prop_mesh house = house_mesh(MOOR_HOUSE, 1);
    *m = (moor){.desc = desc,
                .layout = {.struct_size = sizeof m->layout,
                           .cell_m = 128,
                           .spacing_m = 4,
                           .columns = desc.samples,
                           .rows = desc.samples,
                           .ring_radius_m = desc.ring_radius_m},
                .late_past_x_m = INFINITY};
    assert_ok(vast_layout_resolve(&m->layout, &m->layout, NULL));
    const vast_land_desc land = {.struct_size = sizeof land,
                                 .host = desc.host,
                                 .origin = parse_pos("26000ly,1e20,-3au"),
                                 .layout = &m->layout,
                                 .species = species,
                                 .species_count = COUNT(species),
                                 .rules = &rule,
                                 .rule_count = desc.per_hectare > 0,
                                 .plant_radius_m = 200,
                                 .horizon_m = 2000,
                                 .max_loads = desc.max_loads,
                                 .ground = &ground,
                                 .prop_mesh_count = 1,
                                 .prop_meshes = &house};
    const vast_result result = vast_land_create(&land, &m->land, NULL);
    free((void *)house.vertices);
    const vast_land_source source = {sizeof source, m, give_heights, give_placed};
    return result == VAST_OK ? vast_loader_create(m->land, &source, &m->loader, NULL) : result;
}

void moor_destroy(moor *m) {
    vast_loader_destroy(m->loader);
    vast_land_destroy(m->land);
}

vast_pos moor_place(const moor *m, double x, double y, double z) {
    vast_pos pos = moved((vast_pos){0}, x, y, z);
    assert_ok(vast_surface_place(vast_land_surface(m->land), &pos, &pos, NULL));
    return pos;
}

vast_dvec3 moor_flat(const moor *m, const vast_pos *pos) {
    vast_pos flat;
    assert_ok(vast_surface_flatten(vast_land_surface(m->land), pos, &flat, NULL));
    return vast_pos_diff(&flat, &(vast_pos){0});
}

double moor_ground(moor *m, double x, double z) {
    const moor before = *m;
    const vast_pos pos = moor_place(m, x, 0, z);
    vast_ground ground;
    m->late_past_x_m = INFINITY;
    assert_ok(vast_loader_ground(m->loader, &pos, &ground, NULL));
    *m = before;
    return ground.height_m;
}

vast_pos moor_above(moor *m, double x, double height_m, double z) {
    return moor_place(m, x, moor_ground(m, x, z) + height_m, z);
}

vast_result moor_load(moor *m, double x, double z, double radius_m) {
    const vast_observer server = {sizeof server, moor_place(m, x, 0, z), .physics_radius_m = radius_m};
    return vast_land_fill(m->land, m->loader, &server, 1, NULL);
}

void moor_raise(moor *m, double x, double z, double radius_m, double raise_m) {
    const vast_land_shape disc = {.struct_size = sizeof disc,
                                  .key = 1,
                                  .effects = VAST_EFFECT_RAISE,
                                  .anchor = moved((vast_pos){0}, x, 0, z),
                                  .radius_m = radius_m,
                                  .falloff_m = 4,
                                  .raise_m = raise_m};
    assert_ok(vast_land_set_shape(m->land, &disc, NULL));
}

// How fast rules grow plants, and how far two threads keep ahead of flight at 300 m/s over 400 trees a hectare.
#include "base/number.h"
#include "support/settler.h"

enum { CELL_M = 256, SPACING_M = 8, PER_HECTARE = 400, MOST_PLANTS = 4096, SPEED_M_S = 300, FPS = 60, FLIGHT_S = 20 };

static const vast_scatter_rule plain = {
    .struct_size = sizeof plain, .key = 1, .per_hectare = PER_HECTARE, .max_scale = 1.5};

typedef struct nursery {
    vast_scatter_rule rule;
    double grown, cells;
} nursery;

static void grow_cell(void *user, size_t call) {
    static vast_placement plants[MOST_PLANTS];
    nursery *n = user;
    size_t count;
    vast_scatter_cell cell = {.struct_size = sizeof cell, .u = (int64_t)call, .size_m = CELL_M};
    must(vast_scatter_grow(&n->rule, &cell, plants, MOST_PLANTS, &count, NULL));
    n->grown += (double)count;
    n->cells++;
}

static void race_rules(void) {
    static const char *const keys[] = {"plants_a_second", "clumped_and_tilted_a_second", "spaced_2m_a_second",
                                       "spaced_3m_a_second"};
    nursery nurseries[] = {{.rule = plain}, {.rule = plain}, {.rule = plain}, {.rule = plain}};
    nurseries[1].rule.clump_m = 128;
    nurseries[1].rule.bare_share = 0.3;
    nurseries[1].rule.max_tilt = 0.1;
    nurseries[2].rule.spacing_m = 2;
    nurseries[3].rule.spacing_m = 3;
    method methods[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        methods[i] = (method){grow_cell, &nurseries[i], 0};
    race_warm(methods, COUNT_OF(methods), 7, 8);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        report(keys[i], nurseries[i].grown / nurseries[i].cells / methods[i].seconds);
}

static const vast_species tree = {.struct_size = sizeof tree,
                                  .centre.y = 9,
                                  .radius_m = 9,
                                  .shape = {.kind = VAST_SHAPE_CAPSULE, .radius_m = 0.3f, .b.y = 12}};

// Three rules of 200 a hectare, of the version in `user`'s rule.
static void grow_stand(void *user, size_t call) {
    static vast_placement plants[MOST_PLANTS];
    nursery *n = user;
    vast_scatter_rule rules[] = {n->rule, n->rule, n->rule};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        rules[i].key = i;
        rules[i].per_hectare = 200;
    }
    const vast_scatter_stand stand = {sizeof stand, NULL, rules, COUNT_OF(rules), &tree, 1};
    const vast_scatter_cell cell = {.struct_size = sizeof cell, .u = (int64_t)call, .size_m = CELL_M};
    size_t count;
    must(vast_scatter_grow_stand(&stand, &cell, plants, MOST_PLANTS, &count, NULL));
    n->grown += (double)count;
    n->cells++;
}

static void race_stands(void) {
    nursery first = {.rule = plain}, second = {.rule = plain};
    second.rule.version = 2;
    method methods[] = {{grow_stand, &first, 0}, {grow_stand, &second, 0}};
    race_warm(methods, COUNT_OF(methods), 7, 8);
    report("stand_of_version_1_a_second", first.grown / first.cells / methods[0].seconds);
    report("stand_of_version_2_a_second", second.grown / second.cells / methods[1].seconds);
    report_at_least("stand_of_version_2_share_grown", second.grown / first.grown, 0.99);
}

static vast_result roll_hills(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)user, (void)error;
    double step_km = SPACING_M * ldexp(0.001, (int)key->level);
    for (int j = -1; j < VAST_TILE_SIDE - 1; j++)
        for (int i = -1; i < VAST_TILE_SIDE - 1; i++)
            *heights++ = (float)(100 * noise_at(0, (double)(key->x * VAST_TILE_QUADS + i) * step_km,
                                                (double)(key->z * VAST_TILE_QUADS + j) * step_km, 0)
                                           .value);
    return VAST_OK;
}

// The whole job, as fast as it will go: terrain, scatter, packing, streaming and unloading.
static bool fly(const char *key, double spacing_m, vast_error *error) {
    vast_scatter_rule rule = plain;
    rule.spacing_m = spacing_m;
    vast_land_desc desc = {
        .struct_size = sizeof desc,
        .species = &tree,
        .species_count = 1,
        .rules = &rule,
        .rule_count = 1,
        .layout = &(vast_layout){.struct_size = sizeof(vast_layout), .cell_m = CELL_M, .spacing_m = SPACING_M}};
    vast_observer observer = {.struct_size = sizeof observer, .velocity.z = -SPEED_M_S};
    settler s;
    bool ok = settler_create(
        &s, &desc, &(vast_land_source){.struct_size = sizeof(vast_land_source), .heights = roll_hills}, error);
    if (ok) {
        settler_follow(&s, &observer, 0);
        s.plants_grown = 0;
        double start_s = wall_seconds();
        for (int frame = 0; frame < FLIGHT_S * FPS; frame++) {
            must(vast_pos_add(&observer.pos, &(vast_dvec3){0, 0, (double)-SPEED_M_S / FPS}, &observer.pos));
            settler_follow(&s, &observer, 1.0 / FPS);
        }
        report_at_least(key, FLIGHT_S / (wall_seconds() - start_s), 1);
        if (spacing_m == 0)
            report("flight_needs_plants_a_second", s.plants_grown / FLIGHT_S);
    }
    settler_destroy(&s);
    return ok;
}

bool bench_scatter(vast_error *error) {
    race_rules();
    race_stands();
    return fly("flight_times_real_time", 0, error) && fly("spaced_3m_flight_times_real_time", 3, error);
}

// Rules that grow together. Trunks are measured against one another in three dimensions, pair by pair.
#include "support/test.h"

enum { MOST = 40000, PINE = 0, OAK, BOULDER, LOG, FERN };

static const vast_species species[] = {
    {sizeof *species, {0, 6, 0}, 7, .shape = {VAST_SHAPE_CAPSULE, 0.3f, {0, 0, 0}, {0, 10, 0}}},
    {sizeof *species, {0, 6, 0}, 7, .shape = {VAST_SHAPE_CAPSULE, 0.45f, {0.3f, 0, 0}, {0.8f, 6, -0.4f}}},
    {sizeof *species, {0, 1, 0}, 3, .shape = {VAST_SHAPE_CAPSULE, 1.5f, {0, 0.5f, 0}, {0, 0.5f, 0}}},
    {sizeof *species, {0, 0, 0}, 4, .shape = {VAST_SHAPE_BOX, 0, {-3, 0, -0.3f}, {3, 0.6f, 0.3f}}},
    {sizeof *species, {0, 0.5f, 0}, 1}};
static vast_placement plants[MOST], others[MOST];

static vast_scatter_rule rule_of(uint64_t key, uint32_t version, uint32_t kind, double per_hectare) {
    return (vast_scatter_rule){sizeof(vast_scatter_rule), key, version, kind, per_hectare, 0.7, 1.25};
}

static size_t grow(const vast_scatter_rule *rules, size_t rule_count, vast_scatter_cell cell, vast_placement *out) {
    const vast_scatter_stand stand = {sizeof stand, NULL, rules, rule_count, species, COUNT(species)};
    size_t count;
    cell.struct_size = sizeof cell;
    assert_ok(vast_scatter_grow_stand(&stand, &cell, out, MOST, &count, NULL));
    assert_true(count <= MOST);
    return count;
}

static size_t count_of(const vast_placement *all, size_t count, uint32_t kind) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += all[i].species == kind;
    return found;
}

static int by_x(const void *a, const void *b) {
    const float first = ((const vast_placement *)a)->pos.x, second = ((const vast_placement *)b)->pos.x;
    return (first > second) - (first < second);
}

static int by_id(const void *a, const void *b) {
    const uint64_t first = ((const vast_placement *)a)->id, second = ((const vast_placement *)b)->id;
    return (first > second) - (first < second);
}

// Grows `side` by `side` cells into `plants`, from west to east. On a ring the first column is there twice.
static size_t grow_square(const vast_scatter_rule *rules, size_t rule_count, int side, double size_m, uint64_t wrap_u) {
    size_t count = 0;
    for (int v = 0; v < side; v++)
        for (int u = 0; u < side; u++) {
            const vast_scatter_cell cell = {.u = wrap_u ? u % (int)wrap_u : INT64_MAX - 3 * side + u,
                                            .v = v - 1,
                                            .size_m = size_m,
                                            .wrap_u = wrap_u};
            for (size_t i = 0, grown = grow(rules, rule_count, cell, others); i < grown; i++) {
                assert_true(count < MOST);
                plants[count] = others[i];
                plants[count].pos.x += (float)(u * size_m);
                plants[count++].pos.z += (float)(v * size_m);
            }
        }
    qsort(plants, count, sizeof *plants, by_x);
    return count;
}

// A point of a plant's core, from 0 to 1 along it. That of a log runs down its middle, and a fern has only its root.
static vast_dvec3 core_point(const vast_placement *plant, double along) {
    const vast_shape *shape = &species[plant->species].shape;
    const vast_dvec3 own = {shape->a.x + (shape->b.x - shape->a.x) * along,
                            plant->species == LOG ? 0.3 : shape->a.y + (shape->b.y - shape->a.y) * along,
                            plant->species == LOG ? 0 : shape->a.z + (shape->b.z - shape->a.z) * along},
                     turned = rotated(
                         (vast_dquat){plant->rotation.x, plant->rotation.y, plant->rotation.z, plant->rotation.w}, own);
    return (vast_dvec3){plant->pos.x + turned.x * plant->scale, plant->pos.y + turned.y * plant->scale,
                        plant->pos.z + turned.z * plant->scale};
}

static double radius_of(const vast_placement *plant) {
    return (plant->species == LOG ? 0.3 : species[plant->species].shape.radius_m) * plant->scale;
}

static double distance_to_core(vast_dvec3 point, vast_dvec3 a, vast_dvec3 b) {
    const vast_dvec3 way = {b.x - a.x, b.y - a.y, b.z - a.z};
    const double along = ((point.x - a.x) * way.x + (point.y - a.y) * way.y + (point.z - a.z) * way.z) /
                         (way.x * way.x + way.y * way.y + way.z * way.z + 1e-30),
                 t = fmin(fmax(along, 0), 1);
    return distance_between(point, (vast_dvec3){a.x + way.x * t, a.y + way.y * t, a.z + way.z * t});
}

static double gap_between(const vast_placement *a, const vast_placement *b) {
    const vast_dvec3 foot = core_point(b, 0), top = core_point(b, 1);
    double least = INFINITY;
    for (int step = 0; step <= 24; step++)
        least = fmin(least, distance_to_core(core_point(a, step / 24.0), foot, top));
    return least - radius_of(a) - radius_of(b);
}

// Pairs of `plants` that are nearer than `gap_m`, but for two ferns, or two of the species in `exempt`.
static size_t clashes(size_t count, double gap_m, uint32_t exempt) {
    size_t found = 0;
    for (const vast_placement *a = plants; a < plants + count; a++)
        for (const vast_placement *b = a + 1; b < plants + count && b->pos.x - a->pos.x < 8; b++) {
            const bool is_near = fabsf(a->pos.z - b->pos.z) < 8 && (a->species != FERN || b->species != FERN);
            found += is_near && !(exempt >> a->species & exempt >> b->species & 1) && gap_between(a, b) < gap_m;
        }
    return found;
}

TEST(three_rules_of_200_a_hectare_grow_whole_and_no_two_trunks_intersect) {
    for (uint32_t version = 1; version <= 2; version++) {
        const vast_scatter_rule rules[] = {rule_of(1, version, PINE, 200), rule_of(2, version, OAK, 200),
                                           rule_of(3, version, PINE, 200)};
        const size_t count = grow_square(rules, COUNT(rules), 2, 100, 0);
        assert_int_equal(count, 4 * 600);
        if (version == 1)
            assert_true(clashes(count, 0, 0) > count / 50);
        else
            assert_int_equal(clashes(count, 0.4, 0), 0);
    }
}

TEST(trunks_of_any_shape_keep_apart_across_borders_and_round_a_ring) {
    for (int round = 0; round < 12; round++) {
        vast_scatter_rule rules[] = {rule_of(0, 2, PINE, 500), rule_of(0, 2, OAK, 300), rule_of(0, 2, BOULDER, 40),
                                     rule_of(0, 2, LOG, 60), rule_of(0, 2, FERN, 400)};
        for (size_t i = 0; i < COUNT(rules); i++) {
            rules[i].key = random_bits();
            rules[i].spacing_m = random_bits() % 3 ? 0 : random_between(0.3, 4);
            rules[i].max_tilt = random_bits() % 3 ? 0 : 0.2;
            rules[i].clump_m = 16, rules[i].bare_share = random_bits() % 3 ? 0 : 0.3;
        }
        rules[OAK].version = 1 + (uint32_t)round % 2;
        const size_t count = grow_square(rules, COUNT(rules), 4, 24, (uint64_t)round / 2 % 4);
        assert_true(count > 500);
        assert_int_equal(clashes(count, 0.1, rules[OAK].version == 1 ? 1 << OAK : 0), 0);
    }
}

TEST(a_spacing_holds_among_rivals_and_the_density_is_made_up) {
    vast_scatter_rule rules[] = {rule_of(1, 2, PINE, 200), rule_of(2, 2, OAK, 400)};
    rules[0].spacing_m = 3;
    const size_t count = grow_square(rules, COUNT(rules), 2, 100, 0);
    assert_in_range(count_of(plants, count, PINE), 790, 800);
    for (const vast_placement *a = plants; a < plants + count; a++)
        for (const vast_placement *b = a + 1; b < plants + count && b->pos.x - a->pos.x < 3; b++)
            assert_true(a->species != PINE || b->species != PINE ||
                        hypotf(a->pos.x - b->pos.x, a->pos.z - b->pos.z) > 2.999f);
}

TEST(a_rule_of_version_1_grows_in_a_stand_what_it_grows_alone) {
    vast_scatter_rule rules[] = {rule_of(1, 2, BOULDER, 100), rule_of(2, 1, PINE, 400), rule_of(3, 2, OAK, 400)};
    rules[1].spacing_m = 2, rules[1].max_tilt = 0.1;
    const vast_scatter_cell cell = {sizeof cell, 5, -9, 128};
    size_t alone, count = grow(rules, COUNT(rules), cell, plants), found = 0;
    assert_ok(vast_scatter_grow(&rules[1], &cell, others, MOST, &alone, NULL));
    for (size_t i = 0; i < count; i++)
        if (plants[i].species == PINE)
            assert_memory_equal(&plants[i], &others[found++], sizeof *plants);
    assert_int_equal(found, alone);
}

static vast_result rising(void *user, double u_m, double v_m, vast_ground *out, vast_error *error) {
    (void)user, (void)error, (void)v_m;
    *out = (vast_ground){u_m, 0};
    return VAST_OK;
}

// The boulders would leave room for hardly a tree.
TEST(a_rival_takes_no_room_where_it_does_not_grow) {
    const vast_density_image west = {(const uint8_t[]){255}, 1, 1, 0, 0, 100, 200};
    const vast_scatter_cell cell = {.size_m = 200, .ground = rising, .images = &west, .image_count = 1};
    for (int way = 0; way < 2; way++) {
        vast_scatter_rule rules[] = {rule_of(1, 2, PINE, 400), rule_of(2, 1, BOULDER, 4000)};
        rules[1].image = way == 0;
        rules[1].max_altitude_m = way == 1 ? 100 : 0;
        size_t halves[2] = {0};
        for (size_t i = 0, count = grow(rules, COUNT(rules), cell, plants); i < count; i++)
            halves[plants[i].pos.x > 100] += plants[i].species == PINE;
        assert_true(halves[0] < 100);
        assert_near((double)halves[1], 800, 30);
    }
}

TEST(ferns_keep_out_of_trunks_and_are_in_no_trees_way) {
    const vast_scatter_rule rules[] = {rule_of(1, 2, PINE, 400), rule_of(2, 2, FERN, 50000),
                                       rule_of(3, 1, FERN, 50000)};
    const vast_scatter_cell cell = {.size_m = 50};
    const size_t alone = grow(rules, 1, cell, others), count = grow(rules, COUNT(rules), cell, plants);
    assert_int_equal(alone, 100);
    assert_memory_equal(plants, others, alone * sizeof *plants);
    assert_near((double)count, 100 + 2 * 12500, 400);
}

// How many of the first are in the second too, where they must be the very same.
static size_t shared(vast_placement *first, size_t first_count, vast_placement *second, size_t second_count) {
    qsort(first, first_count, sizeof *first, by_id);
    qsort(second, second_count, sizeof *second, by_id);
    size_t found = 0;
    for (size_t i = 0; i < first_count; i++) {
        assert_true(i == 0 || first[i].id != first[i - 1].id);
        const vast_placement *same = bsearch(&first[i], second, second_count, sizeof *second, by_id);
        if (same)
            assert_memory_equal(same, &first[i], sizeof *same);
        found += same != NULL;
    }
    return found;
}

TEST(plants_keep_their_ids_and_places_when_any_rule_is_tuned) {
    const vast_scatter_cell cell = {.u = -4, .v = 77, .size_m = 128, .ground = rising};
    vast_scatter_rule rules[] = {rule_of(1, 2, PINE, 300), rule_of(2, 2, OAK, 200), rule_of(3, 2, PINE, 100)};
    rules[2].spacing_m = 4;
    const size_t before = grow(rules, COUNT(rules), cell, plants);
    for (size_t i = 0; i < 2 * COUNT(rules); i++) {
        vast_scatter_rule tuned[] = {rules[0], rules[1], rules[2]};
        tuned[i / 2].per_hectare *= i % 2 ? 1 : 1.2;
        tuned[i / 2].max_altitude_m = i % 2 ? 120 : 0;
        assert_true((double)shared(plants, before, others, grow(tuned, COUNT(tuned), cell, others)) >
                    0.94 * (double)before);
    }
    const vast_scatter_rule turned[] = {rules[2], rules[1], rules[0]};
    assert_int_equal(grow(turned, COUNT(turned), cell, others), before);
    assert_int_equal(shared(plants, before, others, before), before);
}

TEST(no_two_cells_share_an_id) {
    const vast_scatter_rule rule = rule_of(1, 2, OAK, 300);
    const size_t count = grow(&rule, 1, (vast_scatter_cell){.size_m = 128}, plants);
    assert_int_equal(shared(plants, count, others, grow(&rule, 1, (vast_scatter_cell){.u = 1, .size_m = 128}, others)),
                     0);
}

TEST(a_rule_alone_only_gains_plants_when_its_density_rises) {
    const vast_scatter_cell cell = {.size_m = 128};
    vast_scatter_rule rule = rule_of(1, 2, OAK, 300);
    const size_t few = grow(&rule, 1, cell, plants);
    rule.per_hectare = 900;
    // Those at the border may give way to the new ones of the next cell.
    assert_in_range(shared(plants, few, others, grow(&rule, 1, cell, others)), few - 8, few);
}

TEST(density_is_the_same_at_cell_borders_as_anywhere) {
    const vast_scatter_rule rules[] = {rule_of(1, 2, PINE, 300), rule_of(2, 2, OAK, 200), rule_of(3, 2, PINE, 200)};
    size_t strips[16] = {0};
    for (int64_t u = 0; u < 60; u++)
        for (size_t i = 0, count = grow(rules, COUNT(rules), (vast_scatter_cell){.u = u, .size_m = 64}, plants);
             i < count; i++)
            strips[(int)(plants[i].pos.x / 4)]++;
    for (size_t i = 0; i < COUNT(strips); i++)
        assert_near((double)strips[i] / (60 * 4 * 64 * 0.07), 1, 0.08);
}

TEST(a_stand_with_z_up_keeps_the_same_trunks_apart) {
    const vast_species pole = {sizeof pole, .shape = {VAST_SHAPE_BOX, 0, {-0.4f, -0.4f, 0}, {0.4f, 0.4f, 10}}};
    const vast_scatter_rule rules[] = {{sizeof *rules, 1, 2, 0, 500}, {sizeof *rules, 2, 2, 0, 500}};
    const vast_scatter_stand stand = {sizeof stand, NULL, rules, COUNT(rules), &pole, 1};
    size_t count;
    assert_ok(vast_scatter_grow_stand(&stand, &(vast_scatter_cell){sizeof(vast_scatter_cell), .size_m = 50, .z_up = 1},
                                      plants, MOST, &count, NULL));
    assert_in_range(count, 245, 250);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            assert_true(hypotf(plants[i].pos.x - plants[j].pos.x, plants[i].pos.y - plants[j].pos.y) > 1.2f);
}

static vast_result grow_with(const vast_host *host) {
    vast_scatter_rule rules[] = {rule_of(1, 2, PINE, 300), rule_of(2, 2, OAK, 200)};
    rules[0].spacing_m = 2;
    const vast_scatter_stand stand = {sizeof stand, host, rules, COUNT(rules), species, COUNT(species)};
    size_t count;
    return vast_scatter_grow_stand(&stand, &(vast_scatter_cell){sizeof(vast_scatter_cell), .size_m = 64}, NULL, 0,
                                   &count, NULL);
}

TEST(a_bad_stand_or_a_failed_allocation_is_reported) {
    sweep_allocations(grow_with);
    const vast_scatter_rule bad[][2] = {{rule_of(1, 2, PINE, 1), rule_of(1, 2, OAK, 1)},
                                        {rule_of(1, 2, PINE, 1), rule_of(2, 2, 99, 1)},
                                        {rule_of(1, 2, PINE, 1), rule_of(2, 3, OAK, 1)}};
    const vast_result results[] = {VAST_ERR_ARGUMENT, VAST_ERR_NOT_FOUND, VAST_ERR_VERSION};
    for (size_t i = 0; i < COUNT(bad); i++) {
        const vast_scatter_stand stand = {sizeof stand, NULL, bad[i], 2, species, COUNT(species)};
        size_t count = 7;
        assert_int_equal(vast_scatter_grow_stand(&stand, &(vast_scatter_cell){sizeof(vast_scatter_cell), .size_m = 64},
                                                 NULL, 0, &count, NULL),
                         results[i]);
        assert_int_equal(count, 7);
    }
}

RUN_TESTS(CASE(three_rules_of_200_a_hectare_grow_whole_and_no_two_trunks_intersect),
          CASE(trunks_of_any_shape_keep_apart_across_borders_and_round_a_ring),
          CASE(a_spacing_holds_among_rivals_and_the_density_is_made_up),
          CASE(a_rule_of_version_1_grows_in_a_stand_what_it_grows_alone),
          CASE(a_rival_takes_no_room_where_it_does_not_grow), CASE(ferns_keep_out_of_trunks_and_are_in_no_trees_way),
          CASE(plants_keep_their_ids_and_places_when_any_rule_is_tuned), CASE(no_two_cells_share_an_id),
          CASE(a_rule_alone_only_gains_plants_when_its_density_rises),
          CASE(density_is_the_same_at_cell_borders_as_anywhere), CASE(a_stand_with_z_up_keeps_the_same_trunks_apart),
          CASE(a_bad_stand_or_a_failed_allocation_is_reported))

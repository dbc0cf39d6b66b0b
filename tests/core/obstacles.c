// Region and ray queries, against distances worked out from what was given.
#include "support/wood.h"

static const vast_species kinds[] = {
    {sizeof *kinds, {0, 6, 0}, 5, .shape = {VAST_SHAPE_CAPSULE, 0.5f, {0, -1, 0}, {0.5f, 9, 0}}},
    {sizeof *kinds, {0, 1, 0}, 1, .shape = {VAST_SHAPE_BOX, 0, {2, 0, -1}, {-1, 3, 0.5f}}},
    {.struct_size = sizeof *kinds, {0, 1, 0}, 1.5f}};
enum { PLANTS = 400 };
// A kept rotation is within 5 mm for each metre of arm.
#define DOUBT_M 0.1

static vast_placement given[PLANTS];
static vast_shape own[PLANTS];
static vast_dquat pose;

static void grow(wood *w) {
    pose = random_rotation();
    for (uint64_t id = 0; id < PLANTS; id++) {
        given[id] = random_plant(id, 40, COUNT(kinds));
        own[id] = id % 10 ? (vast_shape){0} : (vast_shape){1 + id / 10 % 3, 0.4f, {0, 0, 0}, {1, 1, 4}};
    }
    assert_ok(wood_create(w, NULL, kinds, COUNT(kinds)));
    for (size_t first = 0; first < PLANTS; first += PLANTS / 2)
        assert_ok(
            wood_add(w, (vast_dvec3){0},
                     (vast_patch_desc){
                         .rotation = pose, .plants = given + first, .plant_count = PLANTS / 2, .shapes = own + first}));
}

static vast_dvec3 step(vast_dvec3 a, vast_dvec3 b, double k) {
    return (vast_dvec3){a.x + b.x * k, a.y + b.y * k, a.z + b.z * k};
}

static double outside(double value, double a, double b) {
    return fmax(fmax(fmin(a, b) - value, value - fmax(a, b)), 0);
}

static double distance_to(uint64_t id, uint32_t which, vast_dvec3 point) {
    const vast_placement *plant = &given[id];
    const vast_species *kind = &kinds[plant->species];
    vast_shape s = own[id].kind ? own[id] : kind->shape;
    double scale = own[id].kind ? 1 : plant->scale;
    if (s.kind != VAST_SHAPE_CAPSULE && s.kind != VAST_SHAPE_BOX) {
        if (which == VAST_QUERY_SOLID)
            return INFINITY;
        s = (vast_shape){VAST_SHAPE_BOX, kind->radius_m, kind->centre, kind->centre};
        scale = plant->scale;
    }
    vast_quat q = plant->rotation;
    vast_dvec3 p = rotated((vast_dquat){pose.x, pose.y, pose.z, -pose.w}, point);
    p = rotated((vast_dquat){q.x, q.y, q.z, -q.w}, step(p, (vast_dvec3){plant->pos.x, plant->pos.y, plant->pos.z}, -1));
    p = step((vast_dvec3){0}, p, 1 / scale);
    if (s.kind == VAST_SHAPE_BOX)
        return (distance_between(
                    (vast_dvec3){outside(p.x, s.a.x, s.b.x), outside(p.y, s.a.y, s.b.y), outside(p.z, s.a.z, s.b.z)},
                    (vast_dvec3){0}) -
                s.radius_m) *
               scale;
    vast_dvec3 a = {s.a.x, s.a.y, s.a.z}, line = step((vast_dvec3){s.b.x, s.b.y, s.b.z}, a, -1), from = step(p, a, -1);
    double t =
        (from.x * line.x + from.y * line.y + from.z * line.z) / (line.x * line.x + line.y * line.y + line.z * line.z);
    return (distance_between(p, step(a, line, fmin(fmax(t, 0), 1))) - s.radius_m) * scale;
}

// The distance is convex along a line, so thirds close in on its least.
static double line_distance_to(uint64_t id, uint32_t which, vast_dvec3 centre, vast_dvec3 arm) {
    double low = -1, high = 1, rough = distance_to(id, which, centre) - distance_between(arm, (vast_dvec3){0});
    if (rough > 20)
        return rough;
    while (high - low > 1e-4) {
        double a = (2 * low + high) / 3, b = (low + 2 * high) / 3;
        bool falls = distance_to(id, which, step(centre, arm, a)) > distance_to(id, which, step(centre, arm, b));
        *(falls ? &low : &high) = falls ? a : b;
    }
    return distance_to(id, which, step(centre, arm, low));
}

static void mark_found(const wood *w, const vast_volume *region, uint32_t which, bool found[PLANTS]) {
    static vast_obstacle obstacles[PLANTS];
    size_t count, by_patch[2];
    assert_ok(vast_foliage_obstacles(w->foliage, region, which, obstacles, PLANTS, &count, NULL));
    memset(found, 0, PLANTS);
    for (size_t i = 0; i < count; i++) {
        assert_true(!found[obstacles[i].id] && obstacles[i].species == given[obstacles[i].id].species);
        found[obstacles[i].id] = true;
    }
    for (size_t i = 0; i < 2; i++)
        assert_ok(vast_patch_obstacles(w->patches[i], region, which, NULL, 0, &by_patch[i], NULL));
    assert_int_equal(by_patch[0] + by_patch[1], count);
}

TEST(a_sphere_or_capsule_finds_just_the_shapes_that_it_touches) {
    wood w;
    size_t total = 0;
    grow(&w);
    for (int round = 0; round < 400; round++) {
        vast_dvec3 centre = random_vector(40);
        vast_volume region = {wood_pos(&w, centre),
                              random_rotation(),
                              {0, 0, round % 4 < 2 ? 0 : random_between(0, 15)},
                              random_between(0, 15)};
        bool found[PLANTS];
        mark_found(&w, &region, round % 2, found);
        for (uint64_t id = 0; id < PLANTS; id++) {
            double gap =
                line_distance_to(id, round % 2, centre, rotated(region.rotation, region.half_m)) - region.radius_m;
            assert_true(fabs(gap) < DOUBT_M || found[id] == (gap < 0));
            total += found[id];
        }
    }
    assert_true(total > 500);
    wood_destroy(&w);
}

// Lines that are at most 0.5 m apart fill the region.
TEST(a_box_finds_the_shapes_that_the_lines_within_it_touch) {
    wood w;
    size_t total = 0;
    grow(&w);
    for (int round = 0; round < 30; round++) {
        vast_volume region = {.pos = wood_pos(&w, random_vector(30)),
                              random_rotation(),
                              {random_between(1, 5), random_between(1, 5), 20}};
        bool found[PLANTS], surely[PLANTS] = {0}, maybe[PLANTS] = {0}, by_line[PLANTS];
        mark_found(&w, &region, VAST_QUERY_SOLID, found);
        for (int i = 0; i < 2 * 21 * 21; i++) {
            vast_dvec3 offset = rotated(region.rotation, (vast_dvec3){region.half_m.x * (i / 2 % 21 - 10) / 10,
                                                                      region.half_m.y * ((int)(i / 42) - 10) / 10, 0});
            vast_volume line = {
                moved(region.pos, offset.x, offset.y, offset.z), region.rotation, {0, 0, 20}, i % 2 * 0.8};
            mark_found(&w, &line, VAST_QUERY_SOLID, by_line);
            for (size_t id = 0; id < PLANTS; id++)
                (i % 2 ? maybe : surely)[id] |= by_line[id];
        }
        for (size_t id = 0; id < PLANTS; id++) {
            assert_true(found[id] ? maybe[id] : !surely[id]);
            total += found[id];
        }
    }
    assert_true(total > 60);
    wood_destroy(&w);
}

TEST(a_ray_or_capsule_stops_on_the_first_shape) {
    wood w;
    size_t hits = 0, misses = 0;
    grow(&w);
    for (int round = 0; round < 100; round++) {
        vast_dvec3 from = random_vector(40), along = rotated(random_rotation(), (vast_dvec3){1, 0, 0});
        vast_ray ray = {sizeof ray, wood_pos(&w, from),  step(along, along, 2),
                        50,         round % 3 ? 0.6 : 0, random_vector(round % 3 == 2),
                        round % 2};
        vast_ray_hit hit = {.distance_m = ray.length_m};
        bool met = vast_foliage_ray(w.foliage, &ray, &hit, NULL) == VAST_OK;
        *(met ? &hits : &misses) += 1;
        vast_dvec3 end = step(from, along, hit.distance_m);
        if (met) {
            double gap = line_distance_to(hit.obstacle.id, ray.which, end, ray.half_line_m) - ray.radius_m;
            assert_true(gap < DOUBT_M);
            if (hit.distance_m == 0)
                continue;
            assert_near(line_distance_to(hit.obstacle.id, ray.which, step(end, hit.normal, 1), ray.half_line_m) -
                            ray.radius_m,
                        1, DOUBT_M);
        }
        // Nothing is within the path of its centre or of either end.
        for (uint64_t id = 0; id < PLANTS; id++)
            for (int side = -1; side <= 1; side++)
                assert_true(
                    line_distance_to(id, ray.which, step(step(from, along, hit.distance_m / 2), ray.half_line_m, side),
                                     step((vast_dvec3){0}, along, hit.distance_m / 2)) > ray.radius_m - DOUBT_M);
    }
    assert_true(hits > 20 && misses > 20);
    wood_destroy(&w);
}

static const vast_species post = {sizeof post, .shape = {VAST_SHAPE_CAPSULE, 0.5f, .b.y = 10}};

TEST(an_endless_ray_meets_a_scaled_trunk_at_its_closed_form) {
    wood w;
    vast_ray_hit hit;
    assert_ok(wood_create(&w, NULL, &post, 1));
    wood_plant(&w, &(vast_placement){42, {5000, 0, 0}, .scale = 2}, 1);
    vast_ray ray = {.struct_size = sizeof ray, wood_pos(&w, (vast_dvec3){0, 15, 0.6}), {1, 0, 0}, INFINITY};
    assert_ok(vast_foliage_ray(w.foliage, &ray, &hit, NULL));
    assert_true(hit.obstacle.id == 42 && hit.obstacle.user == &w.patches[0]);
    assert_near(hit.distance_m, 5000 - 0.8, 1e-6);
    assert_near(distance_between(hit.normal, (vast_dvec3){-0.8, 0, 0.6}), 0, 1e-6);
    ray.length_m = 4999;
    assert_int_equal(vast_foliage_ray(w.foliage, &ray, &hit, NULL), VAST_ERR_NOT_FOUND);
    ray.direction.x = 0;
    assert_int_equal(vast_foliage_ray(w.foliage, &ray, &hit, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_foliage_obstacles(w.foliage, &(vast_volume){.radius_m = NAN}, 0, NULL, 0, &(size_t){0}, NULL),
                     VAST_ERR_ARGUMENT);
    wood_destroy(&w);
}

TEST(a_trunk_on_a_border_is_in_both_navmesh_tiles) {
    wood w;
    assert_ok(wood_create(&w, NULL, &post, 1));
    wood_plant(&w, (vast_placement[]){{.id = 1, {31.8f, 0, 9}}, {.id = 2, {31.4f, 0, 20}}}, 2);
    for (int tile = 0; tile < 3; tile++) {
        vast_obstacle found[2];
        size_t count;
        vast_volume region = {wood_pos(&w, (vast_dvec3){16 + 32 * tile, 0, 16}), .half_m = {16, 100, 16}};
        assert_ok(vast_foliage_obstacles(w.foliage, &region, VAST_QUERY_SOLID, found, 2, &count, NULL));
        assert_int_equal(count, 2 - tile);
        assert_true(count == 0 || found[0].id == 1);
    }
    wood_destroy(&w);
}

TEST(an_obstacles_mesh_is_closed_faces_out_and_hugs_the_shape) {
    wood w;
    static vast_obstacle all[PLANTS];
    size_t count;
    grow(&w);
    assert_ok(vast_patch_obstacles(w.patches[0], NULL, VAST_QUERY_ALL, all, PLANTS, &count, NULL));
    assert_int_equal(count, PLANTS / 2);
    for (const vast_obstacle *o = all; o < all + count; o++) {
        vast_dvec3 vertices[VAST_OBSTACLE_VERTICES];
        uint32_t indices[VAST_OBSTACLE_INDICES];
        double volume = 0, r = o->volume.radius_m;
        size_t index_count = vast_obstacle_mesh(o, &w.origin.pos, vertices, indices);
        for (size_t i = 0; i < index_count; i += 3) {
            vast_dvec3 a = vertices[indices[i]], b = vertices[indices[i + 1]], c = vertices[indices[i + 2]];
            volume +=
                (a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x)) / 6;
            assert_near(distance_to(o->id, VAST_QUERY_ALL, a), r * (o->kind == VAST_SHAPE_BOX ? 0.732 : 0.474),
                        DOUBT_M);
        }
        vast_dvec3 h = o->volume.half_m;
        assert_near(volume,
                    2 * (h.z + r) * (o->kind == VAST_SHAPE_BOX ? 4 * (h.x + r) * (h.y + r) : 8 * tan(M_PI / 8) * r * r),
                    1e-3);
    }
    wood_destroy(&w);
}

TEST(the_nearest_plant_is_the_one_that_brute_force_finds) {
    wood w;
    grow(&w);
    size_t hits = 0;
    for (uint32_t round = 0; round < 200; round++) {
        vast_dvec3 point = random_vector(50);
        vast_pos pos = wood_pos(&w, point);
        double least = INFINITY, found_m;
        for (uint64_t id = 0; id < PLANTS; id++)
            least = fmin(least, fmax(distance_to(id, round % 2, point), 0));
        vast_obstacle found;
        vast_result result = vast_foliage_nearest(w.foliage, &pos, 6, round % 2, &found, &found_m, NULL);
        if (fabs(least - 6) > DOUBT_M)
            assert_int_equal(result, least < 6 ? VAST_OK : VAST_ERR_NOT_FOUND);
        if (result != VAST_OK)
            continue;
        assert_near(found_m, least, DOUBT_M);
        assert_near(fmax(distance_to(found.id, round % 2, point), 0), least, 2 * DOUBT_M);
        hits++;
    }
    assert_in_range(hits, 10, 190);
    wood_destroy(&w);
}

// Two in three patches share a cube with others, and some cubes have more than one group.
TEST(queries_find_the_same_among_hundreds_of_groups_as_patches_come_and_go) {
    enum { PATCHES = 900, EACH = 4 };
    static vast_patch *patches[PATCHES];
    static vast_dvec3 places[PATCHES];
    const vast_species post = {sizeof post, .shape = {VAST_SHAPE_CAPSULE, 5, .b.y = 30}};
    wood w;
    assert_ok(wood_create(&w, NULL, &post, 1));
    size_t found = 0;
    for (int round = 0; round < 2 * PATCHES; round++) {
        const size_t changed = round < PATCHES ? (size_t)round : random_bits() % PATCHES;
        vast_placement plants[EACH];
        for (uint64_t i = 0; i < EACH; i++)
            plants[i] = random_plant(i, 60, 1);
        places[changed] = random_vector(changed % 3 ? 100 : 3000);
        const vast_patch_desc desc = {.struct_size = sizeof desc,
                                      .pos = wood_pos(&w, places[changed]),
                                      .rotation = random_rotation(),
                                      .plants = plants,
                                      .plant_count = EACH};
        vast_patch_destroy(patches[changed]);
        assert_ok(vast_patch_create(w.foliage, &desc, &patches[changed], NULL));
        assert_ok(vast_foliage_add(w.foliage, patches[changed], NULL, NULL));
        if (round < PATCHES || round % 3)
            continue;
        const vast_dvec3 near = places[random_bits() % PATCHES], off = random_vector(60);
        const vast_volume ball = {moved(wood_pos(&w, near), off.x, off.y, off.z), .radius_m = random_between(1, 80)};
        size_t expected = 0, count;
        for (size_t i = 0; i < PATCHES; i++) {
            assert_ok(vast_patch_obstacles(patches[i], &ball, VAST_QUERY_SOLID, NULL, 0, &count, NULL));
            expected += count;
        }
        assert_ok(vast_foliage_obstacles(w.foliage, &ball, VAST_QUERY_SOLID, NULL, 0, &count, NULL));
        assert_int_equal(count, expected);
        // An endless ray tries every group.
        vast_ray ray = {sizeof ray, ball.pos, random_vector(1), INFINITY, .radius_m = 20};
        vast_ray_hit far, hit;
        const bool is_met = vast_foliage_ray(w.foliage, &ray, &far, NULL) == VAST_OK && far.distance_m < 300;
        ray.length_m = 300;
        assert_int_equal(vast_foliage_ray(w.foliage, &ray, &hit, NULL), is_met ? VAST_OK : VAST_ERR_NOT_FOUND);
        assert_true(!is_met || fabs(hit.distance_m - far.distance_m) < 1e-5);
        found += count > 0;
    }
    assert_true(found > PATCHES / 6);
    wood_destroy(&w);
}

RUN_TESTS(CASE(queries_find_the_same_among_hundreds_of_groups_as_patches_come_and_go),
          CASE(a_sphere_or_capsule_finds_just_the_shapes_that_it_touches),
          CASE(a_box_finds_the_shapes_that_the_lines_within_it_touch), CASE(a_ray_or_capsule_stops_on_the_first_shape),
          CASE(an_endless_ray_meets_a_scaled_trunk_at_its_closed_form),
          CASE(a_trunk_on_a_border_is_in_both_navmesh_tiles),
          CASE(an_obstacles_mesh_is_closed_faces_out_and_hugs_the_shape),
          CASE(the_nearest_plant_is_the_one_that_brute_force_finds))

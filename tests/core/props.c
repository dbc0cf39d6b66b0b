// Queries and the walker on a prop's triangles, against the boxes that those were made from.
#include "support/house.h"
#include "support/wood.h"

// A patch with one house. The pose is that which the patch kept.
typedef struct village {
    wood wood;
    vast_pos root;
    vast_dquat turn;
    double scale;
} village;

static vast_result create_foliage(const vast_host *host, vast_species species, const vast_prop_mesh *mesh,
                                  vast_foliage **out, vast_error *error) {
    const vast_foliage_desc desc = {sizeof desc, host, &species, 1, .prop_mesh_count = 1, .prop_meshes = mesh};
    return vast_foliage_create(&desc, out, error);
}

static void build_with(village *v, vast_species species, const vast_prop_mesh *mesh, bool tumbled) {
    *v = (village){.wood.origin = {.pos = parse_pos("26000ly,-1e12,77"), .units_per_m = 1}};
    assert_ok(create_foliage(NULL, species, mesh, &v->wood.foliage, NULL));
    vast_placement house = tumbled ? random_plant(7, 20, 1) : (vast_placement){.id = 7};
    assert_ok(wood_add(&v->wood, (vast_dvec3){0},
                       (vast_patch_desc){.rotation = tumbled ? random_rotation() : (vast_dquat){0},
                                         .plants = &house,
                                         .plant_count = 1}));
    assert_ok(vast_patch_pose(v->wood.patches[0], 0, &v->root, &v->turn));
    assert_ok(vast_patch_get(v->wood.patches[0], 0, &house));
    v->scale = house.scale;
}

static void build(village *v, size_t cuts, bool tumbled) {
    const vast_prop_mesh mesh = house_mesh(0, cuts);
    build_with(v, house_species(), &mesh, tumbled);
    free((void *)mesh.vertices);
}

static vast_dvec3 step(vast_dvec3 a, vast_dvec3 b, double k) {
    return (vast_dvec3){a.x + b.x * k, a.y + b.y * k, a.z + b.z * k};
}

static vast_dvec3 placed_way(const village *v, vast_dvec3 way) {
    return step((vast_dvec3){0}, rotated(v->turn, way), v->scale);
}

static vast_pos placed(const village *v, vast_dvec3 point) {
    const vast_dvec3 way = placed_way(v, point);
    return moved(v->root, way.x, way.y, way.z);
}

// From a point of the model to the nearest face of any box, from inside or outside.
static double distance_to_faces(vast_dvec3 p) {
    double least = INFINITY;
    for (const house_box *b = house_boxes; b < house_boxes + HOUSE_BOXES; b++) {
        const double x = fmax(b->low.x - p.x, p.x - b->high.x), y = fmax(b->low.y - p.y, p.y - b->high.y),
                     z = fmax(b->low.z - p.z, p.z - b->high.z), most = fmax(x, fmax(y, z));
        least =
            fmin(least, most < 0 ? -most
                                 : distance_between((vast_dvec3){fmax(x, 0), fmax(y, 0), fmax(z, 0)}, (vast_dvec3){0}));
    }
    return least;
}

// It may be too long by half of a step along the line.
enum { LINE_STEPS = 200 };
static double line_distance(vast_dvec3 centre, vast_dvec3 arm) {
    double least = INFINITY;
    for (int i = 0; i <= LINE_STEPS; i++)
        least = fmin(least, distance_to_faces(step(centre, arm, 2.0 * i / LINE_STEPS - 1)));
    return least;
}

static vast_dvec3 near_the_house(void) {
    return (vast_dvec3){random_between(-6, 6), random_between(-2, 5), random_between(-5, 5)};
}

static size_t count_obstacles(const village *v, vast_volume region) {
    size_t count;
    assert_ok(vast_foliage_obstacles(v->wood.foliage, &region, VAST_QUERY_SOLID, NULL, 0, &count, NULL));
    return count;
}

TEST(the_nearest_triangle_is_as_far_as_the_nearest_face) {
    for (size_t cuts = 1; cuts <= 9; cuts += 4) {
        village v;
        build(&v, cuts, true);
        for (int i = 0; i < 300; i++) {
            const vast_dvec3 p = near_the_house();
            const vast_pos pos = placed(&v, p);
            const double expected_m = distance_to_faces(p) * v.scale;
            vast_obstacle found;
            double distance_m;
            assert_ok(vast_foliage_nearest(v.wood.foliage, &pos, 100, VAST_QUERY_SOLID, &found, &distance_m, NULL));
            assert_near(distance_m, expected_m, 1e-4);
            assert_true(found.id == 7 && found.kind == VAST_SHAPE_TRIANGLES);
            if (expected_m > 0.01)
                assert_int_equal(vast_foliage_nearest(v.wood.foliage, &pos, expected_m - 0.001, VAST_QUERY_SOLID,
                                                      &found, NULL, NULL),
                                 VAST_ERR_NOT_FOUND);
        }
        wood_destroy(&v.wood);
    }
}

TEST(a_capsule_touches_a_prop_just_where_it_reaches_a_face) {
    village v;
    build(&v, 3, true);
    for (int i = 0; i < 300; i++) {
        const vast_dvec3 centre = near_the_house();
        const vast_dquat turn = random_rotation();
        const double half = random_between(0, 1),
                     distance = line_distance(centre, rotated(turn, (vast_dvec3){0, 0, half}));
        vast_volume capsule = {placed(&v, centre), vast_dquat_multiply(v.turn, turn), {0, 0, half * v.scale}, 0};
        capsule.radius_m = (distance + 1e-3) * v.scale;
        assert_int_equal(count_obstacles(&v, capsule), 1);
        capsule.radius_m = (distance - 0.01) * v.scale;
        assert_true(capsule.radius_m < 0 || count_obstacles(&v, capsule) == 0);
    }
    wood_destroy(&v.wood);
}

TEST(a_box_that_fits_the_room_touches_nothing_until_it_is_turned_or_grown) {
    village v;
    build(&v, 2, true);
    const vast_dvec3 room = {HOUSE_X - HOUSE_WALL, (3 - HOUSE_FLOOR) / 2, HOUSE_Z - HOUSE_WALL};
    const vast_volume fits = {placed(&v, (vast_dvec3){0, HOUSE_FLOOR + room.y, 0}), v.turn,
                              step((vast_dvec3){0}, room, 0.999 * v.scale), 0};
    assert_int_equal(count_obstacles(&v, fits), 0);
    vast_volume other = fits;
    other.half_m.y *= 1.002;
    assert_int_equal(count_obstacles(&v, other), 1);
    other = fits;
    other.rotation = vast_dquat_multiply(v.turn, vast_dquat_about((vast_dvec3){0, 1, 0}, 0.01));
    assert_int_equal(count_obstacles(&v, other), 1);
    wood_destroy(&v.wood);
}

// Sphere tracing: no step is longer than the way to the nearest face.
static double trace(vast_dvec3 from, vast_dvec3 direction, double radius, double length) {
    for (double travel = 0; travel < length;) {
        const double clear = distance_to_faces(step(from, direction, travel)) - radius;
        if (clear < 1e-7)
            return travel;
        travel += clear;
    }
    return INFINITY;
}

TEST(a_ray_or_a_sphere_stops_where_tracing_does) {
    village v;
    build(&v, 4, true);
    size_t hits = 0;
    for (int i = 0; i < 600; i++) {
        const vast_dvec3 from = near_the_house(), direction = vast_dvec3_unit(random_vector(1));
        const double radius = i % 2 ? random_between(0, 0.4) : 0, expected = trace(from, direction, radius, 30);
        const vast_ray ray = {sizeof ray, placed(&v, from), placed_way(&v, direction), INFINITY,
                              .radius_m = radius * v.scale};
        vast_ray_hit hit;
        assert_int_equal(vast_foliage_ray(v.wood.foliage, &ray, &hit, NULL),
                         isinf(expected) ? VAST_ERR_NOT_FOUND : VAST_OK);
        if (isinf(expected))
            continue;
        hits++;
        assert_near(hit.distance_m, expected * v.scale, 5e-3);
        const vast_dvec3 normal = rotated((vast_dquat){v.turn.x, v.turn.y, v.turn.z, -v.turn.w}, hit.normal);
        if (expected > 0)
            assert_near(distance_to_faces(step(step(from, direction, expected), normal, -radius)), 0, 5e-3);
        if (radius == 0)
            assert_near(fmax(fabs(normal.x), fmax(fabs(normal.y), fabs(normal.z))), 1, 1e-6);
    }
    assert_true(hits > 200 && hits < 500);
    wood_destroy(&v.wood);
}

TEST(no_ray_slips_between_two_triangles_even_from_far_off) {
    village v;
    build(&v, 8, false);
    for (int i = 0; i < 2 * 63; i++) {
        // The corners of the roof's squares, and the middles of their diagonals.
        const int column = 1 + i % 7, row = 1 + i / 7 % 7;
        const double between = i % 2 ? 0.5 : 0, height_m = i < 63 ? 10 : 1e9;
        const vast_dvec3 from = {(column + between - 4) * 1.125, height_m, (row + between - 4) * 0.875};
        const vast_ray ray = {sizeof ray, placed(&v, from), {0, -1, 0}, .length_m = INFINITY};
        vast_ray_hit hit;
        assert_ok(vast_foliage_ray(v.wood.foliage, &ray, &hit, NULL));
        assert_near(hit.distance_m, height_m - HOUSE_ROOF, 1e-6);
        assert_near(hit.normal.y, 1, 1e-12);
    }
    wood_destroy(&v.wood);
}

TEST(a_capsule_sweeps_through_the_doorway_unless_it_is_too_wide_or_too_tall) {
    village v;
    build(&v, 1, false);
    const struct {
        double radius_m, half_m, distance_m;
    } cases[] = {{0.5, 0.5, 10 + HOUSE_Z - HOUSE_WALL - 0.5},
                 {0.65, 0.3, 10 - HOUSE_Z - sqrt(0.65 * 0.65 - 0.625 * 0.625)},
                 {0.25, 0.95, 10 - HOUSE_Z - sqrt(0.25 * 0.25 - 0.175 * 0.175)}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const vast_ray ray = {sizeof ray,        placed(&v, (vast_dvec3){0, 1.375, 10}), {0, 0, -1}, 50,
                              cases[i].radius_m, .half_line_m.y = cases[i].half_m};
        vast_ray_hit hit;
        assert_ok(vast_foliage_ray(v.wood.foliage, &ray, &hit, NULL));
        assert_near(hit.distance_m, cases[i].distance_m, 1e-6);
    }
    wood_destroy(&v.wood);
}

TEST(a_collider_gives_the_triangles_in_their_place_once_an_actor_nears_a_wall) {
    village v;
    build(&v, 2, true);
    vast_colliders *colliders;
    vast_collider_events events;
    assert_ok(vast_colliders_create(&(vast_colliders_desc){sizeof(vast_colliders_desc), .foliage = v.wood.foliage},
                                    &colliders, NULL));
    vast_actor actor = {placed(&v, (vast_dvec3){0, 1.6, 0}), .radius_m = 0.2};
    assert_ok(vast_colliders_update(colliders, &actor, 1, 0.01, &events, NULL));
    assert_int_equal(events.live_count, 0);
    actor.pos = placed(&v, (vast_dvec3){3.7, 1.6, 0});
    assert_ok(vast_colliders_update(colliders, &actor, 1, 0.01, &events, NULL));
    assert_int_equal(events.entered_count, 1);
    vast_obstacle obstacle = events.pool[events.entered[0]];
    vast_placed_triangles t;
    assert_ok(vast_obstacle_triangles(v.wood.foliage, &obstacle, &t));
    assert_true(t.index_count == HOUSE_BOXES * 6 * 4 * 6 && t.scale == v.scale);
    assert_true(t.vertex_count <= HOUSE_BOXES * 26);
    for (size_t i = 0; i < t.index_count; i++) {
        const vast_vec3 given = t.vertices[t.indices[i]];
        const vast_dvec3 corner = {given.x, given.y, given.z};
        const vast_pos expected = placed(&v, corner);
        assert_near(distance_to_faces(corner), 0, 1e-6);
        assert_near(distance_between(vast_pos_diff(&expected, &t.pos),
                                     step((vast_dvec3){0}, rotated(t.rotation, corner), t.scale)),
                    0, 1e-4);
    }
    obstacle.kind = VAST_SHAPE_BOX;
    assert_int_equal(vast_obstacle_triangles(v.wood.foliage, &obstacle, &t), VAST_ERR_NOT_FOUND);
    vast_colliders_destroy(colliders);
    wood_destroy(&v.wood);
}

static double height_of_ray(const village *v) {
    const vast_ray ray = {sizeof ray, placed(v, (vast_dvec3){0, 10, 0}), {0, -1, 0}, .length_m = 20};
    vast_ray_hit hit;
    return vast_foliage_ray(v->wood.foliage, &ray, &hit, NULL) == VAST_OK ? 10 - hit.distance_m : -1;
}

TEST(a_shape_or_solid_indices_take_the_place_of_what_is_drawn) {
    vast_prop_mesh mesh = house_mesh(0, 1);
    uint32_t floor[36];
    for (uint32_t i = 0; i < COUNT(floor); i++)
        floor[i] = i;
    mesh.solid_indices = floor;
    mesh.solid_index_count = COUNT(floor);
    const struct {
        vast_shape shape;
        double top_m;
    } cases[] = {{{0}, HOUSE_FLOOR}, {{VAST_SHAPE_CAPSULE, 1, .b.y = 1}, 2}, {{.kind = VAST_SHAPE_NONE}, -1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        village v;
        vast_species species = house_species();
        species.shape = cases[i].shape;
        build_with(&v, species, &mesh, false);
        assert_near(height_of_ray(&v), cases[i].top_m, 1e-6);
        wood_destroy(&v.wood);
    }
    free((void *)mesh.vertices);
}

// ---- The walker

#define WALKER_M 0.3

static void collide_with_village(void *user, vast_probe *probe) {
    const village *v = user;
    const vast_dvec3 centre = vast_pos_diff(&probe->centre, &v->root);
    vast_probe_add(probe, &(vast_dvec3){0, 1, 0}, probe->radius_m + fabs(probe->half_axis.y) - centre.y);
    vast_foliage_collide(v->wood.foliage, probe);
}

// Where its feet are after walking north.
static vast_dvec3 walk_north(village *v, vast_dvec3 from, double for_s) {
    const vast_walker_desc desc = {sizeof desc, NULL, collide_with_village, .user = v};
    vast_walker walker = {.pos = placed(v, from)};
    for (int tick = 0; tick < 30 * for_s; tick++)
        assert_ok(
            vast_walker_step(&walker, &desc, &(vast_walker_input){.forward = 1, .speed_m_s = 2}, 1.0 / 30, NULL, NULL));
    assert_int_equal(walker.state, VAST_WALKER_GROUNDED);
    return vast_pos_diff(&walker.pos, &v->root);
}

TEST(a_walker_goes_up_the_step_and_through_the_door_and_is_stopped_by_walls) {
    // The finer house has 104,976 triangles.
    for (size_t cuts = 1; cuts <= 27; cuts += 26) {
        village v;
        build(&v, cuts, false);
        vast_dvec3 feet = walk_north(&v, (vast_dvec3){0, 0, 5}, 5);
        assert_near(distance_between(feet, (vast_dvec3){0, HOUSE_FLOOR, HOUSE_WALL - HOUSE_Z + WALKER_M}), 0, 2e-3);
        feet = walk_north(&v, (vast_dvec3){2, 0, 5}, 2);
        assert_near(distance_between(feet, (vast_dvec3){2, 0, HOUSE_Z + WALKER_M}), 0, 2e-3);
        feet = walk_north(&v, (vast_dvec3){1, HOUSE_ROOF + 1, 3}, 2);
        assert_near(feet.y, HOUSE_ROOF, 1e-3);
        assert_near(feet.x, 1, 1e-3);
        assert_true(feet.z < 1);
        wood_destroy(&v.wood);
    }
}

TEST(a_corner_of_fine_triangles_gives_one_contact_for_each_face) {
    village v;
    build(&v, 27, false);
    vast_probe probe = {placed(&v, (vast_dvec3){3.45, 1.15, -2.15}), {0, 0.5, 0}, .radius_m = 0.7};
    vast_foliage_collide(v.wood.foliage, &probe);
    assert_int_equal(probe.count, 3);
    vast_dvec3 sum = {0};
    for (const vast_contact *c = probe.contacts; c < probe.contacts + probe.count; c++) {
        assert_true(c->body == 7 && c->owner == (uintptr_t)v.wood.patches[0]);
        sum = step(sum, c->normal, c->depth_m);
    }
    assert_near(distance_between(sum, (vast_dvec3){-0.4, 0.3, 0.1}), 0, 1e-6);
    wood_destroy(&v.wood);
}

// ---- Bad input

static void expect_refusal(vast_species species, vast_prop_mesh mesh, const char *words) {
    vast_foliage *foliage = NULL;
    vast_error error;
    assert_int_equal(create_foliage(NULL, species, &mesh, &foliage, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, words);
    assert_null(foliage);
}

TEST(a_mesh_that_makes_no_sense_is_refused) {
    const vast_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {NAN, 0, 0}};
    const uint32_t indices[] = {0, 1, 2, 3, 4};
    const vast_prop_mesh good = {sizeof good, 0, corners, 4, .indices = indices, 3};
    const vast_species house = house_species();
    vast_species species = house;
    species.sway_m = 0.1f;
    expect_refusal(species, good, "sway_m must be zero");
    species.is_prop = false;
    expect_refusal(species, good, "is no prop");
    vast_prop_mesh mesh = good;
    mesh.species = 1;
    expect_refusal(house, mesh, "species 1");
    mesh = good;
    mesh.indices = indices + 1;
    expect_refusal(house, mesh, "NaN");
    mesh = good;
    mesh.solid_indices = indices + 2, mesh.solid_index_count = 3;
    expect_refusal(house, mesh, "names vertex 4");
    mesh = good;
    mesh.opaque_index_count = 6;
    expect_refusal(house, mesh, "opaque_index_count");
}

TEST(triangles_with_no_area_are_not_solid_and_any_number_may_coincide) {
    enum { CORNERS = 30000 };
    vast_vec3 *corners = calloc(CORNERS, sizeof *corners);
    const vast_prop_mesh mesh = {sizeof mesh, 0, corners, CORNERS, .opaque_index_count = CORNERS};
    for (int has_area = 0; has_area < 2; has_area++) {
        for (size_t i = 0; has_area && i < CORNERS; i++)
            corners[i] = (vast_vec3){i % 3 == 1 ? 2.f : -1.f, 1, i % 3 == 2 ? 2.f : -1.f};
        village v;
        build_with(&v, house_species(), &mesh, false);
        assert_near(height_of_ray(&v), has_area ? 1 : -1, 1e-6);
        wood_destroy(&v.wood);
    }
    free(corners);
}

static vast_result create_and_destroy(const vast_host *host) {
    const vast_prop_mesh mesh = house_mesh(0, 1);
    vast_foliage *foliage = NULL;
    vast_result result = create_foliage(host, house_species(), &mesh, &foliage, NULL);
    vast_foliage_destroy(foliage);
    free((void *)mesh.vertices);
    return result;
}

TEST(any_allocation_may_fail) {
    sweep_allocations(create_and_destroy);
}

RUN_TESTS(CASE(the_nearest_triangle_is_as_far_as_the_nearest_face),
          CASE(a_capsule_touches_a_prop_just_where_it_reaches_a_face),
          CASE(a_box_that_fits_the_room_touches_nothing_until_it_is_turned_or_grown),
          CASE(a_ray_or_a_sphere_stops_where_tracing_does), CASE(no_ray_slips_between_two_triangles_even_from_far_off),
          CASE(a_capsule_sweeps_through_the_doorway_unless_it_is_too_wide_or_too_tall),
          CASE(a_collider_gives_the_triangles_in_their_place_once_an_actor_nears_a_wall),
          CASE(a_shape_or_solid_indices_take_the_place_of_what_is_drawn),
          CASE(a_walker_goes_up_the_step_and_through_the_door_and_is_stopped_by_walls),
          CASE(a_corner_of_fine_triangles_gives_one_contact_for_each_face), CASE(a_mesh_that_makes_no_sense_is_refused),
          CASE(triangles_with_no_area_are_not_solid_and_any_number_may_coincide), CASE(any_allocation_may_fail))

// A strip of 3,000 by 60 m is cleared through a forest of 400 trees a hectare, while bodies are on it.
#include "support/test.h"

#include <vast/ode/trunks.h>

enum { MOST_TREES = 9000, RATE = 120 };

typedef struct airfield {
    vast_land *land;
    vast_loader *loader;
    vast_observer tower;
} airfield;

static void fill(const airfield *a) {
    assert_ok(vast_land_fill(a->land, a->loader, &a->tower, 1, NULL));
}

static airfield open_airfield(void) {
    const vast_species tree = {
        .struct_size = sizeof tree, .centre = {0, 4, 0}, .radius_m = 5, .shape = {VAST_SHAPE_CAPSULE, 0.01f, .b.y = 8}};
    const vast_scatter_rule rule = {sizeof rule, 1, VAST_SCATTER_VERSION, .per_hectare = 400};
    const vast_layout layout = {sizeof layout, .corner_x_m = -1600, .corner_z_m = -80, .columns = 401, .rows = 21};
    const vast_land_desc desc = {sizeof desc,        .layout = &layout, .species = &tree,
                                 .species_count = 1, .rules = &rule,    .rule_count = 1};
    airfield a = {.tower = {sizeof a.tower, .physics_radius_m = 1600}};
    assert_ok(vast_land_create(&desc, &a.land, NULL));
    assert_ok(vast_loader_create(a.land, NULL, &a.loader, NULL));
    fill(&a);
    return a;
}

static void close_airfield(const airfield *a) {
    vast_loader_destroy(a->loader);
    vast_land_destroy(a->land);
}

static void clear_runway(const airfield *a) {
    const vast_land_point corners[] = {{-1500, -30}, {1500, -30}, {1500, 30}, {-1500, 30}};
    const vast_land_shape runway = {
        sizeof runway,   1, .outline = VAST_OUTLINE_POLYGON, .effects = VAST_EFFECT_PLANTS, .points = corners,
        .point_count = 4};
    assert_ok(vast_land_set_shape(a->land, &runway, NULL));
    fill(a);
}

static size_t count_trunks(const airfield *a, double half_length_m, double half_width_m) {
    size_t count;
    assert_ok(vast_foliage_obstacles(vast_land_foliage(a->land),
                                     &(vast_volume){.half_m = {half_length_m, 9, half_width_m}}, VAST_QUERY_SOLID, NULL,
                                     0, &count, NULL));
    return count;
}

// Those that the sun's cascade over the runway lists, and that stand on it.
static size_t count_casters(const airfield *a) {
    const vast_plane sides[] = {{1, 0, 0, 1500}, {-1, 0, 0, 1500}, {0, 0, 1, 30}, {0, 0, -1, 30}};
    const vast_cascade cascade = {.planes = sides, .plane_count = COUNT(sides)};
    const vast_camera camera = {.struct_size = sizeof camera};
    vast_cull_desc cull = {sizeof cull, .camera = &camera, .cascades = &cascade, .cascade_count = 1};
    vast_passes passes;
    size_t count = 0;
    assert_ok(vast_eye_create(NULL, &cull.eye, NULL));
    assert_ok(vast_foliage_cull_passes(vast_land_foliage(a->land), &cull, 1, &passes, NULL));
    const vast_visible *casters = &passes.cascades[0];
    for (const vast_range *range = casters->ranges; range < casters->ranges + casters->range_count; range++)
        for (uint32_t i = range->first; i < range->first + range->count; i++) {
            vast_pos pos;
            assert_ok(vast_patch_pose(range->patch, casters->indices ? casters->indices[i] : i, &pos, NULL));
            count += fabs(vast_fixed_to_double(pos.x)) < 1499.98 && fabs(vast_fixed_to_double(pos.z)) < 29.98;
        }
    vast_eye_destroy(cull.eye);
    return count;
}

TEST(its_trees_go_with_their_obstacles_and_shadows_and_no_other_does) {
    const airfield a = open_airfield();
    const size_t on_it = count_trunks(&a, 1499.98, 29.98), all = count_trunks(&a, 2000, 200);
    assert_in_range(on_it, 7100, 7300);
    assert_in_range(count_casters(&a), on_it - 20, on_it);
    clear_runway(&a);
    assert_int_equal(count_trunks(&a, 1499.98, 29.98) + count_casters(&a), 0);
    assert_in_range(all - count_trunks(&a, 2000, 200), on_it, on_it + 20);
    close_airfield(&a);
}

// Follows the events as a physics engine would, and returns how many of its colliders are on the runway.
static size_t update_colliders(vast_colliders *colliders, const vast_actor *plane, signed char *on_runway,
                               size_t *live) {
    vast_collider_events events;
    assert_ok(vast_colliders_update(colliders, plane, 1, 1.0 / RATE, &events, NULL));
    for (size_t i = 0; i < events.left_count; i++)
        on_runway[events.left[i]] = 0;
    for (size_t i = 0; i < events.entered_count; i++)
        on_runway[events.entered[i]] = fabs(vast_fixed_to_double(events.pool[events.entered[i]].volume.pos.z)) < 29.99;
    size_t count = 0;
    for (size_t slot = 0; slot < MOST_TREES; slot++)
        count += (size_t)on_runway[slot];
    *live = events.live_count;
    return count;
}

TEST(its_colliders_go_at_the_next_step_and_come_back_with_the_trees) {
    static signed char on_runway[MOST_TREES];
    const airfield a = open_airfield();
    const vast_actor plane = {.radius_m = 60};
    vast_colliders *colliders;
    size_t live, live_before;
    assert_ok(vast_colliders_create(
        &(vast_colliders_desc){sizeof(vast_colliders_desc), vast_land_foliage(a.land), MOST_TREES}, &colliders, NULL));
    const size_t before = update_colliders(colliders, &plane, on_runway, &live_before);
    assert_in_range(before, 250, 300);
    clear_runway(&a);
    assert_int_equal(update_colliders(colliders, &plane, on_runway, &live), 0);
    assert_int_equal(live, live_before - before);
    assert_ok(vast_land_remove_shape(a.land, 1, NULL));
    fill(&a);
    assert_int_equal(update_colliders(colliders, &plane, on_runway, &live), before);
    vast_colliders_destroy(colliders);
    close_airfield(&a);
}

static int count_contact(void *contacts, dContact *contact) {
    (void)contact;
    ++*(size_t *)contacts;
    return 0;
}

TEST(a_body_that_was_among_its_trunks_then_touches_none) {
    const airfield a = open_airfield();
    size_t contacts = 0;
    vast_bubble *bubble;
    vast_trunks *trunks;
    dBodyID body;
    const vast_origin origin = {.rotation.w = 1, .units_per_m = 1};
    assert_ok(vast_bubble_create(
        &(vast_bubble_desc){sizeof(vast_bubble_desc), .origin = &origin, .user = &contacts, .contact = count_contact},
        &bubble, NULL));
    assert_ok(vast_trunks_create(bubble, &(vast_colliders_desc){sizeof(vast_colliders_desc), vast_land_foliage(a.land)},
                                 &trunks, NULL));
    assert_ok(vast_bubble_add(bubble, &(vast_body){.velocity.x = 60}, &body, NULL));
    dGeomSetBody(dCreateSphere(vast_bubble_space(bubble), 15), body);
    for (int tick = 1; tick <= 30; tick++) {
        if (tick == 10)
            clear_runway(&a);
        if (tick == 20) {
            assert_ok(vast_land_remove_shape(a.land, 1, NULL));
            fill(&a);
        }
        contacts = 0;
        assert_ok(vast_trunks_update(trunks, NULL, 0, 1.0 / RATE, NULL));
        assert_ok(vast_bubble_step(bubble, seconds((double)tick / RATE), NULL, NULL));
        assert_true(tick >= 10 && tick < 20 ? contacts == 0 : contacts > 15);
    }
    vast_trunks_destroy(trunks);
    vast_bubble_destroy(bubble);
    close_airfield(&a);
}

RUN_TESTS(CASE(its_trees_go_with_their_obstacles_and_shadows_and_no_other_does),
          CASE(its_colliders_go_at_the_next_step_and_come_back_with_the_trees),
          CASE(a_body_that_was_among_its_trunks_then_touches_none))

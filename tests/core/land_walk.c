#include "support/land.h"

#include <vast/motion/walker.h>

static const vast_walker_input ahead = {.forward = 1, .speed_m_s = 5};

TEST(a_walker_laps_a_hilly_ring_and_never_leaves_the_ground) {
    hills h;
    assert_ok(hills_create(&h, (hills_desc){.ring_radius_m = 80, .height_m = 2}));
    vast_gravity *gravity;
    assert_ok(vast_gravity_create(NULL,
                                  &(vast_gravity_field){sizeof(vast_gravity_field), VAST_GRAVITY_SPIN_SIMPLE,
                                                        .centre = h.origin, .strength_m_s2 = VAST_STANDARD_GRAVITY},
                                  1, &gravity, NULL));
    vast_walker_desc desc = {sizeof desc, gravity, vast_land_collide, .user = h.land};
    vast_walker walker = {.pos = hills_place(&h, 0, 3, 0), .look = {.up = {0, 1, 0}, .forward = {1, 0, 0}}};
    double walked_m = 0, last_x = 0;
    for (int step = 0; step < 115 * 24; step++) {
        vast_pos flat;
        if (step % 48 == 0)
            assert_ok(load_land_around(h.land, h.loader, walker.pos));
        assert_ok(vast_walker_step(&walker, &desc, step < 24 ? NULL : &ahead, 1.0 / 24, NULL, NULL));
        assert_ok(vast_surface_flatten(vast_land_surface(h.land), &walker.pos, &flat, NULL));
        double x = vast_fixed_to_double(flat.x);
        walked_m += remainder(x - last_x, 2 * M_PI * 80);
        last_x = x;
        if (step < 24)
            continue;
        assert_int_equal(walker.state, VAST_WALKER_GROUNDED);
        assert_near(vast_fixed_to_double(flat.y), hills_ground(&h, x, vast_fixed_to_double(flat.z)), 0.06);
    }
    assert_true(walked_m > 2 * M_PI * 80);
    vast_gravity_destroy(gravity);
    hills_destroy(&h);
}

TEST(a_trunk_stops_a_walker_until_it_is_felled) {
    hills h;
    vast_land_change planted;
    vast_walker_events events;
    assert_ok(hills_create(&h, (hills_desc){0}));
    assert_ok(load_land_around(h.land, h.loader, h.origin));
    assert_ok(vast_land_plant(h.land, &(vast_planting){sizeof(vast_planting), 42, .pos = hills_place(&h, 0, 0, -4)},
                              &planted, NULL));
    vast_walker_desc desc = {sizeof desc, NULL, vast_land_collide, .user = h.land};
    vast_walker walker = {.pos = h.origin};
    for (int step = 0; step < 60; step++)
        assert_ok(vast_walker_step(&walker, &desc, &ahead, 1.0 / 60, &events, NULL));
    assert_near(vast_pos_diff(&walker.pos, &h.origin).z, -4 + 0.4 + 0.3, 0.01);
    assert_true(events.bump_count == 1 && events.bumps[0].body == 42);
    assert_ok(vast_land_fell(h.land, &planted.id, NULL, NULL));
    assert_ok(vast_walker_step(&walker, &desc, &ahead, 1, NULL, NULL));
    assert_true(vast_pos_diff(&walker.pos, &h.origin).z < -7);
    hills_destroy(&h);
}

TEST(the_ground_and_a_trunk_are_felt_apart_and_the_trunk_names_its_plant) {
    hills h;
    vast_land_change planted;
    assert_ok(hills_create(&h, (hills_desc){0}));
    assert_ok(load_land_around(h.land, h.loader, h.origin));
    assert_ok(vast_land_plant(h.land, &(vast_planting){sizeof(vast_planting), 42, .pos = hills_place(&h, -9, 0, 5)},
                              &planted, NULL));
    const vast_probe capsule = {hills_place(&h, -8.5, 0.8, 5), {0, 0.6, 0}, 0.3};
    vast_probe probe = capsule;
    vast_foliage_collide((void *)vast_land_foliage(h.land), &probe);
    const vast_contact *contact = probe.contacts;
    assert_true(probe.count == 1 && contact->owner == (uintptr_t)planted.patch);
    assert_near(contact->normal.x, 1, 1e-6);
    assert_near(contact->depth_m, 0.2, 1e-3);
    vast_plant_id id = vast_land_identify(h.land, planted.patch, contact->body);
    assert_memory_equal(&id, &planted.id, sizeof id);

    probe = capsule;
    vast_terrain_collide((void *)vast_land_terrain(h.land), &probe);
    assert_true(probe.count == 1 && contact->owner == 0 && contact->normal.y == 1);
    assert_near(contact->depth_m, 0.1, 1e-9);
    hills_destroy(&h);
}

TEST(a_walker_that_follows_any_drop_still_takes_its_step) {
    hills h;
    assert_ok(hills_create(&h, (hills_desc){0}));
    assert_ok(load_land_around(h.land, h.loader, h.origin));
    vast_walker_desc desc = {sizeof desc, NULL, vast_land_collide, h.land, .snap_m = 1e6};
    vast_probe probe = {h.origin, .radius_m = NAN};
    vast_land_collide(h.land, &probe);
    assert_int_equal(probe.count, 0);
    vast_walker walker = {.pos = hills_place(&h, 0.3, 1, 0.7), .state = VAST_WALKER_GROUNDED, .floor.normal.y = 1};
    assert_ok(vast_walker_step(&walker, &desc, NULL, 1.0 / 60, NULL, NULL));
    assert_near(vast_pos_diff(&walker.pos, &h.origin).y, 0, 1e-3);
    hills_destroy(&h);
}

RUN_TESTS(CASE(a_walker_laps_a_hilly_ring_and_never_leaves_the_ground), CASE(a_trunk_stops_a_walker_until_it_is_felled),
          CASE(the_ground_and_a_trunk_are_felt_apart_and_the_trunk_names_its_plant),
          CASE(a_walker_that_follows_any_drop_still_takes_its_step))

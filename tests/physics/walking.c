#include "support/test.h"

#include <vast/ode/motion.h>

static const double G = VAST_STANDARD_GRAVITY;

typedef struct place {
    vast_cylinder floor; // Its centre is the zero of every position here.
    vast_bubble *bubble;
    vast_gravity *gravity;
    vast_walker walker;
    int rate, tick, ticks_in_air;
} place;

// With no radius, gravity is along −Y.
static place open_place(double radius, double spin, int rate) {
    place p = {.floor = {parse_pos("26000ly,1au,0"), {0, 0, 1}, radius, 2, 1}, .rate = rate};
    vast_origin origin = {.pos = moved(p.floor.centre, 1, 2, 3), .units_per_m = 1};
    vast_gravity_field field = {sizeof field, VAST_GRAVITY_SPIN_TRUE, p.floor.centre, .spin_rad_s = spin};
    if (radius > 0) {
        origin.rotation = random_rotation();
        assert_ok(vast_gravity_create(NULL, &field, 1, &p.gravity, NULL));
    } else {
        origin.pos = p.floor.centre;
    }
    assert_ok(vast_bubble_create(&(vast_bubble_desc){sizeof(vast_bubble_desc), .origin = &origin}, &p.bubble, NULL));
    p.walker = (vast_walker){.pos = p.floor.centre, .look.forward.x = 1};
    return p;
}

static void close_place(place *p) {
    vast_bubble_destroy(p->bubble);
    vast_gravity_destroy(p->gravity);
}

static dBodyID add_body(place *p, vast_dvec3 at, vast_dvec3 velocity, dGeomID geom, double kilograms) {
    dBodyID body;
    dMass mass;
    vast_body state = {.pos = moved(p->floor.centre, at.x, at.y, at.z), .rotation.w = 1, .velocity = velocity};
    assert_ok(vast_bubble_add(p->bubble, &state, &body, NULL));
    dMassSetSphereTotal(&mass, kilograms, 0.4);
    dBodySetMass(body, &mass);
    if (geom)
        dGeomSetBody(geom, body);
    return body;
}

static vast_dvec3 where(const place *p, dBodyID body) {
    vast_body state = {.pos = p->walker.pos};
    if (body)
        assert_ok(vast_bubble_get(p->bubble, body, &state, NULL));
    return vast_pos_diff(&state.pos, &p->floor.centre);
}

static void step(place *p) {
    assert_ok(vast_bubble_step_in(p->bubble, p->gravity, &p->floor, p->floor.radius_m > 0,
                                  seconds((double)++p->tick / p->rate), NULL, NULL));
}

static void walk(place *p, double speed, int whole_seconds) {
    vast_walker_desc desc = {sizeof desc, .collide = vast_bubble_collide, .user = p->bubble};
    for (int tick = 0; tick < whole_seconds * p->rate; tick++) {
        vast_walker_events events;
        step(p);
        assert_ok(vast_walker_step(&p->walker, &desc, &(vast_walker_input){1, .speed_m_s = speed}, 1. / p->rate,
                                   &events, NULL));
        assert_ok(vast_bubble_push(p->bubble, &events, 400, 1. / p->rate, NULL));
        p->ticks_in_air += p->walker.state != VAST_WALKER_GROUNDED;
    }
}

// The landing is on the parabola through the last three ticks.
static void assert_lands(double radius, double spin, double height, double speed, double time, double offset) {
    const int rates[] = {24, 60, 240};
    for (size_t i = 0; i < COUNT(rates); i++) {
        place p = open_place(radius, spin, rates[i]);
        dBodyID body = add_body(&p, (vast_dvec3){0, height - radius, 0}, (vast_dvec3){0, speed, 0}, NULL, 2);
        double depth[3] = {0}, round[3] = {0};
        do {
            step(&p);
            vast_dvec3 at = where(&p, body);
            memmove(depth, depth + 1, 2 * sizeof *depth);
            memmove(round, round + 1, 2 * sizeof *round);
            depth[2] = hypot(at.x, at.y) - radius;
            round[2] = radius * atan2(at.x, -at.y);
        } while (depth[2] < 0);
        double a = (depth[0] + depth[2]) / 2 - depth[1], b = (depth[2] - depth[0]) / 2;
        double t = (sqrt(b * b - 4 * a * depth[1]) - b) / (2 * a);
        assert_near((p.tick - 1 + t) / p.rate, time, 1e-4);
        assert_near(round[1] + t * (round[2] - round[0]) / 2 + t * t * ((round[0] + round[2]) / 2 - round[1]), offset,
                    fabs(offset) * 0.002);
        close_place(&p);
    }
}

TEST(bodies_land_where_the_closed_forms_say) {
    assert_lands(12, sqrt(G / 12), 1.5, 0, 0.612037, -0.575074);
    assert_lands(12, sqrt(G / 12), 0, 3, 0.568362, 0.309702);
    assert_lands(830, M_PI / 30, 1.5, 0, 0.574887, -0.060235);
    assert_lands(830, M_PI / 30, 0, 3, 0.658414, 0.045440);
}

TEST(a_crate_sleeps_on_its_corners_and_a_ball_rolls_with_no_bump) {
    place p = open_place(12, sqrt(G / 12), 120);
    dSpaceID space = vast_bubble_space(p.bubble);
    dBodyID crate = add_body(&p, (vast_dvec3){0, 11.4, 0}, (vast_dvec3){0}, dCreateBox(space, 1, 1, 1), 20);
    dBodyID ball = add_body(&p, (vast_dvec3){0, -11.8, 0}, (vast_dvec3){3, 0, 1}, dCreateSphere(space, 0.2), 1);
    for (int tick = 0; tick < 600; tick++) {
        step(&p);
        vast_dvec3 at = where(&p, ball);
        assert_near(hypot(at.x, at.y), 11.8, 0.003);
        assert_true(at.z < 0.81);
    }
    assert_true(where(&p, ball).x > 3);
    assert_near(hypot(where(&p, crate).x, where(&p, crate).y), sqrt(144 - 0.25) - 0.5, 0.002);
    assert_false(dBodyIsEnabled(crate));
    close_place(&p);
}

TEST(a_walker_pushes_a_light_crate_and_is_stopped_by_a_heavy_one) {
    for (int heavy = 0; heavy < 2; heavy++) {
        place p = open_place(0, 0, 120);
        dCreatePlane(vast_bubble_space(p.bubble), 0, 1, 0, 0);
        dGeomID box = dCreateBox(vast_bubble_space(p.bubble), 1, 0.6, 1);
        dBodyID crate = add_body(&p, (vast_dvec3){1.5, 0.3, 0}, (vast_dvec3){0}, box, heavy ? 200 : 20);
        walk(&p, 1.4, 4);
        assert_near(where(&p, crate).x, heavy ? 1.5 : 5.9, heavy ? 0.01 : 0.5);
        assert_near(where(&p, crate).x - where(&p, NULL).x, 0.8, 0.02);
        close_place(&p);
    }
}

TEST(stairs_of_boxes_or_of_triangles_are_climbed_on_foot) {
    static float corners[22][2][3];
    static dTriIndex indices[21][6];
    for (int i = 0; i < 22; i++) {
        int treads = (i - 1) / 2, risers = i / 2;
        float x = i == 0 ? -9 : i == 21 ? 20 : 1 + treads * 0.4f;
        for (int side = 0; side < 2; side++)
            memcpy(corners[i][side], (float[]){x, risers * 0.3f, 4 * side - 2.f}, sizeof corners[i][side]);
    }
    for (int i = 0; i < 21 * 6; i++)
        indices[i / 6][i % 6] = i / 6 * 2 + "\0\1\2\2\1\3"[i % 6];
    for (int round = 0; round < 4; round++) {
        place p = open_place(0, 0, round % 2 ? 24 : 360);
        dSpaceID space = vast_bubble_space(p.bubble);
        dTriMeshDataID data = dGeomTriMeshDataCreate();
        dGeomTriMeshDataBuildSingle(data, corners, sizeof **corners, 44, indices, 21 * 6, 3 * sizeof(dTriIndex));
        if (round < 2)
            dCreateTriMesh(space, data, NULL, NULL, NULL);
        for (int i = 0; round >= 2 && i <= 10; i++)
            dGeomSetPosition(dCreateBox(space, 20, 2, 4), i ? 10.6 + 0.4 * i : 0, 0.3 * i - 1, 0);
        walk(&p, 1.4, 5);
        assert_near(distance_between(where(&p, NULL), (vast_dvec3){1.4 * (5 - 0.08), 3, 0}), 0, 1e-4);
        assert_int_equal(p.ticks_in_air, 0);
        close_place(&p);
        dGeomTriMeshDataDestroy(data);
    }
}

TEST(a_lift_carries_a_walker_who_meets_only_geoms_with_the_bit) {
    place p = open_place(0, 0, 60);
    dSpaceID space = vast_bubble_space(p.bubble);
    dBodyID lift = add_body(&p, (vast_dvec3){0, -0.5, 0}, (vast_dvec3){0, 1, 0}, dCreateBox(space, 20, 1, 20), 1);
    dBodySetKinematic(lift);
    dGeomID ghost = dCreateBox(space, 1, 50, 1), pillar = dCreateCylinder(space, 0.5, 50);
    dGeomSetPosition(ghost, 1.5, 0, 0);
    dGeomSetCollideBits(ghost, ~VAST_WALKER_BIT);
    dGeomSetPosition(pillar, 4, 0, 0);
    dGeomSetQuaternion(pillar, (dQuaternion){M_SQRT1_2, M_SQRT1_2, 0, 0});
    p.walker.velocity.y = 1;
    walk(&p, 1.4, 4);
    assert_near(distance_between(where(&p, NULL), (vast_dvec3){3.2, 4, 0}), 0, 1e-4);
    assert_int_equal(p.ticks_in_air, 0);
    close_place(&p);
}

TEST(a_walker_weighs_down_the_end_of_a_plank_that_it_stands_on) {
    place p = open_place(0, 0, 120);
    dBodyID plank = add_body(&p, (vast_dvec3){-2, -0.1, 0}, (vast_dvec3){0},
                             dCreateBox(vast_bubble_space(p.bubble), 6, 0.2, 1), 1000);
    vast_walker_desc desc = {sizeof desc, .collide = vast_bubble_collide, .user = p.bubble};
    for (int tick = 0; tick < 12; tick++)
        assert_ok(vast_walker_step(&p.walker, &desc, NULL, 1. / p.rate, NULL, NULL));
    assert_int_equal(vast_bubble_press(p.bubble, &p.walker, NULL, 0, NULL), VAST_ERR_ARGUMENT);
    assert_ok(vast_bubble_press(p.bubble, &p.walker, NULL, 80, NULL));
    assert_near(dBodyGetForce(plank)[1], -80 * G, 1e-9);
    assert_near(dBodyGetTorque(plank)[2], -2 * 80 * G, 1e-6);
    size_t count;
    assert_true(vast_bubble_bodies(p.bubble, &count)[0] == plank && count == 1);
    close_place(&p);
}

TEST(a_steady_step_under_fields_takes_no_memory_from_the_host) {
    test_heap heap = {0};
    vast_host host = test_host(&heap);
    place p = {.rate = 60};
    assert_ok(vast_bubble_create(&(vast_bubble_desc){sizeof(vast_bubble_desc), &host}, &p.bubble, NULL));
    dBodyID body = add_body(&p, (vast_dvec3){0}, (vast_dvec3){0}, dCreateSphere(vast_bubble_space(p.bubble), 1), 1);
    step(&p);
    size_t calls = heap.calls, count;
    step(&p);
    assert_int_equal(heap.calls, calls);
    assert_true(vast_bubble_bodies(p.bubble, &count)[0] == body && count == 1);
    close_place(&p);
    assert_int_equal(heap.live_bytes, 0);
}

static dSpaceID nest_quadtree(const place *p) {
    return dQuadTreeSpaceCreate(vast_bubble_space(p->bubble), (dVector3){0}, (dVector3){40, 40, 40}, 3);
}

TEST(geoms_in_any_nested_space_hold_bodies_and_walkers_across_a_shift) {
    for (int kind = 0; kind < 4; kind++) {
        place p = open_place(0, 0, 60);
        dSpaceID outer = vast_bubble_space(p.bubble);
        dSpaceID space = kind == 0   ? nest_quadtree(&p)
                         : kind == 1 ? dSimpleSpaceCreate(nest_quadtree(&p))
                         : kind == 2 ? dHashSpaceCreate(outer)
                                     : dSweepAndPruneSpaceCreate(outer, dSAP_AXES_XZY);
        for (int i = 0; i < 10; i++)
            dGeomSetPosition(dCreateBox(space, 2, 1, 6), 2 * i, -0.5, 0);
        dBodyID ball = add_body(&p, (vast_dvec3){5, 1, 2}, (vast_dvec3){0}, dCreateSphere(space, 0.4), 1);
        walk(&p, 2, 2);
        vast_pos far = moved(p.floor.centre, 700, 30, -900);
        assert_ok(vast_bubble_move(p.bubble, &far, NULL, NULL));
        p.ticks_in_air = 0;
        walk(&p, 2, 3);
        assert_int_equal(p.ticks_in_air, 0);
        assert_near(distance_between(where(&p, NULL), (vast_dvec3){10 - 0.16, 0, 0}), 0, 1e-3);
        assert_near(distance_between(where(&p, ball), (vast_dvec3){5, 0.4, 2}), 0, 0.01);
        close_place(&p);
    }
}

TEST(a_static_geom_that_a_quadtree_hides_is_refused) {
    place p = open_place(0, 0, 60);
    dSpaceID space = nest_quadtree(&p);
    dGeomID ghost = dCreateSphere(space, 1), door = dCreateBox(space, 1, 1, 1);
    add_body(&p, (vast_dvec3){5, 1, 2}, (vast_dvec3){0}, ghost, 1);
    dGeomDisable(ghost);
    step(&p);
    dGeomDisable(door);
    vast_error error;
    assert_int_equal(vast_bubble_step(p.bubble, seconds(0.5), NULL, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "quadtree");
    dGeomEnable(door);
    step(&p);
    close_place(&p);
}

TEST(a_walker_stays_put_on_a_body_that_speeds_up) {
    place p = open_place(0, 0, 30);
    dBodyID raft =
        add_body(&p, (vast_dvec3){0, -0.5, 0}, (vast_dvec3){0}, dCreateBox(vast_bubble_space(p.bubble), 4, 1, 4), 100);
    dBodySetKinematic(raft);
    dBodySetAutoDisableFlag(raft, 0);
    walk(&p, 0, 1);
    for (int second = 1; second <= 5; second++) {
        dBodySetLinearVel(raft, 3 * second, 0, 0);
        walk(&p, 0, 1);
        assert_near(where(&p, NULL).x, where(&p, raft).x, 1e-3);
    }
    assert_near(where(&p, raft).x, 45, 1e-6);
    close_place(&p);
}

RUN_TESTS(CASE(geoms_in_any_nested_space_hold_bodies_and_walkers_across_a_shift),
          CASE(a_static_geom_that_a_quadtree_hides_is_refused), CASE(a_walker_stays_put_on_a_body_that_speeds_up),
          CASE(bodies_land_where_the_closed_forms_say),
          CASE(a_crate_sleeps_on_its_corners_and_a_ball_rolls_with_no_bump),
          CASE(a_walker_pushes_a_light_crate_and_is_stopped_by_a_heavy_one),
          CASE(stairs_of_boxes_or_of_triangles_are_climbed_on_foot),
          CASE(a_lift_carries_a_walker_who_meets_only_geoms_with_the_bit),
          CASE(a_walker_weighs_down_the_end_of_a_plank_that_it_stands_on),
          CASE(a_steady_step_under_fields_takes_no_memory_from_the_host))

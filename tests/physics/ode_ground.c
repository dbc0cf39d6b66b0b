// Bodies on pieces of ground, through the engine's own calls, so that the ground can have any shape.
#include "physics/support/engines.h"

#include <vast/ode.h>

enum { SQUARES = 8, POINTS = SQUARES + 1, PIECES_A_SIDE = 4, RATE = 60 };

#define G 9.81

typedef double height_fn(double x, double z);

// Ground from −16 to 16 m along X and Z, with a point at every metre, and one body of 10 kg.
typedef struct field {
    vast_physics *physics;
    const vast_engine *engine;
    void *world, *pieces[PIECES_A_SIDE * PIECES_A_SIDE];
    vast_dquat rotation; // Of the ground and of gravity. The tests' own numbers are from before it.
    double friction;
    dBodyID body;
} field;

static int set_friction(void *user, dContact *contact) {
    contact->surface.mu = ((const field *)user)->friction;
    return 1;
}

// A square is left out where the height in its middle is NaN.
static void *make_piece(const field *f, height_fn *height, double x, double z) {
    vast_vec3 vertices[POINTS * POINTS];
    uint32_t indices[6 * SQUARES * SQUARES], count = 0;
    const double base = height(x, z) + 3.7;
    for (uint32_t j = 0; j < POINTS; j++)
        for (uint32_t i = 0; i < POINTS; i++) {
            const uint32_t at = j * POINTS + i;
            vertices[at] = (vast_vec3){(float)i, (float)(height(x + i, z + j) - base), (float)j};
            if (i == SQUARES || j == SQUARES || isnan(height(x + i + 0.5, z + j + 0.5)))
                continue;
            memcpy(indices + count, (uint32_t[]){at, at + POINTS, at + POINTS + 1, at, at + POINTS + 1, at + 1},
                   6 * sizeof *indices);
            count += 6;
        }
    const vast_engine_shape shape = {VAST_SHAPE_TRIANGLES, .vertices = vertices, .vertex_count = COUNT(vertices),
                                     .indices = indices,   .index_count = count, .scale = 1};
    const vast_dvec3 pos = rotated(f->rotation, (vast_dvec3){x, base, z});
    void *piece;
    assert_ok(f->engine->create_collider(f->engine->user, f->world, &shape, &pos, &f->rotation, &piece, NULL));
    return piece;
}

static void open_field(field *f, height_fn *height, double friction, vast_dquat rotation) {
    *f = (field){.friction = friction, .rotation = rotation};
    assert_ok(
        vast_ode_physics_create(NULL, &(vast_ode_desc){sizeof(vast_ode_desc), f, set_friction}, &f->physics, NULL));
    f->engine = vast_physics_engine(f->physics);
    assert_ok(f->engine->create_world(f->engine->user, &f->world, NULL));
    for (int j = 0; j < PIECES_A_SIDE; j++)
        for (int i = 0; i < PIECES_A_SIDE; i++)
            f->pieces[j * PIECES_A_SIDE + i] = make_piece(f, height, SQUARES * (i - 2), SQUARES * (j - 2));
}

static void take_body_away(field *f) {
    if (!f->body)
        return;
    assert_ok(f->engine->move_body(f->engine->user, f->body, f->world, NULL, &(vast_dvec3){0}, NULL));
    f->engine->destroy_body(f->engine->user, f->body);
}

static void close_field(field *f) {
    take_body_away(f);
    for (size_t i = 0; i < COUNT(f->pieces); i++)
        f->engine->destroy_collider(f->engine->user, f->world, f->pieces[i]);
    f->engine->destroy_world(f->engine->user, f->world);
    vast_physics_destroy(f->physics);
}

static const vast_dquat UPRIGHT = {0, 0, 0, 1};
static const vast_engine_shape CRATE = {VAST_SHAPE_BOX, .half_m = {0.25, 0.25, 0.25}},
                               PLANK = {VAST_SHAPE_BOX, .half_m = {1.7, 0.25, 0.4}},
                               BALL = {VAST_SHAPE_CAPSULE, .radius_m = 0.25},
                               LOG = {VAST_SHAPE_CAPSULE, .half_m.z = 1.3, .radius_m = 0.25};
// The engine makes no cylinder, so these get the mass of a box.
static const vast_engine_shape WHEEL = {VAST_SHAPE_BOX, .half_m = {0.25, 0.25, 0.1}},
                               DRUM = {VAST_SHAPE_BOX, .half_m = {0.25, 0.25, 0.25}};
// Each lies with its centre 0.25 m over level ground.
static const vast_engine_shape *const SHAPES[] = {&CRATE, &PLANK, &BALL, &LOG, &WHEEL, &DRUM};

static void put_body(field *f, const vast_engine_shape *shape, vast_local at) {
    take_body_away(f);
    void *body;
    assert_ok(f->engine->create_body(f->engine->user, shape, 10, &body, NULL));
    assert_ok(f->engine->add_body(f->engine->user, f->body = body, NULL));
    if (shape == &WHEEL || shape == &DRUM) {
        dGeomDestroy(dBodyGetFirstGeom(body));
        dGeomSetBody(dCreateCylinder(NULL, shape->half_m.x, 2 * shape->half_m.z), body);
    }
    const vast_dquat a = f->rotation, b = at.rotation.w ? at.rotation : UPRIGHT;
    dQuaternion q;
    dQMultiply0(q, (dQuaternion){a.w, a.x, a.y, a.z}, (dQuaternion){b.w, b.x, b.y, b.z});
    at = (vast_local){rotated(a, at.pos), {q[1], q[2], q[3], q[0]}, rotated(a, at.velocity), rotated(a, at.spin)};
    f->engine->write_body(f->engine->user, body, &at);
    assert_ok(f->engine->move_body(f->engine->user, body, NULL, f->world, &(vast_dvec3){0}, NULL));
}

static vast_dvec3 upright(const field *f, const dReal *v) {
    return rotated((vast_dquat){-f->rotation.x, -f->rotation.y, -f->rotation.z, f->rotation.w},
                   (vast_dvec3){v[0], v[1], v[2]});
}

static vast_dvec3 run(const field *f, int ticks) {
    const vast_dvec3 weight = rotated(f->rotation, (vast_dvec3){0, -10 * G, 0});
    for (int tick = 0; tick < ticks && dBodyIsEnabled(f->body); tick++) {
        f->engine->push_body(f->engine->user, f->body, &weight, &(vast_dvec3){0});
        assert_ok(f->engine->step(f->engine->user, &f->world, 1, 1.0 / RATE, NULL));
    }
    return upright(f, dBodyGetPosition(f->body));
}

static vast_dquat turn(vast_dvec3 axis, double radians) {
    const double sine = sin(radians / 2);
    return (vast_dquat){axis.x * sine, axis.y * sine, axis.z * sine, cos(radians / 2)};
}

static double level(double x, double z) {
    return 0 * x * z;
}

static double slope(double x, double z) {
    return -0.2 * x + 0 * z;
}

static double ridge(double x, double z) {
    return -0.3 * fabs(x) + 0 * z;
}

static double valley(double x, double z) {
    return 0.5 * fabs(x) + 0 * z;
}

static double spike(double x, double z) {
    return x == 0 && z == 0 ? 0.4 : 0;
}

static double pit(double x, double z) {
    return x > 0 && x < 2 && z > 0 && z < 2 && x != 1 && z != 1 ? NAN : 0;
}

// A bowl with bumps, so that nothing leaves it.
static double rough(double x, double z) {
    return 0.03 * (x * x + z * z) + 0.25 * sin(1.3 * x + 1) * cos(1.7 * z);
}

static double surface(height_fn *height, vast_dvec3 pos) {
    const double x = floor(pos.x), z = floor(pos.z), u = pos.x - x, v = pos.z - z;
    const double first = height(x, z), last = height(x + 1, z + 1), side = height(x + (u > v), z + (u <= v));
    return first + (side - first) * fmax(u, v) + (last - side) * fmin(u, v);
}

TEST(bodies_slide_over_seams_with_no_bump) {
    for (size_t i = 0; i < 8 * COUNT(SHAPES); i++) {
        field f;
        open_field(&f, level, 0, i < COUNT(SHAPES) ? UPRIGHT : random_rotation());
        // The first of each runs along a seam.
        const double heading = i < COUNT(SHAPES) ? 0 : random_between(0, 7);
        const vast_dvec3 velocity = {6 * cos(heading), 0, 6 * sin(heading)};
        put_body(&f, SHAPES[i % COUNT(SHAPES)],
                 (vast_local){
                     {-2 * velocity.x, 0.2495, -2 * velocity.z}, turn((vast_dvec3){0, 1, 0}, 3 * heading), velocity});
        for (int tick = 0; tick < 4 * RATE; tick++) {
            assert_near(run(&f, 1).y, 0.2495, 0.001);
            assert_near(distance_between(upright(&f, dBodyGetLinearVel(f.body)), velocity), 0, 0.005);
        }
        close_field(&f);
    }
}

TEST(balls_logs_and_wheels_roll_down_a_slope_as_their_inertia_says) {
    const double angle = atan(0.2), radius = 0.25;
    for (size_t kind = 2; kind < COUNT(SHAPES); kind++) {
        field f;
        open_field(&f, slope, 0.8, random_rotation());
        put_body(&f, SHAPES[kind], (vast_local){.pos = {-9, 1.8 + (radius - 0.0005) / cos(angle), 0.1}});
        dMass mass;
        dBodyGetMass(f.body, &mass);
        const double acceleration = G * sin(angle) / (1 + mass.I[10] / (10 * radius * radius));
        for (int tick = 1; tick <= 4 * RATE; tick++) {
            const vast_dvec3 pos = run(&f, 1);
            assert_near((pos.y - slope(pos.x, pos.z)) * cos(angle), radius, 0.002);
            assert_near(dCalcVectorLength3(dBodyGetLinearVel(f.body)), acceleration * tick / RATE, 0.03);
        }
        assert_true(run(&f, 0).x > -2);
        close_field(&f);
    }
}

static void assert_rests(height_fn *height, const vast_engine_shape *shape, vast_local start, double rest_y) {
    field f;
    open_field(&f, height, 0.8, UPRIGHT);
    // A drop would knock a round body off the spike.
    start.pos.y = height == spike ? rest_y - 0.0005 : rest_y + 0.05;
    put_body(&f, shape, start);
    assert_near(run(&f, 3 * RATE).y, rest_y, 0.003);
    assert_false(dBodyIsEnabled(f.body));
    close_field(&f);
}

TEST(bodies_fall_asleep_on_a_seam_a_ridge_a_spike_and_in_a_valley) {
    const vast_dquat across = turn((vast_dvec3){0, 1, 0}, acos(0));
    for (size_t i = 0; i < COUNT(SHAPES); i++) {
        assert_rests(level, SHAPES[i], (vast_local){0}, 0.25);
        assert_rests(ridge, SHAPES[i], (vast_local){.pos.z = 0.3}, 0.25);
        assert_rests(spike, SHAPES[i], (vast_local){0}, 0.65);
    }
    assert_rests(ridge, &LOG, (vast_local){.rotation = across}, 0.25);
    const vast_dquat standing = turn((vast_dvec3){1, 0, 0}, acos(0));
    assert_rests(level, &DRUM, (vast_local){.rotation = standing}, 0.25);
    // It tips onto one side.
    assert_rests(ridge, &DRUM, (vast_local){{0.05, 0, 0.4}, standing}, (0.25 - 0.3 * 0.05) / sqrt(1.09));
    assert_rests(spike, &DRUM, (vast_local){.rotation = standing}, 0.65);
    assert_rests(ridge, &WHEEL, (vast_local){.pos.z = 0.4, .rotation = across}, 0.25);
    assert_rests(valley, &BALL, (vast_local){0}, 0.25 * sqrt(1.25));
    assert_rests(valley, &LOG, (vast_local){.rotation = across}, 0.65 + 0.25 * sqrt(1.25));
    assert_rests(valley, &PLANK, (vast_local){0}, 0.85 + 0.25);
}

TEST(a_crate_falls_down_a_hole_and_a_plank_bridges_it) {
    assert_rests(pit, &PLANK, (vast_local){.pos = {1.1, 0, 0.9}}, 0.25);
    assert_rests(pit, &CRATE, (vast_local){.pos = {-0.1, 0, 0.7}}, 0.25);
    field f;
    open_field(&f, pit, 0.8, UPRIGHT);
    put_body(&f, &CRATE, (vast_local){.pos = {0.26, 0.3, 1}});
    const vast_dvec3 pos = run(&f, RATE);
    assert_true(pos.y < -4);
    assert_near(pos.x, 0.26, 1e-9);
    close_field(&f);
}

// With no help from the sweeps of `vast_physics`.
TEST(nothing_thrown_at_30_m_a_second_passes_through) {
    field f;
    open_field(&f, rough, 0.8, random_rotation());
    for (size_t i = 0; i < 600; i++) {
        vast_dvec3 way = random_vector(1);
        way.y = -fabs(way.y) - 0.2;
        const double scale = 30 / distance_between(way, (vast_dvec3){0});
        put_body(&f, SHAPES[i % COUNT(SHAPES)],
                 (vast_local){{random_between(-1, 1), random_between(2.2, 2.7), random_between(-1, 1)},
                              random_rotation(),
                              {scale * way.x, scale * way.y, scale * way.z},
                              random_vector(5)});
        for (int tick = 0; tick < RATE / 2; tick++) {
            const vast_dvec3 pos = run(&f, 1);
            assert_true(pos.y > surface(rough, pos) - 0.6);
        }
        const vast_dvec3 pos = run(&f, 0);
        assert_true(pos.y > surface(rough, pos));
    }
    close_field(&f);
}

// How far the ground is inside a box, from points all over the ground near it.
static double deepest_in_box(const field *f, vast_dvec3 half, height_fn *height) {
    const vast_dvec3 centre = run(f, 0);
    double deepest = -1;
    for (int i = -100; i <= 100; i++)
        for (int j = -100; j <= 100; j++) {
            vast_dvec3 pos = {(round(centre.x * 50) + i) / 50, 0, (round(centre.z * 50) + j) / 50};
            pos.y = surface(height, pos);
            pos = rotated(f->rotation, pos);
            dVector3 own;
            dBodyGetPosRelPoint(f->body, pos.x, pos.y, pos.z, own);
            deepest = fmax(deepest, fmin(half.x - fabs(own[0]), fmin(half.y - fabs(own[1]), half.z - fabs(own[2]))));
        }
    return deepest;
}

TEST(boxes_that_tumble_on_rough_ground_fall_asleep_on_it_and_not_in_it) {
    field f;
    open_field(&f, rough, 0.8, random_rotation());
    // With ODE's usual 20, about one in a hundred creeps on.
    dWorldSetQuickStepNumIterations(vast_ode_world(f.physics), 100);
    for (size_t i = 0; i < 40; i++) {
        put_body(&f, SHAPES[i % 2],
                 (vast_local){{random_between(-3, 3), 3, random_between(-3, 3)}, random_rotation(), random_vector(2)});
        run(&f, 15 * RATE);
        assert_false(dBodyIsEnabled(f.body));
        assert_near(deepest_in_box(&f, SHAPES[i % 2]->half_m, rough), -0.005, 0.01);
    }
    close_field(&f);
}

TEST(a_mesh_and_a_convex_hull_lie_on_a_seam_and_on_a_prop) {
    // A pyramid, with its base 0.25 m under its centre.
    static const dReal corners[] = {-1, -0.25, -1, 1, -0.25, -1, 1, -0.25, 1, -1, -0.25, 1, 0, 0.75, 0};
    static const dTriIndex triangles[] = {0, 1, 2, 0, 2, 3, 1, 0, 4, 2, 1, 4, 3, 2, 4, 0, 3, 4};
    static const unsigned faces[] = {4, 0, 1, 2, 3, 3, 1, 0, 4, 3, 2, 1, 4, 3, 3, 2, 4, 3, 0, 3, 4};
    const dReal s = sqrt(0.5), d = 0.75 * s;
    const dReal planes[] = {0, -1, 0, 0.25, 0, s, -s, d, s, s, 0, d, 0, s, s, d, -s, s, 0, d};
    field f;
    open_field(&f, level, 0.8, UPRIGHT);
    dTriMeshDataID data = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildDouble(data, corners, 3 * sizeof *corners, 5, triangles, COUNT(triangles),
                                3 * sizeof *triangles);
    // A shelf of one triangle at a height of 4 m, with a vertex that it does not use.
    static const vast_vec3 shelf[] = {{0, 0, 0}, {-5, 2, -3}, {0, 2, 5}, {5, 2, -3}};
    static const uint32_t shelf_indices[] = {1, 2, 3};
    const vast_engine_shape shape = {VAST_SHAPE_TRIANGLES,     .is_shared = 1,   .vertices = shelf, .vertex_count = 4,
                                     .indices = shelf_indices, .index_count = 3, .scale = 2};
    void *prop;
    assert_ok(f.engine->create_collider(f.engine->user, f.world, &shape, &(vast_dvec3){0}, &UPRIGHT, &prop, NULL));
    for (int i = 0; i < 4; i++) {
        const bool is_hull = i % 2;
        const double floor_y = i < 2 ? 0 : 4;
        put_body(&f, &PLANK, (vast_local){.pos = {0.2, floor_y + 0.4, 0.3}});
        dGeomDestroy(dBodyGetFirstGeom(f.body));
        dGeomSetBody(is_hull ? dCreateConvex(NULL, planes, 5, corners, 5, faces)
                             : dCreateTriMesh(NULL, data, NULL, NULL, NULL),
                     f.body);
        assert_near(distance_between(run(&f, 3 * RATE), (vast_dvec3){0.2, floor_y + 0.25, 0.3}), 0, 0.05);
    }
    f.engine->destroy_collider(f.engine->user, f.world, prop);
    dGeomTriMeshDataDestroy(data);
    close_field(&f);
}

TEST(a_body_well_under_the_ground_is_left_there) {
    field f;
    open_field(&f, valley, 0.8, UPRIGHT);
    put_body(&f, &CRATE, (vast_local){.pos = {4.5, 1.5, 0.5}});
    assert_true(run(&f, RATE).y < -3);
    close_field(&f);
}

RUN_TESTS(CASE(bodies_slide_over_seams_with_no_bump),
          CASE(balls_logs_and_wheels_roll_down_a_slope_as_their_inertia_says),
          CASE(bodies_fall_asleep_on_a_seam_a_ridge_a_spike_and_in_a_valley),
          CASE(a_crate_falls_down_a_hole_and_a_plank_bridges_it), CASE(nothing_thrown_at_30_m_a_second_passes_through),
          CASE(boxes_that_tumble_on_rough_ground_fall_asleep_on_it_and_not_in_it),
          CASE(a_mesh_and_a_convex_hull_lie_on_a_seam_and_on_a_prop), CASE(a_body_well_under_the_ground_is_left_there))

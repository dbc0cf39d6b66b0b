// Everything at once, at random, on each engine: throws, teleports, walkers, fellings and shapes.
#include "physics/support/engines.h"
#include "support/moor.h"

enum { BODIES = 24, WALKERS = 4, PLACES = 3, TICKS = 500 };

typedef struct play {
    moor moor;
    vast_gravity *gravity;
    vast_physics *physics;
    vast_body_id bodies[BODIES], walker_ids[WALKERS];
    vast_walker walkers[WALKERS];
    vast_walker_input inputs[WALKERS];
    int tick;
} play;

// Near one of a few places that are far apart.
static vast_dvec3 random_spot(void) {
    const double place = (double)(random_bits() % PLACES);
    return (vast_dvec3){3000 * place + random_between(-8, 8), random_between(8, 12), random_between(-8, 8)};
}

static vast_body random_throw(play *p) {
    const vast_dvec3 at = random_spot();
    return (vast_body){.pos = moor_above(&p->moor, at.x, at.y, at.z),
                       .rotation = random_rotation(),
                       .velocity = random_vector(random_bits() % 4 ? 8 : 120),
                       .spin = random_vector(5)};
}

static void replace_body(play *p, vast_body_id *id) {
    vast_physics_remove(p->physics, *id);
    vast_rigid_body body = {sizeof body, random_throw(p), .mass_kg = pow(10, random_between(0.5, 3))};
    if (random_bits() % 2)
        body.half_m = (vast_dvec3){random_between(0.2, 1.5), random_between(0.2, 0.6), random_between(0.2, 0.6)};
    else
        body.radius_m = random_between(0.2, 0.6), body.half_m.z = (double)(random_bits() % 2);
    assert_ok(vast_physics_add(p->physics, &body, id, NULL));
}

static void fell_a_tree(play *p) {
    const vast_dvec3 at = random_spot();
    const vast_pos pos = moor_above(&p->moor, at.x, 1, at.z);
    vast_obstacle tree;
    if (vast_foliage_nearest(vast_land_foliage(p->moor.land), &pos, 10, VAST_QUERY_SOLID, &tree, NULL, NULL) != VAST_OK)
        return;
    const vast_plant_id id = vast_land_identify(p->moor.land, tree.patch, tree.id);
    assert_ok(vast_land_fell(p->moor.land, &id, NULL, NULL));
}

static void do_something(play *p) {
    vast_body_id *body = &p->bodies[random_bits() % BODIES];
    const size_t walker = random_bits() % WALKERS;
    const uint64_t what = random_bits() % 100;
    const vast_dvec3 at = random_spot();
    if (what < 5) {
        replace_body(p, body);
    } else if (what < 10) {
        const vast_body thrown = random_throw(p);
        assert_ok(vast_physics_set(p->physics, *body, &thrown, NULL));
    } else if (what < 12) {
        p->walkers[walker].pos = moor_above(&p->moor, at.x, at.y, at.z);
    } else if (what < 20) {
        p->inputs[walker] = (vast_walker_input){random_between(-1, 1), random_between(-1, 1), .speed_m_s = 5};
    } else if (what < 22) {
        fell_a_tree(p);
    } else if (what < 23) {
        moor_raise(&p->moor, at.x, at.z, 6, random_between(-2, 2));
    } else if (what < 26) {
        assert_ok(vast_physics_regroup(p->physics, NULL));
    }
}

static void check_above_ground(play *p, vast_body_id id, const char *what) {
    const vast_body state = state_of(p->physics, id);
    const vast_dvec3 flat = moor_flat(&p->moor, &state.pos);
    const double height_m = flat.y - moor_ground(&p->moor, flat.x, flat.z), speed = vast_dvec3_length(state.velocity);
    if (height_m < -0.3 || speed > 400)
        fail_msg("tick %d: %s %u is %g m up, at %g m/s", p->tick, what, id.slot, height_m, speed);
}

static void play_on(moor_desc land) {
    play p = {0};
    assert_ok(moor_create(&p.moor, land));
    const vast_gravity_field spin = {sizeof spin, VAST_GRAVITY_SPIN_TRUE, vast_land_surface(p.moor.land)->origin,
                                     .spin_rad_s = 0.07};
    if (land.ring_radius_m)
        assert_ok(vast_gravity_create(NULL, &spin, 1, &p.gravity, NULL));
    p.physics = physics_on_engine(&(vast_physics_desc){sizeof(vast_physics_desc), .gravity = p.gravity,
                                                       .land = p.moor.land, .loader = p.moor.loader});
    for (int i = 0; i < BODIES; i++)
        replace_body(&p, &p.bodies[i]);
    for (int i = 0; i < WALKERS; i++) {
        p.walkers[i].pos = random_throw(&p).pos;
        assert_ok(vast_physics_add_walker(p.physics, &p.walkers[i], NULL, 80, &p.walker_ids[i], NULL));
    }
    while (p.tick < TICKS) {
        do_something(&p);
        step_ticks(p.physics, &p.tick, 1);
        for (int i = 0; i < WALKERS; i++) {
            assert_ok(vast_physics_walk(p.physics, p.walker_ids[i], &p.walkers[i], &p.inputs[i], NULL, NULL));
            check_above_ground(&p, p.walker_ids[i], "walker");
        }
        for (int i = 0; i < BODIES; i++)
            check_above_ground(&p, p.bodies[i], "body");
    }
    vast_physics_destroy(p.physics);
    vast_gravity_destroy(p.gravity);
    moor_destroy(&p.moor);
}

TEST(nothing_sinks_or_is_flung_away_on_a_flat_land) {
    play_on((moor_desc){.relief_m = 10, .per_hectare = 300});
}

TEST(nothing_sinks_or_is_flung_away_in_a_spinning_ring) {
    play_on((moor_desc){.ring_radius_m = 2000, .relief_m = 10, .per_hectare = 300});
}

RUN_ON_EACH_ENGINE(CASE(nothing_sinks_or_is_flung_away_on_a_flat_land),
                   CASE(nothing_sinks_or_is_flung_away_in_a_spinning_ring))

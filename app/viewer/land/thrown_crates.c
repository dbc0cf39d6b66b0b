#include "viewer/land/thrown_crates.h"
#include "base/number.h"
#include "base/vector.h"
#include "render/crate_model.h"
#include "viewer/land/land_places.h"

#include <vast/land/collide.h>

#define SIDE_M 0.8
#define MASS_KG 20.0
#define SHADE 0.7f // A land's sun is brighter than the one that the model was painted for.
#define WALKER_KG 80.0
#define THROW_M_S 8.0
#define LOFT_M_S 2.0
// It keeps no more than this of a flier's speed, so that its ground can load in time.
#define MOST_CARRIED_M_S 100.0
// A ring's end is a spring that swings at this rate, and is damped so as not to bounce.
#define WALL_RAD_S 40.0

void thrown_crates_attach(thrown_crates *t, vast_land *land, streaming *cells) {
    t->land = land;
    t->streaming = cells;
}

void thrown_crates_detach(thrown_crates *t) {
    crates_stop(&t->pool);
    t->walker = (vast_body_id){0};
}

void thrown_crates_destroy(thrown_crates *t) {
    thrown_crates_detach(t);
    vast_gravity_destroy(t->gravity);
    structure_mesh_destroy(&t->mesh);
}

static bool prepare(thrown_crates *t, vast_error *error) {
    shape built = shape_start();
    crate_model(&built);
    for (size_t i = 0; i < built.vertices.count; i++)
        built.vertices.items[i].paint.colour = glms_vec3_scale(built.vertices.items[i].paint.colour, SHADE);
    t->mesh = structure_mesh_make(built, true);
    t->mesh.moves = true;
    t->pool = (crates){.side_m = SIDE_M, .mass_kg = MASS_KG, .capacity = MOST_CRATES};
    const vast_gravity_field spin = {.struct_size = sizeof spin,
                                     .kind = VAST_GRAVITY_SPIN_TRUE,
                                     .centre = vast_land_surface(t->land)->origin,
                                     .spin_rad_s = t->spin_rad_s};
    return !(t->layout->ring_radius_m > 0) ||
           vast_gravity_create(&counted_host, &spin, 1, &t->gravity, error) == VAST_OK;
}

static bool start(thrown_crates *t, vast_error *error) {
    if (t->pool.physics)
        return true;
    TRY((t->pool.capacity || prepare(t, error)) && crates_start(&t->pool, t->land, NULL, t->gravity, error));
    return !t->add_solids || t->add_solids(t->user, t->pool.physics, error);
}

static bool keep_within_ends(const thrown_crates *t, const crate *item, vast_error *error) {
    const double z = vast_pos_diff(&item->now.pos, &vast_land_surface(t->land)->origin).z,
                 beyond_m = z - clamp(z, t->layout->corner_z_m + SIDE_M / 2, -SIDE_M / 2);
    const vast_dvec3 force = {0, 0, -MASS_KG * WALL_RAD_S * (WALL_RAD_S * beyond_m + 1.5 * item->now.velocity.z)};
    return beyond_m == 0 || vast_physics_push(t->pool.physics, item->id, &force, NULL, error) == VAST_OK;
}

static void load_round_bodies(const thrown_crates *t) {
    size_t count;
    const vast_observer *observers = vast_physics_observers(t->pool.physics, &count);
    streaming_keep(t->streaming, observers, count);
}

bool thrown_crates_tick(thrown_crates *t, vast_error *error) {
    if (!t->pool.count)
        return true;
    TRY(start(t, error));
    if (t->walker.generation && !t->has_walked) {
        TRY(check(vast_physics_remove(t->pool.physics, t->walker), error));
        t->walker = (vast_body_id){0};
    }
    t->has_walked = false;
    for (size_t i = 0; i < t->pool.count && t->layout->ring_radius_m > 0; i++)
        TRY(keep_within_ends(t, &t->pool.items[i], error));
    TRY(crates_tick(&t->pool, error));
    load_round_bodies(t);
    return true;
}

bool thrown_crates_walk(thrown_crates *t, vast_walker *walker, const vast_walker_input *input, vast_error *error) {
    // The physics knows no frame but the land's, which it takes for the root.
    const vast_frame own = walker->frame;
    const vast_walker_desc desc = {.struct_size = sizeof desc, .collide = t->collide, .user = t->user};
    walker->frame = (vast_frame){0};
    t->has_walked = true;
    const bool ok = (t->walker.generation || vast_physics_add_walker(t->pool.physics, walker, &desc, WALKER_KG,
                                                                     &t->walker, error) == VAST_OK) &&
                    vast_physics_walk(t->pool.physics, t->walker, walker, input, NULL, error) == VAST_OK;
    walker->frame = own;
    return ok && crates_read(&t->pool, error);
}

// For the ball round a crate.
static bool has_room(const thrown_crates *t, const vast_pos *pos) {
    vast_probe probe = {.centre = *pos, .radius_m = SIDE_M * sqrt(3) / 2};
    for (size_t i = 0; i < t->pool.count; i++)
        if (vast_dvec3_length(vast_pos_diff(&t->pool.items[i].now.pos, pos)) < probe.radius_m + SIDE_M / 2)
            return false;
    t->collide(t->user, &probe);
    vast_land_collide(t->land, &probe);
    return !probe.count;
}

bool thrown_crates_throw(thrown_crates *t, const vast_pos *eye, vast_dvec3 line, vast_dvec3 velocity,
                         vast_error *error) {
    // From the eye, with −Z ahead: before the chest, or higher as the slope needs, or else overhead.
    static const vast_dvec3 holds[] = {{0, -0.45, -1}, {0, 0.3, -1}, {0, 0.85, 0}};
    const vast_dquat turn = land_turn_at(t->land, eye);
    const vast_dvec3 flat_line = vast_dquat_rotate(vast_dquat_inverse(turn), line);
    vast_body state = {.rotation = vast_dquat_multiply(
                           turn, vast_dquat_about((vast_dvec3){0, 1, 0}, atan2(-flat_line.x, -flat_line.z)))};
    size_t hold = 0;
    for (; hold < COUNT_OF(holds); hold++) {
        const vast_dvec3 arm = vast_dquat_rotate(state.rotation, holds[hold]);
        TRY(check(vast_pos_add(eye, &arm, &state.pos), error));
        if (has_room(t, &state.pos))
            break;
    }
    if (hold == COUNT_OF(holds))
        return true;
    uint64_t luck = t->pool.throws;
    vast_dvec3 spin = {random_range(&luck, -3, -1), 0, 0};
    spin.y = random_range(&luck, -1.5, 1.5);
    spin.z = random_range(&luck, -1, 1);
    state.spin = vast_dquat_rotate(state.rotation, spin);
    velocity = dvec_scale(velocity, MOST_CARRIED_M_S / fmax(vast_dvec3_length(velocity), MOST_CARRIED_M_S));
    state.velocity =
        dvec_add(vast_dvec3_along(velocity, line, THROW_M_S), vast_dquat_rotate(turn, (vast_dvec3){0, LOFT_M_S, 0}));
    TRY(start(t, error) && crates_throw(&t->pool, &state, error));
    TRY_VAST(vast_physics_regroup(t->pool.physics, error));
    load_round_bodies(t);
    return true;
}

void thrown_crates_show(const thrown_crates *t, double alpha, land_view *view) {
    for (const crate *item = t->pool.items; item < t->pool.items + t->pool.count; item++) {
        vast_body between;
        if (vast_body_mix(&item->before, &item->now, alpha, &between, NULL) == VAST_OK)
            PUSH(view->structures, (structure){&t->mesh, between.pos, between.rotation, (float)SIDE_M, NULL});
    }
}

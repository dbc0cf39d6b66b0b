// Bodies that hit a walker. The engine knows nothing of walkers, so each blow is struck after its step, and the body is
// put back where the blow would have left it. Engines do not tell a body's inertia, so a blow goes through its centre.
#include "motion/walker.h"
#include "physics/walking.h"

static const double BOUNCE = 0.25;       // Of the closing speed, off a walker who stands.
static const double BOUNCE_FROM_M_S = 1; // Slower things come to rest against it.
static const double SQUEEZED_M = 0.02;   // An overlap that the walker's own step would have left, had there been room.
// A blow with less than this of it along the floor drives a walker into the floor, and no way aside.
static const double LEAST_ASIDE = 0.5;

// The walker, as it would end the part in hand if nothing were in its way.
typedef struct target {
    vast_dvec3 middle, velocity, floor_velocity;
    double grip_m_s; // How much of a change of speed its feet can still take up.
} target;

// How far the walker is from going as it wishes tells how much of a skid is left, as after a wall has stopped it.
static double slow_skid(vasti_walking *w) {
    vast_dvec3 *skid = &w->record.skid;
    const vast_dvec3 flat = vasti_flatten(*skid, w->walker.look.up), way = vasti_direction_or(flat, (vast_dvec3){0}),
                     own = vasti_sub(w->walker.velocity, w->walker.floor.velocity);
    const double speed = vasti_clamp(vasti_dot(vasti_sub(own, vasti_walking_wish(w)), way), 0, vasti_length(flat)),
                 grip = VASTI_WALKER_STRENGTH_M_S2 * w->part_s, lost = vasti_min(speed, grip);
    *skid = vasti_scale(way, speed - lost);
    w->walker.velocity = vasti_along(w->walker.velocity, way, -lost);
    return grip - lost;
}

static vast_result foresee(vasti_walking *w, target *t, vast_error *error) {
    const vast_walker *walker = &w->walker;
    *t = (target){.middle = vasti_walking_middle(w), .floor_velocity = walker->floor.velocity};
    if (vasti_is_standing(w)) {
        const vasti_neighbour *floor = vasti_neighbour_underfoot(w);
        t->grip_m_s = slow_skid(w);
        if (floor)
            t->floor_velocity =
                vasti_neighbour_velocity_at(w, floor, vasti_along(t->middle, walker->velocity, w->part_s));
        t->velocity = vasti_add(t->floor_velocity, vasti_sub(walker->velocity, walker->floor.velocity));
        t->middle = vasti_along(t->middle, t->velocity, w->part_s);
        return VAST_OK;
    }
    vast_pos pos;
    t->velocity = walker->velocity;
    if (vast_pos_add(&w->base, &t->middle, &pos) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the walker leaves the range of positions");
    VASTI_TRY(vast_gravity_fly(w->physics->desc.gravity, w->part_s, &pos, &t->velocity, error));
    t->middle = vast_pos_diff(&pos, &w->base);
    return VAST_OK;
}

// What the walker stands on or comes down on is its own step's business, and takes its weight.
static bool is_foothold(const vasti_walking *w, vast_dvec3 normal, vast_dvec3 closing) {
    const vast_dvec3 up = w->walker.look.up;
    const double rise = vasti_dot(normal, up);
    if (w->walker.state == VAST_WALKER_FLOATING || rise < 0.1)
        return false;
    return rise >= w->record.level ||
           (!vasti_is_standing(w) && vasti_dot(closing, up) * rise > vasti_dot(vasti_flatten(closing, up), normal));
}

// Takes speed from a neighbour along `normal`, and moves it back, as of the end of the part in hand.
static void repel(const vasti_walking *w, vasti_neighbour *n, vast_dvec3 normal, double speed_m_s, double back_m) {
    const double by_the_end_m = back_m + speed_m_s * w->left_s;
    n->state.velocity = vasti_along(n->state.velocity, normal, -speed_m_s);
    n->gained_m_s = vasti_along(n->gained_m_s, normal, -speed_m_s);
    n->at_m = vasti_along(n->at_m, normal, -by_the_end_m);
    n->moved_m = vasti_along(n->moved_m, normal, -by_the_end_m);
}

// Only what carries it on over its floor is a skid: a blow that stops it leaves none.
static void knock(vasti_walking *w, target *t, vast_dvec3 gain) {
    const vast_dvec3 flat = vasti_flatten(gain, w->walker.look.up), way = vasti_direction_or(flat, (vast_dvec3){0});
    w->walker.velocity = vasti_add(w->walker.velocity, gain);
    t->velocity = vasti_add(t->velocity, gain);
    const double over_floor =
        vasti_is_standing(w) ? HUGE_VAL : vasti_dot(vasti_sub(t->velocity, t->floor_velocity), way);
    w->record.skid = vasti_along(w->record.skid, way, vasti_clamp(over_floor, 0, vasti_length(flat)));
}

static void strike(vasti_walking *w, target *t, vasti_neighbour *n, vast_contact c) {
    const vast_dvec3 up = w->walker.look.up,
                     velocity = n->inverse_mass > 0 ? vasti_sub(n->state.velocity, n->stride)
                                                    : vasti_neighbour_velocity_at(w, n, t->middle),
                     relative = vasti_sub(velocity, t->velocity);
    if (is_foothold(w, c.normal, relative))
        return;
    vast_dvec3 give = c.normal; // How the walker moves for each metre a second of the blow.
    double legs = 0;
    if (vasti_is_standing(w)) {
        give = vasti_flatten(c.normal, up);
        // Its round foot would drive a low body into the floor.
        if (vasti_dot(c.normal, up) > 0) {
            c.depth_m /= vasti_length(give);
            c.normal = give = vasti_scale(give, 1 / vasti_length(give));
        } else if (vasti_length(give) < LEAST_ASIDE) {
            give = (vast_dvec3){0};
        }
        // What it walks into it pushes, with a force.
        legs = vasti_max(vasti_dot(vasti_sub(vasti_add(t->floor_velocity, w->record.skid), t->velocity), c.normal), 0);
    }
    const double closing = vasti_max(vasti_dot(relative, c.normal) - legs, 0), depth_m = c.depth_m - legs * w->part_s;
    const double share = vasti_length(give), yield = share / w->record.mass_kg;
    if (depth_m <= -VASTI_WALKER_SKIN_M || n->inverse_mass + yield == 0)
        return;

    // The feet hold, or else take up what they can.
    const double change = closing * (vasti_is_standing(w) && closing > BOUNCE_FROM_M_S ? 1 + BOUNCE : 1);
    const bool holds = n->inverse_mass > 0 && change * yield <= t->grip_m_s * n->inverse_mass;
    const double impulse =
        holds ? change / n->inverse_mass : (change + share * t->grip_m_s) / (n->inverse_mass + share * yield);
    const double held = holds ? impulse * yield : t->grip_m_s;
    t->grip_m_s = vasti_max(t->grip_m_s - held, 0);
    if (!holds)
        knock(w, t, vasti_scale(give, (impulse * yield - held) / share));

    // Past what its speed accounts for, as when it turns into the walker, the overlap is shared by their masses.
    const double since_s = closing > 0 ? vasti_clamp(depth_m / closing, 0, w->part_s) : 0,
                 rest_m = vasti_max(depth_m - closing * since_s - VASTI_TOUCH_M, 0), lost = impulse * n->inverse_mass;
    const bool is_moved = n->member->native && (closing > 0 || !n->member->now.is_asleep);
    repel(w, n, c.normal, lost,
          is_moved ? lost * since_s + rest_m * n->inverse_mass / (n->inverse_mass + share * yield) : 0);
}

vast_result vasti_walking_take_blows(vasti_walking *w, vast_walker_input *input, vast_error *error) {
    target t = {0};
    if (w->neighbour_count || vasti_is_standing(w))
        VASTI_TRY(foresee(w, &t, error));
    const vasti_neighbour *floor = vasti_neighbour_underfoot(w);
    for (vasti_neighbour *n = w->neighbours; n < w->neighbours + w->neighbour_count; n++) {
        vast_contact contact;
        if (n != floor && vasti_neighbour_touch(w, n, t.middle, &contact))
            strike(w, &t, n, contact);
    }
    *input = w->input;
    if (!vasti_is_standing(w) || vasti_is_zero(w->record.skid))
        return VAST_OK;
    // Left to itself a walker stops within a step or two, and would stop a car with it.
    const vast_look *look = &w->walker.look;
    const vast_dvec3 wish = vasti_add(vasti_walking_wish(w), w->record.skid),
                     way = vasti_direction_or(wish, look->forward);
    input->forward = vasti_dot(way, look->forward);
    input->right = vasti_dot(way, vasti_cross(look->forward, look->up));
    input->speed_m_s = vasti_length(wish);
    return VAST_OK;
}

void vasti_walking_stand_firm(vasti_walking *w) {
    const vast_dvec3 middle = vasti_walking_middle(w);
    const vasti_neighbour *floor = vasti_neighbour_underfoot(w);
    for (vasti_neighbour *n = w->neighbours; n < w->neighbours + w->neighbour_count; n++) {
        vast_contact c;
        if (n == floor || !n->member->native || n->inverse_mass == 0 || !vasti_neighbour_touch(w, n, middle, &c))
            continue;
        const vast_dvec3 relative = vasti_sub(n->state.velocity, w->walker.velocity);
        if (c.depth_m > SQUEEZED_M && !is_foothold(w, c.normal, relative))
            repel(w, n, c.normal, vasti_max(vasti_dot(relative, c.normal), 0), c.depth_m - SQUEEZED_M / 4);
    }
}

vast_result vasti_walking_deal_blows(const vasti_walking *w, vast_error *error) {
    vast_physics *physics = w->physics;
    for (const vasti_neighbour *n = w->neighbours; n < w->neighbours + w->neighbour_count; n++) {
        if (vasti_is_zero(n->gained_m_s) && vasti_is_zero(n->moved_m))
            continue;
        if (!n->member->native) {
            vasti_walker_record *other = &physics->walkers->records.items[n->member->id.slot];
            other->kick = vasti_add(other->kick, n->gained_m_s);
            continue;
        }
        vast_local state = n->member->now.state;
        state.pos = vasti_add(state.pos, n->moved_m);
        state.velocity = vasti_add(state.velocity, n->gained_m_s);
        VASTI_TRY(vasti_member_write(physics, n->member, &state, error));
        vasti_member_wake(physics, n->member);
    }
    return VAST_OK;
}

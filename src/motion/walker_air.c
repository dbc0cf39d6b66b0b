// A walker off its feet: its centre of mass flies free, and it turns about that.
#include "motion/walker.h"

enum { MOST_ROUNDS = 8 };
// Steering has no closed form. The usual tick rates are all whole numbers of these pieces, so they agree.
static const double STEERED_PIECE_S = 1.0 / 360;

// Speeds the walker up towards its wish, and never slows it, so a jump with no input drifts as a thrown ball does.
static void steer(vasti_walk *walk, double seconds) {
    vasti_stance *now = &walk->now;
    vast_dvec3 wish = vasti_wish(walk);
    double speed = vasti_length(wish);
    if (speed == 0)
        return;
    vast_dvec3 way = vasti_scale(wish, 1 / speed);
    double lacking = speed - vasti_dot(vasti_sub(now->velocity, now->floor.velocity), way);
    now->velocity = vasti_along(now->velocity, way, vasti_clamp(lacking, 0, walk->desc.air_control_m_s2 * seconds));
}

static void glide(vasti_walk *walk, double seconds) {
    vasti_stance *now = &walk->now;
    steer(walk, seconds / 2);
    vasti_flier to =
        vasti_fly(walk->desc.gravity, &walk->base, (vasti_flier){now->centre, now->velocity, now->time}, seconds);
    now->centre = to.offset;
    now->velocity = to.velocity;
    now->time = vasti_min(now->time + seconds, walk->seconds);
    vast_gravity_pull pull = vasti_pull_at(walk, now->centre);
    vasti_look_carry(&now->look, vasti_righting(walk, &pull, seconds));
    now->state = vasti_is_weightless(walk, &pull) ? VAST_WALKER_FLOATING : VAST_WALKER_FALLING;
    steer(walk, seconds / 2);
}

// The collider shows the end of the step, so moving surfaces are wound back to the present.
static void feel_now(const vasti_walk *walk, vast_probe *probe) {
    vasti_feel(walk, walk->desc.radius_m / 2, probe);
    // The seams of a mesh would bounce a walker who slides over them. Only the depths as found tell which are seams.
    bool hidden[VAST_MAX_CONTACTS];
    size_t count = (size_t)probe->count;
    for (size_t i = 0; i < count; i++)
        hidden[i] = vasti_is_behind_another(walk, probe, &probe->contacts[i]);
    probe->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!hidden[i])
            probe->contacts[probe->count++] = probe->contacts[i];
    for (vast_contact *c = probe->contacts; c < probe->contacts + probe->count; c++)
        c->depth_m -= vasti_dot(vasti_sub(c->velocity, walk->drift), c->normal) * (walk->seconds - walk->now.time);
}

static double closing_speed(const vasti_walk *walk, const vast_contact *c) {
    return vasti_dot(vasti_sub(c->velocity, walk->now.velocity), c->normal);
}

// The deepest contact, of those at least `depth_m` deep, that the walker is coming down on and can stand on.
static const vast_contact *landing_in(const vasti_walk *walk, const vast_probe *probe, double depth_m) {
    const vasti_stance *now = &walk->now;
    const vast_contact *best = NULL;
    if (now->state == VAST_WALKER_FLOATING)
        return NULL;
    for (const vast_contact *c = probe->contacts; c < probe->contacts + probe->count; c++) {
        if (c->depth_m < (best ? best->depth_m : depth_m) || closing_speed(walk, c) < -1e-9)
            continue;
        double height;
        bool sinking = vasti_dot(vasti_sub(now->velocity, c->velocity), now->look.up) <= 0;
        if (vasti_dot(c->normal, now->look.up) >= walk->level ||
            (sinking && vasti_is_tread(walk, c, walk->desc.radius_m * 0.9, &height)))
            best = c;
    }
    return best;
}

// Winds the walker back to the instant of touchdown, by Newton's method, and returns the floor as it is then.
static vast_contact touchdown(vasti_walk *walk, const vasti_stance *before, vast_contact floor) {
    vasti_stance *now = &walk->now;
    vasti_stance best = *now;
    double longest = now->time - before->time, seconds = longest;
    vast_probe probe;
    *now = *before;
    feel_now(walk, &probe);
    const vast_contact *found = landing_in(walk, &probe, -VASTI_FLUSH_M);
    if (found)
        return *found;
    for (int round = 0; round < MOST_ROUNDS && fabs(floor.depth_m) > VASTI_FLUSH_M; round++) {
        seconds = vasti_clamp(seconds - floor.depth_m / closing_speed(walk, &floor), 0, longest);
        *now = *before;
        glide(walk, seconds);
        feel_now(walk, &probe);
        found = landing_in(walk, &probe, -HUGE_VAL);
        if (!found)
            break;
        floor = *found;
        best = *now;
    }
    *now = best;
    return floor;
}

static void land(vasti_walk *walk, vast_contact floor) {
    vasti_stance *now = &walk->now;
    now->centre = vasti_along(now->centre, floor.normal, floor.depth_m);
    vast_dvec3 feet = vasti_feet(walk);
    walk->events.landed = vast_pos_add(&walk->base, &feet, &walk->events.landing) == VAST_OK;
    walk->events.landing_s = now->time;
    walk->events.landing_m_s = closing_speed(walk, &floor);
    now->velocity = vasti_add(floor.velocity, vasti_flatten(vasti_sub(now->velocity, floor.velocity), now->look.up));
    now->floor = floor;
    now->state = VAST_WALKER_GROUNDED;
}

static void push_out(vasti_walk *walk, vast_probe *probe) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        vast_dvec3 normals[VAST_MAX_CONTACTS];
        double needs[VAST_MAX_CONTACTS];
        for (size_t i = 0; i < probe->count; i++) {
            normals[i] = probe->contacts[i].normal;
            needs[i] = probe->contacts[i].depth_m;
        }
        vast_dvec3 push = vasti_satisfy(normals, needs, (size_t)probe->count);
        if (vasti_length(push) < VASTI_FLUSH_M)
            return;
        walk->now.centre = vasti_add(walk->now.centre, push);
        feel_now(walk, probe);
    }
}

// Slides, with no friction and no bounce, along all that the walker touches.
static void glance(vasti_walk *walk, const vast_probe *probe) {
    vasti_stance *now = &walk->now;
    vast_dvec3 normals[VAST_MAX_CONTACTS], support = {0};
    double needs[VAST_MAX_CONTACTS];
    size_t count = 0;
    for (const vast_contact *c = probe->contacts; c < probe->contacts + probe->count; c++) {
        if (c->depth_m < -VASTI_TOUCH_M)
            continue;
        vasti_note_bump(walk, c, c->normal, now->velocity);
        normals[count] = c->normal;
        needs[count++] = closing_speed(walk, c);
        if (closing_speed(walk, c) >= -VASTI_TOUCH_M)
            support = vasti_add(support, c->normal);
    }
    now->velocity = vasti_add(now->velocity, vasti_satisfy(normals, needs, count));
    now->floor.normal = vasti_direction_or(support, (vast_dvec3){0});
    if (now->state == VAST_WALKER_FALLING && vasti_dot(now->floor.normal, now->look.up) > 0.05)
        now->state = VAST_WALKER_SLIDING;
}

void vasti_fly_in_air(vasti_walk *walk) {
    vasti_stance *now = &walk->now;
    while (now->time < walk->seconds) {
        const vasti_stance before = *now;
        vast_gravity_pull pull = vasti_pull_at(walk, now->centre);
        double gain = vasti_length(pull.acceleration) * (walk->seconds - now->time);
        double seconds = vasti_piece_s(walk, vasti_length(vasti_sub(now->velocity, walk->drift)) + gain);
        bool steered = vasti_length(vasti_wish(walk)) > 0;
        glide(walk, steered && seconds > STEERED_PIECE_S * 1.001 ? STEERED_PIECE_S : seconds);
        vast_probe probe;
        feel_now(walk, &probe);
        const vast_contact *floor = landing_in(walk, &probe, 0);
        if (floor) {
            land(walk, touchdown(walk, &before, *floor));
            return;
        }
        push_out(walk, &probe);
        glance(walk, &probe);
    }
}

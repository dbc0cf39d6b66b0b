// A walker on its feet. Floors and treads move it only along up, and walls only across, so its way over the ground does
// not depend on how the time is cut.
#include "base/exp.h"
#include "motion/walker.h"

enum { MOST_ROUNDS = 12 };
static const double NEAR_M = 0.02;   // How far it feels for the floor that it expects.
static const double WEDGED_M = 0.01; // An overlap that it cannot get out of, and so does not walk into.

// What the contacts at one place ask of the walker.
typedef struct footing {
    bool held;
    vast_contact floor;
    double lift; // Along up, to rest on `floor`.
    size_t wall_count;
    vast_contact walls[VAST_MAX_CONTACTS]; // Their normals are level, and their depths along those.
    double overlap;                        // The worst, of walls and ceilings.
} footing;

// Whether the contact can carry the walker, whose last foothold is `held_at` above its feet, and at what lift.
static bool can_carry(const vasti_walk *walk, const vast_contact *c, double held_at, double *lift) {
    const vast_walker_desc *d = &walk->desc;
    double rise = vasti_dot(c->normal, walk->now.look.up), distance = d->radius_m - c->depth_m;
    double height = d->radius_m - distance * rise;
    if (rise >= walk->level) {
        *lift = c->depth_m / rise;
    } else {
        double clearance = d->radius_m * d->radius_m - distance * distance * (1 - rise * rise);
        if (clearance <= 0 || !vasti_is_tread(walk, c, held_at + d->step_m, &height))
            return false;
        *lift = height + sqrt(clearance) - d->radius_m;
    }
    return height >= held_at - d->snap_m - NEAR_M;
}

// The sides of a crease lift the walker as it goes along them, so only what is left of them stands in its way.
static void add_wall(const vasti_walk *walk, const vast_contact *c, bool in_crease, footing *f) {
    vast_dvec3 up = walk->now.look.up, across = vasti_flatten(c->normal, up);
    double depth = c->depth_m, rise = vasti_dot(c->normal, up);
    if (in_crease) {
        across = vasti_along(c->normal, f->floor.normal, -rise / vasti_dot(f->floor.normal, up));
        depth -= rise * f->lift;
    }
    double share = vasti_length(across);
    if (depth > -NEAR_M && share > 0.1) {
        vast_contact *wall = &f->walls[f->wall_count++];
        *wall = *c;
        wall->normal = vasti_scale(across, 1 / share);
        wall->depth_m = depth / share;
    }
}

static void find_footing(const vasti_walk *walk, double margin, double held_at, footing *f) {
    vast_probe probe;
    const vast_contact *crease = vasti_feel(walk, margin, &probe), *floor = NULL, *others[VAST_MAX_CONTACTS];
    size_t other_count = 0;
    f->wall_count = 0;
    f->lift = f->overlap = 0;
    for (const vast_contact *c = probe.contacts; c < probe.contacts + probe.count; c++) {
        double lift;
        if (!can_carry(walk, c, held_at, &lift)) {
            others[other_count++] = c;
        } else if (!floor || lift > f->lift) {
            floor = c;
            f->floor = *c;
            f->lift = lift;
        }
    }
    f->held = floor != NULL;
    const bool in_crease = f->held && floor == crease;
    for (size_t i = 0; i < other_count; i++) {
        const vast_contact *c = others[i];
        // A step that it is about to meet is no wall.
        double height;
        if (c->depth_m <= 0 && c->depth_m > -NEAR_M && vasti_is_tread(walk, c, held_at + walk->desc.step_m, &height))
            continue;
        f->overlap = vasti_max(f->overlap, c->depth_m);
        if (!in_crease || !vasti_is_behind_another(walk, &probe, c))
            add_wall(walk, c, in_crease, f);
    }
}

static vast_dvec3 way_out(const footing *f) {
    vast_dvec3 normals[VAST_MAX_CONTACTS];
    double needs[VAST_MAX_CONTACTS];
    for (size_t i = 0; i < f->wall_count; i++) {
        normals[i] = f->walls[i].normal;
        needs[i] = f->walls[i].depth_m;
    }
    return vasti_satisfy(normals, needs, f->wall_count);
}

// How far above its feet the floor last touched the walker.
static double foothold(const vasti_walk *walk) {
    return walk->desc.radius_m * (1 - vasti_dot(walk->now.floor.normal, walk->now.look.up));
}

// Moves the walker out of walls and onto the floor. With no floor in reach it keeps its height.
static void settle(vasti_walk *walk, footing *f) {
    vasti_stance *now = &walk->now;
    const vast_walker_desc *d = &walk->desc;
    double held_at = foothold(walk), lifted = 0, margin = NEAR_M;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        find_footing(walk, margin, held_at - lifted, f);
        // It may sink only as far as it has looked.
        if (margin == NEAR_M && (!f->held || f->lift < -NEAR_M)) {
            margin += d->snap_m + VASTI_TOUCH_M;
            find_footing(walk, margin, held_at - lifted, f);
        }
        // Up a step first: what was in the way may have been its riser.
        bool stepping = f->lift > VASTI_FLUSH_M && vasti_dot(f->floor.normal, now->look.up) < walk->level;
        vast_dvec3 aside = stepping ? (vast_dvec3){0} : way_out(f);
        now->centre = vasti_along(vasti_add(now->centre, aside), now->look.up, f->lift);
        lifted += f->lift;
        if (fabs(f->lift) + vasti_length(aside) < VASTI_FLUSH_M)
            break;
    }
    if (!f->held)
        now->centre = vasti_along(now->centre, now->look.up, -vasti_min(lifted, 0));
}

// Takes from the walker's own velocity what would go into the walls that it touches.
static vast_dvec3 slide(vasti_walk *walk, const footing *f, vast_dvec3 own) {
    vast_dvec3 normals[VAST_MAX_CONTACTS], floor = walk->now.floor.velocity;
    double needs[VAST_MAX_CONTACTS];
    size_t count = 0;
    for (const vast_contact *wall = f->walls; wall < f->walls + f->wall_count; wall++) {
        // Those that it nearly touches count too, so that a push does not come in jerks.
        vasti_note_bump(walk, wall, wall->normal, vasti_add(floor, vasti_wish(walk)));
        if (wall->depth_m < -VASTI_TOUCH_M)
            continue;
        // A wall that comes on shoves the walker, but does not fling it.
        double retreat = vasti_min(vasti_dot(vasti_sub(wall->velocity, floor), wall->normal), 0);
        normals[count] = wall->normal;
        needs[count++] = retreat - vasti_dot(own, wall->normal);
    }
    return vasti_add(own, vasti_satisfy(normals, needs, count));
}

// Moves the feet over the local horizontal, and returns the walker's own velocity at the end.
static vast_dvec3 advance(vasti_walk *walk, double seconds, bool *weightless) {
    vasti_stance *now = &walk->now;
    vast_dvec3 wish = vasti_wish(walk), feet = vasti_feet(walk);
    vast_dvec3 lag = vasti_sub(vasti_flatten(vasti_sub(now->velocity, now->floor.velocity), now->look.up), wish);
    // The velocity nears the wish exponentially, and this is its integral.
    double left = vasti_exp(-seconds / walk->desc.response_s);
    vast_dvec3 travel = vasti_along(vasti_scale(wish, seconds), lag, walk->desc.response_s * (1 - left));

    // The horizontal halfway is the direction of the chord.
    vast_gravity_pull pull = vasti_pull_at(walk, vasti_along(feet, travel, 0.5));
    feet = vasti_add(feet, vasti_rotate(vasti_righting(walk, &pull, seconds / 2), travel));
    pull = vasti_pull_at(walk, feet);
    vast_dquat turn = vasti_righting(walk, &pull, seconds);
    vasti_look_carry(&now->look, turn);
    now->floor.normal = vasti_rotate(turn, now->floor.normal);
    now->centre = vasti_along(feet, now->look.up, walk->desc.height_m / 2);
    *weightless = vasti_is_weightless(walk, &pull);
    return vasti_rotate(turn, vasti_along(wish, lag, left));
}

static void stride(vasti_walk *walk, double seconds) {
    vasti_stance *now = &walk->now;
    const vasti_stance before = *now;
    bool weightless;
    vast_dvec3 own = advance(walk, seconds, &weightless);
    footing f;
    settle(walk, &f);
    if (f.overlap > WEDGED_M) {
        // No room, as under a low lintel. A walker that was already caught may walk free.
        const vasti_stance caught = *now;
        footing was;
        *now = before;
        settle(walk, &was);
        if (was.overlap <= WEDGED_M) {
            own = (vast_dvec3){0};
            f = was;
        } else {
            *now = caught;
        }
    }
    if (f.held)
        now->floor = f.floor;
    now->velocity = vasti_add(now->floor.velocity, slide(walk, &f, own));
    now->time = vasti_min(before.time + seconds, walk->seconds);
    if (!f.held || weightless) {
        now->state = weightless ? VAST_WALKER_FLOATING : VAST_WALKER_FALLING;
        now->floor.normal = (vast_dvec3){0};
    }
}

static bool keeps_straight_on(const vast_contact *before, const vast_contact *after) {
    return vasti_is_zero(vasti_sub(before->velocity, after->velocity)) && vasti_is_zero(before->spin) &&
           vasti_is_zero(after->spin);
}

// Looks at the floor from where the ride has left the walker.
static void keep_up_with_floor(vasti_walk *walk) {
    footing f;
    find_footing(walk, NEAR_M + walk->desc.snap_m, foothold(walk), &f);
    if (f.held)
        vasti_catch_up(walk, &f.floor);
}

void vasti_walk_on_ground(vasti_walk *walk) {
    vasti_stance *now = &walk->now;
    // The collider shows the floor where the step ends, so the whole ride comes first.
    vasti_ride(walk, walk->seconds - now->time);
    double speed = vasti_max(vasti_length(vasti_sub(now->velocity, now->floor.velocity)), fabs(walk->input.speed_m_s));
    double longest = HUGE_VAL;
    // What the walker knows of its floor is a step old, unless it has just landed.
    bool stale = now->time == 0;
    while (now->time < walk->seconds && now->state == VAST_WALKER_GROUNDED) {
        const vasti_stance before = *now;
        double seconds = vasti_min(vasti_piece_s(walk, speed), longest);
        stride(walk, seconds);
        if (stale && !keeps_straight_on(&before.floor, &now->floor)) {
            *now = before;
            keep_up_with_floor(walk);
            stale = false;
            continue;
        }
        stale = false;
        // Close in on a brink, so that the fall starts there at any rate.
        if (now->state == VAST_WALKER_FALLING && seconds * speed > VASTI_TOUCH_M && seconds > walk->seconds / 1024) {
            *now = before;
            longest = seconds / 2;
        }
    }
    if (now->state != VAST_WALKER_GROUNDED)
        vasti_ride(walk, now->time - walk->seconds);
}

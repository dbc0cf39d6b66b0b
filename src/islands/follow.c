// Keeps an island's origin, and that origin's velocity, close to its bodies'.
//
// Both follow the majority, so that a fast body which passes through costs the others none of their precision.
#include "islands/tree.h"

// Shares of the speed boundary: under one a moving origin comes to rest, and past the other it takes a new velocity.
#define STOPPING_SHARE 0.5
#define RETAKING_SHARE (1.0 / 32)

static void move_origin(vast_islands *s, uint32_t index, const vasti_island_origin *origin) {
    vasti_island *island = &s->islands.items[index];
    vasti_motion offset = vasti_origins_offset(&island->origin, origin);
    vasti_island_note_origin(s, index);
    island->origin = *origin;
    for (uint32_t i = island->first_cluster; i != VASTI_NO_INDEX; i = s->clusters.items[i].next)
        vasti_tree_move(s, s->clusters.items[i].root, index, &offset);
}

// Lists its bodies in `keys`, and gives their extent with no slack.
static vasti_extent measure(vast_islands *s, const vasti_island *island) {
    size_t count = 0;
    for (uint32_t i = island->first_cluster; i != VASTI_NO_INDEX; i = s->clusters.items[i].next)
        count += vasti_tree_list(s, s->clusters.items[i].root, s->keys.items + count);
    const vasti_motion *first = &s->balls.items[s->keys.items->item].motion;
    vasti_extent extent = {*first, *first, 0};
    for (size_t i = 1; i < count; i++) {
        const vasti_motion *motion = &s->balls.items[s->keys.items[i].item].motion;
        vasti_extent_hold(&extent, motion, motion, 0);
    }
    return extent;
}

static bool is_slower_than(const vasti_extent *extent, double speed_m_s) {
    double square = 0;
    for (int k = 0; k < 3; k++) {
        double most = vasti_max(-extent->low.velocity[k], extent->high.velocity[k]);
        square += most * most;
    }
    return square <= speed_m_s * speed_m_s;
}

// ---- Velocity

static void swap_along(vasti_tree_key *keys, int axis, size_t a, size_t b) {
    double value = keys[a].pos[axis];
    keys[a].pos[axis] = keys[b].pos[axis];
    keys[b].pos[axis] = value;
}

// The value that has `rank` others before it: Hoare's selection.
static double select_along(vasti_tree_key *keys, size_t count, int axis, size_t rank) {
    for (uint64_t random = count;;) {
        random = random * UINT64_C(6364136223846793005) + 1;
        double pivot = keys[(random >> 32) * count >> 32].pos[axis];
        size_t less = 0, more = count;
        for (size_t i = 0; i < more;) {
            if (keys[i].pos[axis] > pivot)
                swap_along(keys, axis, i, --more);
            else if (keys[i++].pos[axis] < pivot)
                swap_along(keys, axis, i - 1, less++);
        }
        if (rank >= less && rank < more)
            return pivot;
        size_t skipped = rank < less ? 0 : more;
        count = rank < less ? less : count - more;
        keys += skipped;
        rank -= skipped;
    }
}

// Along each axis. Of an even count, it is the value between the middle two that is nearest to zero.
static vast_dvec3 median_velocity(vast_islands *s, const vasti_island *island) {
    vasti_tree_key *keys = s->keys.items;
    size_t count = island->count;
    double median[3];
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            keys[i].pos[k] = s->balls.items[keys[i].item].motion.velocity[k];
    for (int k = 0; k < 3; k++) {
        median[k] = select_along(keys, count, k, (count - 1) / 2);
        if (median[k] < 0 && count % 2 == 0)
            median[k] = vasti_min(select_along(keys, count, k, count / 2), 0);
    }
    return vasti_dvec3_of(median);
}

static bool must_rest(const vast_islands *s, const vasti_island *island) {
    for (uint32_t i = island->first_cluster; i != VASTI_NO_INDEX; i = s->clusters.items[i].next)
        if (s->nodes.items[s->clusters.items[i].root].flags & VASTI_BODY_AT_REST)
            return true;
    return false;
}

// How far its bodies' velocity may be from its origin's. A new island that moves takes theirs exactly.
static double allowed_m_s(const vast_islands *s, const vasti_island *island) {
    double share = vasti_is_zero(island->origin.velocity) ? 1 : island->world == VASTI_NO_INDEX ? 0 : RETAKING_SHARE;
    return s->desc.speed_boundary_m_s * share;
}

static vast_dvec3 wanted_velocity(vast_islands *s, const vasti_island *island, const vasti_extent *extent) {
    vast_dvec3 now = island->origin.velocity;
    double allowed = allowed_m_s(s, island);
    if (must_rest(s, island))
        return (vast_dvec3){0};
    if (is_slower_than(extent, allowed))
        return now;
    vast_dvec3 median = median_velocity(s, island), wanted = vasti_add(now, median);
    if (vasti_length(median) <= allowed)
        return now;
    return vasti_length(wanted) < s->desc.speed_boundary_m_s * STOPPING_SHARE ? (vast_dvec3){0} : wanted;
}

// ---- Position

static vast_dvec3 middle_of(const vasti_extent *extent) {
    return vasti_scale(vasti_add(vasti_dvec3_of(extent->low.pos), vasti_dvec3_of(extent->high.pos)), 0.5);
}

static bool is_farther_than(vast_dvec3 a, double distance_m) {
    return vasti_largest_part(a) > distance_m;
}

// Of the bodies that are slow in the island, or of all if none is.
static vast_dvec3 middle_of_slow(vast_islands *s, const vasti_island *island, vasti_extent extent) {
    double boundary = s->desc.speed_boundary_m_s;
    size_t count = is_slower_than(&extent, boundary) ? 0 : island->count;
    for (size_t i = 0, slow = 0; i < count; i++) {
        const vasti_motion *motion = &s->balls.items[s->keys.items[i].item].motion;
        if (vasti_length(vasti_dvec3_of(motion->velocity)) > boundary)
            continue;
        if (!slow++)
            extent.low = extent.high = *motion;
        vasti_extent_hold(&extent, motion, motion, 0);
    }
    return middle_of(&extent);
}

// Until the end of the coming step, from an origin that has moved by `shift_m`.
static bool is_within_bound(const vast_islands *s, const vasti_extent *extent, vast_dvec3 shift_m) {
    const double shift[3] = {shift_m.x, shift_m.y, shift_m.z};
    for (int k = 0; k < 3; k++)
        if (shift[k] - extent->low.pos[k] - vasti_min(extent->low.velocity[k], 0) * s->step_s > s->desc.bound_m ||
            extent->high.pos[k] - shift[k] + vasti_max(extent->high.velocity[k], 0) * s->step_s > s->desc.bound_m)
            return false;
    return true;
}

// Whether the tree alone shows that there is nothing to do.
static bool is_well_within(const vast_islands *s, uint32_t index) {
    const vasti_island *island = &s->islands.items[index];
    vasti_extent extent = vasti_island_extent(s, index);
    return island->world != VASTI_NO_INDEX && is_slower_than(&extent, allowed_m_s(s, island)) &&
           (vasti_is_zero(island->origin.velocity) || !must_rest(s, island)) &&
           !is_farther_than(middle_of(&extent), s->desc.boundary_m - s->slack_m) &&
           is_within_bound(s, &extent, (vast_dvec3){0});
}

vasti_following vasti_island_follow(vast_islands *s, uint32_t index) {
    if (is_well_within(s, index))
        return VASTI_WELL_WITHIN;
    const vasti_island *island = &s->islands.items[index];
    vasti_extent extent = measure(s, island);
    vast_dvec3 velocity = wanted_velocity(s, island, &extent);
    if (!vasti_is_zero(vasti_sub(velocity, island->origin.velocity))) {
        move_origin(s, index, &(vasti_island_origin){island->origin.pos, velocity});
        extent = measure(s, island);
    }

    vast_dvec3 middle = middle_of_slow(s, island, extent);
    bool has_strayed = island->world == VASTI_NO_INDEX || is_farther_than(middle, s->desc.boundary_m);
    if (!has_strayed && is_within_bound(s, &extent, (vast_dvec3){0}))
        return VASTI_WITHIN;
    // Whole metres come off a float exactly.
    vast_dvec3 shift = {rint(middle.x), rint(middle.y), rint(middle.z)};
    bool will_do = is_within_bound(s, &extent, shift) || vasti_extent_is_narrow(s, &extent);
    vasti_island_origin origin = island->origin;
    if ((will_do || has_strayed) && !vasti_is_zero(shift) && vast_pos_add(&origin.pos, &shift, &origin.pos) == VAST_OK)
        move_origin(s, index, &origin);
    return will_do ? VASTI_WITHIN : VASTI_TOO_WIDE;
}

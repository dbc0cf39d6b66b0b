// Takes in where the engine has its bodies. Most stay in their leaves' extents, and then nothing else changes.
#include "islands/tree.h"

enum { FETCH_AHEAD = 48 };

// Every island that moves is active. They are all tried first, so that one which leaves the range stops them all.
static vast_result advance_origins(vast_islands *s, vast_fixed elapsed, vast_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < s->active.count; i++) {
        if (!s->active.items[i].is_moving)
            continue;
        vasti_island *island = &s->islands.items[s->active.items[i].island];
        if (!vasti_pos_advance(&island->origin.pos, island->origin.velocity, elapsed, &island->next_pos))
            return vasti_fail(error, VAST_ERR_RANGE, "a moving island is " VASTI_RANGE_TEXT);
        s->measured.items[count++] = s->active.items[i].island;
    }
    while (count--) {
        vasti_island *island = &s->islands.items[s->measured.items[count]];
        island->origin.pos = s->worlds.items[island->world].origin.pos = island->next_pos;
        for (uint32_t i = island->first_cluster; i != VASTI_NO_INDEX; i = s->clusters.items[i].next)
            vasti_tree_touch(s, s->clusters.items[i].root);
    }
    return VAST_OK;
}

VASTI_INLINE void fetch_report(const vast_island_report *report) {
    vasti_prefetch(report);
    vasti_prefetch(&report->velocity_m_s);
}

VASTI_INLINE void fetch_body(const vast_islands *s, const vast_island_report *reports, size_t i, size_t count) {
    uint32_t body = reports[i].body.slot;
    vasti_ball_fetch(&s->balls.items[body]);
    vasti_node_fetch(&s->nodes.items[s->slots.items[body].leaf]);
    if (i + FETCH_AHEAD < count)
        fetch_report(&reports[i + FETCH_AHEAD]);
}

static void take_report(vast_islands *s, const vast_island_report *report) {
    vasti_ball *ball = &s->balls.items[report->body.slot];
    if (ball->flags & VASTI_BODY_TELEPORTED)
        return;
    uint32_t index = s->slots.items[report->body.slot].leaf;
    uint32_t flags = (ball->flags & ~(uint32_t)VASTI_BODY_PUBLIC) | (uint32_t)report->flags;
    vasti_island_node *leaf = &s->nodes.items[index];
    bool still_fits = flags == ball->flags && report->radius_m == ball->radius_m &&
                      vasti_extent_has(&leaf->extent, report->pos_m, report->velocity_m_s);
    ball->motion = vasti_motion_of(report->pos_m, report->velocity_m_s);
    ball->radius_m = report->radius_m;
    ball->flags = flags;
    if (still_fits && leaf->is_reported)
        return;
    vasti_island_stir(s, leaf->island);
    leaf->is_reported = true;
    if (!still_fits)
        vasti_tree_touch(s, index);
}

vast_result vast_islands_report(vast_islands *s, vast_fixed time, const vast_island_report *reports, size_t count,
                                vast_error *error) {
    if (!vasti_fixed_valid(time))
        return vasti_fail(error, VAST_ERR_RANGE, "the time of a report is out of range");
    vast_fixed elapsed = vasti_fixed_sub(time, s->desc.time);
    if (elapsed.hi < 0)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the time of a report went back by %g s",
                          -vast_fixed_to_double(elapsed));
    if (count && !reports)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "%zu reports are counted, and the array is NULL", count);
    // Backwards, so that each pass starts with the reports that are in the cache.
    for (size_t i = count; i-- > 0;) {
        const vast_island_report *report = &reports[i];
        if (i >= 2 * FETCH_AHEAD)
            fetch_report(report - 2 * FETCH_AHEAD);
        if (!vasti_body_is_live(s, report->body))
            return vasti_refuse_body_id(report->body, error);
        if (!vasti_body_is_in_limits(report->pos_m, report->velocity_m_s, report->radius_m, report->flags) &&
            !(s->balls.items[report->body.slot].flags & VASTI_BODY_TELEPORTED))
            return vasti_refuse_body(report->pos_m, report->velocity_m_s, report->radius_m, report->flags, error);
    }
    if (!vasti_fixed_is_zero(elapsed))
        VASTI_TRY(advance_origins(s, elapsed, error));

    s->desc.time = time;
    s->clock_s += vasti_min(vast_fixed_to_double(elapsed), 2 * s->desc.hold_s);
    for (size_t i = 0; i < count; i++) {
        if (i + FETCH_AHEAD < count)
            fetch_body(s, reports, i + FETCH_AHEAD, count);
        take_report(s, &reports[i]);
    }
    vasti_tree_refit(s, s->root);
    return VAST_OK;
}

// The policy that floats an origin.
#include "base/desc.h"
#include "space/events.h"
#include "space/fixed.h"
#include "space/grid.h"
#include "space/origin.h"
#include "space/vector.h"

#include <string.h>
#include <vast/space/body.h>

enum { USUAL_BOUNDARY = 1024, ALL_AXES = VAST_AXIS_X | VAST_AXIS_Y | VAST_AXIS_Z };

// The focus must stay inside both the sphere and the box. Zero and infinity make these serve every policy.
typedef struct policy {
    double radius, speed;
    vast_dvec3 box;
    uint64_t fixed_axes;
    vast_pos snap_origin, snap_size;
} policy;

struct vast_view {
    vast_host host;
    const vast_frames *frames;
    vast_origin origin;
    policy policy;
    vasti_events events;
};

static vast_result policy_read(policy *out, const vast_view_desc *desc, vast_error *error) {
    double boundary = vasti_or(desc->boundary, USUAL_BOUNDARY);
    vast_dvec3 box = {vasti_or(desc->box.x, boundary), vasti_or(desc->box.y, boundary),
                      vasti_or(desc->box.z, boundary)};
    if (!vasti_positive(boundary))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a view's boundary must be positive and finite; it is %g",
                          boundary);
    if (!vasti_positive(box.x) || !vasti_positive(box.y) || !vasti_positive(box.z) ||
        !vasti_positive(vasti_or(desc->speed_boundary, 1)))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a view's box and speed boundary must be positive and finite");
    if (desc->follow > VAST_FOLLOW_BOX)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "follow is not a VAST_FOLLOW_* value");
    if (desc->fixed_axes > ALL_AXES)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "fixed_axes is not made of VAST_AXIS_* values");
    *out = (policy){.radius = desc->follow == VAST_FOLLOW_BOUNDARY ? boundary
                              : desc->follow == VAST_FOLLOW_ALWAYS ? 0
                                                                   : HUGE_VAL,
                    .speed = vasti_or(desc->speed_boundary, HUGE_VAL),
                    .box = desc->follow == VAST_FOLLOW_BOX ? box : (vast_dvec3){HUGE_VAL, HUGE_VAL, HUGE_VAL},
                    .fixed_axes = desc->fixed_axes};
    if (!desc->snap)
        return VAST_OK;
    out->snap_origin = desc->snap->origin;
    vast_result sized = vasti_grid_size(desc->snap, 0, &out->snap_size);
    return sized == VAST_OK ? VAST_OK : vasti_fail(error, sized, "the snap grid has a bad size or origin");
}

vast_result vast_view_create(const vast_view_desc *desc, vast_view **out, vast_error *error) {
    vast_view_desc own;
    VASTI_READ(vast_view_desc, &own, desc, error);
    vast_view made = {.frames = own.frames};
    VASTI_TRY(vasti_host_read(&made.host, own.host, error));
    VASTI_TRY(vasti_origin_read(&made.origin, own.origin, error));
    VASTI_TRY(vast_origin_transfer(own.frames, &made.origin, made.origin.frame, made.origin.time, &made.origin, error));
    VASTI_TRY(policy_read(&made.policy, &own, error));
    vast_view *view = vasti_allocate(&made.host, 1, sizeof *view, error);
    if (!view)
        return VAST_ERR_MEMORY;
    *view = made;
    *out = view;
    return VAST_OK;
}

void vast_view_destroy(vast_view *view) {
    if (!view)
        return;
    vast_host host = view->host;
    VASTI_RELEASE_ARRAY(&host, view->events.subscribers);
    vasti_release(&host, view, 1, sizeof *view);
}

const vast_origin *vast_view_origin(const vast_view *view) {
    return &view->origin;
}

static vast_result check_not_raising(const vast_view *view, vast_error *error) {
    if (view->events.raising)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a view cannot be updated or moved from one of its own callbacks");
    return VAST_OK;
}

vast_result vast_view_move(vast_view *view, const vast_origin *to, vast_fixed time, vast_shift *shift,
                           vast_error *error) {
    vast_origin next;
    vast_shift made;
    VASTI_TRY(check_not_raising(view, error));
    VASTI_TRY(vast_origin_transfer(view->frames, to, to->frame, time, &next, error));
    next.epoch = view->origin.epoch + 1;
    VASTI_TRY(vast_shift_between(view->frames, &view->origin, &next, time, &made, error));
    view->origin = next;
    if (shift)
        *shift = made;
    vasti_events_raise(&view->events, &made);
    return VAST_OK;
}

// Only the remainder is used, so this works where a cell's index would pass 64 bits.
static vast_fixed nearest_corner(vast_fixed value, vast_fixed start, vast_fixed size) {
    if (vasti_fixed_is_zero(size))
        return value;
    vast_fixed past;
    vasti_fixed_divide(vasti_fixed_sub(value, start), size, &past);
    vast_fixed short_by = vasti_fixed_sub(size, past);
    return vasti_fixed_less(past, short_by) ? vasti_fixed_sub(value, past) : vasti_fixed_add(value, short_by);
}

static vast_pos snapped(const policy *p, const vast_pos *pos) {
    return (vast_pos){nearest_corner(pos->x, p->snap_origin.x, p->snap_size.x),
                      nearest_corner(pos->y, p->snap_origin.y, p->snap_size.y),
                      nearest_corner(pos->z, p->snap_origin.z, p->snap_size.z)};
}

static void hold_fixed_axes(const policy *p, const vast_origin *origin, vast_body *body) {
    if (p->fixed_axes & VAST_AXIS_X)
        body->pos.x = origin->pos.x, body->velocity.x = origin->velocity.x;
    if (p->fixed_axes & VAST_AXIS_Y)
        body->pos.y = origin->pos.y, body->velocity.y = origin->velocity.y;
    if (p->fixed_axes & VAST_AXIS_Z)
        body->pos.z = origin->pos.z, body->velocity.z = origin->velocity.z;
}

static bool has_strayed(const policy *p, const vast_origin *origin, const vast_pos *focus) {
    vast_dvec3 away = vasti_abs(vast_origin_to_view(origin, focus));
    return vasti_length(away) > p->radius || away.x > p->box.x || away.y > p->box.y || away.z > p->box.z;
}

// Moves `origin` as the policy asks, and says whether that changed it.
static bool follow(const policy *p, vast_body focus, bool forced, vast_origin *origin) {
    hold_fixed_axes(p, origin, &focus);
    double speed = vasti_length(vasti_sub(focus.velocity, origin->velocity)) * origin->units_per_m;
    bool changed = speed > (forced && isfinite(p->speed) ? 0 : p->speed);
    if (changed)
        origin->velocity = focus.velocity;
    if (forced || has_strayed(p, origin, &focus.pos)) {
        focus.pos = snapped(p, &focus.pos);
        hold_fixed_axes(p, origin, &focus);
        changed |= memcmp(&focus.pos, &origin->pos, sizeof focus.pos) != 0;
        origin->pos = focus.pos;
    }
    return changed;
}

static vast_result update(vast_view *view, const vast_body *focus, bool forced, vast_fixed time, vast_shift *shift,
                          vast_error *error) {
    vast_origin now;
    vast_body seen;
    VASTI_TRY(check_not_raising(view, error));
    VASTI_TRY(vast_origin_transfer(view->frames, &view->origin, view->origin.frame, time, &now, error));
    VASTI_TRY(vast_frames_transfer(view->frames, focus, now.frame, time, &seen, error));
    if (follow(&view->policy, seen, forced, &now))
        return vast_view_move(view, &now, time, shift, error);
    view->origin = now;
    if (shift)
        *shift = (vast_shift){.rotation.w = 1, .scale = 1};
    return VAST_OK;
}

vast_result vast_view_update(vast_view *view, const vast_body *focus, vast_fixed time, vast_shift *shift,
                             vast_error *error) {
    return update(view, focus, false, time, shift, error);
}

vast_result vast_view_centre(vast_view *view, const vast_body *focus, vast_fixed time, vast_shift *shift,
                             vast_error *error) {
    return update(view, focus, true, time, shift, error);
}

vast_result vast_view_update_local(vast_view *view, const vast_vec3 *focus, vast_shift *shift, vast_error *error) {
    vast_body exact;
    VASTI_TRY(vast_body_from_view(&(vast_local){.pos = vasti_widen(*focus)}, &view->origin, &exact, error));
    return update(view, &exact, false, view->origin.time, shift, error);
}

vast_result vast_view_catch_up(const vast_view *view, vast_origin *kept, vast_shift *shift, vast_error *error) {
    VASTI_TRY(vast_shift_between(view->frames, kept, &view->origin, view->origin.time, shift, error));
    *kept = view->origin;
    return VAST_OK;
}

vast_result vast_view_subscribe(vast_view *view, int32_t order, void (*callback)(void *user, const vast_shift *shift),
                                void *user, vast_subscription *out, vast_error *error) {
    if (!callback)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a subscription needs a callback");
    VASTI_TRY(vasti_events_add(&view->events, &view->host, (vasti_subscriber){0, order, callback, user}, error));
    if (out)
        out->bits = view->events.last_id;
    return VAST_OK;
}

vast_result vast_view_unsubscribe(vast_view *view, vast_subscription subscription) {
    return vasti_events_remove(&view->events, subscription.bits) ? VAST_OK : VAST_ERR_STALE;
}

// The policy that floats an origin.
#include "base/desc.h"
#include "base/memory.h"
#include "space/origin.h"
#include "space/vector.h"

struct vast_view {
    vast_host host;
    const vast_frames *frames;
    vast_origin origin;
    double boundary; // How far the focus may stray: zero and infinity serve the other two policies.
};

vast_result vast_view_create(const vast_view_desc *desc, vast_view **out, vast_error *error) {
    vast_view_desc own;
    VASTI_READ(vast_view_desc, &own, desc, error);
    vast_view made = {.frames = own.frames, .boundary = vasti_or(own.boundary, 1024)};
    VASTI_TRY(vasti_host_read(&made.host, own.host, error));
    VASTI_TRY(vasti_origin_read(&made.origin, own.origin, error));
    VASTI_TRY(vast_origin_transfer(own.frames, &made.origin, made.origin.frame, made.origin.time, &made.origin, error));
    if (!vasti_positive(made.boundary))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a view's boundary must be positive and finite; it is %g",
                          own.boundary);
    if (own.follow > VAST_FOLLOW_NEVER)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "follow is not a VAST_FOLLOW_* value");
    if (own.follow != VAST_FOLLOW_BOUNDARY)
        made.boundary = own.follow == VAST_FOLLOW_ALWAYS ? 0 : HUGE_VAL;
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
    vasti_release(&host, view, 1, sizeof *view);
}

const vast_origin *vast_view_origin(const vast_view *view) {
    return &view->origin;
}

vast_result vast_view_move(vast_view *view, const vast_origin *to, vast_fixed time, vast_shift *shift,
                           vast_error *error) {
    vast_origin next;
    vast_shift made;
    VASTI_TRY(vast_origin_transfer(view->frames, to, to->frame, time, &next, error));
    next.epoch = view->origin.epoch + 1;
    VASTI_TRY(vast_shift_between(view->frames, &view->origin, &next, time, &made, error));
    view->origin = next;
    if (shift)
        *shift = made;
    return VAST_OK;
}

vast_result vast_view_update(vast_view *view, const vast_body *focus, vast_fixed time, vast_shift *shift,
                             vast_error *error) {
    vast_origin now;
    vast_body seen;
    VASTI_TRY(vast_origin_transfer(view->frames, &view->origin, view->origin.frame, time, &now, error));
    VASTI_TRY(vast_frames_transfer(view->frames, focus, now.frame, time, &seen, error));
    if (vasti_length(vast_pos_diff(&seen.pos, &now.pos)) * now.units_per_m > view->boundary) {
        now.pos = seen.pos;
        return vast_view_move(view, &now, time, shift, error);
    }
    view->origin = now;
    if (shift)
        *shift = (vast_shift){.rotation.w = 1, .scale = 1};
    return VAST_OK;
}

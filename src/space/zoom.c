#include "base/desc.h"
#include "space/origin.h"
#include "space/vector.h"

#include <vast/space/zoom.h>

static vast_result check(const vast_zoom *zoom, vast_error *error) {
    vast_origin pivot;
    VASTI_TRY(vasti_origin_read(&pivot, &zoom->pivot, error));
    if (pivot.units_per_m < VAST_MIN_UNITS_PER_M || pivot.units_per_m > VAST_MAX_UNITS_PER_M)
        return vasti_fail(error, VAST_ERR_LIMIT, "a zoom's units_per_m is from %g to %g; it is %g",
                          VAST_MIN_UNITS_PER_M, VAST_MAX_UNITS_PER_M, pivot.units_per_m);
    if (!vasti_finite(zoom->at))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the pivot's place in zoomed space is NaN or infinite");
    return VAST_OK;
}

vast_dvec3 vast_zoom_to_view(const vast_zoom *zoom, const vast_pos *pos) {
    return vasti_add(vast_origin_to_view(&zoom->pivot, pos), zoom->at);
}

vast_result vast_zoom_from_view(const vast_zoom *zoom, const vast_dvec3 *point, vast_pos *out) {
    vast_dvec3 from_pivot = vasti_sub(*point, zoom->at);
    return vast_origin_from_view(&zoom->pivot, &from_pivot, out);
}

vast_result vast_zoom_about(vast_zoom *zoom, const vast_pos *pivot, double units_per_m, vast_error *error) {
    VASTI_TRY(check(zoom, error));
    vast_zoom next = *zoom;
    if (pivot) {
        next.at = vast_zoom_to_view(zoom, pivot);
        next.pivot.pos = *pivot;
    }
    next.pivot.units_per_m = units_per_m;
    VASTI_TRY(check(&next, error));
    *zoom = next;
    return VAST_OK;
}

vast_result vast_view_zoom(vast_view *view, const vast_zoom *zoom, double threshold, vast_fixed time,
                           vast_shift *camera, vast_shift *shift, vast_error *error) {
    VASTI_TRY(check(zoom, error));
    threshold = vasti_or(threshold, 8);
    if (!(threshold >= 1))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a zoom's threshold is at least 1; it is %g", threshold);
    vast_zoom now = *zoom;
    VASTI_TRY(vast_origin_transfer(NULL, &zoom->pivot, zoom->pivot.frame, time, &now.pivot, error));
    // At the smallest scales the middle of the screen may be past the range, and the pivot is then near enough.
    vast_origin middle = now.pivot;
    if (vast_zoom_from_view(&now, &(vast_dvec3){0}, &middle.pos) != VAST_OK)
        middle.pos = now.pivot.pos;

    const vast_origin *origin = vast_view_origin(view);
    double ratio = middle.units_per_m / origin->units_per_m;
    if (middle.frame.bits != origin->frame.bits || ratio > threshold || ratio * threshold < 1) {
        // The camera absorbs any turn, so the view's axes are the frame's.
        middle.rotation = (vast_dquat){0, 0, 0, 1};
        VASTI_TRY(vast_view_move(view, &middle, time, shift, error));
    } else {
        vast_body focus = {.frame = middle.frame, .pos = middle.pos, .velocity = middle.velocity};
        VASTI_TRY(vast_view_update(view, &focus, time, shift, error));
    }
    now.pivot.epoch = origin->epoch;
    VASTI_TRY(vast_shift_between(NULL, origin, &now.pivot, time, camera, error));
    camera->offset = vasti_add(camera->offset, now.at);
    return VAST_OK;
}

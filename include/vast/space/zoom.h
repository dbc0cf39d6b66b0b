/// Continuous zoom about an exact pivot.
#ifndef VAST_SPACE_ZOOM_H
#define VAST_SPACE_ZOOM_H

#include <vast/space/view.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Within these scales, no distance between valid positions overflows a float.
#define VAST_MIN_UNITS_PER_M 1e-30
#define VAST_MAX_UNITS_PER_M 1e8

/// What the player sees: a plain value. Zoomed space is the view space of `pivot`, moved by `at`. The camera stays
/// near its zero at every scale, so whatever keeps its place in zoomed space keeps its place on the screen.
/// To pan, move `pivot.pos`; to turn, set `pivot.rotation`; to change frame, call `vast_origin_transfer` on `pivot`.
typedef struct vast_zoom {
    vast_origin pivot;
    vast_dvec3 at; ///< Where the pivot is in zoomed space.
} vast_zoom;

/// Sets the scale, keeping `pivot` where it is in zoomed space. That is a position in the zoom's frame; NULL keeps the
/// last. Nothing accumulates: about one pivot, the same scale always gives the same bits. Threads: any.
VAST_API vast_result vast_zoom_about(vast_zoom *zoom, const vast_pos *pivot, double units_per_m, vast_error *error);
/// A position in the zoom's frame, in zoomed space. Threads: any.
VAST_API vast_dvec3 vast_zoom_to_view(const vast_zoom *zoom, const vast_pos *pos);
/// A point of zoomed space, such as the eye or what lies under the cursor, as a position in the zoom's frame.
/// Threads: any.
VAST_API vast_result vast_zoom_from_view(const vast_zoom *zoom, const vast_dvec3 *point, vast_pos *out);

/// Call it each frame in place of `vast_view_update`. The view shifts to the zoom's frame and scale once the scales
/// differ by more than `threshold` (at least 1; zero is 8), and follows the zero of zoomed space by its own policy.
/// Until then the camera absorbs the zoom: `camera` gets the map from view space to zoomed space, to go before your
/// view matrix. After a shift, derive floats again from exact positions. `shift` may be NULL. Does not allocate.
/// Threads: changes `view`, reads its frames.
VAST_API vast_result vast_view_zoom(vast_view *view, const vast_zoom *zoom, double threshold, vast_fixed time,
                                    vast_shift *camera, vast_shift *shift, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif

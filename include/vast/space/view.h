/// A floating origin for one observer.
#ifndef VAST_SPACE_VIEW_H
#define VAST_SPACE_VIEW_H

#include <vast/space/origin.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One observer's origin, and the policy that moves it. Any number share a world.
typedef struct vast_view vast_view;

enum {
    VAST_FOLLOW_BOUNDARY = 0, ///< The origin jumps to the focus when that strays past the boundary.
    VAST_FOLLOW_ALWAYS = 1,   ///< The focus is the origin.
    VAST_FOLLOW_NEVER = 2     ///< Only `vast_view_move` shifts.
};

typedef struct vast_view_desc {
    uint64_t struct_size;
    const vast_host *host;
    const vast_frames *frames; ///< Must outlive the view. Default: there is only the root.
    const vast_origin *origin; ///< Where it starts. Default: the root's zero, one unit a metre.
    double boundary;           ///< How far the focus strays before the origin follows, in view units. Default 1024.
    uint64_t follow;           ///< VAST_FOLLOW_*.
} vast_view_desc;

VAST_API vast_result vast_view_create(const vast_view_desc *desc, vast_view **out, vast_error *error);
VAST_API void vast_view_destroy(vast_view *view);
/// The origin as of the last update. The pointer lasts as long as the view, and what it points to changes.
VAST_API const vast_origin *vast_view_origin(const vast_view *view);
/// Applies the policy to `focus`, usually the camera, which may be in any frame. The origin stays in its own.
/// `shift` may be NULL; it gets the map for kept floats, with `epochs` 0 if there was no shift. Does not allocate.
VAST_API vast_result vast_view_update(vast_view *view, const vast_body *focus, vast_fixed time, vast_shift *shift,
                                      vast_error *error);
/// Shifts to any origin, in any frame and at any scale. The view keeps counting its own epochs.
VAST_API vast_result vast_view_move(vast_view *view, const vast_origin *to, vast_fixed time, vast_shift *shift,
                                    vast_error *error);

#ifdef __cplusplus
}
#endif
#endif

/// A floating origin for one observer, and the events that it raises.
#ifndef VAST_SPACE_VIEW_H
#define VAST_SPACE_VIEW_H

#include <vast/space/cell.h>
#include <vast/space/origin.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One observer's origin, and the policy that moves it. Any number share a world.
typedef struct vast_view vast_view;

enum {
    VAST_FOLLOW_BOUNDARY = 0, ///< The origin jumps to the focus when that strays out of a sphere.
    VAST_FOLLOW_ALWAYS = 1,   ///< The focus is the origin.
    VAST_FOLLOW_NEVER = 2,    ///< It moves on request only, but for `speed_boundary`.
    VAST_FOLLOW_BOX = 3       ///< As the first, with a box along the view's axes.
};
enum { VAST_AXIS_X = 1, VAST_AXIS_Y = 2, VAST_AXIS_Z = 4 };

typedef struct vast_view_desc {
    uint64_t struct_size;
    const vast_host *host;
    const vast_frames *frames; ///< Must outlive the view. Default: there is only the root.
    const vast_origin *origin; ///< Where it starts. Default: the root's zero, one unit a metre.
    double boundary;           ///< The sphere's radius, in view units. Default 1024.
    uint64_t follow;           ///< VAST_FOLLOW_*.
    vast_dvec3 box;            ///< Half the box's size, in view units. Default for each axis: `boundary`.
    /// VAST_AXIS_* of the frame along which the origin never follows, and straying does not count. VAST_AXIS_Y keeps
    /// sea level where it is.
    uint64_t fixed_axes;
    /// The origin lands on the nearest corner of this grid, which is copied. An axis of size zero is not snapped.
    /// Default: it lands on the focus.
    const vast_grid *snap;
    /// When the focus moves faster than this, in view units a second, the origin takes on its velocity. Default: the
    /// origin's velocity never changes.
    double speed_boundary;
} vast_view_desc;

/// NULL `desc` takes every default. Threads: reads the frames.
VAST_API vast_result vast_view_create(const vast_view_desc *desc, vast_view **out, vast_error *error);
/// Not from inside one of its own callbacks. Threads: changes `view`.
VAST_API void vast_view_destroy(vast_view *view);
/// The origin as of the last update. The pointer lasts as long as the view, and what it points to changes.
/// Threads: reads `view`.
VAST_API const vast_origin *vast_view_origin(const vast_view *view);

/// Applies the policy to `focus`, usually the camera, which may be in any frame. The origin stays in its own.
/// Call it once a frame, after the physics step and before anything is drawn or heard.
/// `shift` may be NULL; it gets the map for kept floats, with `epochs` 0 if there was no shift. Does not allocate.
/// Threads: changes `view`, reads its frames.
VAST_API vast_result vast_view_update(vast_view *view, const vast_body *focus, vast_fixed time, vast_shift *shift,
                                      vast_error *error);
/// The same, for a host that knows its focus only as a point of view space, and has no clock.
/// Threads: changes `view`, reads its frames.
VAST_API vast_result vast_view_update_local(vast_view *view, const vast_vec3 *focus, vast_shift *shift,
                                            vast_error *error);
/// As `vast_view_update`, but as if the focus had passed the boundaries: for a loading screen or a cut.
/// Threads: changes `view`, reads its frames.
VAST_API vast_result vast_view_centre(vast_view *view, const vast_body *focus, vast_fixed time, vast_shift *shift,
                                      vast_error *error);
/// Shifts to any origin, in any frame and at any scale. The view keeps counting its own epochs.
/// Threads: changes `view`, reads its frames.
VAST_API vast_result vast_view_move(vast_view *view, const vast_origin *to, vast_fixed time, vast_shift *shift,
                                    vast_error *error);
/// The one shift from `kept`, the origin that some floats belong to, to the view's, however many were missed. `kept`
/// becomes the view's origin. If either origin moves, the floats are taken to have moved along with `kept`.
/// Threads: reads `view` and its frames.
VAST_API vast_result vast_view_catch_up(const vast_view *view, vast_origin *kept, vast_shift *shift, vast_error *error);

/// Never all zero, and never used twice by one view.
typedef struct vast_subscription {
    uint64_t bits;
} vast_subscription;

/// Calls `callback` for each shift: inside the update, centre or move that makes it, when the view already has its new
/// origin. Lower `order` goes first, and equal orders go as they subscribed. A callback may subscribe, which counts
/// from the next shift, and unsubscribe, which counts at once. It may not shift the view. `out` may be NULL.
/// Threads: changes `view`.
VAST_API vast_result vast_view_subscribe(vast_view *view, int32_t order,
                                         void (*callback)(void *user, const vast_shift *shift), void *user,
                                         vast_subscription *out, vast_error *error);
/// VAST_ERR_STALE if it has ended already. Threads: changes `view`.
VAST_API vast_result vast_view_unsubscribe(vast_view *view, vast_subscription subscription);

#ifdef __cplusplus
}
#endif
#endif

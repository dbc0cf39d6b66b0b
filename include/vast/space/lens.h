/// From exact positions to pixels, and back. No result overflows a float, at any distance.
#ifndef VAST_SPACE_LENS_H
#define VAST_SPACE_LENS_H

#include <vast/space/camera.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A camera at an exact position. It looks down its own −Z, with +Y up. Pixels count from the top left corner.
typedef struct vast_lens {
    uint64_t struct_size;
    const vast_host *host; ///< Read for `no_simd` alone.
    vast_pos pos;          ///< In the frame of what is projected.
    vast_dquat rotation;
    double width_px, height_px;
    double fov_y;    ///< Radians from top to bottom, below π. Give this or `height_m`.
    double height_m; ///< For an orthographic camera: how much it sees from top to bottom.
    /// Limits on apparent size. Neither gives true scale, `min_px` a floor, and both the same a constant size.
    double min_px, max_px;
} vast_lens;

typedef struct vast_projected {
    float x_px, y_px; ///< May be off the screen. Its middle, for what is behind the camera.
    float distance_m; ///< From the camera.
    float size_px;    ///< The diameter, within the lens's limits. −1 for what is behind the camera.
} vast_projected;

/// Projects `count` spheres. `radii_m` are finite and not negative; NULL makes them points. The same bits with and
/// without SIMD. Does not allocate. Threads: any.
VAST_API vast_result vast_lens_project(const vast_lens *lens, const vast_pos *pos, const float *radii_m, size_t count,
                                       vast_projected *out, vast_error *error);
/// What to scale a model by, so that it is drawn within the lens's limits on size. 1 behind the camera. Threads: any.
VAST_API vast_result vast_lens_magnify(const vast_lens *lens, const vast_pos *pos, double radius_m, double *out,
                                       vast_error *error);
/// The ray through a pixel: its start, and its unit direction in the frame's axes. Threads: any.
VAST_API vast_result vast_lens_ray(const vast_lens *lens, double x_px, double y_px, vast_pos *start,
                                   vast_dvec3 *direction, vast_error *error);
/// The index of what a click at a pixel means, or `count` for nothing. Of the discs within `slack_px` of it that no
/// nearer disc hides there, it is the one whose middle is closest. Threads: any.
VAST_API size_t vast_projected_pick(const vast_projected *projected, size_t count, float x_px, float y_px,
                                    float slack_px);

typedef struct vast_pulled {
    vast_vec3 pos_m; ///< From the camera, in the frame's axes.
    float scale;     ///< Multiplies the object's size, so that it looks as large as it did.
} vast_pulled;

/// Brings far objects in along the line of sight from `eye`, for a renderer with a far plane. What is nearer than
/// `start_m` stays; all else lands between that and `end_m`, in its true order. Threads: any.
VAST_API vast_result vast_pull_in(const vast_pos *eye, double start_m, double end_m, const vast_pos *pos, size_t count,
                                  vast_pulled *out, vast_error *error);

/// The 4×4 projection from the camera's own axes, with reversed Z: `near_z` has depth 1, and `far_z` the lowest of the
/// VAST_DEPTH_* range. Lengths are in view units. A perspective lens takes a `far_z` of INFINITY. Threads: any.
VAST_API vast_result vast_lens_reversed_z(const vast_lens *lens, double units_per_m, double near_z, double far_z,
                                          uint32_t depth_range, float *matrix, vast_error *error);
/// How far ahead of the camera a point is, in view units, from its z/w under that matrix. Threads: any.
VAST_API double vast_depth_to_distance(const float *matrix, double depth);

#ifdef __cplusplus
}
#endif
#endif

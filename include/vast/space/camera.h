/// What a cull needs to know of a camera.
#ifndef VAST_SPACE_CAMERA_H
#define VAST_SPACE_CAMERA_H

#include <vast/space/origin.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Keeps the points with x·px + y·py + z·pz + d ≥ 0.
typedef struct vast_plane {
    float x, y, z, d;
} vast_plane;

/// The range of clip-space z/w. Reversed Z is either, with the ends swapped, and needs no name of its own.
enum { VAST_DEPTH_ZERO_TO_ONE = 0, VAST_DEPTH_MINUS_ONE_TO_ONE = 1 };
enum { VAST_MAX_PLANES = 16 };

/// Writes up to six unit planes of a view-projection matrix, and returns how many. One at infinity is left out.
/// `depth_range` is a VAST_DEPTH_*. Threads: any.
VAST_API size_t vast_planes_from_matrix(const float *view_projection, uint32_t depth_range, vast_plane *planes);

/// What culling needs to know. It names no up and no handedness.
typedef struct vast_camera {
    uint64_t struct_size;
    const vast_origin *origin; ///< In the frame of what is culled. Default: that frame's zero, one unit a metre.
    const vast_plane *planes;  ///< In view space. Normals of any length.
    size_t plane_count;        ///< Up to VAST_MAX_PLANES. With none, only distance culls.
    vast_vec3 pos;             ///< Where distances are measured from, in view space.
    float detail;              ///< Multiplies every LOD and draw distance. Default 1.
} vast_camera;

/// Zero if a box lies wholly outside one of the camera's planes. `matrix` takes the box to view space, or is NULL.
/// May keep a box that is out of view, never drops one that is in it. Threads: any.
VAST_API int vast_camera_sees(const vast_camera *camera, const float *matrix, const vast_vec3 *min,
                              const vast_vec3 *max);

#ifdef __cplusplus
}
#endif
#endif

// The cameras of a cull, worked out from a view-projection matrix.
#ifndef VASTI_EYE_CAMERA_H
#define VASTI_EYE_CAMERA_H

#include "land/land.h"

// `camera` points into it, so it must not move.
typedef struct vasti_eye_camera {
    vast_origin origin;
    vast_plane planes[6];
    vast_camera camera;
    bool is_parallel;
    double far_m; // To the farthest corner of the view. It may be INFINITY.
} vasti_eye_camera;

// Checks the caller's camera, and fills in its defaults.
vast_result vasti_land_camera_read(vast_land_camera *ours, const vast_land_camera *theirs, vast_error *error);
vast_result vasti_eye_camera_aim(vasti_eye_camera *out, const vast_land *land, const vast_land_camera *camera,
                                 vast_error *error);

#endif

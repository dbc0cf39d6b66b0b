// A caller's camera, checked and restated in the metres and axes of its frame.
#ifndef VASTI_CAMERA_H
#define VASTI_CAMERA_H

#include "space/vector.h"

// Float rounding moves a point by far less than this share of its coordinates. Boxes are padded by it, so that
// their tests never contradict a test of what is inside them.
#define VASTI_SLACK 0x1p-19

typedef struct vasti_camera {
    vast_origin origin;
    size_t plane_count;
    vast_plane view_planes[VAST_MAX_PLANES]; // Unit normals, in view space.
    vast_vec3 view_pos;
    vast_dvec3 normals[VAST_MAX_PLANES]; // The rest is measured from origin.pos.
    double distances_m[VAST_MAX_PLANES];
    vast_dvec3 pos;
    double detail;
} vasti_camera;

// A point of view space, in metres from the origin along the frame's axes.
static inline vast_dvec3 vasti_view_to_frame(const vast_origin *origin, vast_dvec3 point) {
    return vasti_scale(vasti_rotate(origin->rotation, point), 1 / origin->units_per_m);
}

vast_plane vasti_unit_plane(vast_dvec3 normal, double d);
vast_result vasti_camera_read(vasti_camera *ours, const vast_camera *theirs, vast_error *error);

// False only if the box is wholly outside a plane.
bool vasti_camera_sees(const vasti_camera *camera, vast_dvec3 centre, vast_dvec3 half);

#endif

// The props that hide most from a camera.
#ifndef VASTI_PROP_OCCLUDERS_H
#define VASTI_PROP_OCCLUDERS_H

#include "land/eye_camera.h"

enum { VASTI_MOST_PROP_OCCLUDERS = 16 };

typedef struct vasti_prop_occluders {
    VASTI_ARRAY(vast_occluder) all;
    float matrices[VASTI_MOST_PROP_OCCLUDERS][16];
} vasti_prop_occluders;

// Points the camera's occluders at a list that has them and the props', and lasts until the next call.
vast_result vasti_prop_occluders_add(vasti_prop_occluders *list, const vast_land *land, const vasti_eye_camera *aimed,
                                     vast_land_camera *camera, vast_error *error);

#endif

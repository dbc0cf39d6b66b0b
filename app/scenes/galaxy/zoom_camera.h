// The galaxy scene's camera. The eye is one unit of zoomed space from its zero, so zooming is all that brings it
// nearer.
#ifndef APP_SCENES_GALAXY_ZOOM_CAMERA_H
#define APP_SCENES_GALAXY_ZOOM_CAMERA_H

#include "scenes/galaxy/cosmos/cosmos.h"

#include <vast/space/zoom.h>

#define PILOT_FOV 0.87
#define FARTHEST_M 1e23
// In units. What is farther is only background, and zooming about it would fling the camera away.
#define FARTHEST_PIVOT 3.0
#define PILOT_EYE ((vast_dvec3){0, 0, 1})

// The zero of a frame, and how to look at it.
typedef struct destination {
    star_name name;
    vast_frame frame;
    double best_m, nearest_m;
    vast_dvec3 ahead, up; // Of the camera as it arrives, along the frame's axes.
    vast_frame sun;       // Unless this is the root, it takes the place of `ahead`: the camera arrives on the lit side.
} destination;

typedef struct zoom_camera {
    vast_zoom zoom, before;
    destination focus; // What the pivot is on, or was last on.
    destination goal;
    bool flying;
    double speed;   // Of the flight: how fast the logarithm of the distance grows.
    double wheeled; // The part of that logarithm that the wheel has asked for, and has yet to get.
} zoom_camera;

destination destination_globe(const star_system *system, const globe *g);
destination destination_system(const star_system *system);
destination destination_ship(const ship *s);
destination destination_galaxy(const cosmos *c);

// From the eye to the zero of zoomed space.
double zoom_camera_distance_m(const zoom_camera *z);
// Cuts to a view. `rotation` is along the axes of the destination's frame.
void zoom_camera_place(zoom_camera *z, const destination *d, double distance_m, vast_dquat rotation);
// Makes a destination the pivot, with no change to the picture.
bool zoom_camera_hold(zoom_camera *z, const cosmos *c, const destination *d, vast_error *error);
// The same for the point under the cursor: in the galaxy's plane from afar, and otherwise as far off as the pivot is.
// `x` and `y` are in half heights of the picture.
bool zoom_camera_hold_point(zoom_camera *z, const cosmos *c, double x, double y, vast_error *error);
void zoom_camera_fly(zoom_camera *z, const destination *d);
// Turns about the pivot, by radians.
void zoom_camera_turn(zoom_camera *z, double right, double up);
// Moves the pivot, by heights of the picture.
bool zoom_camera_pan(zoom_camera *z, double right, double up, vast_error *error);
bool zoom_camera_step(zoom_camera *z, const cosmos *c, double step_s, vast_error *error);
// From `before`, at 0, to `zoom`, at 1.
vast_zoom zoom_camera_between(const zoom_camera *z, double alpha);

#endif

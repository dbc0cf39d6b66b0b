// What one camera sees of a cosmos: for drawing, for labels and for picking.
#ifndef APP_SCENES_GALAXY_COSMOS_SKY_VIEW_H
#define APP_SCENES_GALAXY_COSMOS_SKY_VIEW_H

#include "base/memory.h"
#include "scenes/galaxy/cosmos/cosmos.h"
#include "scenes/galaxy/cosmos/star_field.h"

#include <vast/space/lens.h>

// In the view space of `origin`, which may be in any frame and at any scale. It looks down its own −Z.
typedef struct cosmos_camera {
    vast_origin origin;
    vast_dvec3 pos;
    vast_dquat rotation;
    double fov;     // Vertical.
    double focus_m; // To what it looks at. See `star_field_visit`.
    vast_fixed time;
} cosmos_camera;

#define UNSEEN_FLUX 0.02f

typedef struct seen_star {
    vast_projected at;
    float flux;   // Zero at the faintest magnitude, and 1 at twice that light.
    float kelvin; // As dust has reddened it.
    const star *star;
} seen_star;

// A globe or a ship. Directions and offsets are along the camera's own axes.
typedef struct sight {
    const char *name;
    const star_system *system; // A ship's is its port's.
    const globe *globe;        // NULL for a ship.
    const ship *ship;
    vast_projected at;
    vast_dvec3 offset_m, to_sun;
    vast_dquat rotation; // Of its ground, or of the ship.
    float presence;      // Falls to 0 as it merges with what it orbits.
} sight;

typedef struct sky_view {
    const cosmos *cosmos;
    cosmos_camera camera;
    vast_lens lens;         // In the origin's frame.
    vast_lens galaxy_lens;  // The same, in the galaxy's.
    float within;           // See `spiral_within`.
    ARRAY(seen_star) stars; // Those on or near the screen. They last until the field is next visited.
    ARRAY(sight) sights;    // Farthest first.
} sky_view;

// Where a camera is in a frame.
bool cosmos_camera_in(const cosmos *c, const cosmos_camera *camera, vast_frame frame, vast_body *out,
                      vast_error *error);
// A zeroed one may be taken, and taken again.
bool sky_view_take(sky_view *s, const cosmos *c, star_field *field, const cosmos_camera *camera, double width_px,
                   double height_px, vast_error *error);
void sky_view_destroy(sky_view *s);
// The pose of a frame, from the camera and along its axes.
bool sky_view_locate(const sky_view *s, vast_frame frame, vast_dvec3 *offset_m, vast_dquat *rotation,
                     vast_error *error);
// How many pixels a length covers at a distance.
double sky_view_pixels(const sky_view *s, double length_m, double distance_m);
#define CURSOR_SLACK 0.018
// Sets at most one of the two to what a click at a point means, from −1 to 1, right and up.
// `slack` is how far off it may be, as a share of the picture's height.
void sky_view_pick(const sky_view *s, double x, double y, double slack, const sight **near, const seen_star **far);

#endif

// The galaxy scene's state.
#ifndef APP_SCENES_GALAXY_GALAXY_H
#define APP_SCENES_GALAXY_GALAXY_H

#include "scenes/galaxy/autopilot.h"
#include "scenes/galaxy/cosmos/catalogue.h"
#include "scenes/galaxy/render/cosmos_renderer.h"
#include "viewer/scene.h"

typedef struct galaxy {
    scene_options options;
    catalogue catalogue;
    vast_frames *frames;
    cosmos cosmos;
    zoom_camera zoomer;
    galaxy_autopilot autopilot;
    bool parked; // The options chose the view, so the autopilot leaves it alone.
    double warp, distance_m;
    double dragged_px; // Since the left button went down. Negative while it is up.
    vec2s pointer;
    bool pointing;
    vec2s wheel_pointer; // Where the cursor was when the wheel last chose a pivot.

    vast_view *view;
    cosmos_camera camera;
    star_field *field;
    sky_view seen;
    cosmos_renderer *renderer;
} galaxy;

// One tick of the player's input.
bool galaxy_steer(galaxy *g, const controls *input, vast_error *error);
// The galaxy, a ship, a globe of a port or a star of the catalogue, whatever the case of its name.
bool galaxy_find(galaxy *g, const char *name, destination *out, vast_error *error);

#endif

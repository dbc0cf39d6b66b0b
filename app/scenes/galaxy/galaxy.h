// The galaxy scene's state.
#ifndef APP_GALAXY_H
#define APP_GALAXY_H

#include "scenes/galaxy/cosmos/catalogue.h"
#include "scenes/galaxy/render/heavens.h"
#include "scenes/galaxy/tour.h"
#include "viewer/scene.h"

typedef struct galaxy {
    scene_options options;
    catalogue catalogue;
    vast_frames *frames;
    cosmos cosmos;
    pilot pilot;
    tour tour;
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
    heavens *heavens;
    film film;
} galaxy;

// One tick of the player's input.
bool galaxy_steer(galaxy *g, const controls *input, vast_error *error);
// The galaxy, a ship, a globe of a port or a star of the catalogue, whatever the case of its name.
bool galaxy_find(galaxy *g, const char *name, destination *out, vast_error *error);

#endif

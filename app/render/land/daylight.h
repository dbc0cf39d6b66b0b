// The light at an hour of the day: at the equinox, 30° north, with a full moon.
#ifndef APP_RENDER_LAND_DAYLIGHT_H
#define APP_RENDER_LAND_DAYLIGHT_H

#include <cglm/struct.h>

// The hour that a land is shown at, unless another is asked for.
#define AFTERNOON 15.4

// The end of the block in shaders/pass.glsl. Colours are linear.
typedef struct day_lights {
    vec4s sun;      // Towards it, or towards the moon. w is from 0 by day to 1 at night.
    vec4s sunlight; // w is how far the stars have turned.
    vec4s skylight, zenith, horizon, sunward_horizon;
} day_lights;

day_lights daylight_at(double hour);
// Under a roof: a trace of light from nowhere.
day_lights daylight_indoors(void);

#endif

// The scene that flies over a landscape. Its state is here for tests and benchmarks.
#ifndef APP_FLIGHT_H
#define APP_FLIGHT_H

#include "scenes/land/flyer.h"
#include "scenes/land/streaming.h"
#include "scenes/scene.h"

typedef struct flight {
    scene_options options;
    landscape landscape;
    outdoors *looks; // NULL with no picture.
    vast_land *land;
    streaming *streaming;
    vast_view *view;
    flyer flyer;
    uint64_t course_ticks;
    outdoors_view camera; // As of the last frame.
} flight;

#endif

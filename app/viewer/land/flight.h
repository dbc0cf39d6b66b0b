// The scene that flies or walks over a landscape. Its state is here for its parts, and for tests and benchmarks.
#ifndef APP_FLIGHT_H
#define APP_FLIGHT_H

#include "scenes/forest/dungeon.h"
#include "viewer/land/flyer.h"
#include "viewer/land/lanterns.h"
#include "viewer/land/player.h"
#include "viewer/land/streaming.h"
#include "viewer/land/woodcraft.h"
#include "viewer/scene.h"

#include <vast/motion.h>

// The scene's settings, in their order.
enum { WISH_WALK, WISH_HOUR, WISH_DAY, WISH_DEBUG, WISH_FELL, WISH_SAVE };

// As they were read. A time that was not given is NaN.
typedef struct wishes {
    double hour, day_s, debug_s, fell_s;
    const char *walk, *save;
} wishes;

typedef struct flight {
    scene_options options;
    wishes wishes;
    landscape landscape;
    outdoors *looks; // NULL with no picture.
    vast_land *land;
    streaming *streaming;
    vast_view *view;

    uint64_t ticks, course_ticks;
    double hour;
    flyer flyer; // The eye, on foot too.
    bool on_foot, on_autopilot;
    vast_walker walker;
    double trail_m; // The altitude that the autopilot keeps to on foot.
    dungeon dungeon;
    woodcraft woodcraft;

    lanterns lanterns;
    outdoors_pose frozen;
    outdoors_view camera; // As of the last frame,
    double alpha;         // which was this far between two ticks.
} flight;

bool wishes_read(wishes *w, const scene_options *options, vast_error *error);

// ---- On foot

// Finds where the dungeon's door stands, and starts on foot if that was wished.
bool walk_prepare(flight *f, vast_error *error);
// Puts the walker on the ground under the eye.
bool walk_alight(flight *f, vast_error *error);
// NULL `input` is the autopilot.
bool walk_tick(flight *f, const controls *input, vast_error *error);

// ---- Text

void flight_describe(const void *self, FILE *lines);
void flight_annotate(const void *self, hud *h, const canvas *target);
scene_report flight_report(const void *self, json_t *more);

#endif

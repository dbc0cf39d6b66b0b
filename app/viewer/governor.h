// Chooses the resolution and the quality from how long frames take. It can see only the time from one frame to the
// next, which a display may hold at 1/30 s however little is drawn. So it experiments: it takes a step, measures, and
// gives back any step that bought nothing.
#ifndef APP_VIEWER_GOVERNOR_H
#define APP_VIEWER_GOVERNOR_H

#include "render/quality.h"

#include <stdbool.h>
#include <stddef.h>

// Each step of resolution has 1/√2 of the pixels of the one before.
enum { GOVERNOR_STEPS = 9, GOVERNOR_WINDOW = 64 };

typedef struct picture_level {
    quality quality;
    int step; // Zero is the full resolution.
} picture_level;

typedef struct level_timing {
    picture_level level;
    double frame_s;
} level_timing;

// The wait before something that has failed is tried again, which grows with each failure.
typedef struct backoff {
    int failures;
    double until_s;
} backoff;

typedef struct governor {
    picture_level level;
    quality best;
    double px_per_point, wanted_s;
    double now_s, changed_s; // Time that was spent playing, and that time when the level last changed.

    double window[GOVERNOR_WINDOW], window_s;
    size_t count;
    int frames_to_skip;
    bool was_slow, on_trial;

    level_timing descent[3 * GOVERNOR_STEPS]; // What it has tried since frames became slow.
    size_t descent_count;
    double limit_s;       // The frame time that no step down bettered. Zero: none is known.
    backoff limit_expiry; // It holds this long once frames have become faster.
    double futile_s;      // The frame time at which a lower quality bought nothing.
    backoff steps[GOVERNOR_STEPS], qualities[QUALITY_HIGH + 1];
} governor;

// At full resolution. It never goes above `best`.
void governor_start(governor *g, quality level, quality best);
// Takes the time from one frame to the next, and may change `level`. `fps` is the rate that is wanted: zero for the
// display's, or infinity.
void governor_note(governor *g, double frame_s, double fps, double px_per_point);
// The share of the width and of the height to draw.
double governor_resolution(const governor *g);

#endif

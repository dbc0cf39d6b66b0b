// When to start each frame and when to show it, so that frames come evenly and their input is fresh.
#ifndef APP_PLATFORM_PACING_H
#define APP_PLATFORM_PACING_H

typedef struct pacer {
    double show_s; // When the last frame was due. Start it at the time now.
    double work_s; // The most that recent frames took to make.
} pacer;

typedef struct frame_plan {
    double start_s, show_s; // Either may have passed.
    double step_s;          // How far the scene moves on: exactly one period, unless frames are late.
} frame_plan;

// With an `fps` of zero or infinity, nothing waits.
frame_plan pacer_plan(pacer *p, double now_s, double fps);
// Tells it how long a frame took, from its start until it was ready to show.
void pacer_note(pacer *p, double work_s);

#endif

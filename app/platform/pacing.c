#include "platform/pacing.h"

#include <math.h>

// A frame starts this much earlier than recent ones needed to.
#define SPARE_SHARE 1.25
#define SPARE_S 0.002
// What is left, after each frame, of the memory of a slow one.
#define MEMORY 0.97

frame_plan pacer_plan(pacer *p, double now_s, double fps) {
    // Counting from when the last was due, and not from when it came, keeps one late frame from moving the rest.
    double show_s = fmax(p->show_s + (fps > 0 ? 1 / fps : 0), now_s);
    frame_plan plan = {show_s - (p->work_s * SPARE_SHARE + SPARE_S), show_s, show_s - p->show_s};
    p->show_s = show_s;
    return plan;
}

void pacer_note(pacer *p, double work_s) {
    p->work_s = fmax(work_s, p->work_s * MEMORY);
}

// A journey only ever makes a packet's time look earlier, so the greatest recent offset is the best.
#include "wire/server_clock.h"
#include "space/fixed.h"
#include "space/vector.h"

static const double JUMP_AHEAD_S = 0.25, JUMP_BACK_S = 1; // Larger errors are not eased out.
static const double EASING_S = 0.5, MOST_SLEW = 0.05;

static vast_fixed greater(vast_fixed a, vast_fixed b) {
    return vasti_fixed_less(a, b) ? b : a;
}

void vasti_server_clock_hear(vasti_server_clock *clock, vast_fixed server_time, vast_fixed now) {
    const vasti_clock_window heard = {vasti_fixed_sub(server_time, now), server_time};
    const double age_s = fabs(vast_fixed_diff(now, clock->window_start));
    if (!vasti_fixed_valid(heard.offset))
        return;
    if (!clock->started) {
        *clock = (vasti_server_clock){.window_s = clock->window_s,
                                      .started = true,
                                      .current = heard,
                                      .before = heard,
                                      .window_start = now,
                                      .offset = heard.offset,
                                      .read_at = now};
    } else if (age_s >= clock->window_s) {
        clock->before = age_s < 2 * clock->window_s ? clock->current : heard;
        clock->current = heard;
        clock->window_start = now;
    } else {
        clock->current.offset = greater(clock->current.offset, heard.offset);
        clock->current.server_time = greater(clock->current.server_time, server_time);
    }
}

vast_fixed vasti_server_clock_latest(const vasti_server_clock *clock) {
    return greater(clock->current.server_time, clock->before.server_time);
}

vast_fixed vasti_server_clock_read(vasti_server_clock *clock, vast_fixed now, vast_fixed delay) {
    if (!clock->started)
        return (vast_fixed){0};
    const vast_fixed goal = greater(clock->current.offset, clock->before.offset);
    const double error_s = vast_fixed_diff(goal, clock->offset);
    const double elapsed_s = vasti_max(vast_fixed_diff(now, clock->read_at), 0), most_s = MOST_SLEW * elapsed_s;
    const double eased_s = vasti_clamp(error_s * vasti_min(elapsed_s / EASING_S, 1), -most_s, most_s);
    if (error_s > JUMP_AHEAD_S || error_s < -JUMP_BACK_S ||
        vast_fixed_add(clock->offset, eased_s, &clock->offset) != VAST_OK)
        clock->offset = goal;
    clock->read_at = now;
    const vast_fixed time = vasti_fixed_add(vasti_fixed_sub(now, delay), clock->offset);
    return vasti_fixed_valid(time) ? time : clock->offset;
}

// A journey only ever makes a packet's time look earlier, so the greatest recent offset is the best.
#include "wire/server_clock.h"
#include "space/fixed.h"
#include "space/vector.h"

static const double JUMP_AHEAD_S = 0.25, JUMP_BACK_S = 1; // Larger errors are not eased out.
static const double EASING_S = 0.5, MOST_SLEW = 0.05;

void vasti_server_clock_hear(vasti_server_clock *clock, vast_fixed server_time, vast_fixed now) {
    const vast_fixed offset = vasti_fixed_sub(server_time, now);
    const double age_s = fabs(vast_fixed_diff(now, clock->window_start));
    if (!vasti_fixed_valid(offset))
        return;
    if (!clock->started) {
        *clock = (vasti_server_clock){clock->window_s, true, offset, offset, now, offset, now};
    } else if (age_s >= clock->window_s) {
        clock->best_before = age_s < 2 * clock->window_s ? clock->best : offset;
        clock->best = offset;
        clock->window_start = now;
    } else if (vasti_fixed_less(clock->best, offset)) {
        clock->best = offset;
    }
}

vast_fixed vasti_server_clock_read(vasti_server_clock *clock, vast_fixed now, vast_fixed delay) {
    if (!clock->started)
        return (vast_fixed){0};
    const vast_fixed goal = vasti_fixed_less(clock->best, clock->best_before) ? clock->best_before : clock->best;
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

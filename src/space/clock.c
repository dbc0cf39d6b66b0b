#include "base/desc.h"
#include "space/fixed.h"
#include "space/vector.h"

#include <vast/space/clock.h>

#define USUAL_LONGEST_FRAME_S 0.25
#define MOST_TICKS 0x1p62

vast_result vast_clock_advance(vast_clock *clock, double elapsed_s, vast_error *error) {
    VASTI_CHECK_RESERVED(vast_clock, clock, error);
    double warp = vasti_or(clock->warp, 1), longest_s = vasti_or(clock->longest_frame_s, USUAL_LONGEST_FRAME_S);
    if (!clock->rate || !vasti_positive(warp) || !(longest_s > 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a clock's rate, warp and longest frame must be positive");
    if (!(elapsed_s >= 0) || !isfinite(elapsed_s))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the elapsed time must be finite and not negative; it is %g",
                          elapsed_s);
    if (clock->paused)
        return VAST_OK;
    double ticks = clock->alpha + vasti_min(elapsed_s, longest_s) * warp * clock->rate, whole = floor(ticks);
    if (!(fabs((double)clock->tick) + fabs((double)clock->due) + fabs(whole) < MOST_TICKS))
        return vasti_fail(error, VAST_ERR_RANGE, "the clock would pass 2^62 ticks");
    clock->due += (int64_t)whole;
    clock->alpha = ticks - whole;
    return VAST_OK;
}

int vast_clock_tick(vast_clock *clock) {
    if (clock->due <= 0)
        return 0;
    clock->due--;
    clock->tick++;
    return 1;
}

int64_t vast_clock_skip(vast_clock *clock) {
    int64_t taken = clock->due;
    clock->tick += taken;
    clock->due = 0;
    return taken;
}

// `ticks` has 32 bits of fraction, so the quotient is a count of time's own steps.
static vast_fixed time_of(vast_fixed ticks, uint32_t rate) {
    vast_fixed remainder;
    return rate ? vasti_fixed_divide(ticks, (vast_fixed){rate, 0}, &remainder) : (vast_fixed){0, 0};
}

static vast_fixed whole_ticks(int64_t tick) {
    return (vast_fixed){(uint64_t)tick << 32, tick < 0 ? ~(~tick >> 32) : tick >> 32};
}

vast_fixed vast_clock_time(const vast_clock *clock) {
    return time_of(whole_ticks(clock->tick), clock->rate);
}

vast_fixed vast_clock_drawn_time(const vast_clock *clock) {
    vast_fixed behind = {(uint64_t)((1 - vasti_clamp(clock->alpha, 0, 1)) * 0x1p32), 0};
    return time_of(vasti_fixed_sub(whole_ticks(clock->tick), behind), clock->rate);
}

#include "cli/commands.h"
#include "cli/viewing.h"

static int run_sim(const invocation *call) {
    double seconds;
    viewing v;
    viewing_read(&v, call, true, &(option){"--seconds", "N", read_seconds, &seconds, "how long to run", true}, 1);
    viewer r;
    vast_error error;
    bool ok = viewing_start(&v, false, &r, &error) &&
              viewer_run_until(&r, v.time_s, viewer_fps(&r, v.fps), FRAME_SKIP, &error) &&
              viewer_run_until(&r, v.time_s + seconds, viewer_fps(&r, v.fps), FRAME_WAIT, &error) &&
              viewing_report(&v, &r, json_object(), true, &error);
    viewer_stop(&r);
    return command_outcome(ok, &error);
}

const command sim_command = {"sim", run_sim, "Runs the autopilot with no picture."};

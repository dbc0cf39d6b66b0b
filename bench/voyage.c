// Memory over ten round trips of the voyage, with no picture.
#include "cli/start_target.h"
#include "scenes/voyage/autopilot.h"
#include "support/bench.h"

#include <malloc.h>

enum { TRIPS = 10 };

static double heap_mb(void) {
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / 1e6;
}

static bool travel(viewer *v, vast_error *error) {
    double first_mb = 0, last_mb = 0;
    for (int trip = 0; trip < TRIPS; trip++) {
        TRY(viewer_run_until(v, trip * ROUND_TRIP_S + COURSE_S, 1, FRAME_WAIT, error));
        last_mb = heap_mb();
        first_mb = trip ? first_mb : last_mb;
    }
    report("heap_in_first_meadow_mb", first_mb);
    report_at_most("heap_in_tenth_over_first", last_mb / first_mb, 1.02);
    return true;
}

bool bench_voyage(vast_error *error) {
    viewer v;
    bool ok =
        start_target(&v, &(scene_options){.target = "voyage", .shift_at_m = NAN, .threads = 2, .quality = QUALITY_LOW},
                     error) &&
        travel(&v, error);
    viewer_stop(&v);
    return ok;
}

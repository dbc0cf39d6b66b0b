// A server's clock, as the times in its packets show it.
#ifndef VASTI_SERVER_CLOCK_H
#define VASTI_SERVER_CLOCK_H

#include <stdbool.h>
#include <vast/space/fixed.h>

// The greatest that were heard in a while. An offset is the server's time less the client's.
typedef struct vasti_clock_window {
    vast_fixed offset, server_time;
} vasti_clock_window;

// Start from zero, with `window_s` set.
typedef struct vasti_server_clock {
    double window_s;
    bool started;
    vasti_clock_window current, before;
    vast_fixed window_start;
    vast_fixed offset; // The one in use, which follows the greater of the windows'.
    vast_fixed read_at;
} vasti_server_clock;

void vasti_server_clock_hear(vasti_server_clock *clock, vast_fixed server_time, vast_fixed now);
// The latest time that it has lately heard.
vast_fixed vasti_server_clock_latest(const vasti_server_clock *clock);
// The server's time, `delay` ago. Zero until it has heard one.
vast_fixed vasti_server_clock_read(vasti_server_clock *clock, vast_fixed now, vast_fixed delay);

#endif

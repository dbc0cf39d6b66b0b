// A server's clock, as the times in its packets show it.
#ifndef VASTI_SERVER_CLOCK_H
#define VASTI_SERVER_CLOCK_H

#include <stdbool.h>
#include <vast/space/fixed.h>

// An offset is the server's time less the client's. Start from zero, with `window_s` set.
typedef struct vasti_server_clock {
    double window_s;
    bool started;
    vast_fixed best, best_before; // The greatest offsets of this window and of the last.
    vast_fixed window_start;
    vast_fixed offset; // The one in use, which follows the greater of those.
    vast_fixed read_at;
} vasti_server_clock;

void vasti_server_clock_hear(vasti_server_clock *clock, vast_fixed server_time, vast_fixed now);
// The server's time, `delay` ago. Zero until it has heard one.
vast_fixed vasti_server_clock_read(vasti_server_clock *clock, vast_fixed now, vast_fixed delay);

#endif

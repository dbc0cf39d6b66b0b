// Following the observers from one update to the next.
#ifndef VASTI_WATCH_H
#define VASTI_WATCH_H

#include "stream/streamer.h"

// Gives each observer a watch, and brings its links up to date. It touches cells and settles none, so a failure changes
// nothing that a host can see.
vast_result vasti_watch_observers(vast_streamer *streamer, const vast_observer *observers, size_t count,
                                  vast_error *error);

#endif

// The picture that `vast habitat` draws.
#ifndef APP_CLI_HABITAT_PLOT_H
#define APP_CLI_HABITAT_PLOT_H

#include "base/error.h"
#include "scenes/station/habitat.h"

// Draws a drop and a jump, as one sees them in the ring and from outside it, into a PNG.
bool habitat_plot(habitat h, toss drop, toss jump, const char *file, vast_error *error);

#endif

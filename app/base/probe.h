// A pack's land, whose cells are loaded one by one and not streamed.
#ifndef APP_PROBE_H
#define APP_PROBE_H

#include "base/error.h"

#include <vast/store.h>

typedef struct probe {
    vast_land_source source;
    vast_land *land;
    vast_loader *loader;
} probe;

// Call `probe_close` whatever this returns.
bool probe_open(probe *p, vast_pack *pack, vast_error *error);
void probe_close(probe *p);
// In the land's metres.
bool probe_height(probe *p, double x_m, double z_m, double *height_m, vast_error *error);

#endif

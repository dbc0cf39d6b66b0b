// A pack's land, whose cells are loaded one by one and not streamed.
#ifndef APP_BASE_LAND_READER_H
#define APP_BASE_LAND_READER_H

#include "base/error.h"

#include <vast/store.h>

typedef struct land_reader {
    vast_land_source source;
    vast_land *land;
    vast_loader *loader;
} land_reader;

// Call `land_reader_close` whatever this returns.
bool land_reader_open(land_reader *reader, vast_pack *pack, vast_error *error);
void land_reader_close(land_reader *reader);
// In the land's metres.
bool land_reader_height(land_reader *reader, double x_m, double z_m, double *height_m, vast_error *error);

#endif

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

typedef struct land_reader_options {
    vast_save *save; // The land is as this player has it. Default: as it was baked.
    bool no_rules;   // Its cells have only the plants that someone put there.
} land_reader_options;

// Call `land_reader_close` whatever these return.
bool land_reader_open(land_reader *reader, vast_pack *pack, vast_error *error);
bool land_reader_open_with(land_reader *reader, vast_pack *pack, land_reader_options options, vast_error *error);
void land_reader_close(land_reader *reader);
bool file_is_save(const char *name);
// Opens a save of the pack's world, only to read it. With NULL `file`, `out` gets NULL.
bool land_reader_peek_save(const vast_pack *pack, const char *file, vast_save **out, vast_error *error);

// These take the land's flat metres.
bool land_reader_place(const land_reader *reader, double x_m, double z_m, vast_pos *pos, vast_error *error);
bool land_reader_height(land_reader *reader, double x_m, double z_m, double *height_m, vast_error *error);

#endif

// The stars that were imported into a world, placed round the Sun.
#ifndef APP_CATALOGUE_H
#define APP_CATALOGUE_H

#include "scenes/galaxy/cosmos/stars.h"
#include "world/import/star_table.h"

#include <vast/store.h>

typedef struct catalogue {
    star_rows rows; // They hold the names.
    star_list list;
} catalogue;

bool catalogue_is_in(vast_pack *pack);
// From a world's folder or a pack, into a zeroed catalogue. Call `catalogue_close` whatever this returns.
bool catalogue_open(catalogue *c, const char *target, vast_error *error);
void catalogue_close(catalogue *c);

#endif

// The stars that were imported into a world, placed round the Sun.
#ifndef APP_SCENES_GALAXY_COSMOS_CATALOGUE_H
#define APP_SCENES_GALAXY_COSMOS_CATALOGUE_H

#include "scenes/galaxy/cosmos/stars.h"
#include "viewer/scene.h"

typedef struct catalogue {
    star_rows rows; // They hold the names.
    star_list list;
} catalogue;

bool catalogue_is_in(vast_pack *pack);
// From a world's folder or a pack, into a zeroed catalogue. Call `catalogue_close` whatever this returns.
bool catalogue_open(catalogue *c, const world_reader *worlds, const char *target, vast_error *error);
void catalogue_close(catalogue *c);

#endif

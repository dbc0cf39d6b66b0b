// The rows of a table that `vast export` wrote with its column placed_by.
#ifndef TEST_LISTED_H
#define TEST_LISTED_H

#include "base/memory.h"
#include "support/test.h"

typedef struct listed_plant {
    uint64_t id;
    char species[32], placed_by[16];
    double x, y, elevation, yaw, pitch, scale;
    int64_t cell_x, cell_z;
} listed_plant;

typedef ARRAY(listed_plant) listed_plants;

// In order of their ids. Free its items.
listed_plants listed_in(const char *file);
// The one with the same id and cell, or NULL.
const listed_plant *listed_find(const listed_plants *plants, const listed_plant *like);

#endif

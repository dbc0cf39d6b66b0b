// Felling and planting, and keeping both in a save.
#ifndef APP_WOODCRAFT_H
#define APP_WOODCRAFT_H

#include "viewer/land/landscape.h"

#include <vast/store/save.h>

typedef struct falling {
    loose_plant plant;
    vast_dvec3 axis;
    double since_s;
} falling;

typedef struct woodcraft {
    vast_land *land;
    outdoors *looks; // NULL with no picture.
    const landscape *landscape;
    vast_pos zero;
    vast_save *save;                // NULL: edits last until the program ends.
    uint64_t felled, planted, hash; // Since the start.
    uint32_t species;               // Of the next sapling: the last that was felled.
    ARRAY(falling) falling;
} woodcraft;

// Restores a save's edits, before any cell loads. The file is made if it is missing.
bool woodcraft_open_save(woodcraft *w, const char *file, vast_loader *loader, vast_error *error);
void woodcraft_destroy(woodcraft *w);

// These two act along a line of sight, whose `direction` is a unit vector. To hit nothing is no error.
// The plant need only be within `leeway_m` of the line.
bool woodcraft_fell(woodcraft *w, const vast_pos *eye, vast_dvec3 direction, double reach_m, double leeway_m,
                    double time_s, vast_error *error);
bool woodcraft_plant(woodcraft *w, const vast_pos *eye, vast_dvec3 direction, double reach_m, vast_error *error);
// Adds the trees that are falling.
void woodcraft_show(const woodcraft *w, double time_s, outdoors_view *view);

#endif

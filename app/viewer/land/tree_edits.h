// Felling, planting and levelling plots, and keeping them in a save.
#ifndef APP_VIEWER_LAND_TREE_EDITS_H
#define APP_VIEWER_LAND_TREE_EDITS_H

#include "viewer/land/landscape.h"

#include <vast/store/save.h>

typedef struct falling {
    loose_plant plant;
    vast_dvec3 axis;
    double since_s;
} falling;

typedef struct tree_edits {
    vast_land *land;
    land_renderer *renderer; // NULL with no picture.
    const landscape *landscape;
    vast_pos zero;
    vast_save *save;                       // NULL: edits last until the program ends.
    uint64_t felled, planted, plots, hash; // Since the start.
    uint32_t species;                      // Of the next sapling: the last that was felled.
    ARRAY(falling) falling;
} tree_edits;

// Restores a save's edits, before any cell loads. The file is made if it is missing.
bool tree_edits_open_save(tree_edits *e, const char *file, vast_loader *loader, vast_error *error);
void tree_edits_destroy(tree_edits *e);

// These two act along a line of sight, whose `direction` is a unit vector. To hit nothing is no error.
// The plant need only be within `leeway_m` of the line.
bool tree_edits_fell(tree_edits *e, const vast_pos *eye, vast_dvec3 direction, double reach_m, double leeway_m,
                     double time_s, vast_error *error);
bool tree_edits_plant(tree_edits *e, const vast_pos *eye, vast_dvec3 direction, double reach_m, vast_error *error);
// Levels and clears a plot ahead of a walker, just far enough that the ground under it stays. `feet` is unbent.
bool tree_edits_level(tree_edits *e, const vast_pos *feet, double yaw, vast_error *error);
// Adds the trees that are falling.
void tree_edits_show(const tree_edits *e, double time_s, land_view *view);

#endif

// Finds how far a whole survey has moved, as it does when its datum or its origin is corrected. In a dense stand, a
// shift of half a metre would otherwise leave most rows nearer to a neighbour than to their own plants.
#ifndef APP_WORLD_IDENTITY_SURVEY_OFFSET_H
#define APP_WORLD_IDENTITY_SURVEY_OFFSET_H

#include "world/identity/kd_tree.h"

typedef struct survey_offset {
    double x, y; // From a plant to its row.
} survey_offset;

// Of the rows with no bond. Zero unless one shift, and no other, puts most of them on plants of the tree.
survey_offset survey_offset_find(kd_tree *plants, const candidate_list *rows);

#endif

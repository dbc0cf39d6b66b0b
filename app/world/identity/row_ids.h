// Matches a table with its earlier version. Its own ids count, unless they have been renumbered, as a GIS does to the
// rows after one that is deleted.
#ifndef APP_WORLD_IDENTITY_ROW_IDS_H
#define APP_WORLD_IDENTITY_ROW_IDS_H

#include "world/identity/matching.h"

typedef enum id_verdict {
    IDS_HOLD,
    IDS_RENUMBERED, // So the rows were matched by place.
    IDS_CROSSED     // They were followed, though most rows that they move would land on other plants.
} id_verdict;

id_verdict match_version(matcher *m);

#endif

// The plants that stand in an area, a cell at a time, as a game that loads those cells has them.
#ifndef APP_WORLD_EXPORT_STANDING_H
#define APP_WORLD_EXPORT_STANDING_H

#include "world/cells/cells.h"
#include "world/export/export.h"

typedef enum placer { PLACED_BY_DESIGNER, PLACED_BY_RULE, PLACED_BY_PLAYER } placer;

typedef struct standing_plant {
    uint64_t id;
    vast_dvec3 place;    // In the land's flat metres, and on a ring as near to the area as it can be.
    vast_dquat rotation; // From upright.
    double scale;
    uint32_t species;
    placer placer;
    bool grounded; // Its y is above the ground.
} standing_plant;

typedef ARRAY(standing_plant) standing_plants;

typedef struct standing_load {
    double plants, cells;
} standing_load;

// What listing the scattered plants within `margin_m` of the area would take, before shapes thicken any. It is instant.
standing_load standing_estimate(const exporting *e, double margin_m);
// The cells within `margin_m` of the area that may have plants, from north to south. Free their items.
cell_keys standing_cells(const exporting *e, bool scattered, double margin_m);
// Replaces `out` with all of one cell's: the designer's, the player's, and then the rules', each in order of their ids.
bool standing_read(exporting *e, const vast_cell_key *key, bool scattered, standing_plants *out, vast_error *error);
// Among the first `count`, which have one placer.
bool standing_has(const standing_plant *plants, size_t count, uint64_t id);

#endif

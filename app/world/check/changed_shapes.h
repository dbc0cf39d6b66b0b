// A world's shapes as a change leaves them, for finding the cells that could then not load.
#ifndef APP_WORLD_CHECK_CHANGED_SHAPES_H
#define APP_WORLD_CHECK_CHANGED_SHAPES_H

#include "world/check/change.h"
#include "world/shapes/shape_index.h"

typedef struct audited_file {
    const char *name;
    shape_reach reach;
    bool staged, read;
    shape_group group;
} audited_file;

// Start it zeroed.
typedef struct shape_audit {
    const world_change *change;
    vast_layout layout;        // Only if there are shapes.
    ARRAY(audited_file) files; // Only those that have a reach.
    shape_reach changed;       // Of the shapes that come, and those that go.
    ARRAY(vast_land_shape) shapes;
    vast_ground_material materials[VAST_MAX_MATERIALS];
} shape_audit;

// Reads the staged files of shapes, and fails unless a land takes them.
bool shape_audit_start(shape_audit *audit, const world_change *change, vast_error *error);
// Of the files that reach a box of the land.
shape_reach shape_audit_reach(const shape_audit *audit, const double box[4]);
// Reads those files, and gives the ground their shapes and the world's materials.
bool shape_audit_ground(shape_audit *audit, const double box[4], vast_ground_desc *ground, vast_error *error);
// Puts the shape that is most likely at fault before the message of a cell that did not load, if any thickens it.
void shape_audit_blame(const shape_audit *audit, const vast_cell_key *cell, vast_error *error);
void shape_audit_release(shape_audit *audit);

#endif

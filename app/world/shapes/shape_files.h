// A world's shapes. Each one that has a name, and each import, is a file in shapes/, so git merges them with no help.
#ifndef APP_WORLD_SHAPES_SHAPE_FILES_H
#define APP_WORLD_SHAPES_SHAPE_FILES_H

#include "world/shapes/shape_line.h"

enum { MOST_FILE_SHAPES = 2000000, MOST_SHAPE_FILE_BYTES = 512 << 20 };

// The shapes of one file, as a land takes them.
typedef struct shape_group {
    shape_head head;
    ARRAY(vast_land_shape) shapes;
    ARRAY(size_t) lines; // Of each shape, counting from 1.
    ARRAY(vast_land_point) points;
    ARRAY(uint32_t) hole_starts;
} shape_group;

// From the world's folder, for a name as `text_name` spells it.
path shape_file_name(const char *name);
// The listed files that are in shapes/. Those that hold shapes pass the test below, and vast leaves the rest alone.
file_range shape_files(const world *w);
bool is_shape_file(const char *file);

// False if the file is missing, or does not start with a head.
bool shape_head_read(const world *w, const char *file, shape_head *head);
// With `found`, a bad shape is reported and left out. Call `shape_group_release` whatever this returns.
bool shape_group_read(const world *w, const char *file, shape_group *group, faults *found, vast_error *error);
void shape_group_release(shape_group *group);

// Reads each file in turn.
typedef bool shape_group_visitor(void *user, const shape_group *group, vast_error *error);
bool shapes_each(const world *w, shape_group_visitor *visit, void *user, vast_error *error);

typedef enum shape_use { USE_OF_SPECIES, USE_OF_MATERIAL } shape_use;
// Adds the name of each shape or import that names the species or material of this index. Free each.
bool shapes_using(const world *w, shape_use use, size_t index, messages *names, vast_error *error);
// Stages the removal of a shape, or of all of an import. If there is none, it fails and names the near match.
bool shapes_remove(world *w, const char *name, vast_error *error);

#endif

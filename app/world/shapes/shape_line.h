// The lines of a file of shapes: a head, and then one for each shape. docs/world.md gives the format.
#ifndef APP_WORLD_SHAPES_SHAPE_LINE_H
#define APP_WORLD_SHAPES_SHAPE_LINE_H

#include "world/manifest/world.h"

enum { MOST_SHAPE_ORDER = (1 << 22) - 1 };

typedef struct shape_head {
    char name[WORLD_NAME_SIZE];
    char source[WORLD_NAME_SIZE]; // The file that they were imported from, if any.
    uint64_t order;
    vast_land_shape effects; // With the falloff and the strength: all but a key, an order and an outline.
} shape_head;

typedef struct outline_point {
    double x, y;
} outline_point;

// Where a shape lies on the map. Start it zeroed; it keeps its memory from one shape to the next.
typedef struct shape_outline {
    uint32_t kind; // A VAST_OUTLINE_*.
    double radius_m;
    bool has_anchor; // The points are measured from `anchor`, and not from the map's zero.
    outline_point anchor;
    ARRAY(outline_point) points;
    ARRAY(uint32_t) hole_starts;
    ARRAY(vast_land_point) on_land; // Filled by `shape_place`.
} shape_outline;

// Such as "disc".
const char *shape_outline_name(uint32_t kind);
void shape_outline_release(shape_outline *outline);
// Gives a shape that outline, in the land's metres. It points into `outline`.
bool shape_place(const world *w, shape_outline *outline, vast_land_shape *shape, vast_error *error);
// Of a shape with this id, or with zero for none, in the file of this name.
uint64_t shape_key(const char *name, uint64_t id, const shape_outline *outline);

bool shape_head_parse(const world *w, const char *line, size_t size, shape_head *head, vast_error *error);
// Gives all but the shape's order. It points into `outline`.
bool shape_line_parse(const world *w, const shape_head *head, const char *line, size_t size, shape_outline *outline,
                      vast_land_shape *shape, vast_error *error);

void shape_head_write(FILE *out, const world *w, const shape_head *head);
// A blank line comes first, so that git merges changes to two shapes that are next to each other.
void shape_line_write(FILE *out, uint64_t id, const shape_outline *outline);

#endif

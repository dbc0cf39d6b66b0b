// A picture of a flat land from a known camera, in which a test can find any point. Places are in the land's metres.
#ifndef TEST_VIEW_H
#define TEST_VIEW_H

#include "app/support/program.h"

enum { VIEW_WIDTH = 320, VIEW_HEIGHT = 180 };

typedef struct view {
    vast_dvec3 eye, right, up, ahead;
    uint8_t pixels[VIEW_HEIGHT][VIEW_WIDTH][3];
} view;

// `options` aims the camera, with --coords land. It lasts until the next but one.
FORMAT(1) const view *view_of(const char *options, ...);
// The colour where a point lies, from 0 to 255. The point must be in the picture.
vast_dvec3 view_colour(const view *v, double x, double y, double z);

#endif

// The line that a shape is drawn round, as straight segments under a tree of boxes.
#ifndef VASTI_OUTLINE_H
#define VASTI_OUTLINE_H

#include <vast/shapes.h>

typedef struct vasti_outline {
    int unused;
} vasti_outline;

#endif

// The built-in trees, grown from a few numbers each.
#ifndef APP_TREES_H
#define APP_TREES_H

#include "world/model.h"

// Grows a spruce, pine, fir, larch, birch or maple if the name has that word, and otherwise an oak.
void tree_grow(model *m, const char *name);

// Grey pictures for the trees' cards, with alpha. A bough's stem runs down the middle, from its root at the top.
vast_texture leaves_paint_bough(void);
vast_texture leaves_paint_spray(void);

#endif

// The built-in trees, grown from a few numbers each.
#ifndef APP_MODEL_TREES_H
#define APP_MODEL_TREES_H

#include "model/model.h"

enum { TREE_KINDS = 7 };

// A spruce, pine, fir, larch, birch or maple if the name has that word, and otherwise an oak. Below TREE_KINDS.
size_t tree_kind(const char *name);
// Names of one kind grow the same tree.
void tree_grow(model *m, const char *name);
// How far along its stem a bough is widest. Its picture tapers to both ends, so its card may.
#define BOUGH_WIDEST 0.62f

// Grey pictures for the trees' cards, with alpha. A bough's stem runs down the middle, from its root at the top.
vast_model_texture leaves_paint_bough(void);
vast_model_texture leaves_paint_spray(void);
// These two tile. Furrows run down the bark, unless it is papery like a birch's.
vast_model_texture leaves_paint_bark(bool papery);
// The forest's floor, in colour. Alpha is how high each texel lies.
vast_model_texture leaves_paint_litter(void);

#endif

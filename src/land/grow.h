// Growing a land's rules in one cell, on its ground and under its shapes.
#ifndef VASTI_GROW_H
#define VASTI_GROW_H

#include "land/loader.h"

// Adds them to the loader's plants, flat. The loader measures from the cell's corner.
vast_result vasti_loader_grow(vast_loader *loader, const vast_cell_key *key, const vasti_rules *rules,
                              vast_error *error);

#endif

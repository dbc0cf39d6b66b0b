// A wooden crate.
#ifndef APP_RENDER_CRATE_MODEL_H
#define APP_RENDER_CRATE_MODEL_H

#include "render/shapes.h"

// Adds a cube of one metre, round zero.
void crate_model(shape *s);

#endif

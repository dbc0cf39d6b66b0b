// Billboards for models that keep the LODs they have. `model_add_billboard` adds a LOD too.
#ifndef APP_MODEL_BILLBOARD_H
#define APP_MODEL_BILLBOARD_H

#include "model/model.h"

// It has no pictures if the model's last LOD will do in their place. Give their pixels back with `free`.
vast_model_billboard billboard_paint(const vast_model *m, bool last_lod_is_billboard);

#endif

// Leaves and other small separate pieces, which a simplifier can only delete.
#ifndef APP_MODEL_CARDS_H
#define APP_MODEL_CARDS_H

#include "model/model.h"

typedef ARRAY(uint32_t) index_list;

// Adds this share of a part's cards to the model's last part, grown so that they cover as much, and lists the triangles
// that are no card's. `size_m` is the model's.
void model_thin_cards(model *m, vast_model_part part, float size_m, double share, index_list *others);

#endif

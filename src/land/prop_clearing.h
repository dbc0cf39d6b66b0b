// What a placed prop keeps from growing under it.
#ifndef VASTI_PROP_CLEARING_H
#define VASTI_PROP_CLEARING_H

#include "base/hash.h"
#include "land/loader.h"

// Drops those of the loader's plants, from `first` on, that a prop of this cell or of the eight round it stands on.
// They are still flat. It asks the source for those cells' placed plants, and notes in the cell which props reach it.
vast_result vasti_loader_clear_under_props(vast_loader *loader, vasti_cell *cell, size_t first, vast_error *error);

// One bit of 64, by which a cell remembers a prop.
static inline uint64_t vasti_prop_bit(uint64_t id) {
    return UINT64_C(1) << (vasti_mix(id) & 63);
}

#endif

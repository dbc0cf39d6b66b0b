#ifndef VASTI_GRID_H
#define VASTI_GRID_H

#include <stdbool.h>
#include <vast/space.h>

// The size of a cell at a level, exactly as locating uses it.
vast_result vasti_grid_size(const vast_grid *grid, uint64_t level, vast_pos *out);

// A land's finest tiles have levels below zero.
static inline int32_t vasti_level(const vast_cell_key *key) {
    return key->level <= INT32_MAX ? (int32_t)key->level : -(int32_t)~key->level - 1;
}

// index + step, or false if that passes 64 bits.
static inline bool vasti_index_add(int64_t index, int64_t step, int64_t *out) {
    if (step > 0 ? index > INT64_MAX - step : index < INT64_MIN - step)
        return false;
    *out = index + step;
    return true;
}

// The index of the cell `levels` higher that holds this one.
static inline int64_t vasti_index_up(int64_t index, unsigned levels) {
    return index < 0 ? ~(~index >> levels) : index >> levels;
}

// An index that repeats every `period`, from 0 up. A period of zero leaves it alone.
static inline int64_t vasti_index_wrap(int64_t index, uint64_t period) {
    if (!period)
        return index;
    int64_t rest = index % (int64_t)period;
    return rest < 0 ? rest + (int64_t)period : rest;
}

#endif

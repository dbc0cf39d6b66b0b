#ifndef VASTI_GRID_H
#define VASTI_GRID_H

#include <stdbool.h>
#include <vast/space.h>

// How many levels a grid has below zero. Their numbers wrap, so adding 1 to any level gives the next.
enum { VASTI_FINE_LEVELS = 12 };

// The size of a cell at a level from 0 up, exactly as locating uses it.
vast_result vasti_grid_size(const vast_grid *grid, uint64_t level, vast_pos *out);

static inline int32_t vasti_signed_level(uint32_t level) {
    return level <= INT32_MAX ? (int32_t)level : -(int32_t)~level - 1;
}

static inline int32_t vasti_level(const vast_cell_key *key) {
    return vasti_signed_level(key->level);
}

static inline bool vasti_level_is_fine(uint32_t level) {
    return ~level < VASTI_FINE_LEVELS;
}

// 2 to the power of a level, which is from the finest up to 50.
static inline double vasti_level_scale(uint32_t level) {
    return (double)(INT64_C(1) << (level + VASTI_FINE_LEVELS)) * (1.0 / (1 << VASTI_FINE_LEVELS));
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

// Of a cell in a grid that divides X and Z.
static inline vast_cell_key vasti_parent_key(const vast_cell_key *key) {
    return (vast_cell_key){key->grid, key->level + 1, vasti_index_up(key->x, 1), key->y, vasti_index_up(key->z, 1)};
}

// An index that repeats every `period`, from 0 up. A period of zero leaves it alone.
static inline int64_t vasti_index_wrap(int64_t index, uint64_t period) {
    if (!period)
        return index;
    int64_t rest = index % (int64_t)period;
    return rest < 0 ? rest + (int64_t)period : rest;
}

#endif

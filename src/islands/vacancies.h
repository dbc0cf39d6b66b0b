// Which places of an array are in use. The lowest vacant one is taken first, so that what lasts draws together in
// memory after a burst, such as the island that each new body starts in.
#ifndef VASTI_VACANCIES_H
#define VASTI_VACANCIES_H

#include "base/cpu.h"
#include "base/memory.h"

typedef struct vasti_vacancies {
    VASTI_ARRAY(uint32_t) used; // A bit for each place.
    size_t first_word;          // Those before it are full.
} vasti_vacancies;

static inline vast_result vasti_vacancies_reserve(vasti_vacancies *v, const vast_host *host, size_t places,
                                                  vast_error *error) {
    return VASTI_RESERVE(host, v->used, places / 32 + 1, error);
}

static inline uint32_t vasti_vacancies_first(vasti_vacancies *v) {
    while (v->used.items[v->first_word] == UINT32_MAX)
        v->first_word++;
    return (uint32_t)v->first_word * 32 + vasti_lowest_bit(~v->used.items[v->first_word]);
}

static inline uint32_t vasti_vacancies_take(vasti_vacancies *v) {
    uint32_t place = vasti_vacancies_first(v);
    v->used.items[place / 32] |= UINT32_C(1) << place % 32;
    return place;
}

static inline void vasti_vacancies_give(vasti_vacancies *v, uint32_t place) {
    v->used.items[place / 32] &= ~(UINT32_C(1) << place % 32);
    v->first_word = place / 32 < v->first_word ? place / 32 : v->first_word;
}

#endif

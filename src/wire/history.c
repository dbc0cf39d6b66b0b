#include "wire/history.h"
#include "space/fixed.h"

size_t vasti_history_find(const vasti_history *history, vast_fixed time) {
    size_t index = history->count - 1;
    while (index && vasti_fixed_less(time, vasti_history_sample(history, index)->time))
        index--;
    return index;
}

void vasti_history_add(vasti_history *history, const vasti_sample *sample) {
    size_t place = history->count;
    while (place && vasti_fixed_less(sample->time, vasti_history_sample(history, place - 1)->time))
        place--;
    vasti_sample *before = place ? vasti_history_sample(history, place - 1) : NULL;
    if (before && !vasti_fixed_less(before->time, sample->time)) {
        if (sample->grade >= before->grade)
            *before = *sample;
        return;
    }
    if (history->count == history->capacity) {
        if (!before)
            return;
        history->first = (history->first + 1) % history->capacity;
        history->count--;
        place--;
    }
    for (size_t i = history->count++; i > place; i--)
        *vasti_history_sample(history, i) = *vasti_history_sample(history, i - 1);
    *vasti_history_sample(history, place) = *sample;
}

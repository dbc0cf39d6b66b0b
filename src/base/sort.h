// Sorting with no allocation (glibc's qsort calls malloc) and with the comparison inlined.
#ifndef VASTI_SORT_H
#define VASTI_SORT_H

#include <stddef.h>

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type.
// Defines `name(type *items, size_t at, size_t count)`, which lets an item down a heap that has the last on top.
#define VASTI_DEFINE_SINK(name, type, before)                                                                          \
    static void name(type *items, size_t at, size_t count) {                                                           \
        type sinking = items[at];                                                                                      \
        for (size_t child; (child = 2 * at + 1) < count; at = child) {                                                 \
            child += child + 1 < count && before(&items[child], &items[child + 1]);                                    \
            if (!before(&sinking, &items[child]))                                                                      \
                break;                                                                                                 \
            items[at] = items[child];                                                                                  \
        }                                                                                                              \
        items[at] = sinking;                                                                                           \
    }

// Defines `name(type *items, size_t count)`, a heapsort by `before(const type *, const type *)`.
#define VASTI_DEFINE_SORT(name, type, before)                                                                          \
    VASTI_DEFINE_SINK(name##_sink, type, before)                                                                       \
    static void name(type *items, size_t count) {                                                                      \
        for (size_t i = count / 2; i > 0; i--)                                                                         \
            name##_sink(items, i - 1, count);                                                                          \
        while (count > 1) {                                                                                            \
            type last = items[0];                                                                                      \
            items[0] = items[--count];                                                                                 \
            name##_sink(items, 0, count);                                                                              \
            items[count] = last;                                                                                       \
        }                                                                                                              \
    }
// NOLINTEND(bugprone-macro-parentheses)

#endif

#include "base/name_search.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 256 };

typedef struct letters {
    uint32_t items[LONGEST];
    size_t count;
} letters;

// The bytes of one character of UTF-8 make one letter. Spaces, dashes and underscores are all the same one.
static letters letters_of(const char *text) {
    letters word = {0};
    for (const unsigned char *c = (const unsigned char *)text; *c && word.count < LONGEST; c++)
        if ((*c & 0xc0) == 0x80 && word.count)
            word.items[word.count - 1] = word.items[word.count - 1] << 8 | *c;
        else
            word.items[word.count++] = *c >= 'A' && *c <= 'Z' ? *c + 32u : *c == '-' || *c == '_' ? ' ' : *c;
    return word;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// Letters added, dropped, changed or swapped with the next: the optimal string alignment distance.
static size_t slips_between(const letters *a, const letters *b) {
    size_t rows[3][LONGEST + 1] = {0};
    for (size_t i = 0; i <= a->count; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b->count; j++) {
            if (!i || !j) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (a->items[i - 1] != b->items[j - 1]));
            if (i > 1 && j > 1 && a->items[i - 1] == b->items[j - 2] && a->items[i - 2] == b->items[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a->count % 3][b->count];
}

static void add_to_list(name_search *search, const char *name) {
    size_t length = strlen(search->list);
    if (search->listed == search->offered++ && length + strlen(name) + sizeof ", " <= sizeof search->list)
        snprintf(search->list + length, sizeof search->list - length, "%s%s", search->listed++ ? ", " : "", name);
}

void name_search_offer(name_search *search, const char *name) {
    add_to_list(search, name);
    letters given = letters_of(search->given), known = letters_of(name);
    size_t shorter = least(given.count, known.count), allowed = shorter < 3 ? 0 : shorter < 7 ? 1 : 2;
    if (given.count + known.count - 2 * shorter > allowed)
        return;
    size_t slips = slips_between(&given, &known);
    if (slips <= allowed && (!search->nearest || slips < search->slips)) {
        search->nearest = name;
        search->slips = slips;
    }
}

name_hint name_search_hint(const name_search *search) {
    name_hint hint;
    size_t unlisted = search->offered - search->listed;
    if (search->nearest)
        snprintf(hint.text, sizeof hint.text, "; did you mean \"%s\"?", search->nearest);
    else if (!search->offered)
        snprintf(hint.text, sizeof hint.text, "; there are none");
    else if (!search->listed)
        snprintf(hint.text, sizeof hint.text, "; `vast info` lists those that there are");
    else if (unlisted)
        snprintf(hint.text, sizeof hint.text, "; there are %s and %zu more", search->list, unlisted);
    else
        snprintf(hint.text, sizeof hint.text, "; there %s %s", search->listed > 1 ? "are" : "is only", search->list);
    return hint;
}

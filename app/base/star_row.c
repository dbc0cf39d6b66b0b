#include "base/star_row.h"
#include "base/number.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NEAREST_PC 0.01
#define FARTHEST_PC 1e6

typedef struct cursor {
    const char *next, *end;
} cursor;

static bool take(cursor *c, const char *text) {
    size_t size = strlen(text);
    bool found = (size_t)(c->end - c->next) >= size && memcmp(c->next, text, size) == 0;
    c->next += found ? size : 0;
    return found;
}

// Up to the comma or the line's end. False if it does not fit, or its quotes are not closed.
static bool take_field(cursor *c, char *out, size_t size) {
    bool quoted = take(c, "\"");
    size_t length = 0;
    while (c->next < c->end && (quoted || (*c->next != ',' && *c->next != '\n'))) {
        if (quoted && take(c, "\"") && (c->next == c->end || *c->next != '"')) {
            quoted = false;
            break;
        }
        TRY(length + 1 < size && (unsigned char)*c->next >= ' ');
        out[length++] = *c->next++;
    }
    out[length] = 0;
    return !quoted;
}

// An empty field is NaN.
static bool take_number(cursor *c, double most, double *out) {
    char field[64];
    *out = NAN;
    return take(c, ",") && take_field(c, field, sizeof field) &&
           (!*field || (number_parse(field, out) && fabs(*out) <= most));
}

static bool take_star(cursor *c, star_row *star) {
    char field[STAR_TEXT_SIZE + 1];
    TRY(take_field(c, field, sizeof field));
    // A name that a spreadsheet would take for a formula has an apostrophe put before it.
    char first = field[strspn(field, "' ")];
    const char *name = field + (*field == '\'' && first && strchr("=+-@", first));
    TRY(strlen(name) < sizeof star->name);
    strcpy(star->name, name);
    vast_dvec3 *at = &star->parsecs;
    return take_number(c, FARTHEST_PC, &at->x) && take_number(c, FARTHEST_PC, &at->y) &&
           take_number(c, FARTHEST_PC, &at->z) && take_number(c, 40, &star->magnitude) &&
           take_number(c, 10, &star->colour) && (take(c, "\n") || c->next == c->end);
}

bool star_rows_parse(const void *text, size_t size, star_rows *out, vast_error *error) {
    cursor c = {text, (const char *)text + size};
    take(&c, BYTE_ORDER_MARK);
    size_t line = 1;
    bool ok = take(&c, STAR_HEADER);
    while (ok && c.next < c.end) {
        line++;
        if (take(&c, "\n"))
            continue;
        star_row star = {0};
        ok = take_star(&c, &star);
        // A row for the Sun, or with no place, is passed over.
        if (ok && hypot(hypot(star.parsecs.x, star.parsecs.y), star.parsecs.z) >= NEAREST_PC)
            PUSH(*out, star);
    }
    return ok || fail(error, STAR_PATH ", line %zu: the page cannot read this table; bake the pack again", line);
}

#include "render/text_wrap.h"

#include <stdbool.h>
#include <string.h>

enum { HEADING_COLUMNS = 8, LEAST_HANGING_COLUMNS = 24 };

typedef enum break_rank { BREAK_NONE, BREAK_DIGITS, BREAK_SPACE, BREAK_COMMA, BREAK_PHRASE } break_rank;

static bool takes_a_column(char c) {
    return c != '`' && (c & 0xc0) != 0x80;
}

size_t text_columns(const char *text, size_t size) {
    size_t columns = 0;
    for (size_t i = 0; i < size; i++)
        columns += takes_a_column(text[i]);
    return columns;
}

// Of a break just before `at`.
static break_rank rank_of(const char *at) {
    if (at[-1] == ' ')
        return BREAK_NONE;
    if (strncmp(at, "  `", 3) == 0)
        return BREAK_PHRASE;
    if (at[-1] == ',')
        return *at == ' ' ? BREAK_COMMA : BREAK_DIGITS;
    // A unit stays with its number.
    return *at == ' ' && !(at[-1] >= '0' && at[-1] <= '9') ? BREAK_SPACE : BREAK_NONE;
}

static text_line take_line(const char *text, size_t indent, size_t columns, break_rank *rank) {
    text_line whole = {text, 0, indent, indent}, best = whole;
    *rank = BREAK_NONE;
    for (; text[whole.size] && text[whole.size] != '\n'; whole.size++) {
        const char *at = text + whole.size;
        if (whole.columns > HEADING_COLUMNS && whole.size && rank_of(at) && rank_of(at) >= *rank) {
            *rank = rank_of(at);
            best = whole;
        }
        if (takes_a_column(*at) && whole.columns >= columns && whole.size)
            return *rank ? best : whole;
        whole.columns += takes_a_column(*at);
    }
    return whole;
}

size_t text_wrap(const char *text, size_t columns, text_line *lines, size_t capacity) {
    size_t count = 0;
    for (size_t indent = 0; *text && count < capacity; count++) {
        break_rank rank;
        lines[count] = take_line(text, indent, columns, &rank);
        text += lines[count].size;
        text += strspn(text, " ");
        indent = *text == '\n' || rank == BREAK_PHRASE || columns < LEAST_HANGING_COLUMNS ? 0 : HEADING_COLUMNS;
        text += *text == '\n';
    }
    return count;
}

// Breaks the HUD's text into lines. Every character is as wide as any other, and a backquote has no width.
#ifndef APP_RENDER_TEXT_WRAP_H
#define APP_RENDER_TEXT_WRAP_H

#include <stddef.h>

typedef struct text_line {
    const char *text;
    size_t size;            // In bytes.
    size_t indent, columns; // The second includes the first.
} text_line;

// Of `size` bytes of UTF-8.
size_t text_columns(const char *text, size_t size);
// Writes up to `capacity` lines of at most `columns`, and returns how many it wrote. It breaks where two spaces come
// before an accent if it can, then after a comma, then at a space. What follows a heading hangs beside that.
size_t text_wrap(const char *text, size_t columns, text_line *lines, size_t capacity);

#endif

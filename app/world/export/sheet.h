// A picture that is drawn without a GPU. Pixels count from the top left, and colours are sRGB from 0 to 1.
#ifndef APP_SHEET_H
#define APP_SHEET_H

#include "base/files.h"

#include <cglm/struct.h>

typedef struct sheet {
    int width, height;
    uint8_t *pixels;
    bytes font;
} sheet;

// Call `sheet_destroy` whatever this returns.
bool sheet_create(sheet *s, int width, int height, vec3s paper, vast_error *error);
void sheet_destroy(sheet *s);
// What falls off the sheet is left out.
void sheet_fill(const sheet *s, int x, int y, int width, int height, vec3s colour, float opacity);
// `x` is where `anchor` of the text's width lies, from 0 for its start to 1 for its end, and `y` is its baseline.
void sheet_text(const sheet *s, int x, int y, float anchor, vec3s colour, const char *text);
bool sheet_write_png(const sheet *s, FILE *out, vast_error *error);

#endif

// A picture that is drawn with no GPU. Places are pixels from the top left, and colours are sRGB from 0 to 1.
// What falls off it is left out.
#ifndef APP_BASE_CHART_H
#define APP_BASE_CHART_H

#include "base/files.h"

#include <cglm/struct.h>
#include <stb_truetype.h>

typedef struct chart {
    int width, height;
    uint8_t *pixels; // As `png_save` takes them.
    bytes font_file;
    stbtt_fontinfo font;
} chart;

typedef struct lettering {
    float size_px;
    vec3s colour;
    float anchor; // Which part of the text is at its place, from 0 for its start to 1 for its end.
} lettering;

// Call `chart_destroy` whatever this returns.
bool chart_create(chart *c, int width, int height, vec3s paper, vast_error *error);
void chart_destroy(chart *c);
void chart_fill(const chart *c, int x, int y, int width, int height, vec3s colour, float opacity);
// With round ends, so one with no length is a dot.
void chart_line(const chart *c, vec2s from, vec2s to, float width, vec3s colour);
size_t chart_letter_count(const char *text);
// UTF-8. `y` is its baseline.
PRINTF_LIKE(5) void chart_text(const chart *c, int x, int y, lettering style, const char *format, ...);

#endif

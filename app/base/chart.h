// Smooth lines and text on a picture in memory, with no need for OpenGL. Places are pixels from the top left.
#ifndef APP_CHART_H
#define APP_CHART_H

#include "base/files.h"

#include <cglm/struct.h>
#include <stb_truetype.h>

typedef struct chart {
    int width, height;
    uint8_t *pixels;
    bytes font_file;
    stbtt_fontinfo font;
} chart;

// Colours are 0xRRGGBB. Destroy it whatever this returns.
bool chart_create(chart *c, int width, int height, uint32_t paper, vast_error *error);
void chart_destroy(chart *c);
// With round ends, so one with no length is a dot.
void chart_line(chart *c, vec2s from, vec2s to, float width, uint32_t colour);
// ASCII, from the left end of its baseline.
PRINTF_LIKE(5) void chart_text(chart *c, vec2s at, float size, uint32_t colour, const char *format, ...);
bool chart_save_png(const chart *c, const char *file, vast_error *error);

#endif

#include "base/chart.h"

#include <stdarg.h>
#include <string.h>

void chart_fill(const chart *c, int x, int y, int width, int height, vec3s colour, float opacity) {
    for (int j = y < 0 ? 0 : y; j < y + height && j < c->height; j++)
        for (int i = x < 0 ? 0 : x; i < x + width && i < c->width; i++) {
            uint8_t *pixel = c->pixels + 3 * ((size_t)j * (size_t)c->width + (size_t)i);
            for (int k = 0; k < 3; k++)
                pixel[k] = (uint8_t)lroundf(glm_lerpc(pixel[k], UINT8_MAX * glm_clamp_zo(colour.raw[k]), opacity));
        }
}

bool chart_create(chart *c, int width, int height, vec3s paper, vast_error *error) {
    *c = (chart){.width = width, .height = height, .pixels = allocate((size_t)width * (size_t)height, 3)};
    chart_fill(c, 0, 0, width, height, paper, 1);
    TRY(file_read(VAST_FONT, &c->font_file, error));
    return stbtt_InitFont(&c->font, (const uint8_t *)c->font_file.items, 0) || fail(error, "%s is no font", VAST_FONT);
}

void chart_destroy(chart *c) {
    free(c->pixels);
    free(c->font_file.items);
}

static int pixel_within(float place, int side) {
    return (int)fminf(fmaxf(place, 0), (float)side);
}

void chart_line(const chart *c, vec2s from, vec2s to, float width, vec3s colour) {
    vec2s low = glms_vec2_subs(glms_vec2_minv(from, to), width + 1),
          high = glms_vec2_adds(glms_vec2_maxv(from, to), width + 1);
    vec2s run = glms_vec2_sub(to, from);
    for (int y = pixel_within(low.y, c->height); y < pixel_within(high.y, c->height); y++)
        for (int x = pixel_within(low.x, c->width); x < pixel_within(high.x, c->width); x++) {
            vec2s offset = {{(float)x + 0.5f - from.x, (float)y + 0.5f - from.y}};
            float along = glm_clamp_zo(glms_vec2_dot(offset, run) / fmaxf(glms_vec2_norm2(run), 1e-9f));
            chart_fill(c, x, y, 1, 1, colour,
                       (width + 1) / 2 - glms_vec2_distance(offset, glms_vec2_scale(run, along)));
        }
}

static bool is_continuation(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

size_t chart_letter_count(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += !is_continuation(*text);
    return count;
}

static int take_letter(const char **text) {
    unsigned letter = (unsigned char)*(*text)++;
    letter &= letter >= 0xf0 ? 0x07 : letter >= 0xe0 ? 0x0f : letter >= 0xc0 ? 0x1f : 0x7f;
    while (is_continuation(**text))
        letter = (letter << 6 | ((unsigned char)*(*text)++ & 0x3fu)) & 0x1fffff;
    return (int)letter;
}

void chart_text(const chart *c, int x, int y, lettering style, const char *format, ...) {
    char text[256];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    float scale = stbtt_ScaleForPixelHeight(&c->font, style.size_px);
    // Every letter of the font is as wide.
    int advance;
    stbtt_GetCodepointHMetrics(&c->font, '0', &advance, NULL);
    advance = (int)lroundf((float)advance * scale);
    x -= (int)(style.anchor * (float)advance * (float)chart_letter_count(text));
    for (const char *letter = text; *letter; x += advance) {
        int width, height, left, top;
        uint8_t *cover =
            stbtt_GetCodepointBitmap(&c->font, scale, scale, take_letter(&letter), &width, &height, &left, &top);
        for (int i = 0; cover && i < width * height; i++)
            chart_fill(c, x + left + i % width, y + top + i / width, 1, 1, style.colour, (float)cover[i] / UINT8_MAX);
        stbtt_FreeBitmap(cover, NULL);
    }
}

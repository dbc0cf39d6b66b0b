#include "base/chart.h"

#include <stb_image_write.h>
#include <stdarg.h>

static void blend(chart *c, int x, int y, uint32_t colour, float cover) {
    if (x < 0 || y < 0 || x >= c->width || y >= c->height || !(cover > 0))
        return;
    uint8_t *pixel = c->pixels + 3 * (y * c->width + x);
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)lrintf(glm_lerpc(pixel[i], (float)(colour >> (16 - 8 * i) & 255), cover));
}

bool chart_create(chart *c, int width, int height, uint32_t paper, vast_error *error) {
    *c = (chart){.width = width, .height = height, .pixels = allocate((size_t)width * (size_t)height, 3)};
    for (int i = 0; i < width * height; i++)
        blend(c, i % width, i / width, paper, 1);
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

void chart_line(chart *c, vec2s from, vec2s to, float width, uint32_t colour) {
    vec2s low = glms_vec2_subs(glms_vec2_minv(from, to), width + 1),
          high = glms_vec2_adds(glms_vec2_maxv(from, to), width + 1);
    vec2s run = glms_vec2_sub(to, from);
    for (int y = pixel_within(low.y, c->height); y < pixel_within(high.y, c->height); y++)
        for (int x = pixel_within(low.x, c->width); x < pixel_within(high.x, c->width); x++) {
            vec2s offset = {{(float)x + 0.5f - from.x, (float)y + 0.5f - from.y}};
            float along = glm_clamp_zo(glms_vec2_dot(offset, run) / fmaxf(glms_vec2_norm2(run), 1e-9f));
            blend(c, x, y, colour, (width + 1) / 2 - glms_vec2_distance(offset, glms_vec2_scale(run, along)));
        }
}

void chart_text(chart *c, vec2s at, float size, uint32_t colour, const char *format, ...) {
    char text[256];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    float scale = stbtt_ScaleForPixelHeight(&c->font, size);
    for (const char *letter = text; *letter; letter++) {
        int width, height, left, top, advance;
        uint8_t *cover = stbtt_GetCodepointBitmap(&c->font, scale, scale, *letter, &width, &height, &left, &top);
        for (int i = 0; cover && i < width * height; i++)
            blend(c, (int)at.x + left + i % width, (int)at.y + top + i / width, colour, (float)cover[i] / 255);
        stbtt_FreeBitmap(cover, NULL);
        stbtt_GetCodepointHMetrics(&c->font, *letter, &advance, NULL);
        at.x += roundf((float)advance * scale);
    }
}

static void put_bytes(void *file, void *data, int size) {
    fwrite(data, 1, (size_t)size, file);
}

bool chart_save_png(const chart *c, const char *file, vast_error *error) {
    FILE *out = file_create(file, error);
    TRY(out);
    bool encoded = stbi_write_png_to_func(put_bytes, out, c->width, c->height, 3, c->pixels, 0);
    return file_finish(out, file, error) && (encoded || fail(error, "%s: there is no memory to encode it", file));
}

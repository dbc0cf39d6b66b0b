#include "world/export/sheet.h"

#include <stb_image_write.h>
#include <stb_truetype.h>
#include <string.h>

#define TEXT_PX 15.f

bool sheet_create(sheet *s, int width, int height, vec3s paper, vast_error *error) {
    *s = (sheet){.width = width, .height = height, .pixels = allocate((size_t)width * (size_t)height, 3)};
    sheet_fill(s, 0, 0, width, height, paper, 1);
    return file_read(VAST_FONT, &s->font, error);
}

void sheet_destroy(sheet *s) {
    free(s->pixels);
    free(s->font.items);
}

void sheet_fill(const sheet *s, int x, int y, int width, int height, vec3s colour, float opacity) {
    for (int j = y < 0 ? 0 : y; j < y + height && j < s->height; j++)
        for (int i = x < 0 ? 0 : x; i < x + width && i < s->width; i++) {
            uint8_t *pixel = s->pixels + 3 * ((size_t)j * (size_t)s->width + (size_t)i);
            for (int c = 0; c < 3; c++)
                pixel[c] = (uint8_t)lroundf(glm_lerp(pixel[c], UINT8_MAX * glm_clamp_zo(colour.raw[c]), opacity));
        }
}

void sheet_text(const sheet *s, int x, int y, float anchor, vec3s colour, const char *text) {
    stbtt_fontinfo font;
    stbtt_InitFont(&font, (const unsigned char *)s->font.items, 0);
    float scale = stbtt_ScaleForPixelHeight(&font, TEXT_PX);
    int advance;
    stbtt_GetCodepointHMetrics(&font, '0', &advance, NULL);
    advance = (int)lroundf((float)advance * scale);
    for (x -= (int)(anchor * (float)advance * (float)strlen(text)); *text; text++, x += advance) {
        int width, height, left, top;
        unsigned char *glyph = stbtt_GetCodepointBitmap(&font, scale, scale, *text, &width, &height, &left, &top);
        for (int i = 0; glyph && i < width * height; i++)
            sheet_fill(s, x + left + i % width, y + top + i / width, 1, 1, colour, (float)glyph[i] / UINT8_MAX);
        stbtt_FreeBitmap(glyph, NULL);
    }
}

static void put_bytes(void *file, void *data, int size) {
    fwrite(data, 1, (size_t)size, file);
}

bool sheet_write_png(const sheet *s, FILE *out, vast_error *error) {
    return stbi_write_png_to_func(put_bytes, out, s->width, s->height, 3, s->pixels, 0) ||
           fail(error, "out of memory for the picture");
}

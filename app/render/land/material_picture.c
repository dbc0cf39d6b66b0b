#include "render/land/material_picture.h"
#include "base/memory.h"
#include "base/number.h"

#include <string.h>

#define RELIEF_SPREAD 0.19

enum { GRAIN_SIDE = 512, GRAIN_STONES = 4000 };

// Resizes each row, and gives the result on its side. A new texel is the mean of what it covers, or of one old texel's
// width if that is more, which blends between two.
static uint8_t *resize_and_turn(const uint8_t *pixels, uint32_t width, uint32_t height, uint32_t new_width) {
    uint8_t *out = allocate((size_t)new_width * height, 4);
    const double step = (double)width / new_width, span = fmax(step, 1);
    for (uint32_t x = 0; x < new_width; x++) {
        const double from = (x + 0.5) * step - span / 2 + width, to = from + span;
        for (uint32_t y = 0; y < height; y++) {
            double sums[4] = {0};
            for (uint32_t old = (uint32_t)from; old < to; old++) {
                const double share = (old + 1 < to ? old + 1 : to) - (old > from ? old : from);
                for (size_t c = 0; c < 4; c++)
                    sums[c] += share * pixels[((size_t)y * width + old % width) * 4 + c];
            }
            for (size_t c = 0; c < 4; c++)
                out[((size_t)x * height + y) * 4 + c] = (uint8_t)lround(sums[c] / span);
        }
    }
    return out;
}

vast_model_texture material_picture_resize(const vast_model_texture *texture, uint32_t side) {
    const size_t size = (size_t)side * side * 4;
    if (texture->width == side && texture->height == side)
        return (vast_model_texture){side, side, memcpy(allocate(size, 1), texture->pixels, size)};
    uint8_t *turned = resize_and_turn(texture->pixels, texture->width, texture->height, side),
            *pixels = resize_and_turn(turned, texture->height, side, side);
    free(turned);
    return (vast_model_texture){side, side, pixels};
}

// `side` is a power of two.
static int blurred_brightness(const uint8_t *pixels, size_t side, size_t x, size_t y) {
    const size_t last = side - 1, places[] = {y * side + x, y * side + ((x + 1) & last), y * side + ((x - 1) & last),
                                              ((y + 1) & last) * side + x, ((y - 1) & last) * side + x};
    int sum = 0;
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        sum += pixels[4 * places[i]] + 2 * pixels[4 * places[i] + 1] + pixels[4 * places[i] + 2];
    return sum;
}

vast_model_texture material_picture_from(const vast_model_texture *texture, uint32_t side) {
    const vast_model_texture picture = material_picture_resize(texture, side);
    uint8_t *pixels = (uint8_t *)picture.pixels;
    const size_t count = (size_t)side * side;
    uint16_t *heights = allocate(count, sizeof *heights);
    double sum = 0, squares = 0;
    for (size_t y = 0, i = 0; y < side; y++)
        for (size_t x = 0; x < side; x++, i++) {
            heights[i] = (uint16_t)blurred_brightness(pixels, side, x, y);
            sum += heights[i];
            squares += (double)heights[i] * heights[i];
        }
    // A picture that is nearly plain stays nearly flat.
    const double mean = sum / (double)count, scale = RELIEF_SPREAD / sqrt(squares / (double)count - mean * mean + 1600);
    for (size_t i = 0; i < count; i++)
        pixels[4 * i + 3] = (uint8_t)(255.5 * clamp(0.5 + (heights[i] - mean) * scale, 0, 1));
    free(heights);
    return picture;
}

static void add_stone(float *heights, float *shades, uint64_t *luck) {
    const double x = random_range(luck, 0, GRAIN_SIDE), y = random_range(luck, 0, GRAIN_SIDE),
                 size = random_range(luck, 0, 1), radius = 1.3 + 1.5 * size + 6 * pow(size, 14),
                 squash = random_range(luck, 1, 1.6), shear = random_range(luck, -0.5, 0.5),
                 shade = random_range(luck, -0.15, 0.14);
    for (int j = (int)floor(y - 2 * radius); j <= y + 2 * radius; j++)
        for (int i = (int)floor(x - 2 * radius); i <= x + 2 * radius; i++) {
            const double out = hypot(i - x + shear * (j - y), (j - y) * squash) / radius,
                         cover = smoothstep(1.1, 0.8, out);
            const int at = (j + GRAIN_SIDE) % GRAIN_SIDE * GRAIN_SIDE + (i + GRAIN_SIDE) % GRAIN_SIDE;
            heights[at] += (float)(0.1 * radius * fmax(1 - out * out, 0));
            shades[at] = (float)mix(shades[at] - 0.07 * smoothstep(1.6, 1, out), shade, cover);
        }
}

vast_model_texture material_picture_of_grain(void) {
    enum { COUNT = GRAIN_SIDE * GRAIN_SIDE };
    float *heights = allocate(COUNT, sizeof *heights), *shades = allocate(COUNT, sizeof *shades);
    uint64_t luck = 1;
    for (int i = 0; i < COUNT; i++) {
        const int row = i / GRAIN_SIDE;
        const double x = (i % GRAIN_SIDE + 0.5) / GRAIN_SIDE, y = (row + 0.5) / GRAIN_SIDE;
        for (uint64_t cells = 8; cells <= 128; cells *= 4)
            heights[i] += (float)(0.2 * noise_at(cells, x * (double)cells, y * (double)cells, cells).value);
        shades[i] = 0.3f * heights[i] + (float)random_range(&luck, -0.04, 0.06);
    }
    for (int i = 0; i < GRAIN_STONES; i++)
        add_stone(heights, shades, &luck);
    uint8_t *pixels = allocate(COUNT, 4);
    for (size_t i = 0; i < COUNT; i++) {
        memset(pixels + 4 * i, (int)(255 * clamp(0.5 + shades[i], 0, 1)), 3);
        pixels[4 * i + 3] = (uint8_t)(255 * clamp(0.48 + heights[i], 0, 1));
    }
    free(heights);
    free(shades);
    return (vast_model_texture){GRAIN_SIDE, GRAIN_SIDE, pixels};
}

void material_picture_mean(const vast_model_texture *picture, float colour[3]) {
    const size_t count = (size_t)picture->width * picture->height;
    for (size_t c = 0; c < 3; c++) {
        uint64_t sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += picture->pixels[4 * i + c];
        colour[c] = (float)((double)sum / (double)count / 255);
    }
}

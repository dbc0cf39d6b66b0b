#include "scenes/forest/gravel.h"
#include "base/memory.h"
#include "base/number.h"

enum { SIDE = 512 };

const vast_ground_material gravel_materials[GRAVEL_KINDS] = {
    [SHINGLE] = {.struct_size = sizeof(vast_ground_material), .key = 1, .only_painted = 1, .bare_share = 1},
    [EARTH] = {.struct_size = sizeof(vast_ground_material), .key = 2, .only_painted = 1, .bare_share = 1},
    [GRAVEL] = {.struct_size = sizeof(vast_ground_material), .key = 3, .only_painted = 1, .bare_share = 1}};

// Colours are sRGB, and sizes are in texels.
static const struct recipe {
    double soil[3], stone[3], largest, repeat_m;
    int stones;
} recipes[GRAVEL_KINDS] = {[SHINGLE] = {{108, 100, 78}, {132, 128, 112}, 11, 3, 5000},
                           [EARTH] = {{122, 100, 72}, {138, 124, 102}, 5, 3, 1100},
                           [GRAVEL] = {{146, 128, 94}, {154, 145, 120}, 6, 3, 7000}};

static uint8_t *texel_at(uint8_t *pixels, int x, int y) {
    return &pixels[(size_t)((y & (SIDE - 1)) * SIDE + (x & (SIDE - 1))) * 4];
}

static void paint_soil(uint8_t *pixels, const struct recipe *r, uint64_t *luck) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const double shade = 1 + 0.07 * noise_at(1, x / 64.0, y / 64.0, SIDE / 64).value +
                                 0.07 * noise_at(2, x / 8.0, y / 8.0, SIDE / 8).value + random_range(luck, -0.07, 0.07);
            for (int c = 0; c < 4; c++)
                texel_at(pixels, x, y)[c] = c < 3 ? (uint8_t)(r->soil[c] * shade) : UINT8_MAX;
        }
}

// An oval that is darker towards its rim, and shades the ground round it.
static void paint_stone(uint8_t *pixels, const struct recipe *r, uint64_t *luck) {
    const int x = (int)random_range(luck, 0, SIDE), y = (int)random_range(luck, 0, SIDE);
    const double size = random_range(luck, 0, 1), radius = 1.3 + (r->largest - 1.3) * size * size * size,
                 skew = random_range(luck, -0.5, 0.5), stretch = random_range(luck, 0.8, 1.25),
                 shade = random_range(luck, 0.72, 1.25), warmth = random_range(luck, -0.05, 0.06);
    for (int reach = (int)(2 * radius), j = -reach; j <= reach; j++)
        for (int i = -reach; i <= reach; i++) {
            const double u = (i + skew * j) * stretch / radius, v = j / stretch / radius, out = u * u + v * v;
            uint8_t *texel = texel_at(pixels, x + i, y + j);
            for (int c = 0; c < 3 && out < 1.6; c++)
                texel[c] = (uint8_t)(out < 1 ? r->stone[c] * shade * (1.06 - 0.2 * out) * (1 + warmth * (1 - c))
                                             : texel[c] * (0.68 + 0.2 * out));
        }
}

vast_material_look gravel_look(size_t material) {
    const struct recipe *r = &recipes[material];
    uint8_t *pixels = allocate((size_t)SIDE * SIDE, 4);
    uint64_t luck = material + 1, sums[4] = {0};
    paint_soil(pixels, r, &luck);
    for (int i = 0; i < r->stones; i++)
        paint_stone(pixels, r, &luck);
    vast_material_look look = {sizeof look, {SIDE, SIDE, pixels}, .repeat_m = r->repeat_m};
    for (size_t i = 0; i < (size_t)SIDE * SIDE * 4; i++)
        sums[i % 4] += pixels[i];
    for (int c = 0; c < 4; c++)
        look.colour[c] = (uint8_t)(sums[c] / SIDE / SIDE);
    return look;
}

#include "base/number.h"
#include "model/trees.h"

enum { SIDE = 512 };

// A pointed oval from `root` to `tip`, in shares of the picture. It wraps round the edges. The colour is sRGB.
static void paint_leaf(uint8_t *pixels, vec2s root, vec2s tip, float width, vec4s colour) {
    vec2s along = glms_vec2_sub(tip, root), low = glms_vec2_subs(glms_vec2_minv(root, tip), width),
          high = glms_vec2_adds(glms_vec2_maxv(root, tip), width);
    float square = glms_vec2_norm2(along), length = sqrtf(square);
    for (int y = (int)(low.y * SIDE); y < (int)(high.y * SIDE); y++)
        for (int x = (int)(low.x * SIDE); x < (int)(high.x * SIDE); x++) {
            vec2s arm = {{((float)x + 0.5f) / SIDE - root.x, ((float)y + 0.5f) / SIDE - root.y}};
            float share = glms_vec2_dot(arm, along) / square, aside = glms_vec2_cross(arm, along) / length;
            if (fabsf(aside) > width * 2 * share * (1 - share) * (1.3f - 0.6f * share))
                continue;
            float shade = (0.85f + 0.15f * share) * (aside > 0 ? 1 : 0.9f);
            uint8_t *pixel = &pixels[(size_t)((y & (SIDE - 1)) * SIDE + (x & (SIDE - 1))) * 4];
            for (int c = 0; c < 4; c++)
                pixel[c] = (uint8_t)(glm_clamp_zo(colour.raw[c] * (c < 3 ? shade : 1)) * 255);
        }
}

// `warmth` is from −1 to 1.
static vec4s grey(double shade, double warmth) {
    return (vec4s){
        {(float)(shade * (1 + 0.08 * warmth)), (float)(shade * (1 - 0.04 * warmth)), (float)shade * 0.9f, 1}};
}

static vec2s step_from(vec2s from, double angle, double length) {
    return (vec2s){{from.x + (float)(sin(angle) * length), from.y + (float)(cos(angle) * length)}};
}

static void paint_shoot(uint8_t *pixels, vec2s root, double angle, double length, double shade, uint64_t *luck) {
    paint_leaf(pixels, root, step_from(root, angle, length), 0.014f, grey(shade * 0.7, 1));
    for (int needle = 0; needle < 420 * length; needle++) {
        double out = random_range(luck, 0, 1), spread = random_range(luck, -0.9, 0.9);
        vec2s base = step_from(root, angle, out * length);
        paint_leaf(pixels, base, step_from(base, angle + spread, 0.021), 0.0055f,
                   grey(shade * (random_range(luck, 0.8, 1.05) + 0.2 * out), out));
    }
}

vast_model_texture leaves_paint_bough(void) {
    enum { TWIGS = 30 };
    uint8_t *pixels = allocate((size_t)SIDE * SIDE, 4);
    uint64_t luck = 1;
    paint_leaf(pixels, (vec2s){{0.5f, 0.005f}}, (vec2s){{0.5f, 0.9f}}, 0.014f, grey(0.5, 3));
    paint_shoot(pixels, (vec2s){{0.5f, 0.8f}}, 0, 0.16, 0.9, &luck);
    for (int twig = 0; twig < TWIGS; twig++) {
        double along = 0.04 + 0.8 * twig / TWIGS, angle = (twig % 2 ? 1 : -1) * random_range(&luck, 0.7, 0.95);
        double length = random_range(&luck, 0.8, 1) * fmin(0.08 + 2.2 * along, 0.85 * (0.96 - along));
        vec2s root = {{0.5f, (float)along}};
        for (int shoot = 1; shoot * 0.024 < length; shoot++) {
            double out = shoot * 0.024;
            paint_shoot(pixels, step_from(root, angle, out), angle + (shoot % 2 ? 0.7 : -0.7),
                        fmin(0.065, 0.015 + 0.5 * (length - out)), random_range(&luck, 0.68, 0.85) + 0.3 * out, &luck);
        }
        paint_shoot(pixels, root, angle, length, 0.85, &luck);
    }
    return (vast_model_texture){SIDE, SIDE, pixels};
}

vast_model_texture leaves_paint_spray(void) {
    enum { BUNCHES = 44 };
    uint8_t *pixels = allocate((size_t)SIDE * SIDE, 4);
    uint64_t luck = 2;
    for (int bunch = 0; bunch < BUNCHES; bunch++) {
        double heading = bunch * 2.4,
               out = 0.39 * sqrt((BUNCHES - 0.5 - bunch) / BUNCHES) * random_range(&luck, 0.8, 1.02),
               shade = random_range(&luck, 0.8, 1);
        vec2s middle = {{0.5f, 0.5f}}, centre = step_from(middle, heading, out);
        paint_leaf(pixels, step_from(middle, heading + 0.5, out * 0.3), centre, 0.004f, grey(0.35, 1));
        for (int leaf = 0; leaf < 20; leaf++) {
            double angle = random_range(&luck, 0, 2 * M_PI);
            vec2s root = step_from(centre, angle, random_range(&luck, 0, 0.055));
            double lean = random_range(&luck, -1, 1), length = random_range(&luck, 0.03, 0.045),
                   warmth = random_range(&luck, -1, 1);
            paint_leaf(pixels, root, step_from(root, angle + lean, length), 0.024f,
                       grey(shade * random_range(&luck, 0.7, 1.1), warmth));
        }
    }
    return (vast_model_texture){SIDE, SIDE, pixels};
}

// Noise that tiles the unit square, smeared along one way.
static double streaks(uint64_t seed, double u, double v, double step_u, double step_v) {
    enum { CELLS = 16, TAPS = 8 };
    double sum = 0;
    for (int i = 0; i < TAPS; i++)
        sum += noise_at(seed, u * CELLS + i * step_u, v * CELLS + i * step_v, CELLS).value * (4.5 - fabs(i - 3.5));
    return sum / TAPS;
}

vast_model_texture leaves_paint_bark(bool papery) {
    enum { BARK_SIDE = 128 };
    uint8_t *pixels = allocate((size_t)BARK_SIDE * BARK_SIDE, 4), *next = pixels;
    for (int y = 0; y < BARK_SIDE; y++)
        for (int x = 0; x < BARK_SIDE; x++) {
            double u = (double)x / BARK_SIDE, v = (double)y / BARK_SIDE, grain = noise_at(1, u * 32, v * 32, 32).value,
                   blotch = noise_at(2, u * 4, v * 4, 4).value, shade;
            if (papery) {
                double scar = streaks(3, u, v, 0.6, 0) * 0.7 + blotch * 0.25 + grain * 0.15;
                shade = mix(0.95 + 0.08 * grain, 0.22, smoothstep(0.28, 0.42, scar));
            } else {
                double furrow = fabs(streaks(3, u, v, 0, 0.6) + 0.15 * grain);
                shade = 0.58 + 0.3 * smoothstep(0, 0.4, furrow) + 0.14 * grain + 0.1 * blotch;
            }
            for (int c = 0; c < 4; c++)
                *next++ = c == 3 ? 255 : (uint8_t)(clamp(shade, 0, 1) * 255);
        }
    return (vast_model_texture){BARK_SIDE, BARK_SIDE, pixels};
}

vast_model_texture leaves_paint_litter(void) {
    enum { PIECES = 14000 };
    static const vec3s colours[] = {{{0.46f, 0.36f, 0.22f}}, {{0.39f, 0.33f, 0.22f}}, {{0.53f, 0.44f, 0.26f}},
                                    {{0.36f, 0.33f, 0.19f}}, {{0.55f, 0.3f, 0.12f}},  {{0.62f, 0.5f, 0.18f}}};
    uint8_t *pixels = allocate((size_t)SIDE * SIDE, 4);
    uint64_t luck = 3;
    for (size_t i = 0; i < (size_t)SIDE * SIDE * 4; i++)
        pixels[i] = (const uint8_t[]){66, 58, 42, 40}[i % 4];
    for (int i = 0; i < PIECES; i++) {
        vec2s root = {{(float)random_range(&luck, 1, 2), 0}};
        root.y = (float)random_range(&luck, 1, 2);
        double angle = random_range(&luck, 0, 2 * M_PI), kind = random_range(&luck, 0, 1);
        float height = (float)i / PIECES;
        vec3s colour =
            glms_vec3_scale(colours[(int)(random_range(&luck, 0, 1) * (3 + 3 * height))], 0.65f + 0.4f * height);
        // Leaves, needles and a few twigs.
        double length = kind < 0.45 ? 0.022 : kind < 0.995 ? 0.028 : 0.14;
        paint_leaf(pixels, root, step_from(root, angle, length), kind < 0.45 ? 0.014f : 0.0035f,
                   glms_vec4(colour, height));
    }
    return (vast_model_texture){SIDE, SIDE, pixels};
}

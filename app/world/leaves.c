#include "base/number.h"
#include "world/trees.h"

enum { SIDE = 256 };

// A pointed oval from `root` to `tip`, in shares of the picture.
static void paint_blade(uint8_t *pixels, vec2s root, vec2s tip, float width, double shade) {
    vec2s along = glms_vec2_sub(tip, root), low = glms_vec2_subs(glms_vec2_minv(root, tip), width),
          high = glms_vec2_adds(glms_vec2_maxv(root, tip), width);
    float square = glms_vec2_norm2(along);
    for (int y = (int)fmaxf(low.y * SIDE, 1); y < (int)fminf(high.y * SIDE, SIDE - 1); y++)
        for (int x = (int)fmaxf(low.x * SIDE, 1); x < (int)fminf(high.x * SIDE, SIDE - 1); x++) {
            vec2s arm = {{((float)x + 0.5f) / SIDE - root.x, ((float)y + 0.5f) / SIDE - root.y}};
            float share = glms_vec2_dot(arm, along) / square, aside = glms_vec2_cross(arm, along) / sqrtf(square);
            if (fabsf(aside) > width * 2 * share * (1 - share) * (1.3f - 0.6f * share))
                continue;
            double grey = clamp(shade * (0.85 + 0.15 * share) * (aside > 0 ? 1 : 0.92), 0, 1) * 255;
            uint8_t *pixel = &pixels[(size_t)(y * SIDE + x) * 4];
            pixel[0] = pixel[1] = (uint8_t)grey;
            pixel[2] = (uint8_t)(grey * 0.9);
            pixel[3] = 255;
        }
}

static vec2s step_from(vec2s from, double angle, double length) {
    return (vec2s){{from.x + (float)(sin(angle) * length), from.y + (float)(cos(angle) * length)}};
}

vast_texture leaves_paint_bough(void) {
    uint8_t *pixels = allocate((size_t)SIDE * SIDE, 4);
    uint64_t luck = 1;
    paint_blade(pixels, (vec2s){{0.5f, -0.5f}}, (vec2s){{0.5f, 0.98f}}, 0.03f, 0.5);
    for (int twig = 0; twig < 34; twig++) {
        double along = 0.02 + 0.86 * twig / 34,
               angle = (twig % 2 ? 1 : -1) * random_range(&luck, 0.6, 0.95) * (twig > 31 ? 0.2 : 1);
        double length = random_range(&luck, 0.75, 1) * fmin(0.25 + 1.3 * along, 0.1 + 0.95 * (0.9 - along));
        vec2s root = {{0.5f, (float)along}};
        paint_blade(pixels, root, step_from(root, angle, length), 0.05f, 0.6);
        for (int needle = 0; needle < 260 * length; needle++) {
            double out = random_range(&luck, 0, length), spread = random_range(&luck, -1, 1);
            vec2s base = step_from(root, angle, out);
            paint_blade(pixels, base, step_from(base, angle + spread, 0.05), 0.014f,
                        random_range(&luck, 0.65, 0.9) + 0.25 * out / length);
        }
    }
    return (vast_texture){SIDE, SIDE, pixels};
}

vast_texture leaves_paint_spray(void) {
    uint8_t *pixels = allocate((size_t)SIDE * SIDE, 4);
    uint64_t luck = 2;
    for (int bunch = 0; bunch < 30; bunch++) {
        double heading = bunch * 2.4;
        vec2s centre = step_from((vec2s){{0.5f, 0.5f}}, heading,
                                 0.37 * sqrt((29.5 - bunch) / 30) * random_range(&luck, 0.8, 1.05));
        double shade = random_range(&luck, 0.8, 1);
        for (int leaf = 0; leaf < 17; leaf++) {
            double angle = random_range(&luck, 0, 2 * M_PI);
            vec2s root = step_from(centre, angle, random_range(&luck, 0, 0.07));
            double lean = random_range(&luck, -1, 1), length = random_range(&luck, 0.04, 0.06);
            paint_blade(pixels, root, step_from(root, angle + lean, length), 0.032f,
                        shade * random_range(&luck, 0.7, 1.1));
        }
    }
    return (vast_texture){SIDE, SIDE, pixels};
}

// A bay of open land: lawns, terraces up both sides, and a ribbed glass roof with a line of light along it.
#include "base/number.h"
#include "scenes/station/models.h"

enum { TERRACES = 4, ARCH_STEPS = 8, GLASS_FROM = 2 };

typedef struct bay {
    shape shape;
    const station_plan *plan;
    bay_detail detail;
    float half_x, piece;
    float eaves; // Where the terraces end and the roof begins.
} bay;

// Inside, from the eaves on the +Z side to the crown.
static vec2s arch(const bay *b, int step, float inset) {
    float angle = GLM_PI_2f * (float)step / ARCH_STEPS;
    return (vec2s){{((float)b->plan->width_m / 2 - inset) * cosf(angle),
                    b->eaves + ((float)b->plan->ceiling_m - b->eaves - inset) * sinf(angle)}};
}

static void run(bay *b, paint p, vec2s from, vec2s to) {
    part_sweep(&b->shape, p, -b->half_x, b->half_x, b->piece, (vec2s[]){from, to}, 2);
}

static void terraces(bay *b, uint64_t luck) {
    const paint plasters[] = {PAINT(0.8f, 0.76f, 0.68f, .pattern = PATTERN_FACADE),
                              PAINT(0.76f, 0.58f, 0.4f, .pattern = PATTERN_FACADE)};
    float lawn = (float)station_lawn_half_m(b->plan), depth = ((float)b->plan->width_m / 2 - lawn) / TERRACES,
          rise = b->eaves / TERRACES;
    for (int i = 0; i < TERRACES; i++) {
        float z = lawn + depth * (float)i, y = rise * (float)(i + 1);
        run(b, plasters[random_range(&luck, 0, 1) < 0.3], (vec2s){{z, y - rise}}, (vec2s){{z, y}});
        run(b, PAINT(0.13f, 0.27f, 0.05f, .pattern = PATTERN_LEAVES), (vec2s){{z, y}}, (vec2s){{z + depth, y}});
        float from = b->half_x * random_float(&luck, -1, -0.3), to = b->half_x * random_float(&luck, 0.1, 1);
        if (b->detail != BAY_FAR)
            part_beam(&b->shape, PAINT(0.08f, 0.22f, 0.04f, .pattern = PATTERN_LEAVES), VEC3(from, y - 0.5f, z - 0.4f),
                      VEC3(to, y + 0.7f, z + 0.8f), b->piece);
    }
}

static void roof(bay *b) {
    const paint cladding = PAINT(0.5f, 0.58f, 0.68f, .glow = 0.25f, .pattern = PATTERN_PANELS),
                frame = PAINT(0.7f, 0.74f, 0.8f, .glow = 0.15f);
    float rib = (float)b->plan->width_m / 200;
    for (int step = 0; step < ARCH_STEPS; step++) {
        vec2s from = arch(b, step, 0), to = arch(b, step + 1, 0), in_from = arch(b, step, 2 * rib),
              in_to = arch(b, step + 1, 2 * rib);
        if (step < GLASS_FROM) {
            run(b, cladding, from, to);
            run(b, PAINT_HULL, to, from);
        }
        b->shape.paint = frame;
        vec3s corners[8];
        for (int i = 0; i < 8; i++) {
            vec2s at = i & 2 ? (i & 4 ? from : to) : (i & 4 ? in_from : in_to);
            corners[i] = VEC3(b->half_x + (i & 1 ? rib : -rib) / 2, at.y, at.x);
        }
        if (b->detail != BAY_FAR)
            shape_block(&b->shape, corners);
        if (step >= GLASS_FROM && step % 2 == 0 && b->detail != BAY_FAR)
            part_beam(&b->shape, frame, VEC3(-b->half_x, from.y - rib / 2, from.x - rib / 2),
                      VEC3(b->half_x, from.y, from.x), 4 * b->piece);
    }
    vec2s lamp = arch(b, ARCH_STEPS - 1, 3 * rib);
    part_sweep(&b->shape, PAINT(1, 0.93f, 0.8f, .glow = 6), -b->half_x, b->half_x, 4 * b->piece,
               (vec2s[]){{{lamp.x + rib, lamp.y}}, {{lamp.x - rib, lamp.y}}}, 2);
}

shape model_valley_bay(const station_plan *plan, int design, bay_detail detail) {
    bay b = {shape_start(),
             plan,
             detail,
             (float)plan->bay_m / 2,
             part_piece_m(plan) * (detail == BAY_NEAR     ? 1
                                   : detail == BAY_MIDDLE ? 3
                                                          : 9),
             TERRACES * 3 * fmaxf(roundf((float)plan->width_m / 80), 1)};
    b.eaves = fminf(b.eaves, (float)plan->ceiling_m * 0.6f);
    float lawn = (float)station_lawn_half_m(plan);
    // Coarser ground would rise through the shadows that lie on it.
    part_sweep(&b.shape, PAINT_GROUND, -b.half_x, b.half_x, detail == BAY_FAR ? b.piece : part_piece_m(plan),
               (vec2s[]){{{-lawn - 1, 0}}, {{lawn + 1, 0}}}, 2);
    for (int side = -1; side <= 1; side += 2) {
        b.shape.place = glms_scale_make(VEC3(1, 1, (float)side));
        terraces(&b, (uint64_t)(2 * (int64_t)design + side + 1));
        roof(&b);
    }
    for (size_t i = 0; i < plan->designs[design].count && detail != BAY_FAR; i++)
        model_fixture(&b.shape, &plan->designs[design].fixtures[i], detail);
    return b.shape;
}

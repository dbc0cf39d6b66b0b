#include "scenes/tunnel/city.h"
#include "base/number.h"

// The road runs high above streets that are lost in mist.
#define STREET_M (-175.0f)
#define OVERPASS_HALF_SPAN_M 320.0f
#define TOWER_CHANCE 0.62
#define OVERPASS_CHANCE 0.045

static void add_block(city_plot *plot, block_kind kind, float luck, vec2s middle, vec2s half, float bottom, float top) {
    plot->blocks[plot->count++] = (city_block){VEC3(middle.x - half.x, bottom, middle.y - half.y),
                                               VEC3(middle.x + half.x, top, middle.y + half.y), kind, luck};
}

// Those further from the road are taller, so the skyline rises away from it.
static void add_tower(city_plot *plot, uint64_t *luck, float side) {
    float out = random_float(luck, 0, 1), tall = random_float(luck, 0, 1), look = random_float(luck, 0, 1),
          half_x = random_float(luck, 8, 20);
    vec2s half = {{half_x, random_float(luck, 8, 17)}};
    vec2s middle = {{side * (34 + half.x + 420 * out * out), random_float(luck, -20, 0)}};
    float top = -25 + (90 + 170 * out) * tall * tall + 25 * out;
    add_block(plot, BLOCK_TOWER, look, middle, half, STREET_M, top);
    if (tall > 0.5f) {
        float crown = top + random_float(luck, 10, 36);
        add_block(plot, BLOCK_TOWER, look, middle, glms_vec2_scale(half, 0.62f), top, crown);
        if (tall > 0.75f)
            add_block(plot, BLOCK_BEAM, look, middle, (vec2s){{0.6f, 0.6f}}, crown, crown + 28);
    }
    float trim = random_float(luck, 0, 1);
    if (trim < 0.2f)
        add_block(plot, BLOCK_SIGN, look, middle, glms_vec2_adds(half, 0.3f), top - 2.4f, top - 1.6f);
    else if (trim < 0.32f)
        add_block(plot, BLOCK_SIGN, look, (vec2s){{middle.x - side * half.x, middle.y + half.y}}, (vec2s){{0.5f, 0.5f}},
                  top - 70, top);
}

static void add_overpass(city_plot *plot, uint64_t *luck) {
    float deck = random_float(luck, 12, 24), look = random_float(luck, 0, 1), half_width = random_float(luck, 4, 8),
          pier_x = random_float(luck, 15, 24);
    vec2s middle = {{0, -10}};
    add_block(plot, BLOCK_BEAM, look, middle, (vec2s){{OVERPASS_HALF_SPAN_M, half_width}}, deck, deck + 2.6f);
    add_block(plot, BLOCK_SIGN, look, middle, (vec2s){{OVERPASS_HALF_SPAN_M, half_width + 0.1f}}, deck + 1.5f,
              deck + 2.1f);
    for (int pier = -2; pier < 2; pier++) {
        middle.x = (float)(2 * pier + 1) * pier_x * (pier == -2 || pier == 1 ? 2 : 1);
        add_block(plot, BLOCK_BEAM, look, middle, (vec2s){{1.4f, half_width * 0.6f}}, STREET_M, deck);
    }
}

void city_plan(const vast_segment *segment, city_plot *out) {
    uint64_t luck = segment->luck;
    out->count = 0;
    for (int side = -1; side <= 1; side += 2)
        if (random_float(&luck, 0, 1) < TOWER_CHANCE)
            add_tower(out, &luck, (float)side);
    if (random_float(&luck, 0, 1) < OVERPASS_CHANCE)
        add_overpass(out, &luck);
}

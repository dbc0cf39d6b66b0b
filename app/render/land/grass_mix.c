#include "render/land/grass_mix.h"
#include "base/number.h"

#include <vast/base.h>

// As in shaders/blade.glsl.
enum { GRASS, FLOWER, FERN, EAR };
enum { ON_SOIL = 63 };
enum { SAMPLES_A_CLUMP = 4 };

#define STEEPEST 0.7
#define BEACH_M 0.6
#define FERN_SPACING_M 1.7
#define FRONDS_A_FERN 16.0

void grass_mix_create(grass_mix *mixture, double highest_m, double per_m2) {
    mixture->highest_m = highest_m;
    mixture->per_m2 = per_m2;
    for (int j = 0; j < CLUMP_SIDE; j++)
        for (int i = 0; i < CLUMP_SIDE; i++)
            mixture->clumps[j][i] = (float)noise_at(1, (i + 0.5) / SAMPLES_A_CLUMP, (j + 0.5) / SAMPLES_A_CLUMP,
                                                    CLUMP_SIDE / SAMPLES_A_CLUMP)
                                        .value;
}

// From about −1 to 1, with one wave to a unit.
static double clump_at(const grass_mix *mixture, double x, double z) {
    double u = floor(x * SAMPLES_A_CLUMP), v = floor(z * SAMPLES_A_CLUMP), across = x * SAMPLES_A_CLUMP - u;
    uint64_t i = (uint64_t)(int64_t)u % CLUMP_SIDE, j = (uint64_t)(int64_t)v % CLUMP_SIDE, next = (i + 1) % CLUMP_SIDE;
    const float *near = mixture->clumps[j], *far = mixture->clumps[(j + 1) % CLUMP_SIDE];
    return mix(mix(near[i], near[next], across), mix(far[i], far[next], across), z * SAMPLES_A_CLUMP - v);
}

// A share in so many bits, rounded up or down by luck so that neighbours keep the mean.
static unsigned dithered(double share, unsigned bits, uint64_t *luck) {
    return (unsigned)(clamp(share, 0, 1) * ((1 << bits) - 1) + random_range(luck, 0, 0.999));
}

// There is no room for the last of 64 materials, whose grass has the soil's colour.
static uint16_t tag_of(unsigned kind, double height_m, double hue, const spot *at, uint64_t luck) {
    unsigned height = dithered(height_m, 4, &luck), shade = dithered(at->shade, 2, &luck);
    return (uint16_t)(kind | height << 2 | shade << 6 | dithered(hue, 2, &luck) << 8 |
                      (at->material < ON_SOIL ? at->material : ON_SOIL) << 10);
}

// Moves a point to the root of the fern whose square it is in, if that has one.
static bool join_fern(const grass_mix *mixture, double *x, double *z, const spot *at, uint16_t *tag) {
    const double square[2] = {floor(*x / FERN_SPACING_M), floor(*z / FERN_SPACING_M)};
    uint64_t luck = vast_hash(0, square, sizeof square);
    *x = (square[0] + random_range(&luck, 0, 1)) * FERN_SPACING_M;
    *z = (square[1] + random_range(&luck, 0, 1)) * FERN_SPACING_M;
    double thicket = clump_at(mixture, *z / 9, *x / 9), height_m = random_range(&luck, 0.5, 1);
    double hue = random_range(&luck, 0, 1);
    *tag = tag_of(FERN, height_m, hue, at, ~luck);
    return random_range(&luck, -0.7, 0.5) < thicket;
}

bool grass_mix_choose(const grass_mix *mixture, const spot *at, uint64_t luck, double *x, double *z, uint16_t *tag) {
    double margin_m = fmin(at->above_water_m - BEACH_M, (mixture->highest_m - at->height_m) / 100),
           chance = random_range(&luck, 0, 1);
    if (at->slope > STEEPEST * random_range(&luck, 0.8, 1) || margin_m < random_range(&luck, 0, 0.7))
        return false;
    if (chance < at->shade * FRONDS_A_FERN / (FERN_SPACING_M * FERN_SPACING_M * mixture->per_m2))
        return join_fern(mixture, x, z, at, tag);
    double tuft = clump_at(mixture, *x / 1.3, *z / 1.3), patch = clump_at(mixture, *x / 11, *z / 11);
    // Under the trees only tufts are left.
    if (random_range(&luck, 0, 1) < at->shade * (1 - 0.7 * smoothstep(0.1, 0.6, tuft + 0.6 * patch)))
        return false;
    double height_m = (0.55 + 0.3 * tuft + 0.25 * patch) * (1 - 0.3 * at->shade) * fmin(0.5 + margin_m / 2, 1);
    bool flowers = chance > 1 - (1.2 / mixture->per_m2) * (0.3 + 5 * smoothstep(0.1, -0.4, patch)) * (1 - at->shade);
    bool in_ear = !flowers && chance > 1 - 0.08 * smoothstep(-0.4, 0.4, tuft) * (1 - at->shade);
    *tag = flowers ? tag_of(FLOWER, height_m + 0.15, 0.5 + tuft, at, luck)
                   : tag_of(in_ear ? EAR : GRASS, height_m + 0.15 * in_ear, 0.55 + 0.7 * patch + 0.3 * tuft, at, luck);
    return true;
}

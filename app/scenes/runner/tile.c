// A tile of the valley: faceted ground, woods, farms, boats and balloons.
#include "base/error.h"
#include "base/number.h"
#include "base/vector.h"
#include "scenes/runner/models.h"
#include "scenes/runner/sites.h"
#include "scenes/runner/valley.h"

enum { FACETS = VALLEY_TILE_M / VALLEY_FACET_M, FIELD_M = 32, GORES = 12 };

#define SNOW_LINE_M 135

typedef struct plot {
    shape *parts;
    uint64_t seed, luck;
    double x, z; // Of the corner, in the valley.
} plot;

static vec3s blend(vec3s from, vec3s to, double share) {
    return glms_vec3_lerp(from, to, (float)share);
}

static vec3s field_colour(const plot *p, double x, double z) {
    static const vec3s crops[] = {{{0.16f, 0.3f, 0.04f}},  {{0.22f, 0.34f, 0.05f}}, {{0.56f, 0.42f, 0.09f}},
                                  {{0.13f, 0.26f, 0.05f}}, {{0.33f, 0.37f, 0.06f}}, {{0.19f, 0.32f, 0.04f}}};
    const int64_t field[] = {(int64_t)(x / FIELD_M), (int64_t)(z / FIELD_M)};
    return crops[vast_hash(p->seed, field, sizeof field) % COUNT_OF(crops)];
}

static vec3s ground_colour(plot *p, vec3s middle, float flatness) {
    double x = p->x + middle.x, z = p->z + middle.z, height = middle.y + random_float(&p->luck, -1, 1) * middle.y * 0.1;
    vec3s colour = blend(VEC3(0.17f, 0.3f, 0.045f), field_colour(p, x, z), smoothstep(2, 3, middle.y));
    if (valley_is_wooded(p->seed, x, z, height))
        colour = VEC3(0.08f, 0.18f, 0.04f);
    colour = blend(colour, VEC3(0.24f, 0.25f, 0.08f), smoothstep(45, TREE_LINE_M, height));
    colour = blend(colour, VEC3(0.27f, 0.22f, 0.2f), smoothstep(0.84, 0.72, flatness - height / 1200));
    colour = blend(colour, VEC3(0.85f, 0.87f, 0.92f), height > SNOW_LINE_M && flatness > 0.66f);
    return glms_vec3_scale(colour, random_float(&p->luck, 0.94, 1.06));
}

static void facet(plot *p, vec3s a, vec3s b, vec3s c) {
    vec3s normal = glms_vec3_crossn(glms_vec3_sub(b, a), glms_vec3_sub(c, a));
    vec3s middle = glms_vec3_divs(glms_vec3_add(a, glms_vec3_add(b, c)), 3);
    shape *s = &p->parts[fminf(fminf(a.y, b.y), c.y) < SHORE_M ? TILE_SHORE : TILE_DRY];
    s->paint = (paint){.colour = ground_colour(p, middle, normal.y), .pattern = RUNNER_GROUND};
    shape_face(s, (vec3s[]){a, b, c}, 3);
}

static void lay_ground(plot *p) {
    vec3s corners[FACETS + 1][FACETS + 1];
    for (int j = 0; j <= FACETS; j++)
        for (int i = 0; i <= FACETS; i++) {
            float x = (float)(i * VALLEY_FACET_M), z = (float)(j * VALLEY_FACET_M);
            corners[j][i] = VEC3(x, (float)valley_corner(p->seed, p->x + x, p->z + z), z);
        }
    for (int j = 0; j < FACETS; j++)
        for (int i = 0; i < FACETS; i++) {
            facet(p, corners[j][i], corners[j + 1][i], corners[j + 1][i + 1]);
            facet(p, corners[j][i], corners[j + 1][i + 1], corners[j][i + 1]);
        }
}

// The flat faces between two rings about +Y, each a radius and a height. A ring may be a point.
static void band(shape *s, vec2s low, vec2s high, int sides, int every) {
    for (int i = 0; i < sides; i += every) {
        float a = 2 * GLM_PIf * (float)i / (float)sides, b = 2 * GLM_PIf * (float)(i + 1) / (float)sides;
        const vec3s corners[] = {
            VEC3(low.x * sinf(a), low.y, low.x * cosf(a)), VEC3(low.x * sinf(b), low.y, low.x * cosf(b)),
            VEC3(high.x * sinf(b), high.y, high.x * cosf(b)), VEC3(high.x * sinf(a), high.y, high.x * cosf(a))};
        shape_face(s, corners + (low.x == 0), low.x == 0 || high.x == 0 ? 3 : 4);
    }
}

#define RING(radius, height) ((vec2s){{(radius), (height)}})

static void fir(shape *s, uint64_t *luck) {
    s->paint.colour = blend(VEC3(0.02f, 0.09f, 0.04f), VEC3(0.06f, 0.17f, 0.05f), random_float(luck, 0, 1));
    band(s, RING(3, 0), RING(0, 8), 5, 1);
    band(s, RING(2.1f, 4.6f), RING(0, 11), 5, 1);
}

static void broadleaf(shape *s, uint64_t *luck) {
    static const vec3s leaves[] = {{{0.13f, 0.28f, 0.03f}},
                                   {{0.22f, 0.33f, 0.03f}},
                                   {{0.1f, 0.23f, 0.04f}},
                                   {{0.65f, 0.36f, 0.03f}},
                                   {{0.58f, 0.16f, 0.025f}}};
    s->paint.colour = VEC3(0.12f, 0.07f, 0.04f);
    band(s, RING(0.5f, -1), RING(0, 6), 3, 1);
    s->paint.colour = leaves[(size_t)random_float(luck, 0, 1000) % COUNT_OF(leaves)];
    band(s, RING(0, 1.7f), RING(3, 3.4f), 6, 1);
    band(s, RING(3, 3.4f), RING(2.3f, 6.2f), 6, 1);
    band(s, RING(2.3f, 6.2f), RING(0, 7.6f), 6, 1);
}

// A box whose top is drawn in to `ridge` of its width.
static void gable(shape *s, vec3s low, vec3s high, float ridge) {
    vec3s corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] =
            VEC3((i & 1 ? high.x : low.x) * (i & 2 ? ridge : 1), i & 2 ? high.y : low.y, i & 4 ? high.z : low.z);
    shape_block(s, corners);
}

static void farmhouse(shape *s) {
    s->paint.colour = VEC3(0.85f, 0.78f, 0.66f);
    shape_box(s, VEC3(0, 1, 0), VEC3(6, 6, 9));
    shape_box(s, VEC3(1, 6, 2), VEC3(0.8f, 2.4f, 0.8f));
    s->paint.colour = VEC3(0.04f, 0.06f, 0.1f);
    for (int i = -1; i <= 1; i++)
        shape_box(s, VEC3(0, 2.3f, 2.6f * (float)i), VEC3(6.1f, 1.2f, 1));
    shape_box(s, VEC3(0, 2.3f, 0), VEC3(1.4f, 1.2f, 9.1f));
    s->paint.colour = VEC3(0.5f, 0.11f, 0.05f);
    gable(s, VEC3(-3.7f, 3.8f, -5), VEC3(3.7f, 6.8f, 5), 0.02f);
}

static void sailboat(shape *s) {
    s->paint.colour = VEC3(0.3f, 0.12f, 0.05f);
    shape_ellipsoid(s, VEC3(0, 0.1f, 0), VEC3(0.9f, 0.55f, 2.7f), 8);
    s->paint.colour = VEC3(0.95f, 0.92f, 0.85f);
    s->place = glms_scale(s->place, VEC3(0.12f, 1, 1));
    band(s, RING(2.2f, 1), RING(0, 6.5f), 4, 1);
}

static void balloon(shape *s, uint64_t *luck) {
    static const vec2s outline[] = {{{1, 3}},     {{4.6f, 8}},     {{7, 12.5f}}, {{7.2f, 15.5f}},
                                    {{5.8f, 19}}, {{3.2f, 21.2f}}, {{0, 22}}};
    s->paint.colour = VEC3(0.25f, 0.13f, 0.05f);
    shape_box(s, VEC3(0, 0.6f, 0), VEC3(1.6f, 1.2f, 1.6f));
    vec3s dye = random_float(luck, 0, 1) < 0.5f ? VEC3(0.9f, 0.3f, 0.02f) : VEC3(0.03f, 0.3f, 0.6f);
    for (int stripe = 0; stripe < 2; stripe++) {
        s->paint = (paint){.colour = stripe ? dye : VEC3(0.9f, 0.82f, 0.62f), .glow = 0.25f};
        s->place = glms_rotate_y(s->place, 2 * GLM_PIf / GORES);
        for (size_t i = 0; i + 1 < COUNT_OF(outline); i++)
            band(s, outline[i], outline[i + 1], GORES, 2);
    }
}

static void build(shape parts[TILE_PARTS], site *at) {
    shape *s = &parts[at->kind == SITE_BALLOON ? TILE_DRY : TILE_THINGS];
    s->place = glms_scale_uni(glms_rotate_y(glms_translate_make(vec3_from(at->place)), at->yaw), at->size);
    s->paint = (paint){0};
    if (at->kind == SITE_FARMHOUSE)
        farmhouse(s);
    else if (at->kind == SITE_SAILBOAT)
        sailboat(s);
    else
        (at->kind == SITE_FIR ? fir : at->kind == SITE_BROADLEAF ? broadleaf : balloon)(s, &at->luck);
}

void runner_model_tile(shape parts[TILE_PARTS], uint64_t seed, int column, int row) {
    plot p = {parts, seed, tile_luck(seed, column, row), column * VALLEY_TILE_M, row * VALLEY_TILE_M};
    lay_ground(&p);
    site sites[MOST_SITES];
    const size_t count = tile_sites(seed, column, row, sites);
    for (size_t i = 0; i < count; i++)
        build(parts, &sites[i]);
}

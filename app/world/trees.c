// Crowns are cards. Their normals follow the crown and not the card, and they darken inwards, so they shade as a mass.
#include "world/trees.h"
#include "base/number.h"

#include <string.h>

enum { LODS = 2, LOBES = 15 };

typedef struct tree {
    const char *word;
    bool conifer;
    float height_m, crown_radius_m, crown_base_m, trunk_radius_m;
    vec3s leaf, bark;
} tree;

static const tree trees[] = {
    {"spruce", true, 26, 4.6f, 2.5f, 0.36f, {{0.060f, 0.135f, 0.052f}}, {{0.085f, 0.058f, 0.040f}}},
    {"pine", true, 24, 4.4f, 6, 0.34f, {{0.085f, 0.160f, 0.050f}}, {{0.140f, 0.075f, 0.042f}}},
    {"fir", true, 28, 4.2f, 2, 0.36f, {{0.050f, 0.125f, 0.066f}}, {{0.085f, 0.070f, 0.058f}}},
    {"larch", true, 23, 4.2f, 3.5f, 0.3f, {{0.520f, 0.340f, 0.045f}}, {{0.100f, 0.062f, 0.040f}}},
    {"birch", false, 18, 3.9f, 4, 0.2f, {{0.520f, 0.450f, 0.060f}}, {{0.600f, 0.580f, 0.520f}}},
    {"maple", false, 17, 5.4f, 3.5f, 0.3f, {{0.580f, 0.170f, 0.030f}}, {{0.090f, 0.070f, 0.055f}}},
    {"", false, 20, 6.2f, 4.5f, 0.42f, {{0.150f, 0.270f, 0.045f}}, {{0.095f, 0.072f, 0.050f}}},
};

static const vec3s up = {{0, 1, 0}};

static float between(uint64_t *luck, double low, double high) {
    return (float)random_range(luck, low, high);
}
static vec3s toward(float heading) {
    return (vec3s){{cosf(heading), 0, sinf(heading)}};
}
static vec3s step(vec3s from, vec3s direction, float length) {
    return glms_vec3_muladds(direction, length, from);
}

static void add_limb(model *m, vec3s from, vec3s to, float from_radius, float to_radius, uint32_t sides, vec3s bark) {
    uint32_t first = (uint32_t)m->vertices.count;
    for (uint32_t i = 0; i < sides; i++) {
        vec3s out = toward(2 * GLM_PIf * (float)i / (float)sides);
        model_vertex(m, step(from, out, from_radius), out, 0, 0, glms_vec3_scale(bark, i % 2 ? 1 : 0.7f));
        model_vertex(m, step(to, out, to_radius), out, 0, 0, glms_vec3_scale(bark, 0.6f));
        uint32_t a = first + 2 * i, b = first + 2 * ((i + 1) % sides);
        model_triangle(m, a, a + 1, b);
        model_triangle(m, b, a + 1, b + 1);
    }
}

// A card folded along its stem like a roof, so that it shows from the side too.
static void add_bough(model *m, vec3s root, float heading, float length, float width, float droop, vec3s colour) {
    vec3s out = toward(heading), side = toward(heading + GLM_PI_2f),
          tip = step(step(root, out, length), up, -droop * length);
    uint32_t first = (uint32_t)m->vertices.count;
    for (int end = 0; end < 2; end++)
        for (int across = -1; across <= 1; across++) {
            float aside = (float)across;
            vec3s pos = step(step(end ? tip : root, side, aside * width / 2), up, -fabsf(aside) * width * 0.36f);
            vec3s normal = step(step(out, up, across ? 0.35f : 0.9f), side, aside * 0.45f);
            model_vertex(m, pos, normal, 0.5f + aside / 2, (float)end,
                         glms_vec3_scale(colour, (end ? 1.45f : 0.3f) * (across ? 0.85f : 1)));
        }
    for (uint32_t half = first; half < first + 2; half++) {
        model_triangle(m, half, half + 1, half + 3);
        model_triangle(m, half + 1, half + 4, half + 3);
    }
}

static void grow_conifer(model *m, const tree *t, uint32_t lod) {
    uint64_t luck = 3;
    model_begin_part(m, lod, 0);
    add_limb(m, (vec3s){{0, -1, 0}}, (vec3s){{0, t->height_m - 1, 0}}, t->trunk_radius_m, 0.03f, lod ? 3 : 7, t->bark);
    model_begin_part(m, lod, 1);
    int boughs = lod ? 56 : 170;
    for (int i = 0; i < boughs; i++) {
        // From the top down, which is nearest first from the air.
        float down = powf(((float)i + 0.3f) / (float)boughs, 1.15f),
              length = (0.45f + t->crown_radius_m * powf(down, 0.9f) * (1 - 0.25f * powf(down, 8))) *
                       between(&luck, 0.75, 1.12);
        vec3s root = {{0, t->height_m - 1 - (t->height_m - t->crown_base_m - 2.5f) * down, 0}};
        float heading = (float)i * 2.4f + between(&luck, -0.3, 0.3),
              droop = 0.2f + 0.35f * down + between(&luck, -0.12, 0.12) - 0.8f * powf(1 - down, 30);
        add_bough(m, root, heading, length, (0.55f + length * 0.55f) * (lod ? 1.7f : 1), droop,
                  glms_vec3_scale(t->leaf, between(&luck, 0.8, 1.15) * (1.15f - 0.45f * down)));
    }
}

static vec3s random_direction(uint64_t *luck) {
    float y = between(luck, -1, 1), heading = between(luck, 0, 2 * M_PI);
    return step(glms_vec3_scale(up, y), toward(heading), sqrtf(1 - y * y));
}

static void add_spray(model *m, const tree *t, vec3s lobe, float lobe_radius, float size, vec3s colour,
                      uint64_t *luck) {
    vec3s out = random_direction(luck), middle = step(lobe, out, lobe_radius * between(luck, 0.45, 0.9));
    vec3s facing = glms_vec3_normalize(step(out, random_direction(luck), 0.8f)),
          right = glms_vec3_normalize(glms_vec3_cross(facing, random_direction(luck))),
          ahead = glms_vec3_cross(facing, right);
    float half_height = (t->height_m - t->crown_base_m) / 2;
    uint32_t first = (uint32_t)m->vertices.count;
    for (int corner = 0; corner < 4; corner++) {
        float u = corner % 2 ? 1.f : 0, v = corner < 2 ? 0 : 1.f;
        vec3s pos = step(step(middle, right, (u - 0.5f) * size), ahead, (v - 0.5f) * size);
        vec3s in_crown = {{pos.x / t->crown_radius_m, (pos.y - t->crown_base_m - half_height) / half_height,
                           pos.z / t->crown_radius_m}};
        vec3s in_lobe = glms_vec3_normalize(glms_vec3_sub(pos, lobe));
        float light =
            (float)clamp(0.05 + 0.75 * glms_vec3_norm(in_crown) + 0.2 * in_crown.y + 0.2 * in_lobe.y, 0.2, 1.15);
        model_vertex(m, pos, step(step(in_crown, in_lobe, 0.8f), up, 0.35f), u, v, glms_vec3_scale(colour, light));
    }
    model_triangle(m, first, first + 1, first + 2);
    model_triangle(m, first + 1, first + 3, first + 2);
}

static void grow_broadleaf(model *m, const tree *t, uint32_t lod) {
    uint64_t luck = (uint64_t)t->height_m;
    float lobe_radius = t->crown_radius_m * 0.45f, span = t->height_m - t->crown_base_m - 2 * lobe_radius;
    vec3s lobes[LOBES];
    model_begin_part(m, lod, 0);
    add_limb(m, (vec3s){{0, -1, 0}}, (vec3s){{0, t->height_m * 0.8f, 0}}, t->trunk_radius_m, 0.06f, lod ? 3 : 7,
             t->bark);
    for (int i = 0; i < LOBES; i++) {
        float down = (float)i / (LOBES - 1), reach = (t->crown_radius_m - lobe_radius * 0.7f) *
                                                     sqrtf(down * (1.3f - down)) * between(&luck, 1.2, 1.75);
        lobes[i] =
            step((vec3s){{0, t->height_m - lobe_radius - span * down - 0.8f, 0}}, toward((float)i * 2.4f), reach);
        if (!lod && i > 3)
            add_limb(m, (vec3s){{0, lobes[i].y * 0.55f, 0}}, lobes[i], t->trunk_radius_m * 0.4f, 0.04f, 3, t->bark);
    }
    model_begin_part(m, lod, 1);
    for (int i = 0; i < LOBES; i++) {
        uint64_t lobe_luck = (uint64_t)i + 100;
        vec3s colour = glms_vec3_scale(t->leaf, between(&lobe_luck, 0.85, 1.15));
        colour.y *= between(&lobe_luck, 0.88, 1.15);
        for (int card = 0; card < (lod ? 7 : 18); card++)
            add_spray(m, t, lobes[i], lobe_radius * (lod ? 0.85f : 1), lobe_radius * (lod ? 1.9f : 1.3f), colour,
                      &lobe_luck);
    }
}

void tree_grow(model *m, const char *name) {
    const tree *t = trees;
    while (!strcasestr(name, t->word))
        t++;
    PUSH(m->textures, t->conifer ? leaves_paint_bough() : leaves_paint_spray());
    for (uint32_t lod = 0; lod < LODS; lod++)
        (t->conifer ? grow_conifer : grow_broadleaf)(m, t, lod);
}

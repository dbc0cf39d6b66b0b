// Crowns are cards. Their normals follow the crown and not the card, and they darken inwards, so they shade as a mass.
#include "model/trees.h"
#include "base/number.h"

#include <string.h>

enum { LODS = 2, LOBES = 15 };
enum { LEAVES = 1, BARK };

// Bark that is lighter than this is a birch's.
#define PAPERY 0.5f

typedef struct tree {
    const char *word;
    bool conifer;
    float height_m, crown_radius_m, crown_base_m, trunk_radius_m;
    vec3s leaf, bark;
} tree;

static const tree trees[TREE_KINDS] = {
    {"spruce", true, 26, 4.6f, 5, 0.36f, {{0.060f, 0.135f, 0.052f}}, {{0.200f, 0.125f, 0.080f}}},
    {"pine", true, 24, 4.4f, 8, 0.34f, {{0.085f, 0.160f, 0.050f}}, {{0.300f, 0.150f, 0.075f}}},
    {"fir", true, 28, 4.2f, 4, 0.36f, {{0.050f, 0.125f, 0.066f}}, {{0.190f, 0.155f, 0.120f}}},
    {"larch", true, 23, 4.2f, 5, 0.3f, {{0.520f, 0.340f, 0.045f}}, {{0.240f, 0.135f, 0.080f}}},
    {"birch", false, 18, 3.9f, 4, 0.2f, {{0.520f, 0.450f, 0.060f}}, {{0.600f, 0.580f, 0.520f}}},
    {"maple", false, 17, 5.4f, 3.5f, 0.3f, {{0.580f, 0.170f, 0.030f}}, {{0.190f, 0.150f, 0.110f}}},
    {"", false, 20, 6.2f, 4.5f, 0.42f, {{0.150f, 0.270f, 0.045f}}, {{0.190f, 0.140f, 0.090f}}},
};

static const vast_model_material bark_material = {.colour_variation = 0.3f}, leaf_material = {.colour_variation = 1};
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

typedef struct ring {
    vec3s centre;
    float radius;
    float ribs; // How far every other vertex stands out, as roots do.
} ring;

static void add_limb(model *m, const ring *rings, uint32_t count, uint32_t sides, vec3s bark) {
    const vec3s moss = {{0.07f, 0.12f, 0.025f}};
    vec3s axis = glms_vec3_sub(rings[count - 1].centre, rings[0].centre),
          right = glms_vec3_crossn(axis, (vec3s){{0.1f, 0, 1}}), ahead = glms_vec3_crossn(axis, right);
    uint32_t first = (uint32_t)m->vertices.count, row = sides + 1;
    for (uint32_t i = 0; i < count * row; i++) {
        const ring *r = &rings[i / row];
        float turns = (float)(i % row) / (float)sides, along_m = glms_vec3_distance(r->centre, rings[0].centre);
        vec3s flat = toward(2 * GLM_PIf * turns), out = step(glms_vec3_scale(right, flat.x), ahead, flat.z);
        model_vertex(m, step(r->centre, out, r->radius * (1 + (i % row % 2 ? r->ribs : 0))), step(out, up, r->ribs),
                     turns * (sides > 4 && bark.y < PAPERY ? 2 : 1), along_m / 1.9f,
                     glms_vec3_lerpc(bark, moss, r->ribs * (1.5f + flat.x)));
        if (i % row < sides && i / row + 1 < count) {
            model_triangle(m, first + i, first + i + 1, first + i + row);
            model_triangle(m, first + i + 1, first + i + row + 1, first + i + row);
        }
    }
}

// It flares into roots, and wanders by `bend_m`.
static void add_trunk(model *m, const tree *t, float height_m, float bend_m, uint32_t lod) {
    float r = t->trunk_radius_m;
    const ring rings[] = {{{{0, -1, 0}}, 1.7f * r, 0.6f},
                          {{{0, 0.1f, 0}}, 1.2f * r, 0.45f},
                          {{{0, 0.55f, 0}}, r, 0.14f},
                          {{{0, 1.8f, 0}}, 0.9f * r, 0},
                          {{{bend_m, 0.3f * height_m, bend_m / 2}}, 0.72f * r, 0},
                          {{{-bend_m / 2, 0.6f * height_m, 0}}, 0.45f * r, 0},
                          {{{0, height_m, 0}}, 0.03f, 0}};
    if (lod)
        add_limb(m, (ring[]){{rings[0].centre, 1.15f * r, 0.1f}, rings[4], rings[6]}, 3, 5, t->bark);
    else
        add_limb(m, rings, COUNT_OF(rings), 10, t->bark);
}

// It sets out level or steep, by `rise`, and bends on the way.
static void add_branch(model *m, const tree *t, vec3s from, vec3s to, float radius, float rise) {
    vec3s middle = step(glms_vec3_lerp(from, to, 0.5f), up, rise * glms_vec3_distance(from, to));
    add_limb(m, (ring[]){{from, radius, 0}, {middle, radius * 0.6f, 0}, {to, radius * 0.15f, 0}}, 3, 3,
             glms_vec3_minv(t->bark, (vec3s){{0.22f, 0.17f, 0.13f}}));
}

// A kite folded along its stem like a roof, so that it shows from the side too.
static void add_bough(model *m, vec3s root, float heading, float length, float width, float droop, vec3s colour) {
    static const vec2s outline[] = {{{0, 0}}, {{-1, BOUGH_WIDEST}}, {{0, 1}}, {{1, BOUGH_WIDEST}}};
    vec3s out = toward(heading), side = toward(heading + GLM_PI_2f);
    uint32_t first = (uint32_t)m->vertices.count;
    for (const vec2s *corner = outline; corner < outline + COUNT_OF(outline); corner++) {
        float aside = corner->x, along = corner->y, sag = droop * length * along + fabsf(aside) * width * 0.42f;
        vec3s pos = step(step(step(root, out, length * along), side, aside * width / 2), up, -sag);
        vec3s normal = step(step(out, up, aside != 0 ? 0.35f : 0.9f), side, aside * 0.45f);
        model_vertex(m, pos, normal, 0.5f + aside / 2, along, glms_vec3_scale(colour, 0.45f + 1.05f * along));
    }
    model_triangle(m, first, first + 1, first + 2);
    model_triangle(m, first, first + 2, first + 3);
}

static void grow_conifer(model *m, const tree *t, uint32_t lod) {
    uint64_t luck = 3, snag_luck = 4;
    model_begin_part_with(m, lod, BARK, bark_material);
    add_trunk(m, t, t->height_m - 1, 0.04f, lod);
    // The dead branches under the crown.
    for (int i = 0; i < (lod ? 0 : 9); i++) {
        vec3s from = {{0, 2.6f + (t->crown_base_m - 1) * (float)i / 9, 0}};
        add_branch(m, t, from, step(step(from, toward((float)i * 2.4f), between(&snag_luck, 0.7, 2.2)), up, -0.3f),
                   0.04f, 0.07f);
    }
    model_begin_part_with(m, lod, LEAVES, leaf_material);
    int boughs = lod ? 76 : 190;
    for (int i = 0; i < boughs; i++) {
        // From the top down, which is nearest first from the air.
        float down = powf(((float)i + 0.3f) / (float)boughs, 1.15f),
              length = (0.55f + t->crown_radius_m * powf(down, 0.9f) * (1 - 0.25f * powf(down, 8))) *
                       between(&luck, 0.75, 1.12);
        vec3s root = {{0, t->height_m - 1 - (t->height_m - t->crown_base_m - 2.5f) * down, 0}};
        float heading = (float)i * 2.4f + between(&luck, -0.3, 0.3),
              droop = 0.2f + 0.35f * down + between(&luck, -0.12, 0.12) - 0.8f * powf(1 - down, 30);
        add_bough(m, root, heading, length, (0.6f + length * 0.62f) * (lod ? 1.6f : 1), droop,
                  glms_vec3_scale(t->leaf, between(&luck, 0.8, 1.15) * (1.15f - 0.35f * down)));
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
            (float)clamp(0.05 + 0.75 * glms_vec3_norm(in_crown) + 0.2 * in_crown.y + 0.2 * in_lobe.y, 0.35, 1.15);
        model_vertex(m, pos, step(step(in_crown, in_lobe, 0.8f), up, 0.35f), u, v, glms_vec3_scale(colour, light));
    }
    model_triangle(m, first, first + 1, first + 2);
    model_triangle(m, first + 1, first + 3, first + 2);
}

static void grow_broadleaf(model *m, const tree *t, uint32_t lod) {
    uint64_t luck = (uint64_t)t->height_m;
    float lobe_radius = t->crown_radius_m * 0.45f, span = t->height_m - t->crown_base_m - 2 * lobe_radius;
    vec3s lobes[LOBES];
    model_begin_part_with(m, lod, BARK, bark_material);
    add_trunk(m, t, t->height_m * 0.8f, 0.22f, lod);
    for (int i = 0; i < LOBES; i++) {
        float down = (float)i / (LOBES - 1), reach = (t->crown_radius_m - lobe_radius * 0.7f) *
                                                     sqrtf(down * (1.3f - down)) * between(&luck, 1.2, 1.75);
        lobes[i] =
            step((vec3s){{0, t->height_m - lobe_radius - span * down - 0.8f, 0}}, toward((float)i * 2.4f), reach);
        if (!lod && i > 3)
            add_branch(m, t, (vec3s){{0, lobes[i].y * 0.55f, 0}}, lobes[i], t->trunk_radius_m * 0.42f, -0.12f);
    }
    model_begin_part_with(m, lod, LEAVES, leaf_material);
    for (int i = 0; i < LOBES; i++) {
        uint64_t lobe_luck = (uint64_t)i + 100;
        vec3s colour = glms_vec3_scale(t->leaf, between(&lobe_luck, 0.85, 1.15));
        colour.y *= between(&lobe_luck, 0.88, 1.15);
        for (int card = 0; card < (lod ? 7 : 18); card++)
            add_spray(m, t, lobes[i], lobe_radius * (lod ? 0.85f : 1), lobe_radius * (lod ? 1.9f : 1.3f), colour,
                      &lobe_luck);
    }
}

size_t tree_kind(const char *name) {
    size_t kind = 0;
    while (!strcasestr(name, trees[kind].word))
        kind++;
    return kind;
}

void tree_grow(model *m, const char *name) {
    const tree *t = &trees[tree_kind(name)];
    PUSH(m->textures, t->conifer ? leaves_paint_bough() : leaves_paint_spray());
    PUSH(m->textures, leaves_paint_bark(t->bark.y > PAPERY));
    for (uint32_t lod = 0; lod < LODS; lod++)
        (t->conifer ? grow_conifer : grow_broadleaf)(m, t, lod);
}

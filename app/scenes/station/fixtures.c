// Furniture, plants and houses. Each is modelled about the middle of its base, with its front towards +Z.
#include "base/number.h"
#include "scenes/station/models.h"

static paint one_of(uint64_t *luck, const paint *paints, size_t count) {
    return paints[(size_t)random_range(luck, 0, (double)count) % count];
}

static paint upholstery(uint64_t *luck) {
    const paint cloths[] = {MATT(0.75f, 0.17f, 0.03f), MATT(0.03f, 0.27f, 0.33f), MATT(0.7f, 0.42f, 0.05f)};
    return one_of(luck, cloths, COUNT_OF(cloths));
}

static void bench(shape *s, vec3s h, uint64_t luck) {
    paint cloth = upholstery(&luck);
    part_box(s, PAINT_WOOD, VEC3(-h.x, h.y - 0.15f, -h.z), VEC3(h.x, h.y - 0.09f, h.z));
    for (int i = 0; i < 3; i++) {
        float from = h.x * ((float)i * 2 / 3 - 1) + 0.015f, to = from + h.x * 2 / 3 - 0.03f;
        part_box(s, cloth, VEC3(from, h.y - 0.09f, 0.02f - h.z), VEC3(to, h.y, h.z - 0.01f));
        part_box(s, cloth, VEC3(from, h.y + 0.03f, 0.01f - h.z), VEC3(to, h.y + 0.3f, 0.09f - h.z));
    }
    for (int end = -1; end <= 1; end += 2)
        part_box(s, PAINT_DARK, VEC3((float)end * h.x * 0.8f, 0, -h.z),
                 VEC3((float)end * h.x * 0.86f, h.y - 0.15f, h.z - 0.05f));
}

static void console(shape *s, vec3s h, uint64_t luck) {
    part_box(s, PAINT_DARK, VEC3(0.05f - h.x, 0, -h.z), VEC3(h.x - 0.05f, h.y - 0.12f, h.z - 0.12f));
    part_box(s, PAINT_WHITE, VEC3(-h.x, h.y - 0.12f, -h.z), VEC3(h.x, h.y - 0.04f, h.z));
    part_box(s, PAINT_SIGNAL, VEC3(0.1f - h.x, h.y - 0.15f, h.z - 0.12f), VEC3(h.x - 0.1f, h.y - 0.135f, h.z - 0.1f));
    mat4s place = s->place;
    for (int i = -1; i <= 1; i++) {
        const paint screens[] = {PAINT(0.1f, 0.75f, 1, .pattern = PATTERN_SCREEN),
                                 PAINT(1, 0.5f, 0.1f, .pattern = PATTERN_SCREEN),
                                 PAINT(0.2f, 1, 0.55f, .pattern = PATTERN_SCREEN)};
        float half = h.x * 0.28f;
        s->place = glms_rotate_x(glms_translate(place, VEC3((float)i * h.x * 0.63f, h.y - 0.04f, 0.2f - h.z)), -0.45f);
        part_box(s, PAINT_DARK, VEC3(-half, 0, -0.03f), VEC3(half, 0.36f, 0));
        part_box(s, one_of(&luck, screens, COUNT_OF(screens)), VEC3(0.02f - half, 0.04f, 0),
                 VEC3(half - 0.02f, 0.34f, 0.004f));
    }
    s->place = place;
}

static void lockers(shape *s, vec3s h, uint64_t luck) {
    part_box(s, PAINT_DARK, VEC3(-h.x, 0, -h.z), VEC3(h.x, h.y - 0.03f, h.z - 0.02f));
    part_box(s, PAINT_WOOD, VEC3(-h.x, h.y - 0.03f, -h.z), VEC3(h.x, h.y, h.z));
    for (int i = 0; i < 4; i++) {
        float from = h.x * ((float)i / 2 - 1) + 0.01f, to = from + h.x / 2 - 0.02f;
        part_box(s, i == 1 ? PAINT_ORANGE : PAINT_WHITE, VEC3(from, 0.08f, h.z - 0.02f), VEC3(to, h.y - 0.05f, h.z));
        part_box(s, PAINT_STEEL, VEC3(to - 0.07f, h.y - 0.3f, h.z), VEC3(to - 0.05f, h.y - 0.12f, h.z + 0.02f));
        s->paint = upholstery(&luck);
        shape_tube(s, VEC3(from + 0.2f, h.y, 0), 0.05f, VEC3(from + 0.2f, h.y + random_float(&luck, 0.08, 0.25), 0),
                   0.05f, 8);
    }
}

// An arching blade, seen from both sides.
static void frond(shape *s, vec3s root, float heading, float length, float lean) {
    vec3s out = VEC3(cosf(heading), 0, sinf(heading)), across = VEC3(-out.z * length / 9, 0, out.x * length / 9);
    vec3s middle = glms_vec3_muladds(out, length * lean * 0.4f, VEC3(root.x, root.y + length * 0.62f, root.z));
    vec3s tip = glms_vec3_muladds(out, length * lean, VEC3(root.x, root.y + length * (1.1f - 0.6f * lean), root.z));
    vec3s left = glms_vec3_add(middle, across), right = glms_vec3_sub(middle, across);
    const vec3s faces[][3] = {{root, left, right}, {root, right, left}, {tip, left, right}, {tip, right, left}};
    for (size_t i = 0; i < COUNT_OF(faces); i++)
        shape_face(s, faces[i], 3);
}

static void planter(shape *s, vec3s h, uint64_t luck) {
    part_box(s, PAINT_WHITE, VEC3(-h.x, 0, -h.z), VEC3(h.x, h.y, h.z));
    part_box(s, MATT(0.05f, 0.03f, 0.015f), VEC3(0.03f - h.x, h.y, 0.03f - h.z),
             VEC3(h.x - 0.03f, h.y + 0.005f, h.z - 0.03f));
    for (int plant = 0; plant < 5; plant++) {
        vec3s root = VEC3(h.x * 0.4f * (float)(plant - 2), h.y, random_float(&luck, -0.3, 0.3) * h.z);
        float height = random_float(&luck, 0.3, 0.62);
        for (int i = 0; i < 9; i++) {
            float shade = random_float(&luck, 0.6, 1.4);
            s->paint = PAINT(0.07f * shade, 0.27f * shade, 0.04f, .glow = 0.25f, .gloss = 0.3f);
            frond(s, root, 2.4f * (float)i + height * 20, height, 0.15f + 0.07f * (float)i);
        }
        s->paint = plant % 4 == 1 ? PAINT(0.9f, 0.6f, 0.05f, .glow = 0.2f) : PAINT(0.85f, 0.08f, 0.15f, .glow = 0.2f);
        for (int i = 0; i < 2 * (plant % 2); i++)
            shape_ellipsoid(s,
                            VEC3(root.x + 0.1f * (float)i, root.y + height * (0.9f - 0.2f * (float)i), root.z + 0.05f),
                            VEC3(0.04f, 0.03f, 0.04f), 5);
    }
}

static void table(shape *s, vec3s h, uint64_t luck) {
    s->paint = PAINT_WOOD;
    shape_tube(s, VEC3(0, h.y - 0.04f, 0), h.x, VEC3(0, h.y, 0), h.x, 20);
    s->paint = PAINT_WHITE;
    shape_tube(s, VEC3(0, 0, 0), 0.22f, VEC3(0, h.y - 0.04f, 0), 0.04f, 10);
    shape_tube(s, VEC3(0.2f, h.y, 0.1f), 0.035f, VEC3(0.2f, h.y + 0.09f, 0.1f), 0.045f, 8);
    s->paint = upholstery(&luck);
    for (int end = -1; end <= 1; end += 2)
        shape_tube(s, VEC3((float)end * 0.8f, 0, 0), 0.17f, VEC3((float)end * 0.8f, 0.44f, 0), 0.23f, 12);
}

static void tree(shape *s, vec3s h, uint64_t luck, bay_detail detail) {
    const paint crowns[] = {MATT(0.07f, 0.2f, 0.03f),  MATT(0.13f, 0.26f, 0.03f), MATT(0.04f, 0.15f, 0.04f),
                            MATT(0.18f, 0.28f, 0.04f), MATT(0.08f, 0.22f, 0.05f), MATT(0.7f, 0.33f, 0.4f)};
    paint crown = one_of(&luck, crowns, COUNT_OF(crowns));
    crown.pattern = PATTERN_LEAVES;
    float spread = h.y * random_float(&luck, 0.26, 0.36);
    s->paint = crown;
    shape_ellipsoid(s, VEC3(0, h.y * 0.66f, 0), VEC3(spread * 0.9f, h.y * 0.33f, spread * 0.9f),
                    detail == BAY_NEAR ? 8 : 5);
    if (detail != BAY_NEAR)
        return;
    for (int i = 0; i < 9; i++) {
        float angle = 2.4f * (float)i, out = spread * (0.85f - 0.05f * (float)i),
              radius = spread * random_float(&luck, 0.35, 0.55);
        s->paint.colour = glms_vec3_scale(crown.colour, random_float(&luck, 0.75, 1.3));
        shape_ellipsoid(s, VEC3(out * cosf(angle), h.y * (0.48f + 0.05f * (float)i), out * sinf(angle)),
                        VEC3(radius, radius * 0.8f, radius), 6);
    }
    s->paint = MATT(0.13f, 0.08f, 0.045f);
    shape_tube(s, VEC3(0, 0, 0), h.x, VEC3(0, h.y * 0.55f, 0), h.x / 2, 6);
}

static void lamp_post(shape *s, vec3s h) {
    part_rod(s, PAINT_DARK, VEC3(0, 0, 0), VEC3(0, h.y, 0), h.x * 0.7f);
    part_box(s, PAINT_DARK, VEC3(-0.07f, h.y, -0.05f), VEC3(0.07f, h.y + 0.05f, 0.8f));
    part_box(s, PAINT_LAMP, VEC3(-0.06f, h.y - 0.03f, 0.3f), VEC3(0.06f, h.y, 0.78f));
}

static void house(shape *s, vec3s h, uint64_t luck, bay_detail detail) {
    const paint plasters[] = {MATT(0.8f, 0.77f, 0.7f), MATT(0.75f, 0.5f, 0.28f), MATT(0.62f, 0.27f, 0.17f),
                              MATT(0.55f, 0.65f, 0.7f)};
    paint walls = one_of(&luck, plasters, COUNT_OF(plasters));
    walls.pattern = PATTERN_FACADE;
    part_box(s, walls, VEC3(-h.x, 0, -h.z), VEC3(h.x, h.y, h.z));
    part_box(s, PAINT_WHITE, VEC3(-h.x - 0.4f, h.y, -h.z - 0.4f), VEC3(h.x + 0.4f, h.y + 0.25f, h.z + 0.9f));
    part_box(s, PAINT(0.12f, 0.26f, 0.05f, .pattern = PATTERN_LEAVES), VEC3(-h.x, h.y + 0.25f, -h.z),
             VEC3(h.x * 0.4f, h.y + 0.8f, h.z));
    if (detail != BAY_NEAR)
        return;
    part_box(s, PAINT_WOOD, VEC3(-0.6f, 0, h.z), VEC3(0.6f, 2.3f, h.z + 0.06f));
    part_box(s, upholstery(&luck), VEC3(-h.x * 0.7f, 2.55f, h.z), VEC3(h.x * 0.7f, 2.7f, h.z + 1.5f));
}

void model_fixture(shape *s, const fixture *f, bay_detail detail) {
    bool large = f->kind == FIXTURE_TREE || f->kind == FIXTURE_HOUSE;
    if (!large && detail != BAY_NEAR)
        return;
    // Half its length and depth, and its whole height.
    vec3s h = glms_vec3_mul(dvec_narrow(f->box.size), VEC3(0.5f, 1, 0.5f)), base = dvec_narrow(f->box.base);
    s->place = glms_mat4_identity();
    if (f->kind == FIXTURE_TREE)
        part_shadow(s, VEC3(base.x + h.y * 0.15f, 0.02f, base.z - h.y * 0.25f), h.y * 0.48f, h.y * 0.52f, 0.4f);
    else if (f->kind != FIXTURE_LAMP)
        part_shadow(s, VEC3(base.x, large ? 0.02f : 0.012f, base.z), h.x * 1.35f + 0.15f, h.z * 1.6f + 0.08f, 0.35f);
    s->place = glms_rotate_y(glms_translate_make(base), base.z > 0 ? GLM_PIf : 0);
    switch (f->kind) {
    case FIXTURE_BENCH:
        bench(s, h, f->luck);
        break;
    case FIXTURE_CONSOLE:
        console(s, h, f->luck);
        break;
    case FIXTURE_PLANTER:
        planter(s, h, f->luck);
        break;
    case FIXTURE_LOCKERS:
        lockers(s, h, f->luck);
        break;
    case FIXTURE_TABLE:
        table(s, h, f->luck);
        break;
    case FIXTURE_TREE:
        tree(s, h, f->luck, detail);
        break;
    case FIXTURE_LAMP:
        lamp_post(s, h);
        break;
    case FIXTURE_HOUSE:
        house(s, h, f->luck, detail);
        break;
    }
    s->place = glms_mat4_identity();
}

shape model_crate(void) {
    shape s = shape_start();
    part_box(&s, PAINT(0.8f, 0.5f, 0.06f, .gloss = 0.3f), VEC3(-0.47f, -0.47f, -0.47f), VEC3(0.47f, 0.47f, 0.47f));
    part_box(&s, PAINT_WHITE, VEC3(-0.475f, 0.05f, -0.2f), VEC3(0.475f, 0.25f, 0.2f));
    s.paint = PAINT_DARK;
    for (int edge = 0; edge < 12; edge++) {
        vec3s centre = {0}, size = VEC3(0.1f, 0.1f, 0.1f);
        size.raw[edge / 4] = 1;
        centre.raw[(edge / 4 + 1) % 3] = edge & 1 ? 0.45f : -0.45f;
        centre.raw[(edge / 4 + 2) % 3] = edge & 2 ? 0.45f : -0.45f;
        shape_box(&s, centre, size);
    }
    return s;
}

shape model_ball(void) {
    shape s = shape_start();
    s.paint = PAINT(0.9f, 0.13f, 0.03f, .glow = 0.15f, .gloss = 0.6f);
    shape_ellipsoid(&s, VEC3(0, 0, 0), VEC3(0.5f, 0.5f, 0.5f), 20);
    s.paint = PAINT_WHITE;
    shape_tube(&s, VEC3(0, -0.07f, 0), 0.503f, VEC3(0, 0.07f, 0), 0.503f, 20);
    return s;
}

// The hub, its spokes, the lift, and a ship that calls.
#include "scenes/galaxy/render/ship_model.h"
#include "scenes/station/models.h"

enum { HUB_SIDES = 64, SPOKES = 4 };
static const float HALF = (float)SHAFT_HALF_M, SKIN_M = 0.12f;

// From the axis, with zero straight down the shaft.
static vec3s round_hub(float radius, float angle, float z) {
    return VEC3(radius * sinf(angle), -radius * cosf(angle), z);
}

// Part of a drum. It faces the axis if `from_z` is the lesser.
static void band(shape *s, paint p, float radius, float from_angle, float to_angle, float from_z, float to_z,
                 int sides) {
    s->paint = p;
    for (int i = 0; i <= sides; i++) {
        float angle = glm_lerp(from_angle, to_angle, (float)i / (float)sides);
        vec3s normal = round_hub(from_z < to_z ? -1 : 1, angle, 0);
        uint32_t first = shape_point(s, round_hub(radius, angle, from_z), normal),
                 second = shape_point(s, round_hub(radius, angle, to_z), normal);
        if (i) {
            shape_triangle(s, first - 2, second - 2, second);
            shape_triangle(s, first - 2, second, first);
        }
    }
}

// Both ends are windows, so the stars turn about their middles.
static void hub_end(shape *s, float radius, float z) {
    s->paint = PAINT_DARK;
    const vec2s rim[] = {{{radius + SKIN_M, 0}},  {{radius + SKIN_M, 0.2f}}, {{radius + SKIN_M, 0.2f}},
                         {{radius * 0.9f, 0.2f}}, {{radius * 0.9f, 0.2f}},   {{radius * 0.9f, 0}},
                         {{radius * 0.9f, 0}},    {{radius + SKIN_M, 0}}};
    shape_lathe(s, VEC3(0, 0, z), VEC3(0, 0, z), rim, COUNT_OF(rim), HUB_SIDES);
    s->paint = PAINT_STEEL;
    const float inner = radius * 0.22f, half = radius * 0.006f;
    const vec2s hoop[] = {
        {{inner, -half}}, {{inner + half, 0}}, {{inner, half}}, {{inner - half, 0}}, {{inner, -half}}};
    shape_lathe(s, VEC3(0, 0, z), VEC3(0, 0, 1), hoop, COUNT_OF(hoop), HUB_SIDES);
    for (int i = 0; i < 6; i++) {
        float angle = 2 * GLM_PIf * ((float)i + 0.5f) / 6;
        part_rod(s, PAINT_STEEL, round_hub(inner, angle, z), round_hub(radius, angle, z), half);
    }
    band(s, PAINT_SIGNAL, radius * 0.895f, 0, 2 * GLM_PIf, z - 0.02f, z + 0.02f, HUB_SIDES);
}

// A rectangle in the plane y, which faces up.
static void plate(shape *s, paint p, float y, vec2s low, vec2s high) {
    s->paint = p;
    shape_face(
        s, (vec3s[]){VEC3(low.x, y, low.y), VEC3(low.x, y, high.y), VEC3(high.x, y, high.y), VEC3(high.x, y, low.y)},
        4);
}

// A hatch with a handle, or now and then a lamp or a tray of seedlings.
static void hub_fitting(shape *s, float x, float z, uint64_t *luck) {
    float kind = random_float(luck, 0, 1), shade = random_float(luck, 0.55, 0.8);
    plate(s,
          kind < 0.2f   ? PAINT_DARK
          : kind < 0.3f ? PAINT(0.03f, 0.3f, 0.4f, .gloss = 0.4f)
                        : PAINT(shade, shade, shade, .gloss = 0.4f),
          0, (vec2s){{-x, -z}}, (vec2s){{x, z}});
    if (kind < 0.08f)
        plate(s, PAINT(1, 0.85f, 0.6f, .glow = 2), 0.01f, (vec2s){{-0.75f * x, -0.2f * z}},
              (vec2s){{0.75f * x, 0.2f * z}});
    else if (kind < 0.2f)
        for (int row = -1; row <= 1; row++)
            part_box(s, PAINT(0.08f, 0.35f, 0.04f, .glow = 0.3f), VEC3(-0.85f * x, 0, ((float)row * 0.6f - 0.2f) * z),
                     VEC3(0.85f * x, 0.08f, ((float)row * 0.6f + 0.2f) * z));
    else
        plate(s, PAINT_DARK, 0.01f, (vec2s){{0.6f * x, -0.3f * z}}, (vec2s){{0.72f * x, 0.3f * z}});
}

// They are let into the floor, and are larger in a larger hub.
static void hub_stowage(shape *s, float radius, float angle, float length, float half_width) {
    float size = 0.4f * sqrtf(radius);
    int rows = (int)roundf(length / size), columns = (int)roundf(half_width / (0.65f * size));
    uint64_t luck = (uint64_t)(1000 * angle);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            s->place = glms_rotate_make(angle + 0.9f * length / radius * (((float)row + 0.5f) / (float)rows - 0.5f),
                                        VEC3(0, 0, 1));
            s->place = glms_translate(
                s->place, VEC3(0, 0.05f - radius, 0.92f * half_width * ((float)(2 * column + 1) / (float)columns - 1)));
            hub_fitting(s, 0.42f * length / (float)rows, 0.85f * half_width / (float)columns, &luck);
        }
    s->place = glms_mat4_identity();
}

static void hub_room(shape *s, float radius, float half_width) {
    const float whole = 2 * GLM_PIf, hole = asinf(HALF / radius);
    for (int i = 0; i < 12; i++) {
        float from = glm_lerp(hole, whole - hole, (float)i / 12),
              to = glm_lerp(hole, whole - hole, (float)(i + 1) / 12), seam = 0.04f / radius;
        band(s, i % 3 == 1 ? PAINT_ORANGE : MATT(0.07f, 0.085f, 0.12f), radius, from + seam, to - seam, -half_width,
             half_width, 4);
        band(s, PAINT_LAMP, radius, from - seam, from + seam, -half_width, half_width, 1);
        hub_stowage(s, radius, (from + to) / 2, (to - from) * radius, half_width);
    }
    band(s, PAINT_HULL, radius + SKIN_M, hole, whole - hole, half_width, -half_width, HUB_SIDES);
    for (int side = -1; side <= 1; side += 2) {
        float low = side < 0 ? -half_width : HALF, high = side < 0 ? -HALF : half_width;
        band(s, PAINT_WHITE, radius, -hole, hole, low, high, 4);
        band(s, PAINT_HULL, radius + SKIN_M, -hole, hole, high, low, 4);
        hub_end(s, radius, (float)side * half_width);
    }
}

// An open frame, so that a passenger sees out.
static void shaft(shape *s, const station_plan *plan) {
    float bottom = -(float)plan->ring.radius_m, top = -(float)plan->hub_radius_m, out = HALF + 0.06f;
    int storeys = (int)fminf((top - bottom) / 3, 100);
    for (int corner = 0; corner < 4; corner++) {
        s->place = glms_rotate_make(GLM_PI_2f * (float)corner, VEC3(0, 1, 0));
        part_rod(s, PAINT_STEEL, VEC3(out, bottom, out), VEC3(out, top, out), 0.04f);
        for (int i = 0; i < storeys; i++) {
            float y = glm_lerp(bottom + 3, top, (float)i / (float)storeys);
            part_box(s, PAINT_ORANGE, VEC3(out - 0.06f, y - 0.15f, out - 0.06f),
                     VEC3(out + 0.06f, y + 0.15f, out + 0.06f));
            part_rod(s, i % 2 ? PAINT_SIGNAL : PAINT_STEEL, VEC3(-out, y, out), VEC3(out, y, out),
                     i % 2 ? 0.008f : 0.025f);
        }
    }
    s->place = glms_mat4_identity();
}

shape model_hub(const station_plan *plan) {
    shape s = shape_start();
    float radius = (float)plan->hub_radius_m, reach = (float)(plan->ring.radius_m - plan->ceiling_m);
    hub_room(&s, radius, (float)plan->hub_width_m / 2);
    shaft(&s, plan);
    for (int i = 1; i < SPOKES; i++) {
        float angle = 2 * GLM_PIf * (float)i / SPOKES, thickness = fminf(radius, (float)plan->hub_width_m) * 0.22f;
        s.paint = PAINT_HULL;
        shape_tube(&s, round_hub(radius + SKIN_M, angle, 0), thickness, round_hub(reach - SKIN_M, angle, 0), thickness,
                   12);
    }
    return s;
}

shape model_lift(void) {
    shape s = shape_start();
    part_box(&s, PAINT(0.85f, 0.6f, 0.03f, .gloss = 0.3f), VEC3(-HALF, -0.3f, -HALF), VEC3(HALF, 0, HALF));
    part_box(&s, PAINT_DARK, VEC3(0.12f - HALF, 0, 0.12f - HALF), VEC3(HALF - 0.12f, 0.003f, HALF - 0.12f));
    s.paint = PAINT_SIGNAL;
    shape_lathe(&s, VEC3(0, 0.006f, 0), VEC3(0, 1, 0), (vec2s[]){{{0.5f, 0}}, {{0.47f, 0}}}, 2, 32);
    for (int side = -1; side <= 1; side += 2) {
        float z = (float)side * (HALF - 0.04f);
        part_rod(&s, PAINT_STEEL, VEC3(-HALF, 1, z), VEC3(HALF, 1, z), 0.022f);
        part_rod(&s, PAINT_STEEL, VEC3(0, 0, z), VEC3(0, 1, z), 0.022f);
    }
    return s;
}

shape model_ship(void) {
    shape s = ship_hull_shape();
    for (size_t i = 0; i < s.vertices.count; i++)
        s.vertices.items[i].paint.pattern = PATTERN_HULL;
    return s;
}

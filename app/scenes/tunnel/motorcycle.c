#include "scenes/tunnel/motorcycle.h"
#include "base/error.h"

#define WHEEL_RADIUS_M 0.32f
#define FRONT_AXLE VEC3(0, WHEEL_RADIUS_M, -0.76f)
#define REAR_AXLE VEC3(0, WHEEL_RADIUS_M, 0.68f)

enum { ROUND = 14, WHEEL_SIDES = 28, THIN = 8 };

static const paint lacquer = {{{0.42f, 0.012f, 0.008f}}, .gloss = 1};
static const paint pearl = {{{0.8f, 0.8f, 0.82f}}, .gloss = 1};
static const paint carbon = {{{0.018f, 0.018f, 0.022f}}, .gloss = 0.7f};
static const paint rubber = {{{0.028f, 0.028f, 0.03f}}, .gloss = 0.3f};
static const paint metal = {{{0.16f, 0.16f, 0.18f}}, .gloss = 0.9f};
static const paint gold = {{{0.7f, 0.42f, 0.08f}}, .gloss = 0.9f};
static const paint smoked = {{{0.005f, 0.008f, 0.014f}}, .gloss = 1};
static const paint leather = {{{0.028f, 0.03f, 0.04f}}, .gloss = 0.5f};
static const paint piping = {{{0.25f, 0.85f, 1}}, .glow = 2.5f};
static const paint head_glass = {{{0.85f, 0.93f, 1}}, .glow = 14};
static const paint brake_glass = {{{1, 0.006f, 0.004f}}, .glow = 7, .pattern = 1};

// A rounded cross-section of bodywork, at `z`.
typedef struct section {
    float z, bottom, top, half_width;
} section;

static vec3s section_point(section at, uint32_t side) {
    const float squareness = 0.72f;
    float angle = 2 * GLM_PIf * (float)side / ROUND, x = sinf(angle), y = -cosf(angle);
    x = copysignf(powf(fabsf(x), squareness), x);
    y = copysignf(powf(fabsf(y), squareness), y);
    // A little narrower below than above.
    return VEC3(x * at.half_width * (0.9f + 0.1f * y), glm_lerp(at.bottom, at.top, 0.5f + 0.5f * y), at.z);
}

// A smooth skin over sections that run from front to back, with flat ends.
static void loft(shape *s, paint finish, const section *sections, size_t count) {
    s->paint = finish;
    vec3s ends[2][ROUND];
    for (size_t i = 0; i < count; i++) {
        uint32_t ring = (uint32_t)s->vertices.count;
        for (uint32_t side = 0; side < ROUND; side++) {
            vec3s round =
                glms_vec3_sub(section_point(sections[i], side + 1), section_point(sections[i], side + ROUND - 1));
            vec3s back = glms_vec3_sub(section_point(sections[i + 1 < count ? i + 1 : i], side),
                                       section_point(sections[i ? i - 1 : 0], side));
            vec3s point = section_point(sections[i], side);
            ends[i > 0][i ? side : ROUND - 1 - side] = point;
            shape_point(s, point, glms_vec3_cross(round, back));
        }
        for (uint32_t side = 0; i && side < ROUND; side++) {
            uint32_t here = ring + side, next = ring + (side + 1) % ROUND;
            shape_triangle(s, here - ROUND, next - ROUND, next);
            shape_triangle(s, here - ROUND, next, here);
        }
    }
    shape_face(s, ends[0], ROUND);
    shape_face(s, ends[1], ROUND);
}
#define LOFT(s, finish, ...) loft(s, finish, (section[]){__VA_ARGS__}, COUNT_OF(((section[]){__VA_ARGS__})))

static void rod(shape *s, paint finish, vec3s from, vec3s to, float radius) {
    s->paint = finish;
    shape_tube(s, from, radius, to, radius, THIN);
}

static void blob(shape *s, paint finish, vec3s centre, vec3s radii) {
    s->paint = finish;
    shape_ellipsoid(s, centre, radii, ROUND);
}

static void limb(shape *s, vec3s from, float from_radius, vec3s to, float to_radius) {
    blob(s, leather, from, glms_vec3_fill(from_radius));
    shape_tube(s, from, from_radius, to, to_radius, ROUND);
}

// At this speed the spokes are a blur, so it has none.
static void add_wheel(shape *s, vec3s axle, float half_width) {
    const float rim = 0.215f, w = half_width;
    const vec2s tyre[] = {{{rim, -w * 0.8f}},    {{0.26f, -w}},       {{0.3f, -w * 0.68f}},
                          {{WHEEL_RADIUS_M, 0}}, {{0.3f, w * 0.68f}}, {{0.26f, w}},
                          {{rim, w * 0.8f}},     {{rim - 0.02f, 0}},  {{rim, -w * 0.8f}}};
    s->paint = rubber;
    shape_lathe(s, axle, GLMS_XUP, tyre, COUNT_OF(tyre), WHEEL_SIDES);
    for (int side = -1; side <= 1; side += 2) {
        vec3s out = VEC3((float)side * w * 0.85f, 0, 0), face = glms_vec3_add(axle, out);
        s->paint = piping;
        shape_torus(s, face, GLMS_XUP, rim, 0.009f, WHEEL_SIDES);
        s->paint = metal;
        shape_tube(s, glms_vec3_muladds(out, -0.25f, face), 0.125f, glms_vec3_muladds(out, -0.15f, face), 0.125f,
                   WHEEL_SIDES);
    }
    rod(s, carbon, VEC3(-w - 0.04f, axle.y, axle.z), VEC3(w + 0.04f, axle.y, axle.z), 0.04f);
}

static void add_body(shape *s) {
    // The nose and the fairing, the belly pan, the tank, the seat and the tail.
    LOFT(s, lacquer, {-1.02f, 0.78f, 0.82f, 0.03f}, {-0.92f, 0.72f, 0.91f, 0.15f}, {-0.72f, 0.68f, 0.99f, 0.24f},
         {-0.5f, 0.62f, 0.97f, 0.27f}, {-0.4f, 0.3f, 0.88f, 0.28f}, {-0.15f, 0.28f, 0.72f, 0.24f},
         {0.02f, 0.28f, 0.5f, 0.19f});
    LOFT(s, pearl, {-0.43f, 0.17f, 0.36f, 0.17f}, {-0.2f, 0.13f, 0.34f, 0.23f}, {0.15f, 0.13f, 0.28f, 0.19f},
         {0.34f, 0.16f, 0.2f, 0.1f});
    LOFT(s, lacquer, {-0.45f, 0.78f, 0.93f, 0.13f}, {-0.28f, 0.72f, 1.01f, 0.2f}, {-0.05f, 0.7f, 0.99f, 0.19f},
         {0.14f, 0.7f, 0.85f, 0.12f});
    LOFT(s, carbon, {-0.3f, 0.3f, 0.74f, 0.17f}, {0.18f, 0.28f, 0.8f, 0.16f}, {0.3f, 0.62f, 0.83f, 0.16f},
         {0.5f, 0.72f, 0.85f, 0.16f});
    LOFT(s, lacquer, {0.3f, 0.68f, 0.8f, 0.17f}, {0.48f, 0.72f, 0.92f, 0.2f}, {0.58f, 0.77f, 1, 0.19f},
         {0.8f, 0.86f, 1.02f, 0.15f}, {0.95f, 0.91f, 1.01f, 0.1f});
    LOFT(s, smoked, {-0.84f, 0.9f, 0.94f, 0.08f}, {-0.68f, 0.92f, 1.07f, 0.16f}, {-0.54f, 0.95f, 1.14f, 0.17f});
    LOFT(s, lacquer, {-0.98f, 0.57f, 0.59f, 0.04f}, {-0.8f, 0.58f, 0.675f, 0.085f}, {-0.58f, 0.54f, 0.62f, 0.08f});
    LOFT(s, brake_glass, {0.9f, 0.925f, 0.99f, 0.115f}, {0.97f, 0.935f, 0.985f, 0.1f});
    rod(s, gold, VEC3(0, 0.42f, 0.38f), VEC3(0, 0.74f, 0.27f), 0.04f);
}

static void add_frame_side(shape *s) {
    rod(s, gold, VEC3(0.1f, WHEEL_RADIUS_M, -0.76f), VEC3(0.1f, 0.95f, -0.48f), 0.026f);
    rod(s, metal, VEC3(0.15f, 0.42f, 0.14f), VEC3(0.135f, WHEEL_RADIUS_M, 0.7f), 0.04f);
    rod(s, carbon, VEC3(0.1f, 0.96f, -0.48f), VEC3(0.35f, 0.93f, -0.4f), 0.018f);
    rod(s, carbon, VEC3(0.2f, 0.95f, -0.68f), VEC3(0.34f, 1.05f, -0.64f), 0.01f);
    blob(s, lacquer, VEC3(0.37f, 1.06f, -0.64f), VEC3(0.07f, 0.036f, 0.035f));
    blob(s, head_glass, VEC3(0.09f, 0.82f, -0.925f), VEC3(0.06f, 0.028f, 0.05f));
    // The exhaust, and the dark of its mouth.
    rod(s, metal, VEC3(0.14f, 0.22f, 0.15f), VEC3(0.2f, 0.42f, 0.5f), 0.028f);
    shape_tube(s, VEC3(0.2f, 0.41f, 0.48f), 0.045f, VEC3(0.22f, 0.6f, 0.88f), 0.062f, ROUND);
    rod(s, rubber, VEC3(0.2198f, 0.598f, 0.876f), VEC3(0.2202f, 0.602f, 0.884f), 0.044f);
    rod(s, piping, VEC3(0.245f, 0.8f, -0.72f), VEC3(0.272f, 0.66f, -0.4f), 0.008f);
    rod(s, brake_glass, VEC3(0.1f, 0.96f, 0.95f), VEC3(0.188f, 0.9f, 0.62f), 0.008f);
}

static void add_rider_side(shape *s) {
    const vec3s hip = VEC3(0.12f, 0.95f, 0.3f), knee = VEC3(0.29f, 0.77f, -0.08f), ankle = VEC3(0.25f, 0.47f, 0.25f);
    const vec3s shoulder = VEC3(0.19f, 1.25f, -0.15f), elbow = VEC3(0.36f, 1.04f, -0.16f),
                wrist = VEC3(0.31f, 0.96f, -0.38f);
    limb(s, hip, 0.11f, knee, 0.072f);
    limb(s, knee, 0.072f, ankle, 0.05f);
    limb(s, shoulder, 0.075f, elbow, 0.052f);
    limb(s, elbow, 0.052f, wrist, 0.04f);
    blob(s, pearl, VEC3(0.255f, 0.41f, 0.2f), VEC3(0.052f, 0.075f, 0.13f));
    blob(s, pearl, VEC3(0.31f, 0.95f, -0.41f), VEC3(0.05f, 0.042f, 0.058f));
    blob(s, pearl, VEC3(0.205f, 1.275f, -0.15f), VEC3(0.072f, 0.06f, 0.085f));
    blob(s, lacquer, VEC3(0.33f, 0.76f, -0.07f), VEC3(0.045f, 0.06f, 0.07f));
    const vec3s seam[] = {VEC3(0.04f, 1.09f, 0.36f), VEC3(0.07f, 1.195f, 0.22f), VEC3(0.12f, 1.294f, 0.04f),
                          VEC3(0.15f, 1.325f, -0.12f)};
    for (size_t i = 1; i < COUNT_OF(seam); i++)
        rod(s, piping, seam[i - 1], seam[i], 0.009f);
}

static void add_rider(shape *s) {
    LOFT(s, leather, {-0.27f, 1.15f, 1.27f, 0.12f}, {-0.15f, 1.06f, 1.35f, 0.22f}, {0.04f, 1, 1.31f, 0.205f},
         {0.22f, 0.87f, 1.2f, 0.175f}, {0.36f, 0.84f, 1.09f, 0.185f}, {0.45f, 0.87f, 0.98f, 0.13f});
    blob(s, lacquer, VEC3(0, 1.31f, -0.05f), VEC3(0.075f, 0.07f, 0.15f));
    blob(s, pearl, VEC3(0, 1.41f, -0.34f), VEC3(0.125f, 0.135f, 0.155f));
    blob(s, smoked, VEC3(0, 1.41f, -0.39f), VEC3(0.119f, 0.07f, 0.12f));
    blob(s, lacquer, VEC3(0, 1.42f, -0.325f), VEC3(0.045f, 0.132f, 0.152f));
}

shape motorcycle_build(void) {
    shape s = shape_start();
    add_rider(&s);
    add_body(&s);
    add_wheel(&s, FRONT_AXLE, 0.065f);
    add_wheel(&s, REAR_AXLE, 0.105f);
    for (int side = -1; side <= 1; side += 2) {
        s.place = glms_scale_make(VEC3((float)side, 1, 1));
        add_frame_side(&s);
        add_rider_side(&s);
    }
    return s;
}

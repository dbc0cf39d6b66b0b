#include "scenes/galaxy/render/ship_model.h"
#include "base/error.h"
#include "base/number.h"

enum { PLAIN, PLATED, FOIL, CELLS }; // As in hull.glsl.
#define HATCH_Y (-0.007f)
#define DECK_Y (-0.03f)
#define BOLT_PITCH 0.06f

static const paint white = {{{0.46f, 0.47f, 0.49f}}, 0, 0.35f, PLATED},
                   grey = {{{0.17f, 0.18f, 0.2f}}, 0, 0.4f, PLATED},
                   orange = {{{0.72f, 0.15f, 0.02f}}, 0, 0.4f, PLATED},
                   dark = {{{0.04f, 0.043f, 0.05f}}, 0, 0.5f, PLAIN}, gold = {{{0.65f, 0.38f, 0.07f}}, 0, 0.6f, FOIL},
                   glass = {{{0.01f, 0.025f, 0.05f}}, 0.5f, 0.9f, PLAIN},
                   solar = {{{0.06f, 0.07f, 0.11f}}, 0, 0.7f, CELLS},
                   steel = {{{0.42f, 0.42f, 0.44f}}, 0, 0.55f, PLAIN}, lid = {{{0.1f, 0.14f, 0.19f}}, 0, 0.3f, PLAIN},
                   plasma = {{{0.25f, 0.55f, 1}}, 5, 0, PLAIN}, window = {{{1, 0.75f, 0.4f}}, 2, 0, PLAIN};

static const vec3s aft = {{0, 0, 1}}, up = {{0, 1, 0}};

// A rectangle with its corners cut off.
typedef struct section {
    float z, half_width, top, bottom;
    const paint *paint; // From here to the next.
} section;

static vec3s section_corner(const section *s, int corner) {
    static const float across[] = {0.55f, -0.55f, -1, -1, -0.6f, 0.6f, 1, 1},
                       down[] = {0, 0, 0.33f, 0.68f, 1, 1, 0.68f, 0.33f};
    return VEC3(across[corner % 8] * s->half_width, glm_lerp(s->top, s->bottom, down[corner % 8]), s->z);
}

static void loft(shape *s, const section *sections, size_t count) {
    for (const section *a = sections, *b = a + 1; b < sections + count; a++, b++) {
        s->paint = *a->paint;
        for (int i = 0; i < 8; i++)
            shape_face(s,
                       (vec3s[]){section_corner(a, i), section_corner(a, i + 1), section_corner(b, i + 1),
                                 section_corner(b, i)},
                       4);
    }
}

static void add_body(shape *s) {
    static const section body[] = {
        {-19, 0.01f, -2.6f, -2.62f, &dark}, {-18.6f, 0.7f, -2.3f, -2.9f, &grey}, {-16.5f, 1.5f, -1.7f, -3.4f, &white},
        {-11, 2.6f, -0.7f, -4, &white},     {-6, 3.1f, DECK_Y, -4.3f, &orange},  {-4.6f, 3.1f, DECK_Y, -4.3f, &white},
        {3, 3.1f, DECK_Y, -4.3f, &dark},    {3.5f, 1.6f, -1, -3.4f, &grey},      {9, 1.6f, -1, -3.4f, &dark},
        {9.5f, 3, -0.2f, -4.1f, &white},    {15, 3, -0.2f, -4.1f, &orange},      {15.8f, 2.9f, -0.3f, -4, &grey},
        {18, 2.1f, -0.9f, -3.4f, &dark},    {18.1f, 0.01f, -2, -2.02f, &dark}};
    static const section canopy[] = {{-15.2f, 0.6f, -1.45f, -2, &glass},    {-12.6f, 1.35f, -0.2f, -1.8f, &grey},
                                     {-12.4f, 1.4f, -0.15f, -1.8f, &glass}, {-10.4f, 1.6f, 0.35f, -1.5f, &white},
                                     {-8, 1.5f, 0.45f, -1.2f, &white},      {-6.2f, 0.9f, -0.1f, -1, &white}};
    loft(s, body, COUNT_OF(body));
    loft(s, canopy, COUNT_OF(canopy));
    s->paint = dark;
    shape_box(s, VEC3(0, DECK_Y - 0.01f, 0.25f), VEC3(0.64f, 0.04f, 0.65f));
    s->paint = steel;
    shape_torus(s, VEC3(0, 0.03f, 0.25f), up, 0.11f, 0.011f, 28);
    shape_tube(s, VEC3(-0.11f, 0.03f, 0.25f), 0.008f, VEC3(0.11f, 0.03f, 0.25f), 0.008f, 10);
    shape_tube(s, VEC3(0, HATCH_Y, 0.25f), 0.025f, VEC3(0, 0.045f, 0.25f), 0.02f, 16);

    static const vec2s dish[] = {{{0, 0}},       {{0.8f, 0.14f}}, {{1.6f, 0.6f}},
                                 {{1.6f, 0.6f}}, {{0.8f, 0.22f}}, {{0, 0.1f}}};
    shape_tube(s, VEC3(0, -0.3f, 11.5f), 0.2f, VEC3(0, 1.7f, 11.5f), 0.12f, 8);
    shape_tube(s, VEC3(0, 1.7f, 11.5f), 0.06f, VEC3(-0.5f, 2.9f, 10.5f), 0.03f, 6);
    s->paint = (paint){white.colour, 0, 0.2f, PLAIN};
    shape_lathe(s, VEC3(0, 1.7f, 11.5f), VEC3(-0.5f, 1.2f, -1), dish, COUNT_OF(dish), 20);
}

// A slab from a root edge to a tip edge. Each runs aft by its chord.
static void add_wing(shape *s, vec3s root, float root_chord, vec3s tip, float tip_chord, vec3s thickness) {
    vec3s corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = glms_vec3_muladds(thickness, i & 2 ? 0.5f : -0.5f, i & 1 ? tip : root);
        corners[i].z += i & 4 ? (i & 1 ? tip_chord : root_chord) : 0;
    }
    shape_block(s, corners);
}

static void add_engine(shape *s) {
    static const vec2s intake[] = {{{0, 6.6f}}, {{0.5f, 7.5f}}, {{0.5f, 7.5f}}, {{1.1f, 7.5f}}, {{1.15f, 7}}},
                       lip[] = {{{1.15f, 7}}, {{1.4f, 7.3f}}, {{1.6f, 8.6f}}},
                       casing[] = {{{1.6f, 8.6f}}, {{1.7f, 10}}, {{1.7f, 15.5f}}, {{1.45f, 17.5f}}},
                       bell[] = {{{1.45f, 17.5f}}, {{0.85f, 18.2f}}, {{0.85f, 18.2f}}, {{1.3f, 19.4f}},
                                 {{1.5f, 21}},     {{1.5f, 21}},     {{1.15f, 19.6f}}},
                       fire[] = {{{1.15f, 19.6f}}, {{0, 19.6f}}};
    vec3s axis = VEC3(SHIP_NOZZLE.x, SHIP_NOZZLE.y, 0);
    s->paint = dark;
    shape_lathe(s, axis, aft, intake, COUNT_OF(intake), 20);
    shape_lathe(s, axis, aft, bell, COUNT_OF(bell), 20);
    shape_torus(s, VEC3(axis.x, axis.y, 13), aft, 1.7f, 0.14f, 20);
    s->paint = orange;
    shape_lathe(s, axis, aft, lip, COUNT_OF(lip), 20);
    s->paint = white;
    shape_lathe(s, axis, aft, casing, COUNT_OF(casing), 20);
    s->paint = plasma;
    shape_lathe(s, axis, aft, fire, COUNT_OF(fire), 20);
    shape_torus(s, VEC3(axis.x, axis.y, 17.7f), aft, 1.33f, 0.1f, 20);
}

// All that is on the right side, and is mirrored to the left.
static void add_side(shape *s) {
    add_engine(s);
    s->paint = white;
    add_wing(s, VEC3(2.9f, -2.3f, -4), 7, VEC3(5.8f, -2.6f, 1), 2.2f, VEC3(0, 0.35f, 0));
    add_wing(s, VEC3(1.5f, -0.4f, 12.5f), 4.5f, VEC3(2.9f, 3.2f, 16.3f), 2.2f, VEC3(-0.25f, 0.1f, 0));
    s->paint = orange;
    add_wing(s, VEC3(2.9f, 3.2f, 16.3f), 2.2f, VEC3(3.2f, 4, 17.2f), 1.6f, VEC3(-0.25f, 0.1f, 0));
    add_wing(s, VEC3(16, -2.1f, 13.2f), 4.2f, VEC3(16.7f, -2.1f, 14), 3.6f, VEC3(0, 0.25f, 0));
    s->paint = grey;
    add_wing(s, VEC3(2.8f, -2.1f, 9.6f), 6, VEC3(8, -2.1f, 10.6f), 5.2f, VEC3(0, 0.55f, 0));
    s->paint = solar;
    add_wing(s, VEC3(8, -2.1f, 10.6f), 5.2f, VEC3(16, -2.1f, 13.2f), 4.2f, VEC3(0, 0.12f, 0));
    for (int i = 0; i < 4; i++) {
        s->paint = gold;
        shape_ellipsoid(s, VEC3(1.75f, i & 1 ? -3.1f : -1.2f, i & 2 ? 7.6f : 4.9f), VEC3(1.15f, 1.05f, 1.35f), 14);
        s->paint = window;
        shape_box(s, VEC3(3.1f, -1.75f, -3.8f + 1.3f * (float)i), VEC3(0.06f, 0.3f, 0.7f));
    }
    s->paint = steel;
    shape_tube(s, VEC3(0.5f, -0.4f, 3), 0.11f, VEC3(0.5f, -0.5f, 9.6f), 0.11f, 8);
    shape_tube(s, VEC3(3, -2.15f, 3), 0.12f, VEC3(2.9f, -2.15f, 9.6f), 0.12f, 8);
    shape_tube(s, VEC3(5.8f, -2.6f, 3), 0.16f, VEC3(5.8f, -2.6f, -3), 0.04f, 8);
    s->paint = (paint){orange.colour, 0, 0.5f, PLAIN};
    shape_tube(s, VEC3(0.85f, 0.09f, -1.4f), 0.022f, VEC3(0.85f, 0.09f, 1.8f), 0.022f, 8);
    for (int i = 0; i < 5; i++) {
        float z = 0.75f * (float)i - 1.3f;
        shape_tube(s, VEC3(0.85f, DECK_Y, z), 0.018f, VEC3(0.85f, 0.09f, z), 0.018f, 8);
    }
    uint64_t luck = 5;
    for (int i = 0; i < 16; i++) {
        float z = i < 8 ? 0.9f * (float)i - 4.2f : 0.62f * (float)i + 5.2f, width = random_float(&luck, 0.2, 0.5);
        s->paint = i % 3 ? white : i % 2 ? grey : gold;
        shape_box(s, VEC3(1.35f, i < 8 ? DECK_Y : -0.2f, z), VEC3(width, random_float(&luck, 0.08, 0.34), 0.5f));
    }
}

shape ship_hull_shape(void) {
    shape s = shape_start();
    add_body(&s);
    add_side(&s);
    s.place = glms_scale_make(VEC3(-1, 1, 1));
    add_side(&s);
    return s;
}

// An M8 bolt with a socket in its head, on a washer. Lengths are millimetres from the top of the head.
shape ship_lid_shape(void) {
    shape s = shape_start();
    s.paint = lid;
    shape_box(&s, VEC3(0, HATCH_Y - 0.02f, 0.25f), VEC3(0.56f, 0.04f, 0.57f));
    return s;
}

static void add_bolt(shape *s, uint32_t sides) {
    static const vec2s washer[] = {{{8.5f, -7}},    {{8.5f, -5.9f}}, {{8.5f, -5.9f}},
                                   {{8.1f, -5.5f}}, {{8.1f, -5.5f}}, {{0, -5.5f}}},
                       crown[] = {{{6.45f, -0.7f}}, {{5.9f, 0}},     {{5.9f, 0}},     {{3, 0}},
                                  {{3, 0}},         {{2.6f, -0.3f}}, {{2.6f, -0.3f}}, {{2.3f, -0.65f}}};
    s->paint = (paint){{{0.5f, 0.3f, 0.1f}}, 0, 0.55f, PLAIN};
    shape_lathe(s, glms_vec3_zero(), up, washer, COUNT_OF(washer), sides);
    s->paint = steel;
    shape_lathe(s, glms_vec3_zero(), up, crown, COUNT_OF(crown), sides);
    vec3s low[6], high[6], socket[6];
    for (int i = 0; i < 6; i++) {
        float x = cosf((float)i * GLM_PIf / 3), z = -sinf((float)i * GLM_PIf / 3);
        low[i] = VEC3(7.5f * x, -5.5f, 7.5f * z);
        high[i] = VEC3(7.5f * x, -0.7f, 7.5f * z);
        socket[i] = VEC3(2.3f * x, -0.6f, 2.3f * z);
    }
    for (int i = 0; i < 6; i++)
        shape_face(s, (vec3s[]){low[i], low[(i + 1) % 6], high[(i + 1) % 6], high[i]}, 4);
    shape_face(s, high, 6);
    s->paint = dark;
    shape_face(s, socket, 6);
}

shape ship_bolts_shape(void) {
    shape s = shape_start();
    for (int row = 0; row < 2; row++)
        for (int i = -4; i <= 4; i++) {
            s.place = glms_translate_make(VEC3(BOLT_PITCH * (float)i, 0, 0.5f * (float)row));
            s.place = glms_scale_uni(glms_rotate_y(s.place, 0.3f + 0.77f * (float)(i + row)), 0.001f);
            add_bolt(&s, row == 0 && abs(i) < 2 ? 48 : 12);
        }
    return s;
}

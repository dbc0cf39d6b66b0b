#include "scenes/voyage/models.h"
#include "base/error.h"
#include "scenes/voyage/plan.h"

// A paint's `pattern`, as in shaders/hull.glsl and tube.glsl.
enum { PLAIN, SHELL, CAP, PANEL, BOOM };
enum { WALL = 1, END };
enum { SIDES = 96, RIBS = 8, SPOKES = 12, CAP_STEPS = 14, TUBE_SIDES = 16, RING_SIDES = 48, TRUSS_BAYS = 11 };

static const float radius = (float)DRUM_HULL_M, length = (float)DRUM_LENGTH_M, cap = (float)DRUM_CAP_M,
                   tube_y = (float)TUBE_Y_M, mouth = (float)TUBE_MOUTH_M, bore = (float)TUBE_RADIUS_M,
                   boom = (float)BOOM_RADIUS_M;
static const vec3s along = {{0, 0, 1}}, zero = {{0, 0, 0}};
static const paint pale = {{{0.5f, 0.49f, 0.46f}}, 0, 0.25f, PLAIN}, dark = {{{0.09f, 0.1f, 0.12f}}, 0, 0.4f, PLAIN},
                   rust = {{{0.55f, 0.16f, 0.04f}}, 0, 0.2f, PLAIN}, cyan = {{{0.2f, 0.75f, 1}}, 7, 0, PLAIN},
                   amber = {{{1, 0.55f, 0.2f}}, 6, 0, PLAIN};

// A ring of square section.
static void add_band(shape *s, vec3s base, float inner, float outer, float from, float to, uint32_t sides) {
    const vec2s a = {{inner, from}}, b = {{outer, from}}, c = {{outer, to}}, d = {{inner, to}},
                outline[] = {a, b, b, c, c, d, d, a};
    shape_lathe(s, base, along, outline, COUNT_OF(outline), sides);
}

// At z = 0, bulging towards +Z.
static void add_cap(shape *s) {
    vec2s outline[CAP_STEPS + 1];
    for (int i = 0; i <= CAP_STEPS; i++) {
        float angle = GLM_PI_2f * (float)i / CAP_STEPS;
        outline[i] = (vec2s){{fmaxf(radius * cosf(angle), 0), cap * sinf(angle)}};
    }
    s->paint = (paint){{{0.46f, 0.45f, 0.43f}}, 0, 0.25f, CAP};
    shape_lathe(s, zero, along, outline, COUNT_OF(outline), SIDES);
    mat4s place = s->place;
    s->paint = dark;
    for (int spoke = 0; spoke < SPOKES; spoke++) {
        s->place = glms_rotate_z(place, 2 * GLM_PIf * ((float)spoke + 0.5f) / SPOKES);
        for (int i = 0; i + 2 < CAP_STEPS; i++)
            shape_tube(s, VEC3(0, outline[i].x, outline[i].y), 60, VEC3(0, outline[i + 1].x, outline[i + 1].y), 60, 4);
    }
    s->place = place;
    s->paint = rust;
    add_band(s, zero, radius - 20, radius + 130, -160, 40, SIDES);
    s->paint = pale;
    add_band(s, zero, 0, 900, cap - 100, cap + 90, 48);
    add_band(s, zero, 0, 380, cap, cap + 620, 24);
    shape_tube(s, VEC3(0, 0, cap), 110, VEC3(0, 0, cap + 2300), 25, 12);
    shape_torus(s, VEC3(0, 0, cap + 900), along, 620, 70, 32);
    for (int i = 0; i < 3; i++) {
        vec3s out = VEC3(620 * sinf(GLM_PIf * (float)i / 3), 620 * cosf(GLM_PIf * (float)i / 3), 0),
              hub = VEC3(0, 0, cap + 900);
        shape_tube(s, glms_vec3_sub(hub, out), 22, glms_vec3_add(hub, out), 22, 6);
    }
    s->paint = cyan;
    add_band(s, zero, 780, 815, cap + 80, cap + 96, 48);
}

// Three mirrors open from the far end like petals.
static void add_petals(shape *s) {
    for (int i = 0; i < 3; i++) {
        s->place = glms_rotate_x(glms_translate(glms_rotate_z(glms_mat4_identity(), 2 * GLM_PIf * (float)i / 3),
                                                VEC3(0, radius + 100, -length)),
                                 -0.42f);
        s->paint = (paint){{{0.02f, 0.045f, 0.13f}}, 0, 0.2f, PANEL};
        shape_box(s, VEC3(0, 0, 6300), VEC3(3300, 20, 11400));
        s->paint = pale;
        for (int side = -1; side <= 1; side++)
            shape_box(s, VEC3(1650 * (float)side, 0, 6000), VEC3(70, 90, 12000));
    }
    s->place = glms_mat4_identity();
}

static void add_boom(shape *s) {
    const vec3s line = {{0, tube_y, 0}};
    s->paint = (paint){{{0.48f, 0.47f, 0.45f}}, 0, 0.3f, BOOM};
    const vec2s a = {{boom, 300}}, b = {{boom, mouth - 90}}, c = {{boom + 22, mouth - 40}}, d = {{boom + 22, mouth}},
                e = {{bore + 14, mouth}}, outline[] = {a, b, b, c, c, d, d, e};
    shape_lathe(s, line, along, outline, COUNT_OF(outline), 2 * TUBE_SIDES);
    s->paint = dark;
    add_band(s, line, bore, bore + 14, mouth - 1, mouth + 2, TUBE_SIDES);
    s->paint = cyan;
    add_band(s, line, bore + 2, bore + 3.2f, mouth, mouth + 3, TUBE_SIDES);
    s->paint = amber;
    add_band(s, line, boom + 15, boom + 16.5f, mouth, mouth + 1, 2 * TUBE_SIDES);
    for (int bay = 0; bay < TRUSS_BAYS; bay++) {
        float z = mouth - 170 - 150 * (float)bay;
        s->paint = bay % 3 ? dark : rust;
        add_band(s, line, boom, boom + 12, z - 9, z + 9, TUBE_SIDES);
    }
    // Stays hold it against its own weight.
    s->paint = pale;
    for (int side = -1; side <= 1; side++)
        for (int i = 0; i < 3; i++)
            shape_tube(s, VEC3(20 * (float)side, tube_y + 20, mouth - 170 - 450 * (float)i), 5,
                       VEC3(900 * (float)side, -1100 - 700 * (float)i, 1200), 11, 5);
}

shape drum_hull_shape(void) {
    shape s = shape_start();
    add_boom(&s);
    add_cap(&s);
    s.paint = (paint){{{0.46f, 0.45f, 0.43f}}, 0, 0.25f, SHELL};
    shape_lathe(&s, zero, along, (vec2s[]){{{radius, -length}}, {{radius, 0}}}, 2, SIDES);
    for (int rib = 1; rib < RIBS; rib++) {
        float z = -length * (float)rib / RIBS;
        s.paint = rib % 2 ? dark : pale;
        add_band(&s, zero, radius - 20, radius + (rib % 2 ? 50 : 110), z - 60, z + 60, SIDES);
    }
    add_petals(&s);
    s.place = glms_rotate_y(glms_translate_z(glms_mat4_identity(), -length), GLM_PIf);
    add_cap(&s);
    return s;
}

shape drum_segment_shape(tube_pattern pattern) {
    const float span = (float)TUBE_SEGMENT_M;
    shape s = shape_start();
    s.paint = dark;
    for (int side = -1; side <= 1; side += 2)
        shape_box(&s, VEC3(2.2f * (float)side, -6.3f, -span / 2), VEC3(0.7f, 0.7f, span));
    for (int i = 0; i < 2; i++) {
        float z = -span / 2 * (float)i;
        s.paint = pale;
        add_band(&s, zero, bore - 0.9f, bore, z - 1.6f, z, RING_SIDES);
        s.paint = pattern == TUBE_RINGS ? cyan : amber;
        if (pattern == TUBE_RINGS || (pattern == TUBE_GALLERY && i == 0))
            add_band(&s, zero, bore - 1.1f, bore - 0.85f, z - 1, z + 0.05f, RING_SIDES);
    }
    s.paint = (paint){{{0.9f, 0.95f, 1}}, 5, 0, PLAIN};
    for (int i = 0; pattern == TUBE_STRIPS && i < 4; i++) {
        s.place = glms_rotate_z(glms_mat4_identity(), GLM_PI_2f * ((float)i + 0.5f));
        shape_box(&s, VEC3(0, bore - 1.2f, -span / 2), VEC3(0.35f, 0.15f, span * 0.8f));
    }
    s.place = glms_mat4_identity();
    s.paint = (paint){{{0.3f, 0.31f, 0.33f}}, 0, 0.5f, WALL};
    shape_face(&s, (vec3s[]){{{-7, -6.6f, 0}}, {{7, -6.6f, 0}}, {{7, -6.6f, -span}}, {{-7, -6.6f, -span}}}, 4);
    shape_lathe(&s, zero, along, (vec2s[]){{{bore, 0}}, {{bore, -span}}}, 2, TUBE_SIDES);
    return s;
}

shape drum_end_shape(void) {
    shape s = shape_start();
    s.paint.pattern = END;
    shape_lathe(&s, zero, along, (vec2s[]){{{bore, 0}}, {{0, 0}}}, 2, TUBE_SIDES);
    return s;
}

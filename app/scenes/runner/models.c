// The plane.
#include "scenes/runner/models.h"
#include "base/error.h"

enum { SIDES = 16 };

static const paint red = {{{0.72f, 0.035f, 0.02f}}, 0, 0.6f, RUNNER_PLAIN},
                   cream = {{{0.9f, 0.82f, 0.66f}}, 0, 0.55f, RUNNER_PLAIN},
                   dark = {{{0.025f, 0.025f, 0.03f}}, 0, 0.3f, RUNNER_PLAIN},
                   glass = {{{0.02f, 0.08f, 0.14f}}, 0, 1, RUNNER_PLAIN};

// Turns the outline in stretches that meet at `cuts`, painted red and cream in turn.
static void banded(shape *s, vec3s axis, const vec2s *outline, const size_t *cuts, size_t cut_count) {
    for (size_t i = 0; i + 1 < cut_count; i++) {
        s->paint = i % 2 ? cream : red;
        shape_lathe(s, GLMS_VEC3_ZERO, axis, outline + cuts[i], cuts[i + 1] - cuts[i] + 1, SIDES);
    }
}

// An elliptical wing along +X of `root`, with two stripes near its tip.
static void wing(shape *s, mat4s root, float span, float chord) {
    static const vec2s outline[] = {{{0.5f, 0}},       {{0.49f, 0.25f}},  {{0.45f, 0.52f}},
                                    {{0.425f, 0.62f}}, {{0.41f, 0.67f}},  {{0.37f, 0.77f}},
                                    {{0.29f, 0.9f}},   {{0.17f, 0.975f}}, {{0, 1}}};
    s->place = glms_scale(root, VEC3(span, 0.14f * chord, chord));
    banded(s, VEC3(1, 0, 0), outline, (const size_t[]){0, 2, 3, 4, 5, 8}, 6);
}

static void one_side(shape *s, float side) {
    mat4s mirror = glms_scale_make(VEC3(side, 1, 1));
    wing(s, glms_rotate_z(glms_translate(mirror, VEC3(0, -0.28f, -0.55f)), 0.1f), 4.1f, 1.9f);
    wing(s, glms_translate(mirror, VEC3(0, 0.1f, 2.95f)), 1.5f, 0.95f);
    s->place = mirror;
    s->paint = cream;
    shape_tube(s, VEC3(0.7f, -0.3f, -1), 0.08f, VEC3(0.95f, -1.1f, -1.15f), 0.05f, 6);
    s->paint = red;
    shape_ellipsoid(s, VEC3(0.95f, -1.15f, -1.05f), VEC3(0.15f, 0.22f, 0.52f), 10);
    s->paint = dark;
    shape_ellipsoid(s, VEC3(0.95f, -1.28f, -1.15f), VEC3(0.08f, 0.24f, 0.24f), 10);
    s->paint = (paint){side > 0 ? VEC3(0.1f, 1, 0.3f) : VEC3(1, 0.08f, 0.05f), 8, 0, RUNNER_PLAIN};
    shape_ellipsoid(s, RUNNER_WING_TIP, VEC3(0.05f, 0.04f, 0.1f), 6);
}

void runner_model_plane(shape *s) {
    static const vec2s fuselage[] = {{{0, -2.6f}},    {{0.4f, -2.58f}}, {{0.53f, -2.4f}}, {{0.58f, -1.9f}},
                                     {{0.6f, -1.5f}}, {{0.59f, -0.6f}}, {{0.53f, 0.5f}},  {{0.43f, 1.4f}},
                                     {{0.38f, 1.8f}}, {{0.32f, 2.2f}},  {{0.15f, 3.2f}},  {{0, 3.55f}}};
    s->place = glms_scale_make(VEC3(0.92f, 1.08f, 1));
    banded(s, VEC3(0, 0, 1), fuselage, (const size_t[]){0, 4, 7, 8, 9, 11}, 6);
    wing(s, glms_rotate_y(glms_rotate_z(glms_translate_make(VEC3(0, 0, 2.85f)), GLM_PI_2f), -0.22f), 1.45f, 1.2f);
    one_side(s, -1);
    one_side(s, 1);
    s->place = GLMS_MAT4_IDENTITY;
    s->paint = glass;
    shape_ellipsoid(s, VEC3(0, 0.5f, -0.15f), VEC3(0.36f, 0.47f, 1), SIDES);
    s->paint = dark;
    shape_tube(s, VEC3(0.35f, -0.4f, -2), 0.07f, RUNNER_EXHAUST_PIPE, 0.08f, 6);
    shape_ellipsoid(s, VEC3(0, -0.3f, 3), VEC3(0.04f, 0.12f, 0.12f), 8);
}

void runner_model_propeller(shape *s) {
    s->paint = cream;
    shape_ellipsoid(s, VEC3(0, 0, -2.65f), VEC3(0.22f, 0.22f, 0.42f), 12);
    s->paint = dark;
    for (int blade = 0; blade < 3; blade++) {
        s->place = glms_rotate_make((float)blade * 2 * GLM_PIf / 3, VEC3(0, 0, 1));
        shape_ellipsoid(s, VEC3(0, 0.6f, -2.72f), VEC3(0.08f, 0.62f, 0.02f), 8);
    }
}

#include "scenes/tunnel/road_pieces.h"
#include "base/error.h"

#define BARRIER_M 0.95f
// Where the wall starts to slope in, and where that meets the ceiling.
#define SHOULDER_M 4.7f
#define HAUNCH_X_M 6.0f
#define SHELL_M 0.5f

enum { ARCH_STEPS = 10 };

static const paint concrete = {{{0.3f, 0.3f, 0.31f}}, .pattern = FINISH_CONCRETE};
static const paint steel = {{{0.09f, 0.095f, 0.11f}}, .pattern = FINISH_CONCRETE};
static const paint asphalt = {{{0.04f, 0.042f, 0.048f}}, .pattern = FINISH_ASPHALT};
static const paint bar_glass = {.pattern = FINISH_BAR};
static const paint neon = {.glow = 4, .pattern = FINISH_NEON};

// Part of a cross-section: the inner face runs from `a` to `b`, anticlockwise round the road seen from behind, and the
// outer from `outer_a` to `outer_b`.
typedef struct slab {
    vec2s a, b, outer_a, outer_b;
} slab;

static void extrude(shape *s, paint finish, slab part, float near_z, float far_z) {
    const vec2s section[] = {part.a, part.outer_a, part.b, part.outer_b};
    vec3s corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = VEC3(section[i % 4].x, section[i % 4].y, i < 4 ? far_z : near_z);
    s->paint = finish;
    shape_block(s, corners);
}

static slab upright(float inner_x, float outer_x, float bottom, float top) {
    return (slab){{{inner_x, bottom}}, {{inner_x, top}}, {{outer_x, bottom}}, {{outer_x, top}}};
}

// One side of the tunnel's outline, between two distances outside it: the wall, the haunch, then half the roof.
static slab outline_part(int part, float inner, float outer) {
    const vec2s points[] = {{{WALL_X_M, 0}}, {{WALL_X_M, SHOULDER_M}}, {{HAUNCH_X_M, CEILING_M}}, {{0, CEILING_M}}};
    const vec2s outwards[] = {{{1, 0}}, {{1, 0.45f}}, {{0.4f, 1}}, {{0, 1}}};
    return (slab){glms_vec2_muladds(outwards[part], inner, points[part]),
                  glms_vec2_muladds(outwards[part + 1], inner, points[part + 1]),
                  glms_vec2_muladds(outwards[part], outer, points[part]),
                  glms_vec2_muladds(outwards[part + 1], outer, points[part + 1])};
}

static vec2s arch_point(int step, float outside) {
    float angle = GLM_PI_2f * (float)step / ARCH_STEPS;
    return (vec2s){{(WALL_X_M + outside) * cosf(angle), (CEILING_M + 1.6f + outside) * sinf(angle)}};
}

static slab arch_part(int step, float inner, float outer) {
    return (slab){arch_point(step, inner), arch_point(step + 1, inner), arch_point(step, outer),
                  arch_point(step + 1, outer)};
}

static void add_side(shape *s, piece which) {
    switch (which) {
    case PIECE_ROAD:
        extrude(s, concrete, upright(ROAD_HALF_WIDTH_M, WALL_X_M + 0.1f, -1.5f, BARRIER_M), 0, -SEGMENT_M);
        extrude(s, neon,
                upright(ROAD_HALF_WIDTH_M - 0.05f, ROAD_HALF_WIDTH_M, STRIP_HEIGHT_M - 0.04f, STRIP_HEIGHT_M + 0.04f),
                0, -SEGMENT_M);
        break;
    case PIECE_WALLS:
        extrude(s, concrete, outline_part(0, 0, SHELL_M), 0, -SEGMENT_M);
        // Cable ducts.
        extrude(s, steel, upright(WALL_X_M - 0.22f, WALL_X_M, 3.55f, 3.75f), 0, -SEGMENT_M);
        extrude(s, steel, upright(WALL_X_M - 0.14f, WALL_X_M, 3.95f, 4.05f), 0, -SEGMENT_M);
        break;
    case PIECE_CEILING:
        extrude(s, concrete, outline_part(1, 0, SHELL_M), 0, -SEGMENT_M);
        extrude(s, concrete, outline_part(2, 0, SHELL_M), 0, -SEGMENT_M);
        break;
    case PIECE_SUPPORTS:
        for (int part = 0; part < 3; part++)
            extrude(s, concrete, outline_part(part, -0.42f, SHELL_M + 0.15f), 0.45f, -0.45f);
        extrude(s, neon, upright(WALL_X_M - 0.46f, WALL_X_M - 0.4f, 1.3f, 4.3f), 0.47f, 0.1f);
        break;
    case PIECE_ARCH:
        for (int step = 0; step < ARCH_STEPS; step++) {
            extrude(s, concrete, arch_part(step, 0.05f, 0.75f), 0.4f, -0.4f);
            extrude(s, neon, arch_part(step, -0.01f, 0.1f), 0.43f, 0.1f);
        }
        break;
    default:
        for (int part = 0; part < 3; part++) {
            extrude(s, steel, outline_part(part, -0.44f, 1.9f), 1.3f, -1.3f);
            extrude(s, neon, outline_part(part, -0.5f, -0.25f), 1.35f, 1.1f);
            extrude(s, neon, outline_part(part, -0.5f, -0.25f), -1.1f, -1.35f);
        }
    }
}

static void add_middle(shape *s, piece which) {
    const float half = ROAD_HALF_WIDTH_M;
    if (which == PIECE_ARCH)
        extrude(s, steel, upright(-0.05f, 0.05f, BAR_HEIGHT_M + 0.1f, CEILING_M + 1.6f), 0.1f, -0.1f);
    if (which != PIECE_ROAD)
        return;
    s->paint = asphalt;
    shape_face(s, (vec3s[]){VEC3(-half, 0, 0), VEC3(half, 0, 0), VEC3(half, 0, -SEGMENT_M), VEC3(-half, 0, -SEGMENT_M)},
               4);
    extrude(s, bar_glass, upright(-0.17f, 0.17f, BAR_HEIGHT_M - 0.08f, BAR_HEIGHT_M + 0.08f), 0, -SEGMENT_M);
}

shape piece_build(piece which) {
    shape s = shape_start();
    add_middle(&s, which);
    add_side(&s, which);
    s.place = glms_scale_make(VEC3(-1, 1, 1));
    add_side(&s, which);
    return s;
}

bool pattern_shows(road_pattern pattern, piece which) {
    static const bool shown[ROAD_PATTERN_COUNT][PIECE_COUNT] = {
        [ROAD_TUNNEL] = {[PIECE_SUPPORTS] = true, [PIECE_WALLS] = true, [PIECE_CEILING] = true},
        [ROAD_OPEN_SIDES] = {[PIECE_SUPPORTS] = true, [PIECE_CEILING] = true},
        [ROAD_OPEN_ROOF] = {[PIECE_SUPPORTS] = true, [PIECE_WALLS] = true},
        [ROAD_ARCHES] = {[PIECE_ARCH] = true}};
    return which == PIECE_ROAD || shown[pattern][which];
}

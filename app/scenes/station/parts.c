// What the station is built from.
#include "scenes/station/models.h"

void part_sweep(shape *s, paint p, float from_x, float to_x, float piece_m, const vec2s *outline, size_t count) {
    int pieces = (int)ceilf((to_x - from_x) / piece_m);
    s->paint = p;
    for (size_t i = 1; i < count; i++) {
        vec2s a = outline[i - 1], b = outline[i];
        vec3s normal = VEC3(0, b.x - a.x, a.y - b.y);
        for (int piece = 0; piece <= pieces; piece++) {
            float x = piece == pieces ? to_x : glm_lerp(from_x, to_x, (float)piece / (float)pieces);
            uint32_t first = shape_point(s, VEC3(x, a.y, a.x), normal),
                     second = shape_point(s, VEC3(x, b.y, b.x), normal);
            if (piece) {
                shape_triangle(s, first - 2, second - 2, second);
                shape_triangle(s, first - 2, second, first);
            }
        }
    }
}

void part_box(shape *s, paint p, vec3s low, vec3s high) {
    s->paint = p;
    shape_box(s, glms_vec3_center(low, high), glms_vec3_abs(glms_vec3_sub(high, low)));
}

void part_beam(shape *s, paint p, vec3s low, vec3s high, float piece_m) {
    const vec2s outline[] = {
        {{low.z, high.y}}, {{high.z, high.y}}, {{high.z, low.y}}, {{low.z, low.y}}, {{low.z, high.y}}};
    part_sweep(s, p, low.x, high.x, piece_m, outline, COUNT_OF(outline));
    vec3s start[4], end[4];
    for (int i = 0; i < 4; i++) {
        start[3 - i] = VEC3(low.x, outline[i].y, outline[i].x);
        end[i] = VEC3(high.x, outline[i].y, outline[i].x);
    }
    shape_face(s, start, 4);
    shape_face(s, end, 4);
}

void part_rod(shape *s, paint p, vec3s from, vec3s to, float radius) {
    s->paint = p;
    const vec2s outline[] = {{{radius, 0}}, {{radius, glms_vec3_distance(from, to)}}};
    shape_lathe(s, from, glms_vec3_sub(to, from), outline, COUNT_OF(outline), 6);
}

void part_shadow(shape *s, vec3s middle, float half_x, float half_z, float darkest) {
    enum { SIDES = 10 };
    const vec3s up = VEC3(0, 1, 0);
    s->paint = PAINT(darkest, darkest, darkest, .pattern = PATTERN_GROUND);
    uint32_t centre = shape_point(s, middle, up);
    for (uint32_t i = 0; i < 2 * SIDES; i++) {
        uint32_t side = i / 2, inner = centre + 1 + 2 * side, next = centre + 1 + 2 * ((side + 1) % SIDES);
        float angle = 2 * GLM_PIf * (float)side / SIDES, reach = i % 2 ? 1 : 0.6f;
        s->paint.colour = glms_vec3_broadcast(i % 2 ? 1 : darkest * 1.15f);
        // The rim lies lowest, so that where two overlap the darker shows.
        shape_point(s,
                    VEC3(middle.x + half_x * reach * cosf(angle), middle.y * (i % 2 ? 0.6f : 1),
                         middle.z - half_z * reach * sinf(angle)),
                    up);
        if (i % 2) {
            shape_triangle(s, centre, inner, next);
            shape_triangle(s, inner, inner + 1, next + 1);
            shape_triangle(s, inner, next + 1, next);
        }
    }
}

float part_piece_m(const station_plan *plan) {
    const double sag_m = 0.004;
    return (float)sqrt(8 * plan->ring.radius_m * sag_m);
}

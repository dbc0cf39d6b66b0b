#include "render/shapes.h"
#include "base/error.h"

enum { MOST_OUTLINE_POINTS = 65 };

shape shape_start(void) {
    return (shape){.paint.colour = {{1, 1, 1}}, .place = GLMS_MAT4_IDENTITY_INIT};
}

void shape_destroy(shape *s) {
    free(s->vertices.items);
    free(s->indices.items);
}

uint32_t shape_point(shape *s, vec3s pos, vec3s normal) {
    mat3s for_normals = glms_mat3_transpose(glms_mat3_inv(glms_mat4_pick3(s->place)));
    PUSH(s->vertices, (shape_vertex){glms_mat4_mulv3(s->place, pos, 1),
                                     glms_vec3_normalize(glms_mat3_mulv(for_normals, normal)), s->paint});
    return (uint32_t)s->vertices.count - 1;
}

void shape_triangle(shape *s, uint32_t a, uint32_t b, uint32_t c) {
    bool mirrored = glms_mat3_det(glms_mat4_pick3(s->place)) < 0;
    PUSH(s->indices, a);
    PUSH(s->indices, mirrored ? c : b);
    PUSH(s->indices, mirrored ? b : c);
}

void shape_face(shape *s, const vec3s *corners, size_t count) {
    vec3s normal = {0};
    for (size_t i = 2; i < count; i++)
        normal = glms_vec3_add(
            normal, glms_vec3_cross(glms_vec3_sub(corners[i - 1], corners[0]), glms_vec3_sub(corners[i], corners[0])));
    uint32_t first = (uint32_t)s->vertices.count;
    for (uint32_t i = 0; i < count; i++) {
        shape_point(s, corners[i], normal);
        if (i >= 2)
            shape_triangle(s, first, first + i - 1, first + i);
    }
}

void shape_block(shape *s, const vec3s corners[8]) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (size_t i = 0; i < COUNT_OF(faces); i++) {
        const int *face = faces[i];
        shape_face(s, (vec3s[]){corners[face[0]], corners[face[1]], corners[face[2]], corners[face[3]]}, 4);
    }
}

void shape_box(shape *s, vec3s centre, vec3s size) {
    vec3s corners[8];
    for (int i = 0; i < 8; i++)
        for (int axis = 0; axis < 3; axis++)
            corners[i].raw[axis] = centre.raw[axis] + size.raw[axis] * (i >> axis & 1 ? 0.5f : -0.5f);
    shape_block(s, corners);
}

void shape_lathe(shape *s, vec3s base, vec3s axis, const vec2s *outline, size_t count, uint32_t sides) {
    axis = glms_vec3_normalize(axis);
    vec3s first_way = glms_vec3_crossn(axis, fabsf(axis.x) < 0.9f ? VEC3(1, 0, 0) : VEC3(0, 1, 0)),
          second_way = glms_vec3_cross(axis, first_way);
    for (size_t i = 0; i < count; i++) {
        vec2s step = glms_vec2_sub(outline[i], outline[i ? i - 1 : 0]),
              next_step = glms_vec2_sub(outline[i + 1 < count ? i + 1 : i], outline[i]),
              along = glms_vec2_add(glms_vec2_normalize(step), glms_vec2_normalize(next_step));
        uint32_t ring = (uint32_t)s->vertices.count;
        for (uint32_t side = 0; side < sides; side++) {
            float angle = 2 * GLM_PIf * ((float)side + 0.5f) / (float)sides;
            vec3s out = glms_vec3_muladds(second_way, sinf(angle), glms_vec3_scale(first_way, cosf(angle)));
            shape_point(s, glms_vec3_muladds(out, outline[i].x, glms_vec3_muladds(axis, outline[i].y, base)),
                        glms_vec3_muladds(axis, -along.x, glms_vec3_scale(out, along.y)));
        }
        for (uint32_t side = 0; glms_vec2_norm2(step) > 0 && side < sides; side++) {
            uint32_t here = ring + side, next = ring + (side + 1) % sides;
            if (outline[i - 1].x > 0)
                shape_triangle(s, here - sides, next - sides, next);
            if (outline[i].x > 0)
                shape_triangle(s, here - sides, next, here);
        }
    }
}

void shape_tube(shape *s, vec3s from, float from_radius, vec3s to, float to_radius, uint32_t sides) {
    float length = glms_vec3_distance(from, to);
    const vec2s start = {{from_radius, 0}}, end = {{to_radius, length}},
                outline[] = {{{0, 0}}, start, start, end, end, {{0, length}}};
    size_t first = from_radius > 0 ? 0 : 2, last = to_radius > 0 ? 5 : 3;
    shape_lathe(s, from, glms_vec3_sub(to, from), outline + first, last - first + 1, sides);
}

// Fills `steps` + 1 points, starting from the bottom.
static void arc(vec2s *outline, uint32_t steps, float sweep, float middle, float radius) {
    for (uint32_t i = 0; i <= steps; i++) {
        float angle = sweep * (float)i / (float)steps;
        outline[i] = (vec2s){{fmaxf(middle + radius * sinf(angle), 0), -radius * cosf(angle)}};
    }
}

static uint32_t steps_for(uint32_t sides) {
    return (uint32_t)glm_clamp((float)sides / 2, 3, MOST_OUTLINE_POINTS - 1);
}

void shape_ellipsoid(shape *s, vec3s centre, vec3s radii, uint32_t sides) {
    vec2s outline[MOST_OUTLINE_POINTS];
    mat4s place = s->place;
    arc(outline, steps_for(sides), GLM_PIf, 0, 1);
    s->place = glms_scale(glms_translate(place, centre), radii);
    shape_lathe(s, VEC3(0, 0, 0), VEC3(0, 1, 0), outline, steps_for(sides) + 1, sides);
    s->place = place;
}

void shape_torus(shape *s, vec3s centre, vec3s axis, float radius, float tube_radius, uint32_t sides) {
    vec2s outline[MOST_OUTLINE_POINTS];
    arc(outline, steps_for(sides), 2 * GLM_PIf, radius, tube_radius);
    shape_lathe(s, centre, axis, outline, steps_for(sides) + 1, sides);
}

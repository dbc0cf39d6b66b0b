// Meshes built from primitives. Faces are counter-clockwise from outside, and are drawn from there alone.
#ifndef APP_RENDER_SHAPES_H
#define APP_RENDER_SHAPES_H

#include "base/memory.h"
#include "base/number.h"

#include <cglm/struct.h>

#define VEC3(x, y, z) ((vec3s){{(x), (y), (z)}})

typedef struct paint {
    vec3s colour;  // Linear.
    float glow;    // The light that it gives off, as a multiple of its colour.
    float gloss;   // From 0, matt, to 1.
    float pattern; // For a scene's own shader.
} paint;

typedef struct shape_vertex {
    vec3s pos, normal;
    paint paint;
} shape_vertex;

// Set `paint` and `place` between parts: each part takes them as they then are.
typedef struct shape {
    paint paint;
    mat4s place; // It may scale unevenly, and mirror.
    ARRAY(shape_vertex) vertices;
    ARRAY(uint32_t) indices;
} shape;

// For a model's variety: the next number of the sequence that `luck` is at.
static inline float random_float(uint64_t *luck, double low, double high) {
    return (float)random_range(luck, low, high);
}

shape shape_start(void);
void shape_destroy(shape *s);

uint32_t shape_point(shape *s, vec3s pos, vec3s normal);
void shape_triangle(shape *s, uint32_t a, uint32_t b, uint32_t c);
// A flat, convex face.
void shape_face(shape *s, const vec3s *corners, size_t count);
// Eight corners, which need not be square: bit 0 of the index is +X, bit 1 is +Y and bit 2 is +Z.
void shape_block(shape *s, const vec3s corners[8]);
void shape_box(shape *s, vec3s centre, vec3s size);
// An outline of radius (x) and distance along the axis (y), turned about the axis from `base`. Outside is to its right
// as it runs up the axis. It is smooth, but where a point is given twice.
void shape_lathe(shape *s, vec3s base, vec3s axis, const vec2s *outline, size_t count, uint32_t sides);
// With flat ends. A radius of zero makes a cone.
void shape_tube(shape *s, vec3s from, float from_radius, vec3s to, float to_radius, uint32_t sides);
void shape_ellipsoid(shape *s, vec3s centre, vec3s radii, uint32_t sides);
void shape_torus(shape *s, vec3s centre, vec3s axis, float radius, float tube_radius, uint32_t sides);

#endif

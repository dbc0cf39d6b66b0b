// An obstacle as a prism along its own z.
#include "space/vector.h"

#include <vast/foliage.h>

#define TAN_22_5 0.41421356237309504880

// Counter-clockwise round the unit circle, which their sides touch.
static const double SQUARE[4][2] = {{1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
static const double OCTAGON[8][2] = {{1, -TAN_22_5}, {1, TAN_22_5},   {TAN_22_5, 1},   {-TAN_22_5, 1},
                                     {-1, TAN_22_5}, {-1, -TAN_22_5}, {-TAN_22_5, -1}, {TAN_22_5, -1}};

static uint32_t *add_triangle(uint32_t *indices, uint32_t a, uint32_t b, uint32_t c) {
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
    return indices + 3;
}

size_t vast_obstacle_mesh(const vast_obstacle *obstacle, const vast_pos *from, vast_dvec3 *vertices,
                          uint32_t *indices) {
    const vast_volume *volume = &obstacle->volume;
    const double(*outline)[2] = obstacle->kind == VAST_SHAPE_CAPSULE ? OCTAGON : SQUARE;
    uint32_t sides = obstacle->kind == VAST_SHAPE_CAPSULE ? 8 : 4, *end = indices;
    double radius = volume->radius_m;
    vast_dvec3 centre = vast_pos_diff(&volume->pos, from);
    for (uint32_t i = 0; i < 2 * sides; i++) {
        vast_dvec3 corner = {outline[i % sides][0] * (volume->half_m.x + radius),
                             outline[i % sides][1] * (volume->half_m.y + radius),
                             (i < sides ? -1 : 1) * (volume->half_m.z + radius)};
        vertices[i] = vasti_add(centre, vasti_rotate(volume->rotation, corner));
    }
    for (uint32_t i = 0; i < sides; i++) {
        uint32_t next = (i + 1) % sides;
        end = add_triangle(end, i, next, sides + next);
        end = add_triangle(end, i, sides + next, sides + i);
        if (i > 0 && next > 0) {
            end = add_triangle(end, 0, next, i);
            end = add_triangle(end, sides, sides + i, sides + next);
        }
    }
    return (size_t)(end - indices);
}

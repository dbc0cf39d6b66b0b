// One tile's surface. Each square is cut from its lowest corner to its highest.
#include "terrain/terrain.h"

enum { QUADS = VAST_TILE_QUADS, SIDE = VAST_TILE_SIDE };

static const float *point_at(const float *heights, int i, int j) {
    return &heights[(j + 1) * SIDE + i + 1];
}

vast_ground vast_tile_ground(const float *heights, double spacing_m, double x_m, double z_m) {
    double x = vasti_clamp(x_m / spacing_m, 0, QUADS), z = vasti_clamp(z_m / spacing_m, 0, QUADS);
    int i = x < QUADS ? (int)x : QUADS - 1, j = z < QUADS ? (int)z : QUADS - 1;
    const float *corner = point_at(heights, i, j);
    double u = x - i, v = z - j, low = corner[0], high = corner[SIDE + 1];
    double rise_x = u > v ? corner[1] - low : high - corner[SIDE],
           rise_z = u > v ? high - corner[1] : corner[SIDE] - low;
    return (vast_ground){low + u * rise_x + v * rise_z, sqrt(rise_x * rise_x + rise_z * rise_z) / spacing_m};
}

void vast_tile_vertices(const float *heights, double spacing_m, vast_tile_vertex *vertices) {
    for (int j = 0; j <= QUADS; j++)
        for (int i = 0; i <= QUADS; i++)
            *vertices++ = (vast_tile_vertex){{(float)(i * spacing_m), *point_at(heights, i, j), (float)(j * spacing_m)},
                                             vasti_narrow(vasti_tile_normal(heights, spacing_m, i, j))};
}

static uint16_t vertex_at(int quads, uint32_t stitch, int i, int j) {
    if ((i == 0 && stitch & VAST_STITCH_LOW_X) || (i == quads && stitch & VAST_STITCH_HIGH_X))
        j &= ~1;
    if ((j == 0 && stitch & VAST_STITCH_LOW_Z) || (j == quads && stitch & VAST_STITCH_HIGH_Z))
        i &= ~1;
    return (uint16_t)(j * (quads + 1) + i);
}

static size_t put_triangle(uint16_t *indices, uint16_t a, uint16_t b, uint16_t c) {
    if (a == b || b == c || c == a)
        return 0;
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
    return 3;
}

// The triangles of `side` by `side` squares, from square i, j of a mesh that has `quads` a side.
size_t vasti_square_indices(int quads, uint32_t stitch, int first_i, int first_j, int side, uint16_t *indices) {
    size_t count = 0;
    for (int j = first_j; j < first_j + side; j++)
        for (int i = first_i; i < first_i + side; i++) {
            uint16_t low = vertex_at(quads, stitch, i, j), high = vertex_at(quads, stitch, i + 1, j + 1);
            count += put_triangle(indices + count, low, vertex_at(quads, stitch, i, j + 1), high);
            count += put_triangle(indices + count, low, high, vertex_at(quads, stitch, i + 1, j));
        }
    return count;
}

size_t vast_tile_indices(uint32_t stitch, uint16_t *indices) {
    size_t count = 0;
    for (int j = 0; j < QUADS; j += VASTI_BLOCK_QUADS)
        for (int i = 0; i < QUADS; i += VASTI_BLOCK_QUADS)
            count += vasti_square_indices(QUADS, stitch, i, j, VASTI_BLOCK_QUADS, indices + count);
    return count;
}

#include "support/drawn_ground.h"
#include "base/vector.h"

enum { QUADS = VAST_TILE_QUADS, ROW = QUADS + 1, BLOCK_QUADS = QUADS / 4 };

void drawn_ground_take(drawn_ground *ground, const vast_land *land, const vast_origin *origin,
                       const vast_tile_draws *tiles) {
    RESERVE(*ground, tiles->count);
    ground->count = tiles->count;
    for (size_t i = 0; i < tiles->count; i++) {
        const vast_tile_draw *draw = &tiles->items[i];
        drawn_tile *tile = &ground->items[i];
        vast_morph_vertex vertices[VAST_TILE_VERTICES];
        must(vast_terrain_vertices(vast_land_terrain(land), &draw->key, vertices, NULL));
        vast_terrain_morph(vast_land_terrain(land), draw, draw, vertices, tile->vertices);
        tile->corner = vast_origin_to_view(origin, &draw->corner);
        tile->spacing_m = vast_land_find(land, &draw->key)->spacing_m;
        tile->blocks = draw->blocks;
    }
}

static double volume_of(vast_dvec3 a, vast_dvec3 b, vast_dvec3 c) {
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);
}

// Whether the line from the eye to a point passes through a triangle's front.
static bool passes_through(vast_dvec3 point, vast_dvec3 a, vast_dvec3 b, vast_dvec3 c) {
    double whole = volume_of(a, b, c), u = volume_of(point, b, c), v = volume_of(a, point, c),
           w = volume_of(a, b, point);
    return whole < 0 && u <= 0 && v <= 0 && w <= 0 && u + v + w < whole;
}

static bool square_blocks(const drawn_tile *tile, int i, int j, vast_dvec3 point) {
    if (!(tile->blocks >> (j / BLOCK_QUADS * 4 + i / BLOCK_QUADS) & 1))
        return false;
    vast_dvec3 corners[4];
    for (int k = 0; k < 4; k++) {
        vast_vec3 p = tile->vertices[(j + k / 2) * ROW + i + k % 2].pos;
        corners[k] = dvec_add(tile->corner, (vast_dvec3){p.x, p.y, p.z});
    }
    return passes_through(point, corners[0], corners[2], corners[3]) ||
           passes_through(point, corners[0], corners[3], corners[1]);
}

// Tries every square near the line, since a vertex on an edge may have slid by a whole one.
static bool tile_blocks(const drawn_tile *tile, vast_dvec3 point) {
    const double reach = 2.2 * tile->spacing_m * hypot(point.x, point.z),
                 middle_x = tile->corner.x + tile->spacing_m / 2, middle_z = tile->corner.z + tile->spacing_m / 2;
    for (int j = 0; j < QUADS; j++)
        for (int i = 0; i < QUADS; i++) {
            double aside = (middle_x + i * tile->spacing_m) * point.z - (middle_z + j * tile->spacing_m) * point.x;
            if (i == 0 && j == 0 && fabs(aside) > QUADS * reach)
                return false;
            if (fabs(aside) < reach && square_blocks(tile, i, j, point))
                return true;
        }
    return false;
}

bool drawn_ground_blocks(const drawn_ground *ground, vast_dvec3 point) {
    for (size_t i = 0; i < ground->count; i++)
        if (tile_blocks(&ground->items[i], point))
            return true;
    return false;
}

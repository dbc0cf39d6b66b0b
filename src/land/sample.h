// What covers the ground at a point: materials, grass and water, with the shapes that change them.
#ifndef VASTI_SAMPLE_H
#define VASTI_SAMPLE_H

#include "land/land.h"
#include "terrain/terrain.h"

enum { VASTI_COVER_EFFECTS = VAST_EFFECT_GRASS | VAST_EFFECT_MATERIAL | VAST_EFFECT_WATER };

typedef struct vasti_cover {
    double water_m;     // Even where the ground is above it. NaN if there is none.
    double grass_share; // What shapes multiply the grass by.
    double unpainted;   // The share that no shape has painted.
    vasti_blend blend;
} vasti_cover;

// Start it, let `vasti_cover_visit` see the shapes at the point, and then finish it.
static inline void vasti_cover_start(vasti_cover *cover, const vast_land *land) {
    cover->water_m = land->ground.has_sea ? land->ground.sea_m : NAN;
    cover->grass_share = cover->unpainted = 1;
    cover->blend.count = 0;
}

vasti_shape_visitor vasti_cover_visit;

// `set` has the materials that may lie there by themselves.
static inline void vasti_cover_finish(vasti_cover *cover, const vast_land *land, uint64_t set,
                                      const vasti_ground_point *point) {
    vasti_materials_blend(&land->materials, set, point, cover->unpainted, &cover->blend);
}

// Of a cover that is finished: from 0 to 1.
double vasti_cover_grass(const vasti_cover *cover, const vast_land *land, double height_m);

// A tile's heights, and where it lies.
typedef struct vasti_ground_tile {
    const float *heights;
    double spacing_m;
    double x_m, z_m; // Of its corner, in the land's flat metres. Near enough for an image.
    vasti_site corner;
    bool has_slopes;
    const float *slopes; // At each vertex, in place of those that the heights give.
} vasti_ground_tile;

// Whether a tile's heights are followed by its slopes. See fine_slopes.h.
static inline bool vasti_tile_has_slopes(const vast_land *land, const vast_cell_key *key) {
    return land->materials.go_by_slope && vasti_level(key) < 0;
}

// For a tile that a loader made.
vasti_ground_tile vasti_ground_tile_of(const vast_land *land, const vast_cell_key *key, const float *heights);
// At a place from 0 to VAST_TILE_QUADS each way. The slope is that of the blended normals of the vertices, so it has no
// step between triangles or tiles.
vasti_ground_point vasti_ground_tile_point(const vasti_ground_tile *tile, double column, double row);

typedef struct vasti_vertex_range {
    int first_column, first_row, last_column, last_row;
} vasti_vertex_range;

// Holds all the points among those vertices.
vasti_ground_range vasti_ground_tile_range(const vasti_ground_tile *tile, vasti_vertex_range vertices);

#endif

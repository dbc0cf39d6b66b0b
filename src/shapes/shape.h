// One shape, checked and ready to be asked. It never changes once it is made.
#ifndef VASTI_SHAPES_SHAPE_H
#define VASTI_SHAPES_SHAPE_H

#include "shapes/outline.h"
#include "surface/tiling.h"

enum { VASTI_HEIGHT_EFFECTS = VAST_EFFECT_LEVEL | VAST_EFFECT_SMOOTH | VAST_EFFECT_GRADE | VAST_EFFECT_RAISE };

// A flat place: so many samples of level 0 from the corner of a tile of level 0, which it need not lie in. A sample of
// any level has an exact one, so every tile that shares the sample works out the same bits for it.
typedef struct vasti_site {
    int64_t tile_x, tile_z;
    double u, v;
} vasti_site;

// The grid of a land's samples.
typedef struct vasti_lattice {
    vasti_tiling tiles;
    double spacing_m;
} vasti_lattice;

// The corner of a tile of any level.
vasti_site vasti_site_of_tile(const vast_cell_key *key);
vast_result vasti_site_locate(const vasti_lattice *lattice, const vast_pos *flat, vasti_site *out, vast_error *error);

static inline vasti_site vasti_site_moved(const vasti_lattice *lattice, vasti_site site, double x_m, double z_m) {
    return (vasti_site){site.tile_x, site.tile_z, site.u + x_m / lattice->spacing_m, site.v + z_m / lattice->spacing_m};
}

typedef struct vasti_land_shape {
    vast_land_shape desc; // With its defaults filled in, and its own copy of the points.
    vasti_outline outline;
    vasti_site anchor;
    double reach_m; // From the outline's line to where the last effect ends.
    double pad_m;   // How far past the outline a change of height is still whole, so that the mesh is right inside.
    double look_m;  // How far from a point it reads the ground.
    int32_t level;  // Of the tiles that it needs, or zero.
    size_t bytes, holders;
    struct vasti_shape_entry {
        struct vasti_land_shape *shape;
        struct vasti_shape_node *node;
        struct vasti_shape_entry *next, *previous;
    } entries[4];
} vasti_land_shape;

// Checks element `index` of the caller's shapes, as `vast_land_shape_check` does.
vast_result vasti_land_shape_create(const vast_host *host, const vasti_lattice *lattice, const vast_land_shape *shapes,
                                    size_t index, vasti_land_shape **out, vast_error *error);
// For one that is in no set. Accepts NULL.
void vasti_land_shape_destroy(const vast_host *host, vasti_land_shape *shape);

// Whether any effect may reach a square, grown by `margin_m`. It errs on the side of yes, by little.
bool vasti_land_shape_touches(const vasti_land_shape *shape, const vasti_lattice *lattice, vasti_site corner,
                              double size_m, double margin_m);

#endif

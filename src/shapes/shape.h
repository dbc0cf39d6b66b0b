// One shape, checked and ready to be asked. It never changes once it is made.
#ifndef VASTI_SHAPES_SHAPE_H
#define VASTI_SHAPES_SHAPE_H

#include "shapes/outline.h"
#include "space/grid.h"
#include "surface/tiling.h"

// As in <vast/terrain.h>, which this part does without.
enum { VASTI_TILE_QUADS = 32 };

// A little over the diagonal of a square.
#define VASTI_DIAGONAL 1.4143

// On a road's verge, the parts of it that are up to this much farther than the nearest, for each metre from its edge,
// have a say in the height. So there is no step between the two arms of a bend.
#define VASTI_VERGE_BLEND 0.25
#define VASTI_LEAST_BLEND_M 0.002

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

// How far along each axis one site is from another, in samples. It is exact between two samples of any level.
static inline double vasti_samples_between(int64_t from_tile, int64_t to_tile, double to_samples) {
    return (double)(int64_t)((uint64_t)to_tile - (uint64_t)from_tile) * VASTI_TILE_QUADS + to_samples;
}

// The spacing of a level, in samples of level 0.
static inline double vasti_fine_step(int32_t level) {
    return vasti_level_scale((uint32_t)level);
}

// The coarsest level, from 0 down, whose samples are no further apart than this.
int32_t vasti_level_as_fine_as(const vasti_lattice *lattice, double spacing_m);

// Its distances are from the outline's line.
typedef struct vasti_land_shape {
    vasti_site anchor;
    double reach_m;          // Where it stops changing anything.
    double whole_m, faded_m; // A change of height fades between these.
    double flat_m;           // Within this it needs no finer tiles. −HUGE_VAL if it does everywhere.
    double read_m;           // How far from a point, or the corners of its finest square, segments have a say.
    double look_m;           // How far from a point it reads the ground.
    int32_t level;           // Of the tiles that it needs, or zero,
    int32_t height_level;    // and of those that its change of height needs.
    vasti_outline outline;
    vast_land_shape desc; // With its defaults filled in, and its own copy of the points.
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

static inline bool vasti_land_shape_before(const vasti_land_shape *a, const vasti_land_shape *b) {
    return a->desc.order != b->desc.order ? a->desc.order < b->desc.order : a->desc.key < b->desc.key;
}

// A site as a shape sees it: in metres from its anchor, and with its distance as `vasti_outline_distance` gives it.
typedef struct vasti_shape_point {
    double x_m, z_m, distance_m;
    vasti_stretch among; // Where the segments near it are, if that is known.
} vasti_shape_point;

vasti_shape_point vasti_land_shape_round_ring(const vasti_land_shape *shape, const vasti_lattice *lattice,
                                              vasti_site site, double limit_m);

// On a plane. It has no distance yet.
static inline vasti_shape_point vasti_land_shape_local(const vasti_land_shape *shape, const vasti_lattice *lattice,
                                                       vasti_site site) {
    const vasti_site *anchor = &shape->anchor;
    return (vasti_shape_point){
        .x_m = (vasti_samples_between(anchor->tile_x, site.tile_x, site.u) - anchor->u) * lattice->spacing_m,
        .z_m = (vasti_samples_between(anchor->tile_z, site.tile_z, site.v) - anchor->v) * lattice->spacing_m};
}

static inline vasti_shape_point vasti_land_shape_point(const vasti_land_shape *shape, const vasti_lattice *lattice,
                                                       vasti_site site, double limit_m) {
    if (lattice->tiles.period)
        return vasti_land_shape_round_ring(shape, lattice, site, limit_m);
    vasti_shape_point at = vasti_land_shape_local(shape, lattice, site);
    at.distance_m = vasti_outline_distance(&shape->outline, at.x_m, at.z_m, limit_m);
    return at;
}

// The same, by the segments of a stretch, unless that is none.
static inline vasti_shape_point vasti_land_shape_point_among(const vasti_land_shape *shape,
                                                             const vasti_lattice *lattice, vasti_site site,
                                                             vasti_stretch among, double limit_m) {
    if (!among.end)
        return vasti_land_shape_point(shape, lattice, site, limit_m);
    const vasti_shape_point at = vasti_land_shape_local(shape, lattice, site);
    return (vasti_shape_point){at.x_m, at.z_m, vasti_stretch_distance(&shape->outline, among, at.x_m, at.z_m), among};
}

// From 1 at `whole_m` to 0 at `faded_m`, with no crease at either.
static inline double vasti_fade(double distance_m, double whole_m, double faded_m) {
    if (distance_m <= whole_m || distance_m >= faded_m)
        return distance_m <= whole_m;
    double t = (faded_m - distance_m) / (faded_m - whole_m);
    return t * t * (3 - 2 * t);
}

// How far its effects, but those on height, go at a point that stands for the ground within half of `blur_m`. The
// distance is exact up to the shape's reach and that half.
double vasti_land_shape_blurred(const vasti_land_shape *shape, double distance_m, double blur_m);
static inline double vasti_land_shape_weight(const vasti_land_shape *shape, double distance_m, double blur_m) {
    const vast_land_shape *desc = &shape->desc;
    return blur_m > desc->falloff_m
               ? vasti_land_shape_blurred(shape, distance_m, blur_m)
               : desc->strength * vasti_fade(distance_m, desc->radius_m, desc->radius_m + desc->falloff_m);
}

// How far a point at this distance is from where the shape needs its finest tiles. It is negative there.
static inline double vasti_land_shape_fine_gap(const vasti_land_shape *shape, double distance_m) {
    return distance_m > shape->flat_m  ? distance_m - shape->reach_m
           : shape->flat_m > -HUGE_VAL ? shape->flat_m - distance_m
                                       : 0;
}

// Whether any effect may reach a square, grown by `margin_m`. It errs on the side of yes, by little.
bool vasti_land_shape_touches(const vasti_land_shape *shape, const vasti_lattice *lattice, vasti_site corner,
                              double size_m, double margin_m);

#endif

// One loader's heights of the ground with its shapes, for a whole tile or for one point.
//
// A sample of level 0 or above is the source's, put through every shape in turn. A finer one is too, from its derived
// height, where something claims it: an inset, the detail, or a shape that needs its level and comes within a sample
// and a half. Any other lies on the triangles of the level above. So fine tiles end with no step, and a small shape
// leaves the ground round it as it was.
#ifndef VASTI_SHAPER_H
#define VASTI_SHAPER_H

#include "land/sculpt.h"

#define VASTI_CLAIM_SAMPLES 1.5

typedef struct vasti_near_shape {
    const vasti_land_shape *shape;
    double distance_m; // If it is past `known_m`, so is the true one.
    double known_m;
    vasti_stretch stretch;
} vasti_near_shape;

typedef struct vasti_shaper {
    vasti_sculptor sculptor;
    uint64_t revision; // Of the shapes, which all that it remembers is for.
    bool has_shapes;
    vasti_shape_view on_tile, round_points;
    bool is_looking;                    // Whether `round_points` is open.
    VASTI_ARRAY(vasti_near_shape) near; // To one point.
    struct vasti_tile_work *work;
} vasti_shaper;

// The ground that a plant meets.
typedef struct vasti_footing {
    vast_ground ground; // The finest.
    // What a rule should go by. Outside the falloff of every shape it has the same bits as with no shapes.
    vast_ground judged;
    vast_ground unshaped;
    bool is_reshaped; // Whether it is within the falloff of a shape that changes heights.
} vasti_footing;

static inline const vast_land *vasti_shaper_land(const vasti_shaper *shaper) {
    return shaper->sculptor.deriver.tiles.land;
}

void vasti_shaper_init(vasti_shaper *shaper, const vast_land *land, const vast_land_source *source);
void vasti_shaper_release(vasti_shaper *shaper);
// Before each load or question: forgets what a change to the shapes has outdated.
void vasti_shaper_begin(vasti_shaper *shaper);
// For when the source has changed.
void vasti_shaper_forget(vasti_shaper *shaper);

// Writes VAST_TILE_SAMPLES, for any level.
vast_result vasti_shaper_tile(vasti_shaper *shaper, const vast_cell_key *key, float *heights, vast_error *error);
// The same, in memory that lasts until the next call, which is free if it asks for the same tile.
vast_result vasti_shaper_kept_tile(vasti_shaper *shaper, const vast_cell_key *key, const float **heights,
                                   vast_error *error);
// Gets ready for many points in a square. Points elsewhere are only slower.
vast_result vasti_shaper_look(vasti_shaper *shaper, vasti_site corner, double size_m, vast_error *error);
// The surface of the finest tile there, to within the rounding of its floats.
vast_result vasti_shaper_point(vasti_shaper *shaper, const vasti_on_tile *on, vasti_footing *out, vast_error *error);

// Whether a shape claims a sample of a level below zero.
static inline bool vasti_shape_claims(const vasti_land_shape *shape, const vasti_lattice *lattice, vasti_site site,
                                      int32_t level) {
    const double claim_m = VASTI_CLAIM_SAMPLES * lattice->spacing_m * vasti_fine_step(level);
    return level >= shape->height_level &&
           vasti_land_shape_fine_gap(
               shape, vasti_land_shape_point(shape, lattice, site, shape->reach_m + 2 * claim_m).distance_m) <= claim_m;
}

#endif

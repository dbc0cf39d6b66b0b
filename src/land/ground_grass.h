// Grass that stands on the tiles that a land's eye draws.
#ifndef VASTI_GROUND_GRASS_H
#define VASTI_GROUND_GRASS_H

#include "land/sample.h"
#include "shapes/view.h"
#include "space/camera.h"

// A terrain tile that is drawn near the eye.
typedef struct vasti_near_tile {
    uint64_t serial;
    vast_pos corner; // Flat.
    double width_m;
    vasti_ground_tile ground;
    void *user;
    double x_m, z_m;    // Of the corner, from that of the grass tile in hand.
    uint64_t materials; // Those that may show under that.
} vasti_near_tile;

typedef struct vasti_ground_grass {
    const vast_land *land;
    vast_grass *grass; // NULL if there is none.
    void *user;
    void (*upload)(void *user, size_t first, const vast_blade *blades, size_t count);
    void (*choose)(void *user, const vast_grass_tile *tile, vast_blade *blades, const vast_blade_ground *grounds,
                   size_t count);
    VASTI_ARRAY(vast_grass_range) ranges;
    VASTI_ARRAY(vasti_near_tile) tiles, earlier_tiles;
    // For `choose`: under each blade of a tile, and where each was sown.
    VASTI_ARRAY(vast_blade_ground) grounds;
    VASTI_ARRAY(vast_vec3) sown;
    vasti_shape_view shapes; // Over the grass tile in hand. Between tiles it holds none, since the land may go first.
    uint64_t seed;           // Of that tile.
    // Flat. Round a ring it goes on counting, since grass does not repeat there and would have a seam.
    vast_pos eye;
    uint64_t prop_changes_seen;
    bool is_growing;
} vasti_ground_grass;

// `g` must not move afterwards. Release it whatever this returns.
vast_result vasti_ground_grass_init(vasti_ground_grass *g, const vast_land *land, const vast_land_eye_desc *desc,
                                    vast_error *error);
void vasti_ground_grass_release(vasti_ground_grass *g, const vast_host *host);
// Grows up to `most` tiles round the camera, and fills in the grass of `draws`. It selects with `terrain_eye`.
vast_result vasti_ground_grass_cull(vasti_ground_grass *g, vast_terrain_eye *terrain_eye, const vast_camera *camera,
                                    uint32_t most, vast_land_draws *draws, vast_error *error);

#endif

// The inside of a `land_renderer`, for the files that make it and draw with it.
#ifndef APP_RENDER_LAND_LAND_RENDERER_PARTS_H
#define APP_RENDER_LAND_LAND_RENDERER_PARTS_H

#include "render/land/cascades.h"
#include "render/land/grass_renderer.h"
#include "render/land/land_renderer.h"
#include "render/land/lighting.h"
#include "render/land/material_looks.h"
#include "render/land/terrain_renderer.h"
#include "render/land/water_renderer.h"

// What a quality means.
typedef struct quality_settings {
    land_reach reach;
    float lod_error_px; // How far a coarser LOD may stray on the screen.
    float fade_m;
    int shadow_side;
    int live_cascades; // So many are drawn every frame, and their shadows move in the wind.
    double shadow_radii_m[CASCADES];
    grass_detail grass;
    int map_side;        // Of a tile's maps of materials.
    int material_texels; // In all their pictures, at the most.
    bool coarse;
} quality_settings;

struct land_renderer {
    land_renderer_desc desc;
    const quality_settings *level;
    vast_surface surface;
    vast_land_eye *eye;     // From the first frame on.
    vast_dvec3 grass_place; // Where the eye last grew grass, from the land's zero. NaN until then.
    terrain_renderer ground;
    material_looks materials;
    water_renderer water;
    plant_renderer plants;
    grass_renderer grass;
    structures structures;
    shadow_maps shadows;
    cascade cascades[CASCADES];
    uint64_t movers[2]; // For each of the nearest, a hash of where the structures that move were in the last frame.
    lighting lighting;
    point_lights lamps;
    glow glow;
    gpu_program *cells_program;
    bool was_frozen;
    vast_cell_key left[64]; // The last cells to leave the land since a frame was drawn.
    size_t left_count;
    land_counts counts;
};

#endif

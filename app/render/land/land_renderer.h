// Drawing a land: terrain, plants, grass, structures, lights, shadows, sky and water. View space must have the axes of
// the land's frame, and metres.
#ifndef APP_RENDER_LAND_LAND_RENDERER_H
#define APP_RENDER_LAND_LAND_RENDERER_H

#include "render/hdr_target.h"
#include "render/land/plant_renderer.h"
#include "render/land/point_lights.h"
#include "render/land/structures.h"

#include <vast/store.h>

// Upwards, in radians.
#define LAND_FOV (50 * GLM_PIf / 180)
// What a land's light is made for.
#define LAND_LOOK ((tone_mapping){.exposure = 1})

typedef struct land_renderer land_renderer;
// A tile or a patch, as the GPU holds it.
typedef struct gpu_cell gpu_cell;

// The altitudes from which ground with no material is bare. INFINITY is none.
typedef struct climate {
    float rock_m, snow_m;
} climate;

// The walls that close a ring. Its land runs from z = 0 down to the layout's corner.
typedef struct ring_ends {
    float portal_y_m, portal_radius_m; // In the wall at z = 0, measured from the axis.
} ring_ends;

// It is off wherever the driver has no compute shaders.
typedef enum gpu_cull_choice { GPU_CULL_AUTOMATIC, GPU_CULL_ON, GPU_CULL_OFF } gpu_cull_choice;

typedef struct land_renderer_desc {
    quality quality;
    climate climate;
    vast_pos zero;                  // Of the land.
    const vast_layout *layout;      // Resolved.
    const vast_scatter_rule *rules; // Borrowed.
    size_t rule_count;
    ring_ends ends;
    gpu_cull_choice gpu_cull;
    const vast_ground_desc *ground; // Borrowed.
} land_renderer_desc;

// What a quality asks of the land.
typedef struct land_reach {
    double plants_m, split;
} land_reach;

typedef struct camera_pose {
    vast_pos eye;
    versors rotation;
} camera_pose;

typedef struct land_view {
    const vast_origin *origin;
    camera_pose pose;
    const camera_pose *frozen; // For the debug view: the camera that culls. May be NULL.
    double elapsed_s;
    vast_fixed time; // For the wind.
    double hour;
    bool indoors; // Only the structures and the lights are drawn.
    ARRAY(point_light) lights;
    ARRAY(structure) structures;
    ARRAY(loose_plant) loose;
} land_view;

// Of the last frame.
typedef struct land_counts {
    uint64_t blades, lights;
    uint64_t fading;            // Plants that are drawn at two LODs.
    uint64_t casting, occluded; // In the widest cascade's list, and hidden by the occlusion. In the debug view alone.
} land_counts;

land_reach land_renderer_reach_at(quality level);
land_renderer *land_renderer_create(const land_renderer_desc *desc);
void land_renderer_destroy(land_renderer *r);
// Takes each species in turn, before any cell, and sets its LOD distances and its fade.
void land_renderer_add_species(land_renderer *r, const vast_model *m, vast_species *species);
// Takes each of the ground's materials in turn, before any frame.
void land_renderer_add_material(land_renderer *r, const vast_material_look *look);

// The part of an upload that does not use the GPU, for a loader's thread. The result is the cell's `user` in the land.
bool land_renderer_prepare(const land_renderer *r, const vast_land *land, const vast_land_cell *cell, gpu_cell **out,
                           vast_error *error);
void land_renderer_upload(land_renderer *r, gpu_cell *prepared, const vast_land_cell *cell);
// Whether or not it was uploaded. Accepts NULL.
void land_renderer_release(gpu_cell *cell);
// Uploads what an edit changed.
void land_renderer_edit(land_renderer *r, const vast_land_change *change);
uint64_t land_renderer_plants_uploaded(const land_renderer *r);
land_counts land_renderer_count(const land_renderer *r);

// The lens that a pose is drawn through. Meshes that are drawn through it afterwards take their place in the land.
lens land_lens(const hdr_target *hdr, const vast_origin *origin, const camera_pose *pose);
// Covers an HDR target that has just been begun as HDR_LAND, and leaves it in use.
bool land_renderer_draw(land_renderer *r, vast_land *land, const land_view *view, const hdr_target *hdr,
                        draw_stats *stats, vast_error *error);

#endif

// The GPU's cull: of the plants in the CPU's ranges, it keeps the clusters that can be seen, and writes their draws.
//
// A camera's plants are taken in slices, nearest first, and each slice is tested against the depth that the picture
// holds by then. Nothing is kept from one frame to the next, so no turn, jump or edit can make a plant come late.
#ifndef APP_RENDER_LAND_PLANT_CULL_H
#define APP_RENDER_LAND_PLANT_CULL_H

#include "render/depth_pyramid.h"
#include "render/land/pass.h"
#include "render/land/plant_group.h"

// What a pass can see.
typedef struct plant_sight {
    vec3s ahead;              // The way that it looks, in the map's axes.
    const vast_plane *planes; // In view space.
    size_t plane_count;
    float margin_m;   // What is this near to the planes is kept too.
    bool is_occluded; // It is the lens's own, and what is in the depth buffer hides plants.
} plant_sight;

// Where a group's draws are.
typedef struct culled_group {
    plant_group group;
    buffer_span clusters;
    size_t first_slice, last_slice;
    size_t first_command; // There is one for each cluster, in each of those slices.
    size_t first_kept;    // There is room for every plant, for each cluster. Each slice uses it again.
} culled_group;

typedef struct plant_cull {
    gpu_program *programs[2]; // For meshes, and for billboards.
    depth_pyramid pyramid;
    gpu_buffer *records, *starts, *commands, *kept, *quad_indices;
    size_t quads;

    // Of the pass that is being drawn.
    const plant_sight *sight;
    size_t slice_count;
    ARRAY(culled_group) groups;
    ARRAY(draw_record) record_list;
    ARRAY(uint32_t) start_list;
    ARRAY(draw_command) command_list;
} plant_cull;

// It needs the fast path `compute`.
void plant_cull_create(plant_cull *c, shader_variant kind);
// Accepts one that is all zeros.
void plant_cull_destroy(plant_cull *c);
// False if there are too many plants for the GPU's buffers, and they must be drawn without it.
bool plant_cull_begin(plant_cull *c, const plant_sight *sight, const plant_group *groups, size_t count,
                      const plant_run *runs);
// Call it for each slice in turn, once the last has been drawn, with the table of plants bound.
void plant_cull_slice(plant_cull *c, size_t slice);
bool plant_cull_holds(const culled_group *g, size_t slice);
// Draws what a slice kept of one part of a group's mesh, or of its billboards. The program must have CULLED defined.
void plant_cull_draw_part(const plant_cull *c, const culled_group *g, size_t slice, size_t part, gpu_draw draw,
                          draw_stats *stats);
void plant_cull_draw_billboards(const plant_cull *c, const culled_group *g, size_t slice, gpu_draw draw,
                                draw_stats *stats);

#endif

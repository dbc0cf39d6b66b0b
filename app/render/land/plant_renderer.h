// Drawing the ranges of a cull. A plant's 16 bytes go to the GPU once, when its cell arrives.
#ifndef APP_RENDER_LAND_PLANT_RENDERER_H
#define APP_RENDER_LAND_PLANT_RENDERER_H

#include "gpu/buffer_pool.h"
#include "render/land/plant_cull.h"

typedef enum plants_style {
    PLANTS_SEEN,
    PLANTS_BY_LOD, // Stained, for the debug view, like the next two.
    PLANTS_SHADOW_ONLY,
    PLANTS_OCCLUDED,
    PLANTS_CAST_MESHES,
    PLANTS_CAST_BILLBOARDS
} plants_style;

// One that is in no patch, such as a tree as it falls.
typedef struct loose_plant {
    uint32_t species, user;
    float scale;
    vast_pos pos;
    vast_dquat rotation;
} loose_plant;

typedef struct plant_programs {
    gpu_program *mesh[2], *billboard[2]; // To be seen, and to cast.
    gpu_program *normal_mapped;
    gpu_program *prop[2]; // Without a normal map, and with one. They are made for the first prop.
} plant_programs;

typedef struct plant_renderer {
    shader_variant kind;
    buffer_pool store;
    gpu_buffer *loose_store, *quad_indices;
    ARRAY(species_mesh) species_meshes;
    ARRAY(uint32_t) drawn_as; // For each species, the first that looks the same. Those are drawn together.
    size_t models_uploaded;
    draw_batch draws;
    plant_programs programs, culled_programs;
    bool gpu_culls; // Without it, `cull` and `culled_programs` are zeros.
    plant_cull cull;
    ARRAY(plant_group) groups; // These two are of the pass that is being drawn.
    ARRAY(plant_run) runs;
    uint64_t frame;
} plant_renderer;

void plant_renderer_create(plant_renderer *p, shader_variant kind, bool gpu_culls);
void plant_renderer_destroy(plant_renderer *p);
// Uploads the next species' model, unless an earlier one has it. Set the result's reach, and then add it.
species_mesh plant_renderer_make_mesh(plant_renderer *p, const vast_model *m, bool is_prop);
void plant_renderer_add_species(plant_renderer *p, const species_mesh *mesh);
const species_mesh *plant_renderer_mesh_of(const plant_renderer *p, size_t species);
// Once a frame, before the lists are drawn. Each range's `user` is a gpu_cell.
void plant_renderer_place(plant_renderer *p, const vast_land_draws *lists, const vast_origin *origin);
// Counts the plants that are seen, but for those that the GPU culls: it keeps a tally of its own.
void plant_renderer_draw(plant_renderer *p, const vast_land_pass *listed, const plant_sight *sight, plants_style style,
                         draw_stats *stats);
void plant_renderer_draw_loose(plant_renderer *p, const loose_plant *plant, const vast_origin *origin,
                               plants_style style, draw_stats *stats);
// In sRGB, for the debug view and its legend.
vec3s plants_stain(plants_style style, uint32_t lod, bool billboard);

#endif

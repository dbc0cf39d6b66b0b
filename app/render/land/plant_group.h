// Ranges of plants that are drawn with one mesh or billboard.
#ifndef APP_RENDER_LAND_PLANT_GROUP_H
#define APP_RENDER_LAND_PLANT_GROUP_H

#include "render/land/species_meshes.h"

typedef struct plant_run {
    draw_record record; // As shaders/instance.glsl reads it.
    uint32_t count;
} plant_run;

typedef struct plant_group {
    const species_mesh *mesh;
    uint32_t lod; // Of the mesh's parts.
    bool as_billboard;
    float nearest_m, farthest_m; // Roughly where its plants stand.
    size_t first_run, run_count, plant_count;
} plant_group;

// The corners of billboards, six to a quad of four vertices.
static inline uint32_t quad_index(size_t i) {
    return (uint32_t)(i / 6 * 4) + (const uint32_t[]){0, 1, 2, 2, 1, 3}[i % 6];
}

#endif

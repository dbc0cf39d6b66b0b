// A model while it is being made.
#ifndef APP_MODEL_MODEL_H
#define APP_MODEL_MODEL_H

#include "base/error.h"
#include "base/memory.h"
#include "base/vector.h"

#include <cglm/struct.h>
#include <vast/store.h>

typedef struct model {
    ARRAY(vast_model_vertex) vertices;
    ARRAY(uint32_t) indices;
    ARRAY(vast_model_part) parts;
    ARRAY(vast_model_material) materials; // One for each part.
    ARRAY(vast_model_texture) textures;   // It owns their pixels.
    uint32_t billboard_lod;
    vast_model_billboard billboard;   // Its `struct_size` is zero until it is painted.
    float lod_error_m[VAST_MAX_LODS]; // Zeros until they are measured, but for the LODs that are made of a prop.
    bool names_billboard;             // Its file has one of its own, as the last LOD.
    bool is_prop;
    ARRAY(vast_vec3) solid; // Three for each triangle that a prop collides as. With none, it collides as it is drawn.
} model;

void model_destroy(model *m);
// Triangles go into the last part that was begun.
void model_begin_part(model *m, uint32_t lod, uint32_t texture);
void model_begin_part_with(model *m, uint32_t lod, uint32_t texture, vast_model_material material);
// Keeps the first `count`. It leaves their triangles to the caller.
void model_keep_parts(model *m, size_t count);
void model_triangle(model *m, uint32_t a, uint32_t b, uint32_t c);
// The colour is linear. Returns the vertex's index.
uint32_t model_vertex(model *m, vec3s pos, vec3s normal, float u, float v, vec3s colour);

void model_box(const vast_model_vertex *vertices, size_t count, vec3s box[2]);
bool texture_has_holes(const vast_model_texture *texture);
double model_height(const model *m);
void model_scale_to(model *m, double height_m);
// Adds coarser LODs and a billboard to a model that has one LOD, where they save enough, and a shadow impostor if it
// has none. A prop gets only LODs, which keep its shape.
void model_add_lods(model *m);
void model_add_billboard(model *m);
// For a renderer that paints billboards of its own.
vast_model model_without_billboard(const vast_model *m);
// Borrows the arrays.
vast_model model_view(const model *m, uint64_t key, const char *name);
// The sphere, the LOD distances and a shape for the trunk.
vast_species model_species(const vast_model *m);
// The same for a prop, which needs no shape.
vast_species model_prop_species(const vast_model *m);
uint32_t model_lod_count(const vast_model *m);
size_t model_triangles(const vast_model *m, uint32_t lod);

static inline void box_add(vec3s box[2], vec3s point) {
    box[0] = glms_vec3_minv(box[0], point);
    box[1] = glms_vec3_maxv(box[1], point);
}

#endif

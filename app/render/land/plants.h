// Drawing the ranges of a cull. A plant's 16 bytes go to the GPU once, when its cell arrives.
#ifndef APP_PLANTS_H
#define APP_PLANTS_H

#include "gpu/pool.h"
#include "render/land/looks.h"
#include "render/land/pass.h"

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

enum { WRAP_MODES = VAST_WRAP_MIRROR + 1 };

typedef struct plants {
    flavour kind;
    pool store;
    GLuint loose_store;
    ARRAY(look) looks;           // Species that look the same have one, and are drawn together.
    ARRAY(size_t) species_looks; // An index into `looks` for each species.
    size_t models_uploaded;
    GLuint samplers[WRAP_MODES][WRAP_MODES]; // By the wrap modes of u and v.
    batch meshes, billboards;
    GLuint mesh_programs[2], billboard_programs[2]; // To be seen, and to cast.
    GLuint normal_mapped_program;
    ARRAY(vast_range) sorted;
    ARRAY(size_t) ends;
    uint64_t frame;
} plants;

bool plants_create(plants *p, flavour kind, vast_error *error);
void plants_destroy(plants *p);
// Uploads the next species' model, unless an earlier one has it. Set the result's reach, and then add it.
look plants_make_look(plants *p, const vast_model *m);
void plants_add_species(plants *p, const look *l);
const look *plants_look_of(const plants *p, size_t species);
// Once a frame, before the lists are drawn. Each range's `user` is an outdoors_cell.
void plants_place(plants *p, const vast_passes *lists, const vast_origin *origin);
// `ahead` is the way that the pass looks, in the map's axes.
void plants_draw(plants *p, const vast_visible *visible, vec3s ahead, plants_style style, draw_stats *stats);
void plants_draw_loose(plants *p, const loose_plant *plant, const vast_origin *origin, plants_style style,
                       draw_stats *stats);
// In sRGB, for the debug view and its legend.
vec3s plants_stain(plants_style style, uint32_t lod, bool billboard);

#endif

// Which materials lie where, for the tiles in view. A tile has a page of the atlas for every four of its materials,
// with a channel for the weight of each, so that the GPU can blend between texels. shaders/material_maps.glsl reads
// them.
#ifndef APP_RENDER_LAND_MATERIAL_MAPS_H
#define APP_RENDER_LAND_MATERIAL_MAPS_H

#include "base/error.h"
#include "gpu/texture.h"

#include <vast/land/ground.h>

// The built-in soil, where no material lies, comes after them all.
enum { MATERIAL_SOIL = VAST_MAX_MATERIALS };

typedef struct tile_materials {
    int count;
    uint8_t materials[MATERIAL_SOIL + 1];
    uint8_t commonest;
    uint8_t weights[]; // A square for each of them, unless there is only one.
} tile_materials;

// Give the result back with `free`. Any thread may call it.
bool tile_materials_note(const vast_land *land, const vast_land_cell *tile, int side, tile_materials **out,
                         vast_error *error);

// Where a tile's pages are. All zeros: nowhere yet.
typedef struct map_pages {
    uint64_t first; // As `written` counts them.
    uint8_t count;  // With none, it is all of one material.
    uint8_t material;
} map_pages;

// Pages are written round and round the atlas, and so need never be freed. One that is still wanted is written again
// before it is overtaken.
typedef struct material_maps {
    int side, pages_a_layer;
    gpu_texture *atlas;
    uint8_t *page;
    uint64_t capacity, written;
    uint64_t oldest, used; // For this frame: the first page that may be kept, and how many it needs.
} material_maps;

// `side` is odd.
void material_maps_create(material_maps *m, int side);
void material_maps_destroy(material_maps *m);

// Each frame: begin, keep or else write each tile's pages, and end. If that gives false, do it all again.
void material_maps_begin(material_maps *m);
bool material_maps_keep(material_maps *m, const map_pages *pages);
// `parents` is NULL for a top tile.
map_pages material_maps_write(material_maps *m, const vast_cell_key *key, const tile_materials *own,
                              const tile_materials *parents);
bool material_maps_end(material_maps *m);

// Two floats for shaders/ground.glsl.
void material_maps_address(const material_maps *m, const map_pages *pages, float *address);
void material_maps_bind(const material_maps *m);

#endif

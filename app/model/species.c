// What the library must know of a model: its bounds, its LOD distances and its trunk.
#include "model/lod_error.h"
#include "model/model.h"

#include <string.h>

// In radii of the model's sphere.
#define LOD_STEP 8.f
#define DRAW_DISTANCE 400.f
#define FADE_M 8.f
// On a screen of 1,080 lines that sees 60°.
#define TOLERANCE_PX 5
#define PROP_TOLERANCE_PX 1
// Of its height.
#define SWAY 0.022f

// Those of the first LOD with no holes in their texture. Bark and leaves may share one picture, and then all count.
static size_t list_solid_triangles(const vast_model *m, uint32_t *indices) {
    size_t count = 0;
    for (int pass = 0; pass < 2 && !count; pass++)
        for (const vast_model_part *part = m->parts; part < m->parts + m->part_count; part++) {
            if (part->lod != 0 || (!pass && part->texture && texture_has_holes(&m->textures[part->texture - 1])))
                continue;
            memcpy(indices + count, m->indices + part->first_index, part->index_count * sizeof *indices);
            count += part->index_count;
        }
    return count;
}

// A model with no errors gets the distances that packs of version 1 have, by which the viewer knows that a world of
// that version set none of its own.
static void set_distances(const vast_model *m, vast_species *species) {
    const uint32_t lods = model_lod_count(m);
    const vast_lod_desc by_error = {sizeof by_error, m->lod_error_m, lods,
                                    .tolerance_px = species->is_prop ? PROP_TOLERANCE_PX : TOLERANCE_PX,
                                    .draw_m = species->radius_m * DRAW_DISTANCE};
    if (model_has_errors(m) && vast_species_set_lods(&by_error, species, NULL) == VAST_OK)
        return;
    for (uint32_t lod = 0; lod < lods; lod++)
        species->lod_m[lod] = species->radius_m * (lod + 1 < lods ? LOD_STEP * (float)(lod + 1) : DRAW_DISTANCE);
}

static vast_species species_of(const vast_model *m, bool is_prop) {
    vec3s box[2];
    model_box(m->vertices, m->vertex_count, box);
    vast_species species = {
        .struct_size = sizeof species, .sway_m = is_prop ? 0 : SWAY * (box[1].y - box[0].y), .is_prop = is_prop};
    size_t room = 1;
    for (size_t i = 0; i < m->part_count; i++)
        room += m->parts[i].index_count;
    uint32_t *solid = allocate(room, sizeof *solid);
    // A billboard's corners are empty, and would only swell the sphere.
    const vast_species_mesh mesh = {
        sizeof mesh,     (const vast_vec3 *)m->vertices,
        m->vertex_count, sizeof *m->vertices,
        m->indices,      m->billboard_lod ? m->parts[m->part_count - 1].first_index : m->index_count,
        solid,           list_solid_triangles(m, solid)};
    // A model with no triangle keeps a radius of zero.
    vast_species_from_mesh(&mesh, &species, NULL);
    free(solid);
    set_distances(m, &species);
    species.fade_m = fminf(FADE_M, species.radius_m * LOD_STEP / 4);
    return species;
}

vast_species model_species(const vast_model *m) {
    return species_of(m, false);
}

vast_species model_prop_species(const vast_model *m) {
    return species_of(m, true);
}

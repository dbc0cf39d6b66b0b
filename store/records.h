// A pack's records, to and from bytes. A decoded record points into its own bytes, and into its own arrays.
#ifndef VASTI_RECORDS_H
#define VASTI_RECORDS_H

#include "chunks.h"

#include <vast/store.h>

typedef struct vasti_info_record {
    vast_pack_info info;
    vast_layout layout;
    const vast_pack_entry *entries;
    size_t entry_count;
    vasti_bytes bytes;
    uint64_t seal; // Of the row that they came from.
    VASTI_ARRAY(vast_species) species;
    VASTI_ARRAY(uint64_t) species_keys;
    VASTI_ARRAY(vast_scatter_rule) rules;
    VASTI_ARRAY(vast_density_image) images;
    VASTI_ARRAY(vast_prop_mesh) prop_meshes;
    vast_ground_desc ground;
    VASTI_ARRAY(vast_ground_material) materials;
    const char *material_names[VAST_MAX_MATERIALS];
} vasti_info_record;

typedef VASTI_ARRAY(vast_land_shape) vasti_shape_list;

typedef struct vasti_material_record {
    vast_material_look look;
    vasti_bytes pixels;
} vasti_material_record;

typedef struct vasti_model_record {
    vast_model model;
    vast_model_billboard billboard;
    vasti_bytes bytes;
    VASTI_ARRAY(vast_model_texture) textures;
    VASTI_ARRAY(vast_model_material) plain_materials; // Zeros, for a record that has no materials.
} vasti_model_record;

// A model that species share. It is kept, so that each of them need not read it again.
typedef struct vasti_model_source {
    vasti_model_record record;
    uint64_t shared_from; // Zero: it holds nothing.
    uint32_t axes;
} vasti_model_source;

// Enough for all of the program's built-in trees.
enum { VASTI_KEPT_SOURCES = 8 };

// The model that was last read from a pack.
typedef struct vasti_model_reading {
    vast_model model;
    vasti_model_record own[2]; // The next is read into the other, so that a read that fails leaves the last whole.
    size_t last;
    vasti_model_source sources[VASTI_KEPT_SOURCES];
    size_t sources_read;
    VASTI_ARRAY(vast_model_vertex) scaled_vertices;
    vast_model_billboard scaled_billboard;
} vasti_model_reading;

typedef struct vasti_files_record {
    vast_cell_files cell;
    vasti_bytes bytes;
    VASTI_ARRAY(vast_file) files;
} vasti_files_record;

// The entries are in the order of their keys.
vast_result vasti_info_encode(const vasti_writer *w, const vast_pack_info *info, const vast_pack_entry *entries,
                              size_t entry_count);
vast_result vasti_info_decode(const vast_host *host, vasti_info_record *record, vast_error *error);
void vasti_info_release(const vast_host *host, vasti_info_record *record);

vast_result vasti_prop_meshes_encode(const vasti_writer *w, const vast_pack_info *info);
vast_result vasti_prop_meshes_decode(vasti_reader *r, const vast_host *host, uint64_t count, vasti_info_record *record);

// All but its shapes. `names` may be NULL.
vast_result vasti_ground_encode(const vasti_writer *w, const vast_ground_desc *ground, const char *const *names);
vast_result vasti_ground_decode(vasti_reader *r, const vast_host *host, vasti_info_record *record);

// Also gives one more than the highest species that they name.
vast_result vasti_shapes_encode(const vasti_writer *w, const vast_land_shape *shapes, size_t count,
                                uint32_t *species_end);
// Adds to the list.
vast_result vasti_shapes_decode(const vast_host *host, const vasti_bytes *bytes, vasti_shape_list *list,
                                vast_error *error);

vast_result vasti_material_encode(const vasti_writer *w, const vast_material_look *look);
// The record does not point into `bytes`, and a failure leaves it as it was.
vast_result vasti_material_decode(const vast_host *host, const vasti_bytes *bytes, vasti_material_record *record,
                                  vast_error *error);

vast_result vasti_model_encode(const vasti_writer *w, const vast_model *model);
// A model that shares another's is left with no arrays.
vast_result vasti_model_decode(const vast_host *host, vasti_model_record *record, vast_error *error);
// Converts a decoded model, in place, to other axes.
void vasti_model_turn(vasti_model_record *record, uint32_t axes);
// Leaves it zeroed.
void vasti_model_record_release(const vast_host *host, vasti_model_record *record);
void vasti_model_release(const vast_host *host, vasti_model_reading *reading);

vast_result vasti_files_encode(const vasti_writer *w, const vast_cell_files *cell);
vast_result vasti_files_decode(const vast_host *host, vasti_files_record *record, vast_error *error);
void vasti_files_release(const vast_host *host, vasti_files_record *record);

#endif

// A pack's info and models, to and from bytes.
#ifndef VASTI_RECORDS_H
#define VASTI_RECORDS_H

#include "blobs.h"

enum { VASTI_LARGEST_INFO = 1 << 24, VASTI_LARGEST_MODEL = 900 << 20 };

// A decoded record points into its own bytes, and into its own arrays.
typedef struct vasti_info_record {
    vast_pack_info info;
    vast_layout layout;
    vasti_bytes bytes;
    VASTI_ARRAY(vast_species) species;
    VASTI_ARRAY(vast_rule) rules;
} vasti_info_record;

typedef struct vasti_model_record {
    vast_model model;
    vasti_bytes bytes;
    VASTI_ARRAY(vast_texture) textures;
} vasti_model_record;

vast_result vasti_info_encode(const vast_host *host, const vast_pack_info *info, vasti_bytes *out, vast_error *error);
vast_result vasti_info_decode(const vast_host *host, vasti_info_record *record, vast_error *error);
vast_result vasti_model_encode(const vast_host *host, const vast_model *model, vasti_bytes *out, vast_error *error);
vast_result vasti_model_decode(const vast_host *host, vasti_model_record *record, vast_error *error);

#endif

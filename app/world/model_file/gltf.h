// A glTF file while it is being read. Assimp misreads quantised and instanced glTF, and neither it nor tinygltf opens
// meshopt-compressed files, so jansson reads the text here, and meshoptimizer and Draco unpack the numbers.
#ifndef APP_WORLD_MODEL_FILE_GLTF_H
#define APP_WORLD_MODEL_FILE_GLTF_H

#include "world/model_file/formats.h"

// An accessor's values. Floats hold every index that is within the limit of vertices exactly.
typedef struct gltf_numbers {
    float *values;
    size_t count, width;
} gltf_numbers;

typedef struct gltf {
    asset *a;
    json_t *root;
    byte_span binary; // A GLB's second chunk.
    // One for each in the file, filled when it is first needed.
    byte_span *buffers, *views;
    gltf_numbers *accessors;
    size_t room;  // How many more bytes may be read, unpacked or summed.
    bool damaged; // Something was left out for that.
} gltf;

bool gltf_open(gltf *g, asset *a, byte_span content, vast_error *error);
void gltf_close(gltf *g);

// These take an index as the file has it, and refuse one that leads nowhere.
bool gltf_entry(const gltf *g, const char *list, const json_t *index, json_t **out, vast_error *error);
bool gltf_view(gltf *g, const json_t *index, byte_span *out, vast_error *error);
// It must have from `least_width` to `most_width` numbers in each element.
bool gltf_accessor(gltf *g, const json_t *index, size_t least_width, size_t most_width, gltf_numbers *out,
                   vast_error *error);
// If Draco packed a primitive, makes its accessors give what that holds.
bool gltf_unpack_draco(gltf *g, const json_t *primitive, vast_error *error);
bool gltf_is_data_uri(const char *uri);
bool gltf_uri_content(gltf *g, const char *uri, byte_span *out, vast_error *error);
// Takes from `room`.
bool gltf_spend(gltf *g, size_t count, size_t size, vast_error *error);

// Adds the images and materials, and last a material for primitives that name none.
bool gltf_read_materials(gltf *g, vast_error *error);

// How a node shows a mesh.
typedef struct gltf_pose {
    const json_t *weights; // Of the morph targets.
    const mat4s *joints;   // From the mesh to the model. NULL: it has no skin.
    size_t joint_count;
    mat4s to_model;
} gltf_pose;
// Gives no triangles for points and lines. With a skin the mesh is in the model's space, and otherwise in its node's.
bool gltf_read_primitive(gltf *g, const json_t *primitive, const gltf_pose *pose, asset_mesh *out, vast_error *error);

// A value that is no count, size or index gives one that is too large for any of them.
size_t gltf_whole(const json_t *value, size_t otherwise);
float gltf_float(const json_t *value, float otherwise);
// Leaves alone those that the array lacks.
void gltf_floats(const json_t *array, float *out, size_t count);
json_t *gltf_extension(const json_t *object, const char *name);

#endif

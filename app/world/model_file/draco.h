// Draco's decoder, for C.
#ifndef APP_WORLD_MODEL_FILE_DRACO_H
#define APP_WORLD_MODEL_FILE_DRACO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_mesh draco_mesh;

// NULL if the data is damaged.
draco_mesh *draco_unpack(const void *data, size_t size);
void draco_destroy(draco_mesh *mesh);
size_t draco_vertex_count(const draco_mesh *mesh);
size_t draco_index_count(const draco_mesh *mesh);
void draco_indices(const draco_mesh *mesh, float *out);
// Writes `width` numbers for each vertex, and does not normalise whole ones. False if there is no such attribute.
bool draco_attribute(const draco_mesh *mesh, uint32_t id, size_t width, float *out);

#ifdef __cplusplus
}
#endif
#endif

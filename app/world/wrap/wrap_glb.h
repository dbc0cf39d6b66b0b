// A GLB while it is being made.
#ifndef APP_WORLD_WRAP_WRAP_GLB_H
#define APP_WORLD_WRAP_WRAP_GLB_H

#include "world/wrap/wrap_write.h"

typedef struct glb {
    json_t *root;
    bytes binary;
} glb;

// Appends to one of the root's lists, which it makes if need be. Takes the entry, and gives its index.
json_int_t glb_add(glb *g, const char *list, json_t *entry);
// Gives the index of a view of a copy.
json_int_t glb_add_view(glb *g, const void *data, size_t size);
// Adds the source's materials, in their order, with their textures and images.
void glb_add_materials(glb *g, asset *source);

#endif

// The top of a prop, seen from above. From it a shader tells a room from a yard, since the sky lights both alike.
#ifndef APP_RENDER_LAND_ROOF_MAP_H
#define APP_RENDER_LAND_ROOF_MAP_H

#include "gpu/texture.h"
#include "model/model.h"

typedef struct roof_map {
    gpu_texture *heights;
    vec3s low, size; // Of the box that its rows, columns and values span.
} roof_map;

roof_map roof_map_create(const vast_model *m);

#endif

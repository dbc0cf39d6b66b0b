// The inside of an `outdoors`, for the files that make it and draw with it.
#ifndef APP_PARTS_H
#define APP_PARTS_H

#include "render/land/ground.h"
#include "render/land/lighting.h"
#include "render/land/meadow.h"
#include "render/land/outdoors.h"
#include "render/land/shadows.h"
#include "render/land/sight.h"

// What a quality means.
typedef struct settings {
    outdoors_reach reach;
    float mesh_radii; // A plant is a mesh out to this many of its radii.
    float fade_m;
    float supersample;
    int shadow_side;
    uint32_t occlusion_side;
    int live_cascades; // So many are drawn every frame, and their shadows move in the wind.
    double shadow_radii_m[CASCADES];
    meadow_detail grass;
    bool coarse;
} settings;

struct outdoors {
    outdoors_desc desc;
    const settings *level;
    vast_surface surface;
    sight sight;
    ground ground;
    plants plants;
    meadow meadow;
    props props;
    shadows shadows;
    lighting lighting;
    lamps lamps;
    glow glow;
    GLuint cells_program;
    bool was_frozen;
    outdoors_counts counts;
};

#endif

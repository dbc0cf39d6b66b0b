// Logs, planks and stones, added to a model.
#ifndef APP_SCENES_FOREST_TIMBER_H
#define APP_SCENES_FOREST_TIMBER_H

#include "model/model.h"

typedef struct timber {
    model *model;
    mat4s place; // Each piece is moved and turned by this.
    uint64_t luck;
    bool is_far; // Logs and masonry are then plain boxes, so a log must lie along an axis.
} timber;

// Gives an empty model the texture of wood, and begins a part with it.
timber timber_start(model *empty, uint64_t seed);
// Begins the second LOD, for far off.
void timber_go_far(timber *t);
// A linear colour, made lighter or darker by up to this share.
vec3s timber_vary(timber *t, vec3s colour, double share);
// It has sawn ends, and is darker above and below, where it meets the next.
void timber_log(timber *t, vec3s from, vec3s to, float radius, uint32_t sides, vec3s colour);
// A box from one corner to the other, with the grain along its longest side.
void timber_plank(timber *t, vec3s low, vec3s high, vec3s colour);
// The same with no grain.
void timber_block(timber *t, vec3s low, vec3s high, vec3s colour);
// A box of rough stones, in courses.
void timber_masonry(timber *t, vec3s low, vec3s high);

#endif

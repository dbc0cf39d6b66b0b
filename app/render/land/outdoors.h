// Drawing a land: terrain, plants, grass, props, lights, shadows, sky and water. View space must have the axes of the
// land's frame, and metres.
#ifndef APP_OUTDOORS_H
#define APP_OUTDOORS_H

#include "gpu/canvas.h"
#include "render/land/lamps.h"
#include "render/land/plants.h"
#include "render/land/props.h"

#include <vast/store.h>

// Upwards, in radians.
#define OUTDOORS_FOV (50 * GLM_PIf / 180)

typedef struct outdoors outdoors;
// A tile or a patch, as the GPU holds it.
typedef struct outdoors_cell outdoors_cell;

// Altitudes. Water at −INFINITY, or a line at INFINITY, is none.
typedef struct climate {
    float water_m, rock_m, snow_m;
} climate;

// The walls that close a ring. Its land runs from z = 0 down to the layout's corner.
typedef struct ring_ends {
    float portal_y_m, portal_radius_m; // In the wall at z = 0, measured from the axis.
} ring_ends;

typedef struct outdoors_desc {
    quality quality;
    climate climate;
    vast_pos zero;                  // Of the land.
    const vast_layout *layout;      // Resolved.
    const vast_scatter_rule *rules; // Borrowed.
    size_t rule_count;
    ring_ends ends;
} outdoors_desc;

// What a quality asks of the land.
typedef struct outdoors_reach {
    double plants_m, split;
} outdoors_reach;

typedef struct outdoors_pose {
    vast_pos eye;
    versors rotation;
} outdoors_pose;

typedef struct outdoors_view {
    const vast_origin *origin;
    outdoors_pose pose;
    const outdoors_pose *frozen; // For the debug view: the camera that culls. May be NULL.
    double elapsed_s;
    vast_fixed time; // For the wind.
    double hour;
    bool indoors; // Only the props and the lights are drawn.
    ARRAY(point_light) lights;
    ARRAY(prop) props;
    ARRAY(loose_plant) loose;
} outdoors_view;

// Of the last frame.
typedef struct outdoors_counts {
    uint64_t blades, lights;
    uint64_t fading;            // Plants that are drawn at two LODs.
    uint64_t casting, occluded; // In the widest cascade's list, and hidden by the occlusion. In the debug view alone.
} outdoors_counts;

outdoors_reach outdoors_reach_at(quality level);
// Call `outdoors_destroy` whatever this returns.
bool outdoors_create(const outdoors_desc *desc, outdoors **out, vast_error *error);
void outdoors_destroy(outdoors *o);
// Takes each species in turn, before any cell, and sets its LOD distances and its fade.
void outdoors_add_species(outdoors *o, const vast_model *m, vast_species *species);

// The part of an upload that needs no OpenGL, for a loader's thread. The result is the cell's `user` in the land.
bool outdoors_prepare(const outdoors *o, const vast_land *land, const vast_land_cell *cell, outdoors_cell **out,
                      vast_error *error);
void outdoors_upload(outdoors *o, outdoors_cell *prepared, const vast_land_cell *cell);
// Whether or not it was uploaded. Accepts NULL.
void outdoors_release(outdoors_cell *cell);
// Uploads what an edit changed.
void outdoors_edit(outdoors *o, const vast_land_change *change);
uint64_t outdoors_plants_uploaded(const outdoors *o);
props *outdoors_props(outdoors *o);
outdoors_counts outdoors_count(const outdoors *o);

bool outdoors_draw(outdoors *o, vast_land *land, const outdoors_view *view, const canvas *target, draw_stats *stats,
                   vast_error *error);

#endif

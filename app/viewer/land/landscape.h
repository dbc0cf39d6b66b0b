// What there is to fly over: a pack, or a land that is made from a function.
#ifndef APP_VIEWER_LAND_LANDSCAPE_H
#define APP_VIEWER_LAND_LANDSCAPE_H

#include "model/model.h"
#include "render/land/land_renderer.h"
#include "viewer/scene.h"

#include <vast/land/ground.h>

enum { TOUR_SAMPLES = 512 };
// The first species of a land that is no pack.
enum { SPRUCE, FIR, LARCH, BIRCH, MAPLE, OAK, TREE_COUNT };

// Trees keep this far above its water, which is at zero.
#define LOWEST_TREE_M 3.2

// Where the autopilot is, in the land's metres. Yaw is anticlockwise from north, seen from above.
typedef struct waypoint {
    vast_dvec3 place;
    double yaw, pitch;
} waypoint;

typedef struct landscape landscape;
struct landscape {
    const vast_layout *layout;
    vast_layout resolved; // From `landscape_create_land`.
    ring_ends ends;
    const vast_scatter_rule *rules;
    size_t rule_count;
    ARRAY(vast_species) species;
    vast_ground_desc ground; // Its arrays last as long as the landscape. Its size is set as the land is made.
    climate climate;
    gpu_cull_choice gpu_cull;
    double speed_m_s; // That suits its size.
    vast_dvec3 start; // Where `--walk start` stands.
    waypoint (*course)(const landscape *l, double time_s);

    uint64_t seed; // These are for a land that is no pack.
    double (*height_at)(const landscape *l, double x, double z);
    // Builds a species from TREE_COUNT on, with its LODs, and returns its name.
    const char *(*make_model)(size_t species, model *empty);
    // What one of the ground's materials looks like. The pixels of its texture are given back with `free`.
    vast_material_look (*make_look)(size_t material);
    // As a source's `placed`, on any thread. May be NULL.
    void (*placed_in)(const landscape *l, const vast_cell_key *cell, vast_placed *placed);
    void *own; // For those. It is given back with `free`.

    const char *name; // For a pack, with its tour: a circle round `centre`.
    vast_pack *pack;
    double share_read; // Of what opening it reads.
    vast_dvec3 centre;
    double radius_m, altitudes_m[TOUR_SAMPLES];
};

// It leaves `species` counted, but not filled. VAST_ERR_NOT_READY until all that a start needs of the pack is here.
// Call `landscape_close` whatever it returns.
bool landscape_open_pack(landscape *l, const scene_options *options, vast_error *error);
void landscape_close(landscape *l);

// Fills `species`, and makes the land and, if there is a picture, its drawing. Destroy them whatever this returns.
bool landscape_create_land(landscape *l, const scene_options *options, const vast_pos *zero, vast_land **land,
                           land_renderer **renderer, vast_error *error);
// A source for the calling thread, or for another that has its `own` connection to the pack.
vast_land_source landscape_source(const landscape *l, vast_pack *own);

#endif

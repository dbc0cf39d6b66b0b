// What there is to fly over: the built-in forest, or a pack.
#ifndef APP_LANDSCAPE_H
#define APP_LANDSCAPE_H

#include "base/files.h"
#include "render/land/outdoors.h"

enum { TOUR_SAMPLES = 512 };

// Where the autopilot is, in the land's metres. Yaw is anticlockwise from north, seen from above.
typedef struct waypoint {
    vast_dvec3 place;
    double yaw, pitch;
} waypoint;

typedef struct landscape landscape;
struct landscape {
    const vast_layout *layout;
    const vast_rule *rules;
    size_t rule_count;
    ARRAY(vast_species) species;
    climate climate;
    double speed_m_s; // That suits its size.
    waypoint (*course)(const landscape *l, double time_s);

    uint64_t seed; // For the forest.
    path file;     // For a pack, with its tour: a circle round `centre`.
    vast_pack *pack;
    vast_dvec3 centre;
    double radius_m, altitudes_m[TOUR_SAMPLES];
};

// They leave `species` counted, but not filled. Call `landscape_close` whatever they return.
typedef bool landscape_opener(landscape *l, const char *target, uint64_t seed, vast_error *error);
bool forest_open(landscape *l, const char *target, uint64_t seed, vast_error *error);
bool packed_open(landscape *l, const char *target, uint64_t seed, vast_error *error);
void landscape_close(landscape *l);

// Fills `species`, and shows each model to `looks` unless that is NULL.
bool landscape_load_species(landscape *l, outdoors *looks, vast_error *error);
// A source for one loader. `pack` gets what to close afterwards, if anything.
bool landscape_source(const landscape *l, vast_source *source, vast_pack **pack, vast_error *error);

// The forest's parts.
extern const char *const forest_trees[];
vast_result forest_heights(void *user, const vast_cell_key *key, float *heights, vast_error *error);

#endif

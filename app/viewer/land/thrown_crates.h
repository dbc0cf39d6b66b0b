// The crates that a player throws on a land that streams. There is no physics until the first is thrown. Positions are
// in the land's frame, and so are bent on a ring.
#ifndef APP_VIEWER_LAND_THROWN_CRATES_H
#define APP_VIEWER_LAND_THROWN_CRATES_H

#include "viewer/land/crates.h"
#include "viewer/land/streaming.h"

// Start from zero, with the first fields set.
typedef struct thrown_crates {
    const vast_layout *layout; // Resolved.
    double spin_rad_s;         // Of a ring.
    vast_collide_fn *collide;  // What is solid to the walker besides the land and the crates.
    // Adds what is solid to crates besides the land. May be NULL.
    bool (*add_solids)(void *user, vast_physics *physics, vast_error *error);
    void *user;

    vast_land *land;
    streaming *streaming;
    crates pool;
    vast_gravity *gravity; // NULL on a flat land.
    vast_body_id walker;   // Zero while nobody walks.
    bool has_walked;       // In the last tick.
    structure_mesh mesh;
} thrown_crates;

// Gives them their land, at first and whenever it is made again. Detach them before it or its streaming goes.
void thrown_crates_attach(thrown_crates *t, vast_land *land, streaming *cells);
void thrown_crates_detach(thrown_crates *t);
void thrown_crates_destroy(thrown_crates *t);

// The first thing in a tick.
bool thrown_crates_tick(thrown_crates *t, vast_error *error);
// A walker's step among them, in any tick that began with some.
bool thrown_crates_walk(thrown_crates *t, vast_walker *walker, const vast_walker_input *input, vast_error *error);
// The last thing in a tick. `line` is unit. It throws none if there is no room by the eye.
bool thrown_crates_throw(thrown_crates *t, const vast_pos *eye, vast_dvec3 line, vast_dvec3 velocity,
                         vast_error *error);
// Adds their structures, `alpha` of the way between the last two ticks.
void thrown_crates_show(const thrown_crates *t, double alpha, land_view *view);

#endif

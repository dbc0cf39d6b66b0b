// What the files of the scenery share.
#ifndef VASTI_SCENERY_STATE_H
#define VASTI_SCENERY_STATE_H

#include "foliage/colliders.h"
#include "land/ground_colliders.h"
#include "land/land.h"
#include "physics/scenery.h"
#include "terrain/terrain.h"

// A member that may be high up asks for one tier of tiles after another, until one shows that the ground is far off.
// The first is the finest ground, with the plants, and the rest are coarser and coarser.
enum { VASTI_MOST_TIERS = 3 };

// The square of the land that an observer stands in the middle of, and how far that must see for one member.
typedef struct vasti_wish {
    int64_t x, z;
    double radius_m; // Zero for none.
} vasti_wish;

// What was last found in a ball round the way that a member is going.
typedef struct vasti_outlook {
    vast_pos centre;
    double radius_m; // Zero if it has not looked.
    double lean_m;   // How far outside that a plant that reaches into it may have its root.
    double age_s;    // −HUGE_VAL if it does not age.
    vasti_tile_watch watch;
    bool is_grounded;
    bool is_complete; // All that it may touch in the ball is loaded.
    vasti_wish wishes[VASTI_MOST_TIERS];
} vasti_outlook;

// The ground under a body when it last looked.
typedef struct vasti_footing_note {
    vast_pos at;
    double ground_m;
    bool has_ground;
    bool is_above;
    bool is_lifted; // Since its pieces were brought up to date.
    double rise_m;  // Of the ground, while bodies are being lifted.
} vasti_footing_note;

// A hash of the ground and the plants that a sleeper touches.
typedef struct vasti_touch {
    vast_pos at;
    double radius_m;
    uint64_t hash;
    bool is_known;
    bool was_served; // It lacked nothing at the last update.
} vasti_touch;

// What the scenery keeps of a member, at its slot.
typedef struct vasti_visitor {
    vast_body_id id; // Zero if the member needs nothing of the land.
    vasti_outlook outlook;
    vasti_footing_note footing;
    vasti_touch touch;
} vasti_visitor;

// The engine's collider for a slot of a pool.
typedef struct vasti_collider {
    void *native, *world;
    vast_plant_id plant;
} vasti_collider;

typedef VASTI_ARRAY(vasti_collider) vasti_collider_array;

struct vasti_scenery {
    vast_land *land;
    VASTI_ARRAY(vasti_visitor) visitors;
    VASTI_ARRAY(vast_actor) actors; // By slot too. One that needs no colliders has group zero.

    // scenery_survey.c
    uint32_t tier_levels[VASTI_MOST_TIERS], tier_count;
    double solid_reach_m,
        lean_m; // How far from its root a plant may be solid, at scale 1 and as a rule. Zero if none is.
    uint64_t terrain_seen, foliage_seen, prop_loads_seen;

    // scenery_observers.c
    VASTI_ARRAY(vast_observer) observers;
    vasti_cell_map observer_by_square;
    bool wishes_changed;

    // scenery_changes.c
    VASTI_ARRAY(double) lifts_m; // By island.

    // scenery.c
    vast_ground_colliders *ground;
    vast_colliders *plants;
    vasti_collider_array ground_colliders, plant_colliders;
    vasti_cell_map by_native; // To one more than a plant's slot, or SIZE_MAX for the ground.
    bool was_cut_short;       // The last update failed part way.
};

// ---- scenery_survey.c

void vasti_survey_prepare(vasti_scenery *scenery);

// ---- scenery_observers.c

// What a ball needs of one tier.
vasti_wish vasti_wish_for(const vasti_scenery *scenery, uint32_t tier, const vast_pos *centre, double radius_m);
// Widens the observers, or adds to them.
vast_result vasti_observers_add(vast_physics *physics, const vasti_outlook *outlook, vast_error *error);
// Makes them anew, if the wishes have changed.
vast_result vasti_observers_gather(vast_physics *physics, vast_error *error);

// ---- scenery_changes.c

void vasti_note_footing(const vasti_scenery *scenery, size_t slot);
// Lifts the bodies that the ground has risen over since they last looked.
vast_result vasti_lift_buried(vast_physics *physics, vast_error *error);
// Before the pools are updated, and after.
void vasti_note_touches(const vast_physics *physics);
void vasti_wake_disturbed(vast_physics *physics, bool checks_all);

#endif

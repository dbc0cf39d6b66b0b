// A physics engine with no forces or contacts, which applies the islands' events and checks that they make sense.
#ifndef TEST_TOY_ENGINE_H
#define TEST_TOY_ENGINE_H

#include "support/test.h"

#define TICK_S (1.0 / 60)

typedef struct toy_body {
    vast_island_report now; // In its world. Its id is zero if the slot is empty.
    vast_island_id island;
    bool is_asleep; // It neither moves nor is reported.
} toy_body;

typedef struct toy_world {
    vast_island_id id; // Zero if the slot is empty.
    size_t count;
    vast_dvec3 shift_m, shift_m_s; // In the last update.
} toy_world;

typedef struct toy {
    vast_islands *islands;
    vast_pos home; // What the positions below are measured from.
    vast_fixed time;
    bool keeps_doubles; // Default: it rounds to floats.
    toy_body *bodies;   // By slot.
    toy_world *worlds;
    vast_island_report *reports;
    size_t capacity, slot_count, island_count;
    vast_island_link links[64];
    size_t link_count;
    size_t events[4]; // So far, by kind.
    uint64_t hash;    // Of them all.
} toy;

// NULL `desc` takes every default.
toy toy_create(const char *home, size_t capacity, const vast_islands_desc *desc);
void toy_destroy(toy *t);
toy_body *toy_add(toy *t, vast_dvec3 pos_m, vast_dvec3 velocity, double radius_m, uint64_t flags);
void toy_remove(toy *t, toy_body *body);
void toy_teleport(toy *t, toy_body *body, const vast_pos *pos, vast_dvec3 velocity);
void toy_link(toy *t, const toy_body *a, const toy_body *b_or_null);
// Adds to a velocity, and reports that.
void toy_kick(toy *t, toy_body *body, vast_dvec3 change_m_s);
void toy_update(toy *t, double step_s);
// Moves the bodies, and reports them.
void toy_advance(toy *t, double step_s);
// Updates and advances, in ticks.
void toy_run(toy *t, double duration_s);

vast_island_body toy_state(const toy *t, const toy_body *body);
vast_dvec3 toy_pos(const toy *t, const toy_body *body);
vast_origin toy_origin(const toy *t, const toy_body *body);
bool toy_together(const toy_body *a, const toy_body *b);
// Along any axis.
double largest_part(vast_dvec3 a);

#endif

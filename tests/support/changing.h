#ifndef TEST_CHANGING_H
#define TEST_CHANGING_H

#include "support/test.h"

enum { PLAN_SHAPES = 6, PLAN_RULES = 3, PLAN_BATCHES = 2, PLAN_BATCH_PLANTS = 6, PLAN_SOURCES = 3 };

// All that a small world should hold. A shape or a rule with no `struct_size` is not in it, and a key is a place
// plus 1.
typedef struct plan {
    double ring_radius_m;
    vast_land_shape shapes[PLAN_SHAPES];
    vast_land_point points[PLAN_SHAPES][8];
    vast_scatter_rule rules[PLAN_RULES];
    vast_planting batches[PLAN_BATCHES][PLAN_BATCH_PLANTS]; // Half of each is grounded.
    bool has_batch[PLAN_BATCHES];
    double mound_m;  // The source's heights have a mound this high, within 30 m of x = 10, z = −70.
    bool has_statue; // The source has one placed plant, at x = 70, z = 70.
} plan;

// A land that was made with all of a plan, and its batches in its source. It is never changed.
typedef struct planned {
    plan plan;
    bool batches_in_source;
    vast_result (*gate)(void *user, const vast_cell_key *key); // Is asked before each tile is read.
    void *gate_user;
    vast_layout layout;
    vast_land *land;
    vast_loader *loader;
    struct planned_source {
        const struct planned *of;
        vast_placement plants[1 + PLAN_BATCHES * PLAN_BATCH_PLANTS];
    } sources[PLAN_SOURCES + 1];
} planned;

// Hills with one rule.
plan plain_plan(double ring_radius_m);
// It must not move. Destroy it whatever this returns.
vast_result planned_create(planned *p, const plan *from, const vast_host *host, uint64_t budget_bytes);
void planned_destroy(planned *p);
vast_pos planned_place(const planned *p, double x, double y, double z);

typedef enum driver { BY_HAND, BY_FILL, BY_LOADING, BY_JOBS, DRIVERS } driver;

// A land that is changed along with its plan, and a host that checks all that it is told.
typedef struct game {
    planned world;
    driver driver;
    vast_loading *loading;
    vast_observer player;
    struct upload *uploads; // One for each cell that is in the land.
    size_t added, removed, discarded, failed, held_back;
    // BY_HAND: the loads under way. Each frame, each is made or finished by chance.
    struct slow_load {
        vast_stream_task task;
        vast_land_cell *cell;
        void *data;
    } loads[64];
    size_t load_count;
    // BY_JOBS, with no threads: each frame, the jobs run by chance.
    void (*job)(void *context);
    void *context;
    // The plans that the land has had, from the one that it last showed.
    struct version *versions;
} game;

// `jobs` may be NULL, or give the `start_job` and `wait_for_jobs` of real threads.
void game_begin(game *g, const plan *from, driver by, uint64_t budget_bytes, const vast_loading_desc *jobs);
// Checks that the host got back all that it gave.
void game_end(game *g);
void game_frame(game *g);
vast_stream_status game_status(const game *g);
// Returns how many frames it took until nothing was pending or outdated.
int game_settle(game *g);

// Each changes the plan and the land. A NULL shape or rule removes it.
void game_set_shape(game *g, size_t place, const vast_land_shape *shape);
void game_set_rule(game *g, size_t place, const vast_scatter_rule *rule);
void game_set_batch(game *g, size_t place, bool has);
// Only while no load runs on another thread.
void game_change_source(game *g, double mound_m, bool has_statue);
// Of a shape, a rule or a batch, near x = 0, z = 0.
void game_change_at_random(game *g);

// Every cell in the land equals a fresh one of a single plan, which is no older than the last that was found. So no
// change is ever half in. Plants are left out if the land has edits. Returns how many newer plans there are.
size_t assert_one_moment(game *g);
// Every cell equals a fresh one of the newest plan with the same edits, and no cell's morph vertices are out of date.
void assert_fresh(game *g);
// Lists the keys of the cells in the land, and returns how many there are.
size_t game_cells(const game *g, vast_cell_key *keys, size_t capacity);

vast_land_shape level_disc(double x, double z, double radius_m, double level_m);

#endif

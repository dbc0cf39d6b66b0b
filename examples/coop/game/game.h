// The game's state and its rules, which run on the server alone.
#ifndef COOP_GAME_H
#define COOP_GAME_H

#include "game/country.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>
#include <vast/physics.h>
#include <vast/wire.h>

// Player n's walker is thing n, and its car is thing CARS + n.
enum { MAX_PLAYERS = CAMP_COUNT, CARS = MAX_PLAYERS, MAX_THINGS = 2 * MAX_PLAYERS };
enum { NAME_SIZE = 16, MAX_STUMPS = 4096, TICK_RATE = 60 };
enum { SIGHT_M = 150, AXE_M = 3 };
enum { PACE_STILL, PACE_SLOW, PACE_FAST };
enum { TAG_DRIVEN = 1 }; // The `tag` of a car whose player is in it.

#define PI 3.14159265358979323846

typedef struct controls {
    double heading; // Radians, clockwise from north.
    int pace;
} controls;

typedef struct player {
    char name[NAME_SIZE];
    uint32_t logs;
    int64_t next_travel_tick;
} player;

typedef struct stump {
    vast_plant_id tree;
    vast_pos pos;
    int64_t felled_tick;
} stump;

// Plain values, which are saved as they lie in memory.
typedef struct saved_game {
    vast_clock clock;
    size_t player_count, stump_count;
    player players[MAX_PLAYERS];
    vast_wire_entity things[MAX_THINGS];
    stump stumps[MAX_STUMPS];
} saved_game;

typedef struct game {
    saved_game saved;
    double regrow_s;
    bool is_here[MAX_PLAYERS];
    controls controls[MAX_PLAYERS];
    vast_body_id bodies[MAX_THINGS]; // Zero for a walker who is away or in a car.
    vast_land *land;
    vast_loader *loader;
    vast_physics *physics;
} game;

// ---- rules.c. An act that the rules do not allow does nothing.

// NULL if the player has joined, or else why not.
const char *game_join(game *g, const char *name, size_t *who);
void game_leave(game *g, size_t who);
void game_fell(game *g, size_t who, const vast_plant_id *tree);
void game_get_in(game *g, size_t who);
void game_get_out(game *g, size_t who);
void game_visit(game *g, size_t who, const char *friend_name);
// After each step of the physics.
void game_tick(game *g);
// Of its feet, or of the car that it drives.
const vast_pos *game_pos(const game *g, size_t who);

// ---- car.c

extern const double CAR_RADIUS_M;

void car_add(game *g, size_t who);
void car_drive(game *g, size_t who);

// ---- For the client too

static inline bool is_name(const char *text) {
    const size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return length > 0 && length < NAME_SIZE && !text[length];
}

static inline const vast_pos *thing_pos(const vast_wire_entity *thing) {
    return thing->kind == VAST_WIRE_WALKER ? &thing->walker.pos : &thing->body.pos;
}

// Of the things that a client sees, by id. It goes on seeing a walker for a while after that has got into its car.
static inline const vast_wire_entity *player_among(const vast_wire_entity *const *things, size_t who) {
    return things[CARS + who] && things[CARS + who]->tag == TAG_DRIVEN ? things[CARS + who] : things[who];
}

static inline double metres_between(const vast_pos *a, const vast_pos *b) {
    return vast_dvec3_length(vast_pos_diff(a, b));
}

static inline vast_dvec3 compass(double heading) {
    return (vast_dvec3){sin(heading), 0, -cos(heading)};
}

#endif

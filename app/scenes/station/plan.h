// The layout of a ring station, which its physics and its picture share. It is flat, as in vast/space/ring.h: X runs
// round the ring with the spin, and Y is height. The ring is a row of bays, and the lift is in the middle of bay 0.
#ifndef APP_SCENES_STATION_PLAN_H
#define APP_SCENES_STATION_PLAN_H

#include "base/error.h"
#include "base/vector.h"
#include "scenes/station/habitat.h"

// Bays take the furnished designs in turn, but for the lift's and those of the stairs.
enum { FURNISHED_BAYS = 8, BAY_BARE = FURNISHED_BAYS, BAY_LIFT, BAY_DESIGNS };
enum { MOST_FIXTURES = 96, STAIR_TREADS = 14, STATION_PRESETS = 4 };

#define WIDTHS_A_RADIUS 3 // At least.
#define SHAFT_HALF_M 0.9
#define LIFT_DECK_M 0.03 // How far the lift's floor stands above the ring's.

typedef enum fixture_kind {
    FIXTURE_BENCH,
    FIXTURE_CONSOLE,
    FIXTURE_PLANTER,
    FIXTURE_LOCKERS,
    FIXTURE_TABLE,
    FIXTURE_TREE,
    FIXTURE_LAMP,
    FIXTURE_HOUSE
} fixture_kind;

typedef struct flat_box {
    vast_dvec3 base, size; // The middle of its underside, and its whole size.
} flat_box;

// It faces the middle of the ring's width.
typedef struct fixture {
    fixture_kind kind;
    flat_box box; // What is solid of it, from the middle of its bay.
    uint64_t luck;
} fixture;

typedef struct bay_design {
    size_t count;
    fixture fixtures[MOST_FIXTURES];
} bay_design;

typedef struct station_size {
    const char *name;
    double radius_m, width_m;
    double rpm; // Zero: whatever gives 1 g.
} station_size;

extern const station_size station_presets[STATION_PRESETS];

typedef struct station_plan {
    const char *name;
    habitat ring;
    double width_m, ceiling_m;
    bool valley; // Open land under a glass roof, and not a corridor.
    int bay_count;
    double bay_m;
    double hub_radius_m, hub_width_m;
    double stairs_x, start_x;
    bay_design designs[BAY_DESIGNS];
} station_plan;

bool station_plan_make(station_plan *plan, station_size size, uint64_t seed, vast_error *error);
// Bays are numbered from the lift both ways, and a number past a lap comes round again.
int station_bay_at(const station_plan *plan, double x);
int station_design_of(const station_plan *plan, int bay);
// The stairs go up, across a deck and down.
flat_box station_tread(const station_plan *plan, int index);
// Half the width of the valley's level ground. Terraces rise beyond it.
double station_lawn_half_m(const station_plan *plan);
// Where a place in the ring's frame lies on the plan.
vast_dvec3 station_flatten(const station_plan *plan, vast_dvec3 pos);

#endif

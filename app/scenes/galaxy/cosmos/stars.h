// Every star of the galaxy, as a function of a seed.
//
// Stars are sorted into levels by brightness. Each level is seen from twice as far as the one below, and has cells
// twice as wide, so a camera needs the same few cells of every level wherever it is.
#ifndef APP_SCENES_GALAXY_COSMOS_STARS_H
#define APP_SCENES_GALAXY_COSMOS_STARS_H

#include "scenes/galaxy/cosmos/spiral.h"

// The bright levels are flat: their cells go through the whole disc.
enum { STAR_LEVELS = 15, FIRST_FLAT_LEVEL = 7, STARS_A_CELL = 128, STARS_A_FLAT_CELL = 1024, STAR_NAME_SIZE = 48 };
#define STAR_REACH_CELLS 2.5
#define HIGHEST_STAR_LY 4000.0 // From the plane, in a flat level.
#define FAINTEST_MAGNITUDE 7.5
#define SUN_REACH_LY 111.5f
#define SUN_KELVIN 5772.0f

typedef struct star {
    uint64_t id;      // Seeds its name and its planets.
    const char *name; // NULL: made from the id.
    float reach_ly;   // From this far it has the faintest magnitude.
    float kelvin;
    vast_dvec3 place; // In light years. `spiral_pos` of it is the exact position, from which its system is measured.
} star;

typedef struct star_list {
    star *stars;
    size_t count;
} star_list;

typedef struct star_source {
    uint64_t seed;
    bool leave_sky; // Leaves out the stars that could be seen from the Sun, as a catalogue has those.
} star_source;

typedef struct star_name {
    char text[STAR_NAME_SIZE];
} star_name;

double star_cell_ly(uint32_t level);
size_t star_cell_room(uint32_t level);
// The cell of a level that holds a place.
vast_cell_key star_cell_at(uint32_t level, vast_dvec3 place);
// `out` has room for `star_cell_room` stars.
void star_cell_make(const star_source *source, const vast_cell_key *key, star_list *out);

star_name star_name_of(const star *s);
// Linear, with the brightest channel near 1.
vec3s star_colour(float kelvin);

#endif

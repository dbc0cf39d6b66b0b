// A star with its planets and moons, as frames on Kepler orbits. The plane of a system has +Y for its north.
#ifndef APP_SCENES_GALAXY_COSMOS_SYSTEM_H
#define APP_SCENES_GALAXY_COSMOS_SYSTEM_H

#include "base/error.h"
#include "scenes/galaxy/cosmos/stars.h"

enum { MOST_GLOBES = 11, SYSTEM_FRAMES = 2 * MOST_GLOBES };

typedef enum globe_kind { GLOBE_STAR, GLOBE_ROCK, GLOBE_OCEAN, GLOBE_GAS, GLOBE_KINDS } globe_kind;

typedef struct globe_look {
    globe_kind kind;
    vec3s dark, light, air; // Linear colours. Black air is none.
    bool rings, earth;
} globe_look;

// What is known of a planet or a moon. Angles are degrees, at time zero.
typedef struct globe_facts {
    const char *name;
    size_t parent;
    double gm, radius_m, day_h, tilt;
    double axis_m, eccentricity, inclination, node, periapsis_longitude, mean_longitude;
    globe_look look;
} globe_facts;

typedef struct globe {
    star_name name;
    globe_facts facts; // Its name there is not used.
    vast_orbit orbit;  // Round its parent.
    vast_frame frame;  // At its middle, with the system's axes.
    vast_frame ground; // Turns with it.
} globe;

typedef struct star_system {
    star star;
    vast_pos pos;              // In the galaxy's frame.
    globe globes[MOST_GLOBES]; // The star comes first, and a parent before its moons.
    size_t count;              // Zero until it is filled.
    size_t home;               // The planet most worth a visit.
} star_system;

// Adds its frames, under SYSTEM_FRAMES keys from `first_key`. They are kept when it is filled again with another star.
bool system_create(star_system *s, vast_frames *frames, uint64_t first_key, vast_error *error);
// With planets that follow from the star's id.
bool system_fill(star_system *s, vast_frames *frames, vast_frame galaxy, const star *own, vast_error *error);
// The Solar System at true scale. Time zero is the start of the year 2000.
bool system_fill_sol(star_system *s, vast_frames *frames, vast_frame galaxy, vast_error *error);
// The axis that it turns about, along the system's axes.
vast_dvec3 globe_pole(const globe *g);

#endif

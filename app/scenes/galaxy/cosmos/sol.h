#ifndef APP_SCENES_GALAXY_COSMOS_SOL_H
#define APP_SCENES_GALAXY_COSMOS_SOL_H

#include "scenes/galaxy/cosmos/system.h"

enum { SOL_EARTH = 3 };

// The Sun, then the rest, with the mean elements of J2000.
extern const globe_facts sol_globes[MOST_GLOBES];
// The Sun's frame in the galaxy's: +X is the equinox, and +Y the ecliptic's north.
vast_dquat sol_rotation(void);

#endif

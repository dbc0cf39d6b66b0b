// The world, which the server and every client generate alike.
#ifndef COOP_COUNTRY_H
#define COOP_COUNTRY_H

#include <vast/land.h>

enum { COUNTRY_ID = 0xC009, CAMP_COUNT = 16 };

extern const vast_land_source COUNTRY_HILLS;

// Endless woods, with a clearing at each camp, and a road from west to east through each row of camps.
const vast_land_desc *country_land(void);
// At height zero. Camps are over 120 km apart.
vast_pos country_camp(size_t camp);

#endif

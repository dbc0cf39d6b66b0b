// The photometric profiles of a head lamp and a tail lamp, as a map for shaders/beams.glsl.
#ifndef APP_SCENES_TUNNEL_BEAMS_H
#define APP_SCENES_TUNNEL_BEAMS_H

#include "base/error.h"

enum { BEAM_MAP_SIDE = 128 };
typedef enum bike_lamp { LAMP_HEAD, LAMP_TAIL } bike_lamp;

typedef struct beam_map {
    float texels[BEAM_MAP_SIDE * BEAM_MAP_SIDE][2];
} beam_map;

// `profile` is dipped, main, fog, tail or an IES file; NULL is the lamp's usual one. The profile gives the beam its
// shape, and is scaled to the lamp's own output, so that a file for a desk lamp or a floodlight is still of use.
bool beam_map_fill(beam_map *map, bike_lamp lamp, const char *profile, vast_error *error);

#endif

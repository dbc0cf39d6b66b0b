// The pieces that a segment of the road is built from. A segment runs from its origin along −Z, with +Y up.
#ifndef APP_SCENES_TUNNEL_ROAD_PIECES_H
#define APP_SCENES_TUNNEL_ROAD_PIECES_H

#include "render/shapes.h"

// shaders/night.glsl has these too.
#define SEGMENT_M 20.0f
#define ROAD_HALF_WIDTH_M 7.5f
#define WALL_X_M 8.2f
#define CEILING_M 6.6f
#define BAR_HEIGHT_M 6.0f
#define STRIP_HEIGHT_M 0.8f

// The track's presets.
typedef enum road_pattern {
    ROAD_TUNNEL,
    ROAD_OPEN_SIDES,
    ROAD_OPEN_ROOF,
    ROAD_ARCHES,
    ROAD_PATTERN_COUNT
} road_pattern;

// In the order that they are drawn, which is roughly that in which they hide each other.
typedef enum piece {
    PIECE_GATE,
    PIECE_SUPPORTS,
    PIECE_ARCH,
    PIECE_ROAD,
    PIECE_WALLS,
    PIECE_CEILING,
    PIECE_COUNT
} piece;

// A paint's `pattern`, for shaders/road.glsl.
enum { FINISH_CONCRETE, FINISH_ASPHALT, FINISH_BAR, FINISH_NEON, FINISH_CITY };

shape piece_build(piece which);
// All but the gate, which stands where a run starts.
bool pattern_shows(road_pattern pattern, piece which);

#endif

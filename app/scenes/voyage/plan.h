// The voyage's cylinder, in the metres of the frame that spins with it. Its axis is Z, and the way in is along −Z.
#ifndef APP_SCENES_VOYAGE_PLAN_H
#define APP_SCENES_VOYAGE_PLAN_H

#define DRUM_RADIUS_M 4000.0  // To the water.
#define DRUM_LENGTH_M 16000.0 // The land runs from z = 0 down to minus this.
#define DRUM_HULL_M 4150.0    // The outside's radius.
#define DRUM_CAP_M 1700.0     // How far each end bulges.
#define DRUM_PERIOD_S 127.0   // For 1 g.

// The transit tunnel runs from its mouth, on a boom, to a portal in the wall at z = 0.
#define TUBE_HEIGHT_M 170.0
#define TUBE_Y_M (TUBE_HEIGHT_M - DRUM_RADIUS_M)
#define TUBE_RADIUS_M 9.0
#define TUBE_MOUTH_M 2400.0
#define TUBE_SEGMENT_M 40.0
#define BOOM_RADIUS_M 34.0
// Farther from the portal than this, it is only a glare.
#define PORTAL_SEEN_M 420.0

#endif

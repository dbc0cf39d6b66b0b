#include "scenes/voyage/walls.h"
#include "base/number.h"
#include "scenes/voyage/plan.h"

// A camera keeps this far from the tunnel's wall.
#define MARGIN_M 1.5

static double from_tube_m(vast_dvec3 p) {
    return hypot(p.x, p.y - TUBE_Y_M);
}

drum_part drum_part_at(vast_dvec3 p) {
    if (p.z > 0 && p.z <= TUBE_MOUTH_M && from_tube_m(p) < TUBE_RADIUS_M)
        return DRUM_TUBE;
    return p.z <= 0 && p.z >= -DRUM_LENGTH_M && hypot(p.x, p.y) < DRUM_HULL_M - 100 ? DRUM_INSIDE : DRUM_OUTSIDE;
}

bool drum_shows_land(vast_dvec3 p) {
    drum_part part = drum_part_at(p);
    return part == DRUM_INSIDE || (part == DRUM_TUBE && p.z < PORTAL_SEEN_M);
}

double drum_beyond_m(vast_dvec3 p) {
    return hypot(fmax(hypot(p.x, p.y) - DRUM_HULL_M, 0),
                 fmax(fmax(p.z - TUBE_MOUTH_M, -DRUM_LENGTH_M - DRUM_CAP_M - p.z), 0));
}

double drum_clearance_m(vast_dvec3 p) {
    return drum_part_at(p) == DRUM_INSIDE ? clamp(DRUM_RADIUS_M - hypot(p.x, p.y), 30, 1500) : 200 + drum_beyond_m(p);
}

static bool is_solid(vast_dvec3 p) {
    if (p.z > -MARGIN_M && p.z < TUBE_MOUTH_M + MARGIN_M && from_tube_m(p) < BOOM_RADIUS_M + 30)
        return from_tube_m(p) > TUBE_RADIUS_M - MARGIN_M;
    if (drum_part_at(p) == DRUM_INSIDE)
        return p.z > -MARGIN_M;
    // The caps are halves of an ellipsoid. It is taken a little large, for what stands on the hull.
    double past_end = fmax(fmax(p.z, -DRUM_LENGTH_M - p.z), 0) / (DRUM_CAP_M + 150);
    return hypot(hypot(p.x, p.y) / (DRUM_HULL_M + 150), past_end) < 1;
}

bool drum_lets_pass(vast_dvec3 from, vast_dvec3 to) {
    drum_part left = drum_part_at(from), reached = drum_part_at(to);
    bool through_hull = left != reached && left != DRUM_TUBE && reached != DRUM_TUBE;
    return !through_hull && (!is_solid(to) || is_solid(from));
}

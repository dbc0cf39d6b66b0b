#include "scenes/station/habitat.h"

#include <math.h>

double habitat_rpm(habitat h) {
    return h.spin_rad_s * 30 / M_PI;
}

double habitat_gravity_g(habitat h) {
    return h.spin_rad_s * h.spin_rad_s * h.radius_m / VAST_STANDARD_GRAVITY;
}

double habitat_weight_walking(habitat h, double speed_m_s) {
    double ratio = 1 + speed_m_s / (h.spin_rad_s * h.radius_m);
    return ratio * ratio;
}

// The point flies straight, seen from outside. Nothing here subtracts two radii, so the largest rings keep their
// digits.
landing habitat_landing(habitat h, toss t, double height_m) {
    double start = h.radius_m - t.height_m, across = h.spin_rad_s * start;
    double speed_squared = across * across + t.speed_m_s * t.speed_m_s, inward = start * t.speed_m_s;
    double deepening = (t.height_m - height_m) * (start + h.radius_m - height_m);
    double time = (inward + sqrt(inward * inward + speed_squared * deepening)) / speed_squared;
    return (landing){time, h.radius_m * (atan2(across * time, start - t.speed_m_s * time) - h.spin_rad_s * time)};
}

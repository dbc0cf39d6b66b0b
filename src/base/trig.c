#include "base/trig.h"

#include <math.h>

vasti_angle vasti_sincos_turns(double turns) {
    double quarters = 4 * (turns - rint(turns)), quadrant = rint(quarters);
    double x = (quarters - quadrant) * (VASTI_TAU / 4), square = x * x;
    // Taylor series in nested form. Within an eighth of a turn the next term is below 1e-19.
    static const double sine_steps[] = {1. / 272, 1. / 210, 1. / 156, 1. / 110, 1. / 72, 1. / 42, 1. / 20, 1. / 6};
    static const double cosine_steps[] = {1. / 240, 1. / 182, 1. / 132, 1. / 90, 1. / 56, 1. / 30, 1. / 12, 1. / 2};
    double s = 1, c = 1;
    for (int i = 0; i < 8; i++) {
        s = 1 - s * (square * sine_steps[i]);
        c = 1 - c * (square * cosine_steps[i]);
    }
    s *= x;
    if (quadrant == 0)
        return (vasti_angle){s, c};
    if (quadrant == 1)
        return (vasti_angle){c, -s};
    if (quadrant == -1)
        return (vasti_angle){-c, s};
    return (vasti_angle){-s, -c};
}

double vasti_atan2(double y, double x) {
    if (y == 0 && x == 0)
        return 0;
    // Halving the angle twice brings its tangent under 0.2, where the series is short.
    double tangent = fabs(y) > fabs(x) ? fabs(x / y) : fabs(y / x), sum = 0;
    for (int i = 0; i < 2; i++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    for (int term = 23; term > 0; term -= 2)
        sum = 1.0 / term - sum * tangent * tangent;
    double angle = 4 * tangent * sum;
    if (fabs(y) > fabs(x))
        angle = VASTI_TAU / 4 - angle;
    return copysign(x < 0 ? VASTI_TAU / 2 - angle : angle, y);
}

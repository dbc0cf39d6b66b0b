// Trigonometry that gives the same bits with every C library.
#ifndef VASTI_TRIG_H
#define VASTI_TRIG_H

#define VASTI_TAU 6.283185307179586476925

typedef struct vasti_angle {
    double sine, cosine;
} vasti_angle;

// The angle is in whole turns, which reduce exactly. Within 3e-16.
vasti_angle vasti_sincos_turns(double turns);
// In radians, from −π to π. Zero at 0, 0. Within a few ulps.
double vasti_atan2(double y, double x);

#endif

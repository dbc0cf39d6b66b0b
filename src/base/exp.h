// e^x and its inverse, with the same bits under every C library. Within a few ulps.
#ifndef VASTI_EXP_H
#define VASTI_EXP_H

double vasti_exp(double x);
// `x` is positive and finite.
double vasti_log(double x);

#endif

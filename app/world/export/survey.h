// The ground and the plants of an area, sampled at each pixel of a map.
#ifndef APP_SURVEY_H
#define APP_SURVEY_H

#include "world/export/export.h"

typedef struct survey_point {
    float height_m;     // NaN where there is no ground.
    float east, south;  // The ground's rise each way, for a metre.
    float per_hectare;  // Placed plants, and as many as the rules grow on average.
} survey_point;

typedef struct survey {
    int width, height;
    double step_m;
    survey_point *points; // Row by row from the area's north-west corner, each at its pixel's middle.
} survey;

// `pixels` go along the longer side. Free `points` whatever this returns.
bool survey_take(survey *s, const exporting *e, int pixels, vast_error *error);

#endif

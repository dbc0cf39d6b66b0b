// A real star, as a world and its pack keep it.
#ifndef APP_BASE_STAR_ROW_H
#define APP_BASE_STAR_ROW_H

#include "base/error.h"
#include "base/memory.h"

#include <vast/space.h>

#define STAR_CELL "stars"
#define STAR_FILE "stars.csv"
#define STAR_PATH "cells/" STAR_CELL "/" STAR_FILE
#define STAR_HEADER "name,x_pc,y_pc,z_pc,vmag,b_v\n"
enum { STAR_TEXT_SIZE = 48 };

typedef struct star_row {
    vast_dvec3 parsecs;       // From the Sun, in equatorial axes.
    double magnitude, colour; // Visual, as seen from the Sun, and B−V. NaN: not given.
    char name[STAR_TEXT_SIZE];
} star_row;

typedef ARRAY(star_row) star_rows;

// Appends the stars of a table in just the form that `vast import stars` writes. It is for the page, which has none of
// the libraries that world/ reads any table with.
bool star_rows_parse(const void *text, size_t size, star_rows *out, vast_error *error);

#endif

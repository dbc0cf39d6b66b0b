// Bends a flat model into a ring. vast/space/ring.h has the axes.
#ifndef APP_WORLD_WRAP_WRAP_H
#define APP_WORLD_WRAP_WRAP_H

#include "base/error.h"

typedef struct wrap_options {
    double radius_m;
    double error_m;    // The farthest that a face may lie from the true curve.
    uint64_t repeat;   // Zero: once, at its own length. Otherwise it is stretched, so that this many close the ring.
    double length_m;   // Of a module that repeats. Zero: as long as what is bent of it.
    const char *rigid; // Names of props, with commas between them and * for any letters. May be NULL.
    const char *root;  // A folder that its textures may be in, besides its own. May be NULL.
} wrap_options;

typedef struct wrap_report {
    size_t triangles, rigid_props;
    double stretch; // Along the floor.
    double degrees; // How much of the ring it covers.
} wrap_report;

// `to` ends in .glb or .obj.
bool wrap_model(const char *from, const wrap_options *how, const char *to, wrap_report *report, vast_error *error);
// A bare floor that faces inwards.
bool wrap_plain(double radius_m, double width_m, uint64_t sides, const char *to, wrap_report *report,
                vast_error *error);

#endif

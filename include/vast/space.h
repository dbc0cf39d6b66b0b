/// Exact positions, the frames they live in, and the origins that turn them into small floats.
///
/// Metres, seconds and radians. Quaternions are x, y, z, w; one that is all zero reads as no rotation, and others are
/// normalised. Matrices are column-major.
#ifndef VAST_SPACE_H
#define VAST_SPACE_H

#include <vast/space/camera.h>
#include <vast/space/cell.h>
#include <vast/space/fixed.h>
#include <vast/space/frames.h>
#include <vast/space/origin.h>
#include <vast/space/surface.h>
#include <vast/space/view.h>

#endif

/// Exact positions, the frames they live in, and the origins that turn them into small floats.
///
/// Metres, seconds and radians. Quaternions are x, y, z, w; one that is all zero reads as no rotation, and others are
/// normalised. Matrices are column-major.
#ifndef VAST_SPACE_H
#define VAST_SPACE_H

#include <vast/space/axes.h>
#include <vast/space/body.h>
#include <vast/space/camera.h>
#include <vast/space/cell.h>
#include <vast/space/clock.h>
#include <vast/space/fixed.h>
#include <vast/space/frames.h>
#include <vast/space/lens.h>
#include <vast/space/orbit.h>
#include <vast/space/origin.h>
#include <vast/space/phase.h>
#include <vast/space/repair.h>
#include <vast/space/ring.h>
#include <vast/space/surface.h>
#include <vast/space/vector.h>
#include <vast/space/view.h>
#include <vast/space/zoom.h>

#endif

/// An endless track of recycled segments, and the bend that curves it when it is drawn.
#ifndef VAST_TRACK_H
#define VAST_TRACK_H

#include <vast/track/bend.h>
#include <vast/track/segments.h>

#endif

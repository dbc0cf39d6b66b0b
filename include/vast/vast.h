/// All of libvast. Each part can be included alone.
#ifndef VAST_H
#define VAST_H

#include <vast/base.h>
#include <vast/foliage.h>
#include <vast/islands.h>
#include <vast/land.h>
#include <vast/motion.h>
#include <vast/physics.h>
#include <vast/shapes.h>
#include <vast/space.h>
#include <vast/stream.h>
#include <vast/terrain.h>
#include <vast/track.h>
#include <vast/wire.h>

#endif

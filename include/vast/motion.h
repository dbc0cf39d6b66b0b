/// Gravity that points any way, and walking and looking in it.
#ifndef VAST_MOTION_H
#define VAST_MOTION_H

#include <vast/motion/follow.h>
#include <vast/motion/gravity.h>
#include <vast/motion/look.h>
#include <vast/motion/probe.h>
#include <vast/motion/walker.h>

#endif

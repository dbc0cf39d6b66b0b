/// Ground and trunks for the walker. Each is a `vast_collide_fn` that only reads its `user`, and sees what is loaded:
/// wait for the cells round a walker before its first step.
#ifndef VAST_LAND_COLLIDE_H
#define VAST_LAND_COLLIDE_H

#include <vast/motion/probe.h>

#ifdef __cplusplus
extern "C" {
#endif

/// `terrain` is a `vast_terrain`. The walker feels the triangles of the finest tiles there, up to 256 squares away.
/// Threads: reads `terrain`.
VAST_API void vast_terrain_collide(void *terrain, vast_probe *probe);
/// `foliage` is a `vast_foliage`. A contact's `owner` is the address of the plant's patch and its `body` the bits of
/// its id, for `vast_land_identify`. Threads: reads `foliage`.
VAST_API void vast_foliage_collide(void *foliage, vast_probe *probe);
/// Both, for a `vast_land`. Threads: reads `land`.
VAST_API void vast_land_collide(void *land, vast_probe *probe);

#ifdef __cplusplus
}
#endif
#endif

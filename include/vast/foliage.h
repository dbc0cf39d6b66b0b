/// Plants: patches, the cull, occlusion, queries, colliders and scatter.
#ifndef VAST_FOLIAGE_H
#define VAST_FOLIAGE_H

#include <vast/foliage/colliders.h>
#include <vast/foliage/cull.h>
#include <vast/foliage/grass.h>
#include <vast/foliage/lod.h>
#include <vast/foliage/occlusion.h>
#include <vast/foliage/patch.h>
#include <vast/foliage/query.h>
#include <vast/foliage/scatter.h>
#include <vast/foliage/wind.h>

#endif

/// The glue that every game would write: terrain, scattered plants and placed plants, streamed, edited and walked on.
#ifndef VAST_LAND_H
#define VAST_LAND_H

#include <vast/land/changes.h>
#include <vast/land/collide.h>
#include <vast/land/edits.h>
#include <vast/land/eye.h>
#include <vast/land/ground.h>
#include <vast/land/ground_colliders.h>
#include <vast/land/ground_desc.h>
#include <vast/land/land.h>
#include <vast/land/loading.h>
#include <vast/land/query.h>
#include <vast/land/shared_edits.h>

#endif

// What a model's LODs cover, by brute force.
#ifndef TEST_OUTLINE_H
#define TEST_OUTLINE_H

#include "support/test.h"

#include <vast/store.h>

// The least share, over several directions, of the first LOD's outline that this one covers, and the most that it
// covers in all. Textures are not looked at.
void outline_shares(const vast_model *m, uint32_t lod, double *least_kept, double *most_cast);
size_t vertices_in(const vast_model *m, uint32_t lod);

#endif

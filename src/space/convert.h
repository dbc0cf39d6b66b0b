#ifndef VASTI_CONVERT_H
#define VASTI_CONVERT_H

#include <vast/space.h>

// Defines the result of vast_pos_to_local. The wide kernel is tested against it bit for bit.
void vasti_to_local_scalar(const vast_pos *origin, double units_per_m, const vast_pos *pos, size_t count,
                           vast_vec3 *out);

#endif

#ifndef VASTI_CONVERT_H
#define VASTI_CONVERT_H

#include <stdbool.h>
#include <vast/space.h>

// vast_pos_to_local, by the AVX2 kernel if `wide`. The scalar one defines the result, and the other is tested against
// it bit for bit.
void vasti_to_local(const vast_pos *origin, double units_per_m, const vast_pos *pos, size_t count, vast_vec3 *out,
                    bool wide);

#endif

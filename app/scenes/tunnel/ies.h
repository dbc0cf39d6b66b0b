// A lamp's photometric profile, from the text of an IES LM-63 file of any edition since 1986.
#ifndef APP_SCENES_TUNNEL_IES_H
#define APP_SCENES_TUNNEL_IES_H

#include "base/error.h"

#include <vast/space.h>

enum { IES_MOST_BYTES = 16 << 20, IES_MOST_ANGLES = 3601 };

typedef enum ies_type { IES_TYPE_C = 1, IES_TYPE_B, IES_TYPE_A } ies_type;

typedef struct ies_profile {
    ies_type type;
    size_t vertical_count, horizontal_count;
    double *verticals, *horizontals; // In degrees, rising.
    double *candelas;                // A row of verticals for each horizontal.
} ies_profile;

// `text` has a zero byte after its `size`. On failure there is nothing to destroy.
bool ies_parse(const char *text, size_t size, ies_profile *out, vast_error *error);
bool ies_read(const char *file, ies_profile *out, vast_error *error);
void ies_destroy(ies_profile *profile);
// Candelas along a unit vector: x is right, y is up and z is where the lamp is aimed. A lamp of type C is aimed along
// its nadir, or its zenith if it only shines upwards, with its 0° plane up and its 90° plane to the left.
double ies_candelas(const ies_profile *p, vast_dvec3 way);

#endif

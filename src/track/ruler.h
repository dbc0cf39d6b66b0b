// Where each segment lies along the track. Lengths repeat, so the answer is a product and never a running sum.
#ifndef VASTI_RULER_H
#define VASTI_RULER_H

#include "base/error.h"

#include <stdbool.h>
#include <vast/track/segments.h>

#define VASTI_LAST_SEGMENT (INT64_C(1) << 60)

// A step is 2^-32 m, as in vast_fixed.
typedef struct vasti_ruler {
    int64_t count;
    uint64_t *starts; // Steps from the start of the cycle. One more than `count`, the last being the whole.
} vasti_ruler;

typedef struct vasti_mark {
    int64_t segment;
    uint64_t steps; // Into it.
} vasti_mark;

vast_result vasti_ruler_create(vasti_ruler *ruler, const vast_track_desc *desc, const vast_host *host,
                               vast_error *error);
void vasti_ruler_release(vasti_ruler *ruler, const vast_host *host);
uint64_t vasti_ruler_length(const vasti_ruler *ruler, int64_t segment);
vast_fixed vasti_ruler_distance(const vasti_ruler *ruler, vasti_mark mark);
// False past the last segment either way.
bool vasti_ruler_find(const vasti_ruler *ruler, vast_fixed distance, vasti_mark *out);

#endif

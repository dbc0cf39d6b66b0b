#ifndef VASTI_LENS_H
#define VASTI_LENS_H

#include <vast/space/lens.h>

// A checked lens. A metre at depth z covers focal_px / z pixels, or focal_px at any depth if it is orthographic.
typedef struct vasti_lens {
    vast_lens given; // With a unit rotation, and max_px filled in.
    double focal_px;
    uint64_t no_simd;
} vasti_lens;

vast_result vasti_lens_read(vasti_lens *ours, const vast_lens *theirs, vast_error *error);

#endif

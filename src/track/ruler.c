#include "track/ruler.h"
#include "base/memory.h"
#include "space/fixed.h"
#include "space/grid.h"

#include <math.h>

// So a whole cycle is under 2^62 steps, and the last segment is within the range of positions.
#define LEAST_LENGTH_M 1e-6
#define MOST_LENGTH_M 1e6

vast_result vasti_ruler_create(vasti_ruler *ruler, const vast_track_desc *desc, const vast_host *host,
                               vast_error *error) {
    if (!desc->length_count || !desc->lengths_m)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a track needs at least one segment length in lengths_m");
    if (desc->length_count > VAST_MAX_TRACK_LENGTHS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a track has at most %d segment lengths", VAST_MAX_TRACK_LENGTHS);
    for (size_t i = 0; i < desc->length_count; i++) {
        double length = desc->lengths_m[i];
        if (!(length >= LEAST_LENGTH_M && length <= MOST_LENGTH_M))
            return vasti_fail(error, length > 0 ? VAST_ERR_LIMIT : VAST_ERR_ARGUMENT,
                              "segment length %zu is %g m; it must be positive, from 1 µm to 1,000 km", i, length);
    }
    ruler->count = (int64_t)desc->length_count;
    ruler->starts = vasti_allocate(host, desc->length_count + 1, sizeof *ruler->starts, error);
    if (!ruler->starts)
        return VAST_ERR_MEMORY;
    for (size_t i = 0; i < desc->length_count; i++)
        ruler->starts[i + 1] = ruler->starts[i] + (uint64_t)rint(desc->lengths_m[i] * 0x1p32);
    return VAST_OK;
}

void vasti_ruler_release(vasti_ruler *ruler, const vast_host *host) {
    vasti_release(host, ruler->starts, (size_t)ruler->count + 1, sizeof *ruler->starts);
}

uint64_t vasti_ruler_length(const vasti_ruler *ruler, int64_t segment) {
    int64_t place = vasti_index_wrap(segment, (uint64_t)ruler->count);
    return ruler->starts[place + 1] - ruler->starts[place];
}

vast_fixed vasti_ruler_distance(const vasti_ruler *ruler, vasti_mark mark) {
    int64_t place = vasti_index_wrap(mark.segment, (uint64_t)ruler->count);
    vast_fixed cycles = {0, 0};
    vasti_fixed_times((vast_fixed){ruler->starts[ruler->count], 0}, (mark.segment - place) / ruler->count, &cycles);
    return vasti_fixed_add(cycles, (vast_fixed){ruler->starts[place] + mark.steps, 0});
}

bool vasti_ruler_find(const vasti_ruler *ruler, vast_fixed distance, vasti_mark *out) {
    vast_fixed rest, cycles = vasti_fixed_divide(distance, (vast_fixed){ruler->starts[ruler->count], 0}, &rest);
    vast_fixed size = vasti_fixed_abs(cycles);
    if (size.hi || size.lo > (uint64_t)(VASTI_LAST_SEGMENT / ruler->count + 1))
        return false;
    int64_t low = 0;
    for (int64_t high = ruler->count; high - low > 1;) {
        int64_t middle = (low + high) / 2;
        if (ruler->starts[middle] <= rest.lo)
            low = middle;
        else
            high = middle;
    }
    *out = (vasti_mark){(int64_t)cycles.lo * ruler->count + low, rest.lo - ruler->starts[low]};
    return out->segment >= -VASTI_LAST_SEGMENT && out->segment <= VASTI_LAST_SEGMENT;
}

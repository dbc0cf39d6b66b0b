#include "world/terrain/ring_seam.h"
#include "base/number.h"
#include "base/scratch.h"
#include "world/terrain/voids.h"

#include <string.h>

// A step is spread over this part of a lap on each side.
enum { EASED_PART = 16 };

static bool has_void(const float *heights, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (isnan(heights[i]))
            return true;
    return false;
}

// Two laps are filled, and each place is a mix of its two copies, in which the one nearer the middle counts for more.
bool ring_fill_voids(float *heights, size_t columns, size_t rows, const char *scratch, vast_error *error) {
    size_t lap = columns - 1, size = 2 * lap * rows * sizeof(float);
    for (size_t row = 0; row < rows; row++)
        heights[row * columns + lap] = heights[row * columns];
    if (!has_void(heights, columns * rows))
        return true;
    float *laps = scratch_map(scratch, size, error);
    TRY(laps);
    for (size_t i = 0; i < 2 * rows; i++)
        memcpy(laps + i * lap, heights + i / 2 * columns, lap * sizeof *laps);
    bool ok = voids_fill(laps, 2 * lap, rows, scratch, error);
    for (size_t row = 0; row < rows; row++) {
        const float *from = laps + 2 * lap * row;
        float *to = heights + row * columns;
        for (size_t i = 0; i < lap; i++)
            to[i] = (float)mix(from[lap + i], from[i], smoothstep(0, (double)lap, (double)i));
        to[lap] = to[0];
    }
    scratch_unmap(laps, size);
    return ok;
}

// Whether the ground changes much more across the seam than over the same distance beside it.
static bool has_step(const float *heights, size_t columns, size_t rows, size_t blur) {
    double across = 0, beside = 0;
    for (const float *east = heights; east < heights + columns * rows; east += columns) {
        const float *west = east + columns - 1;
        across += fabsf(east[blur] - *(west - blur));
        beside += (fabsf(east[3 * blur] - east[blur]) + fabsf(*(west - 3 * blur) - *(west - blur))) / 2;
    }
    return across > 2 * beside;
}

// Further from the seam, the step is the mean of ever more rows, so that its roughness makes no furrows.
void ring_ease_seam(float *heights, size_t columns, size_t rows, size_t blur) {
    size_t lap = columns - 1, band = lap / EASED_PART;
    blur = (size_t)clamp((double)blur, 1, (double)band / 2);
    if (!has_step(heights, columns, rows, blur))
        return;
    double *sums = allocate(rows + 1, sizeof *sums);
    for (size_t row = 0; row < rows; row++)
        sums[row + 1] = sums[row] + heights[row * columns + blur] - heights[row * columns + lap - blur];
    for (size_t row = 0; row < rows; row++) {
        float *line = heights + row * columns;
        for (size_t i = 0; i < band; i++) {
            size_t first = row > i ? row - i : 0, end = row + i < rows ? row + i + 1 : rows, own = i < blur ? blur : i;
            double half =
                (sums[end] - sums[first]) / (double)(end - first) / 2 * (1 - smoothstep(0, (double)band, (double)i));
            line[i] = (float)(line[own] - half);
            line[lap - i] = (float)(line[lap - own] + half);
        }
        line[lap] = line[0];
    }
    free(sums);
}

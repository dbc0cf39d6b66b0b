// Pull-push (Gortler et al., "The Lumigraph", 1996): a hole takes its heights from a grid half as fine, whose own holes
// were filled the same way. A few sweeps of Gauss-Seidel at each level then ease it into its rim. The time is in
// proportion to the samples, however large the holes.
#include "world/terrain/voids.h"
#include "base/scratch.h"

#include <math.h>

enum { SWEEPS = 6 };

typedef struct grid {
    float *heights;
    size_t columns, rows;
} grid;

typedef struct gap {
    uint32_t row, start, end;
} gap;

typedef ARRAY(gap) gaps;

static float *at(const grid *g, size_t column, size_t row) {
    return &g->heights[row * g->columns + column];
}

static void find_gaps(const grid *g, gaps *found) {
    for (uint32_t row = 0; row < g->rows; row++)
        for (uint32_t start = 0, end = 0; start < g->columns; start = ++end) {
            while (end < g->columns && isnan(*at(g, end, row)))
                end++;
            if (end > start)
                PUSH(*found, (gap){row, start, end});
        }
}

static void pull(const grid *fine, const grid *coarse) {
    for (size_t row = 0; row < coarse->rows; row++)
        for (size_t column = 0; column < coarse->columns; column++) {
            double sum = 0, count = 0;
            for (size_t j = 2 * row; j < 2 * row + 2 && j < fine->rows; j++)
                for (size_t i = 2 * column; i < 2 * column + 2 && i < fine->columns; i++)
                    if (!isnan(*at(fine, i, j)))
                        sum += *at(fine, i, j), count++;
            *at(coarse, column, row) = count > 0 ? (float)(sum / count) : NAN;
        }
}

// These stay put at an edge.
static size_t before(size_t index) {
    return index - (index > 0);
}
static size_t after(size_t index, size_t count) {
    return index + (index + 1 < count);
}

static void push(const grid *coarse, const grid *fine, gap g) {
    size_t row = g.row / 2, other_row = g.row % 2 ? after(row, coarse->rows) : before(row);
    for (size_t i = g.start; i < g.end; i++) {
        size_t column = i / 2, other = i % 2 ? after(column, coarse->columns) : before(column);
        *at(fine, i, g.row) = (float)((9.0 * *at(coarse, column, row) + 3.0 * *at(coarse, other, row) +
                                       3.0 * *at(coarse, column, other_row) + *at(coarse, other, other_row)) /
                                      16);
    }
}

static void relax(const grid *fine, gap g) {
    for (size_t i = g.start; i < g.end; i++)
        *at(fine, i, g.row) = (float)(((double)*at(fine, before(i), g.row) + *at(fine, after(i, fine->columns), g.row) +
                                       *at(fine, i, before(g.row)) + *at(fine, i, after(g.row, fine->rows))) /
                                      4);
}

static bool fill(const grid *fine, const gaps *holes, const char *scratch, vast_error *error) {
    grid coarse = {NULL, (fine->columns + 1) / 2, (fine->rows + 1) / 2};
    size_t size = coarse.columns * coarse.rows * sizeof(float);
    coarse.heights = scratch_map(scratch, size, error);
    TRY(coarse.heights);
    pull(fine, &coarse);
    bool ok = voids_fill(coarse.heights, coarse.columns, coarse.rows, scratch, error);
    for (size_t i = 0; i < holes->count; i++)
        push(&coarse, fine, holes->items[i]);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (size_t i = 0; i < holes->count; i++)
            relax(fine, holes->items[i]);
    scratch_unmap(coarse.heights, size);
    return ok;
}

bool voids_fill(float *heights, size_t columns, size_t rows, const char *scratch, vast_error *error) {
    const grid fine = {heights, columns, rows};
    gaps holes = {0};
    find_gaps(&fine, &holes);
    bool ok = !holes.count || columns * rows == 1 || fill(&fine, &holes, scratch, error);
    free(holes.items);
    return ok;
}

// Walks the lines of the ground's grid outwards, one for each band of distance, and raises the horizon by each.
// The file that includes this defines HORIZON, the attributes of a function, and the kernels.

enum { BINS = VASTI_HORIZON_BINS, BLOCKS_A_SIDE = 4, MOST_SQUARES = 32, MOST_GRIDS_AN_OCTAVE = 256 };

// In units. Rounding would tilt a nearer one too far.
#define NEAREST_LINE 0x1p-5

// One line of the grid, across a face.
typedef struct line {
    unsigned along_axis; // 0 for x, and 1 for z.
    int32_t place;       // On that axis.
    double eye_across, bins_a_unit, units_a_bin;
    float eye_m, per_along;
    const float *before; // The horizon so far.
    int32_t first_bin, end_bin;
    // The ground's heights where bins meet, and the lowest of its points within each. A bin with an edge that was not
    // reached raises nothing.
    float edges[BINS + 8], lowest[BINS + 8];
    int32_t first_touched, end_touched;
} line;

// Where a line crosses one grid, in bins.
typedef struct crossing {
    double first_point, step;
    int32_t index;       // Of the line, in the grid.
    int32_t first, last; // The points that matter.
} crossing;

HORIZON int32_t clamped_bin(const line *l, double at) {
    return (int32_t)vasti_clamp(at, l->first_bin, l->end_bin);
}

// The least that each point can be drawn at, and the last once more.
HORIZON void read_line(const vasti_height_grid *grid, unsigned along_axis, const crossing *c, float *heights) {
    const ptrdiff_t along = along_axis ? grid->row_stride : 1, across = along_axis ? 1 : grid->row_stride;
    const float *start = grid->heights + c->index * along;
    for (int32_t i = c->first; i <= c->last; i++)
        heights[i] = start[i * across];
    if (grid->morphs || (grid->slides && c->index == 0))
        for (int32_t i = c->index % 2 ? c->first : c->first | 1; i <= c->last; i += 2 - c->index % 2) {
            const ptrdiff_t arm = c->index % 2 * along + i % 2 * across;
            heights[i] = vasti_minf(heights[i], (start[i * across - arm] + start[i * across + arm]) / 2);
        }
    heights[c->last + 1] = heights[c->last];
}

// Leaves out the blocks at each end that are under the horizon. False if all are.
HORIZON bool trim(const line *l, const vasti_height_grid *grid, crossing *c) {
    const int32_t squares = grid->squares / BLOCKS_A_SIDE,
                  own = c->index * BLOCKS_A_SIDE >> vasti_lowest_bit((uint64_t)grid->squares);
    const float *highest_m = grid->highest_m + (l->along_axis ? own * BLOCKS_A_SIDE : own);
    uint32_t open = 0;
    for (int32_t block = 0, first = clamped_bin(l, c->first_point); block < BLOCKS_A_SIDE; block++) {
        const int32_t last = clamped_bin(l, c->first_point + c->step * (squares * (block + 1)));
        const float slope = (highest_m[l->along_axis ? block : block * BLOCKS_A_SIDE] - l->eye_m) * l->per_along;
        open |= (uint32_t)!vasti_all_greater(l->before, first, last, slope) << block;
        first = last;
    }
    if (!open)
        return false;
    c->first = (int32_t)vasti_lowest_bit(open) * squares;
    c->last = (int32_t)(vasti_highest_bit(open) + 1) * squares;
    return true;
}

// Positions step in 32.32 fixed point, which is exact enough and quick to split.
HORIZON void lay_line(line *l, const vasti_height_grid *grid, const crossing *c, const float *heights) {
    const double from = c->first_point + c->first * c->step, to = c->first_point + c->last * c->step,
                 squares_a_bin = l->units_a_bin / (double)(1u << grid->level);
    const int32_t first = clamped_bin(l, from), last = clamped_bin(l, to), first_edge = first + (first < from);
    l->first_touched = first < l->first_touched ? first : l->first_touched;
    l->end_touched = last >= l->end_touched ? last + 1 : l->end_touched;
    int64_t at = (int64_t)(vasti_max((first_edge - c->first_point) * squares_a_bin, c->first) * 0x1p32),
            step = (int64_t)(squares_a_bin * 0x1p32);
    for (int32_t edge = first_edge; edge <= last; edge++, at += step) {
        const float *pair = &heights[at >> 32];
        l->edges[edge] = pair[0] + (pair[1] - pair[0]) * ((float)(int32_t)((uint32_t)at >> 8) * 0x1p-24f);
    }
    const int32_t first_point = from < first ? (int32_t)((first - c->first_point) * squares_a_bin) + 1 : c->first;
    at = (int64_t)(vasti_clamp(c->first_point + first_point * c->step, first, BINS + 1) * 0x1p32);
    step = (int64_t)(vasti_min(c->step, BINS + 1) * 0x1p32);
    for (int32_t i = first_point; i <= c->last && at >> 32 <= last; i++, at += step)
        l->lowest[at >> 32] = vasti_minf(l->lowest[at >> 32], heights[i]);
}

HORIZON void cross_grid(line *l, const vasti_height_grid *grid, int32_t offset) {
    crossing c = {.first_point = (grid->corner[!l->along_axis] - l->eye_across) * l->bins_a_unit + BINS / 2.0,
                  .step = (double)(1u << grid->level) * l->bins_a_unit,
                  .index = offset >> grid->level};
    const double last_point = c.first_point + c.step * grid->squares;
    if (last_point <= l->first_bin || c.first_point >= l->end_bin)
        return;
    // Ground that is left out must take the edge of a bin with it, or a dip within the bin would go unseen. Grids that
    // touch differ by one level at most.
    const double bins = c.step * grid->squares;
    if (bins < 3 || c.index << grid->level != offset || (grid->slides && c.index % 2))
        return;
    c.last = grid->squares;
    if (bins >= 1.5 * BLOCKS_A_SIDE && !trim(l, grid, &c))
        return;
    float heights[MOST_SQUARES + 2];
    read_line(grid, l->along_axis, &c, heights);
    lay_line(l, grid, &c, heights);
}

HORIZON void clear_line(line *l, int32_t first, int32_t end) {
    for (; first < end; first += 8)
        for (int i = 0; i < 8; i++) {
            l->edges[first + i] = -INFINITY;
            l->lowest[first + i] = INFINITY;
        }
    l->first_touched = BINS;
    l->end_touched = 0;
}

typedef struct face_walk {
    line line;
    double eye_along, way; // `way` is 1 or −1.
    const vasti_height_grid *grids[MOST_GRIDS_AN_OCTAVE];
    size_t grid_count;
} face_walk;

// Writes the next row, unless the line raises nothing.
HORIZON bool raise_row(face_walk *w, float *row) {
    line *l = &w->line;
    for (size_t i = 0; i < w->grid_count; i++) {
        const vasti_height_grid *grid = w->grids[i];
        const int32_t offset = l->place - grid->corner[l->along_axis];
        if ((uint32_t)offset < (uint32_t)grid->squares << grid->level)
            cross_grid(l, grid, offset);
    }
    if (!l->end_touched)
        return false;
    bool rose = false;
    memcpy(row, l->before, BINS * sizeof *row);
    for (int32_t bin = l->first_touched & ~7; bin < l->end_touched && bin < BINS; bin += 8)
        rose |= lift_eight(row + bin, l->edges + bin, l->lowest + bin, l->eye_m, l->per_along);
    clear_line(l, l->first_touched & ~7, l->end_touched);
    return rose;
}

// Finds the grids in view between two distances. False if they are too many, which no quadtree's are.
HORIZON bool gather(face_walk *w, const vasti_height_grid *grids, size_t count, double near, double far) {
    const line *l = &w->line;
    const double left = l->first_bin * (2.0 / BINS) - 1, right = l->end_bin * (2.0 / BINS) - 1,
                 start = w->eye_along + vasti_min(w->way * near, w->way * far);
    const int32_t low[2] = {(int32_t)start - 1, (int32_t)(l->eye_across + vasti_min(left * near, left * far)) - 1},
                  high[2] = {(int32_t)(start + far - near) + 1,
                             (int32_t)(l->eye_across + vasti_max(right * near, right * far)) + 1};
    w->grid_count = 0;
    for (const vasti_height_grid *grid = grids; grid < grids + count; grid++) {
        if (w->grid_count == MOST_GRIDS_AN_OCTAVE)
            return false;
        const int32_t along = grid->corner[l->along_axis], across = grid->corner[!l->along_axis],
                      width = grid->squares << grid->level;
        w->grids[w->grid_count] = grid;
        w->grid_count +=
            (along <= high[0]) & (along + width >= low[0]) & (across <= high[1]) & (across + width >= low[1]);
    }
    return true;
}

HORIZON void walk_face(vasti_horizon *horizon, unsigned index, const vasti_height_grid *grids, size_t count,
                       const vast_dvec3 *eye, double reach) {
    vasti_horizon_face *face = &horizon->faces[index];
    face_walk w; // Not zeroed: it is large, and each part is set before it is read.
    line *l = &w.line;
    l->along_axis = index / 2;
    l->eye_across = index < 2 ? eye->z : eye->x;
    l->eye_m = (float)eye->y;
    l->first_bin = face->first_bin;
    l->end_bin = face->end_bin;
    clear_line(l, 0, BINS + 8);
    w.eye_along = index < 2 ? eye->x : eye->z;
    w.way = index % 2 ? 1 : -1;
    for (int32_t bin = 0; bin < BINS; bin++)
        face->rows[0][bin] = -INFINITY;
    uint8_t row = 0;
    size_t band = 0;
    for (int32_t near = 0, width = 1; band + 1 < VASTI_HORIZON_BANDS; near += width, band++) {
        face->row_of[band] = row;
        width = 1 << band / VASTI_OCTAVE_BANDS;
        if (band % VASTI_OCTAVE_BANDS == 0 && !gather(&w, grids, count, near, near + VASTI_OCTAVE_BANDS * width))
            break;
        // The band has one line that is a multiple of its width, which coarser tiles are the likeliest to share.
        const double place = ceil((w.way * w.eye_along + near) / width) * width, along = place - w.way * w.eye_along;
        if (along >= reach)
            break;
        if (along < NEAREST_LINE)
            continue;
        l->place = (int32_t)(w.way * place);
        l->bins_a_unit = BINS / 2.0 / along;
        l->units_a_bin = along * (2.0 / BINS);
        l->per_along = (float)(1 / (along * horizon->unit_m));
        l->before = face->rows[row];
        row = (uint8_t)(row + raise_row(&w, face->rows[row + 1]));
    }
    memset(face->row_of + band, row, VASTI_HORIZON_BANDS - band);
}

// The occlusion buffer, with the kernels that define its results.
#include "foliage/occlusion_kernels.h"

#include <stdlib.h>

#define OCCLUSION static inline

// What a polygon, or several, add to a pixel that they touch. See vasti_sheets.
typedef struct sheet {
    float farthest;
    uint32_t drawn_edges[2], all_edges[2];
} sheet;

static void add_to_sheet(float *pixel, const vasti_sheets *s, int32_t i, sheet part, const vasti_raster *r) {
    // Polygons come nearest first. Past a gap in depth none can join those before it, whose outline would never close.
    if (0 < s->farthest[i] && s->farthest[i] <= r->nearest) {
        part.farthest = vasti_minf(s->farthest[i], part.farthest);
        for (int word = 0; word < 2; word++) {
            part.drawn_edges[word] += s->drawn_edges[word][i];
            part.all_edges[word] += s->all_edges[word][i];
        }
    }
    const int32_t winding = (int32_t)part.all_edges[0];
    const bool closed = part.all_edges[1] == 0 && winding >= -128 && winding < 128,
               covered =
                   (r->polygon->is_drawn && !(part.drawn_edges[0] | part.drawn_edges[1])) || (closed && winding > 0);
    if (covered)
        *pixel = vasti_maxf(*pixel, part.farthest);
    s->farthest[i] = covered || closed ? 0 : part.farthest;
    for (int word = 0; word < 2; word++) {
        s->drawn_edges[word][i] = part.drawn_edges[word];
        s->all_edges[word][i] = part.all_edges[word];
    }
}

typedef struct edge {
    int64_t height; // At the first pixel.
    int32_t dx, dy, length;
    vasti_rectangle ends; // In subpixels.
    uint32_t mark[2];
} edge;

static edge edge_of(const vasti_raster *r, int from) {
    const vasti_polygon *p = r->polygon;
    const int32_t x = p->x[from], y = p->y[from], dx = p->x[from + 1] - x, dy = p->y[from + 1] - y;
    const uint64_t hash = vasti_corner_hash(p, from) * vasti_corner_hash(p, from + 1);
    const uint32_t way = (dy ? dy : dx) < 0 ? UINT32_MAX : 1;
    return (edge){vasti_edge_height(p, from, r->pixels.left, r->pixels.bottom),
                  dx,
                  dy,
                  abs(dx) + abs(dy),
                  {dx < 0 ? x + dx : x, dx < 0 ? x : x + dx, dy < 0 ? y + dy : y, dy < 0 ? y : y + dy},
                  {way * ((uint32_t)hash & ~0xffu), way * (uint32_t)(hash >> 32)}};
}

static void fill_pixel(vast_occlusion *o, const vasti_raster *r, const edge *edges, int32_t x, int32_t y) {
    const int32_t i = x - r->pixels.left, j = y - r->pixels.bottom, index = y * o->stride + x;
    uint32_t marks[2] = {0, 0};
    bool holds = true;
    for (const edge *e = edges; e < edges + 4; e++) {
        const int64_t height = e->height + 2 * (j * e->dx - i * e->dy);
        if (height < 0)
            return;
        holds &= height >= e->length;
        if (height >= 2 * e->length || (x + 1) * VASTI_SUBPIXELS <= e->ends.left ||
            x * VASTI_SUBPIXELS >= e->ends.right || (y + 1) * VASTI_SUBPIXELS <= e->ends.bottom ||
            y * VASTI_SUBPIXELS >= e->ends.top)
            continue;
        marks[0] += e->mark[0];
        marks[1] += e->mark[1];
    }
    const vasti_slope *a = &r->slopes[0], *b = &r->slopes[1];
    const float here = vasti_maxf(vasti_minf(a->nearness + a->step_x * (float)i + a->step_y * (float)j,
                                             b->nearness + b->step_x * (float)i + b->step_y * (float)j),
                                  r->farthest);
    const uint32_t drawn = r->polygon->is_drawn, way = r->polygon->is_back ? UINT32_MAX : 1;
    if (marks[0] | marks[1])
        add_to_sheet(&o->pixels[index], &o->sheets, index,
                     (sheet){here, {drawn * marks[0], drawn * marks[1]}, {way * (marks[0] + holds), way * marks[1]}},
                     r);
    else if (drawn && holds) // Or else it only meets a corner of the pixel.
        o->pixels[index] = vasti_maxf(o->pixels[index], here);
}

static void fill_raster(vast_occlusion *o, const vasti_raster *r) {
    const edge edges[] = {edge_of(r, 0), edge_of(r, 1), edge_of(r, 2), edge_of(r, 3)};
    for (int32_t y = r->pixels.bottom; y < r->pixels.top; y++)
        for (int32_t x = r->pixels.left; x < r->pixels.right; x++)
            if (o->pixels[y * o->stride + x] < r->nearest)
                fill_pixel(o, r, edges, x, y);
}

// For each of a block's columns.
static void farthest_of_columns(const float *pixels, ptrdiff_t stride, int32_t rows, float *farthest) {
    for (int32_t x = 0; x < VASTI_BLOCK; x++) {
        farthest[x] = pixels[x];
        for (int32_t y = 1; y < rows; y++)
            farthest[x] = vasti_minf(farthest[x], pixels[y * stride + x]);
    }
}

#include "foliage/occlusion_fill.h"

void vasti_occlusion_fill_scalar(vast_occlusion *occlusion) {
    fill_buffer(occlusion);
}

// From −1 to 1 across the screen, to a pixel on it.
static int32_t pixel_at(float along, float margin, int32_t pixels) {
    const float half = (float)pixels / 2;
    return (int32_t)vasti_minf(vasti_maxf(along * half + (half + margin), 0), (float)(pixels - 1));
}

static bool hides(const vast_occlusion *o, const vasti_box_projection *p, const vasti_eight_boxes *boxes, unsigned i) {
    float left = INFINITY, right = -INFINITY, bottom = INFINITY, top = -INFINITY, least_w = INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        float clip[3];
        for (int row = 0; row < 3; row++)
            clip[row] = p->rows[row][0] * (corner & 1 ? boxes->high : boxes->low)[0][i] +
                        (p->rows[row][1] * (corner & 2 ? boxes->high : boxes->low)[1][i] +
                         (p->rows[row][2] * (corner & 4 ? boxes->high : boxes->low)[2][i] + p->rows[row][3]));
        const float by_w = 1 / vasti_maxf(clip[2], VASTI_LEAST_W);
        left = vasti_minf(left, clip[0] * by_w);
        right = vasti_maxf(right, clip[0] * by_w);
        bottom = vasti_minf(bottom, clip[1] * by_w);
        top = vasti_maxf(top, clip[1] * by_w);
        least_w = vasti_minf(least_w, clip[2]);
    }
    least_w -= p->doubt[2];
    if (!(VASTI_LEAST_W < least_w))
        return false;
    const float nearness = 1 / least_w, across = (p->doubt[0] + p->doubt[2]) * nearness,
                up = (p->doubt[1] + p->doubt[2]) * nearness;
    return blocks_hide(o,
                       (vasti_rectangle){pixel_at(left - across, -VASTI_PIXEL_MARGIN, o->width),
                                         pixel_at(right + across, VASTI_PIXEL_MARGIN, o->width) + 1,
                                         pixel_at(bottom - up, -VASTI_PIXEL_MARGIN, o->height),
                                         pixel_at(top + up, VASTI_PIXEL_MARGIN, o->height) + 1},
                       nearness);
}

uint32_t vasti_occlusion_eight_scalar(const vast_occlusion *occlusion, const vasti_box_projection *projection,
                                      const vasti_eight_boxes *boxes, uint32_t wanted) {
    uint32_t hidden = 0;
    for (; wanted; wanted &= wanted - 1)
        hidden |= (uint32_t)hides(occlusion, projection, boxes, vasti_lowest_bit(wanted)) << vasti_lowest_bit(wanted);
    return hidden;
}

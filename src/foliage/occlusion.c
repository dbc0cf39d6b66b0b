// From the host's meshes to clipped triangles on the buffer's screen.
#include "foliage/occlusion.h"
#include "base/cpu.h"
#include "base/desc.h"

#include <string.h>

enum { LARGEST_SIDE = 4096, DEFAULT_WIDTH = 256, DEFAULT_HEIGHT = 144 };
// Triangles are clipped to the first six planes, whose sides are twice as far out as the screen's. The other four are
// the screen's own, and only reject.
enum { CLIP_PLANES = 6, ALL_PLANES = 10, CLIPPED = (1 << CLIP_PLANES) - 1, MOST_CORNERS = 2 * (3 + CLIP_PLANES) };
// A bit beside those of the planes, for a vertex that has no place on the screen.
enum { UNPROJECTED = 1 << ALL_PLANES };

typedef struct drawing {
    vast_occlusion *occlusion;
    double near_w; // How much of w the lowest z is, below zero.
    uint64_t faces;
    int shared_edges[2]; // Of the last two triangles that had one, by the corners that it starts from.
} drawing;

// Both counts have more, for vectors to read into. For pixels it is enough to start each array on other cache lines.
static size_t pixel_count(const vast_occlusion *o) {
    return (size_t)o->stride * (size_t)o->height + 176;
}

static size_t block_count(const vast_occlusion *o) {
    return (size_t)o->block_columns * (size_t)o->block_rows + 8;
}

vast_result vast_occlusion_create(const vast_occlusion_desc *desc, vast_occlusion **out, vast_error *error) {
    vast_occlusion_desc own;
    vast_host host;
    VASTI_READ(vast_occlusion_desc, &own, desc, error);
    VASTI_TRY(vasti_host_read(&host, own.host, error));
    if (own.width > LARGEST_SIDE || own.height > LARGEST_SIDE)
        return vasti_fail(error, VAST_ERR_LIMIT, "an occlusion buffer is at most %d pixels each way", LARGEST_SIDE);
    vast_occlusion *o = vasti_allocate(&host, 1, sizeof *o, error);
    if (!o)
        return VAST_ERR_MEMORY;
    o->host = host;
    o->simd = host.no_simd ? VASTI_SCALAR : vasti_simd_best();
    o->width = own.width ? (int32_t)own.width : DEFAULT_WIDTH;
    o->height = own.height ? (int32_t)own.height : DEFAULT_HEIGHT;
    o->block_columns = (o->width + VASTI_BLOCK - 1) / VASTI_BLOCK;
    o->stride = o->block_columns * VASTI_BLOCK;
    o->block_rows = (o->height + VASTI_BLOCK - 1) / VASTI_BLOCK;
    o->pixels = vasti_allocate(&host, pixel_count(o), sizeof *o->pixels, error);
    o->blocks = vasti_allocate(&host, block_count(o), sizeof *o->blocks, error);
    o->sheets.farthest = vasti_allocate(&host, pixel_count(o), sizeof *o->sheets.farthest, error);
    uint32_t *words = o->sheets.drawn_edges[0] = vasti_allocate(&host, 4 * pixel_count(o), sizeof *words, error);
    if (!o->pixels || !o->blocks || !o->sheets.farthest || !words) {
        vast_occlusion_destroy(o);
        return VAST_ERR_MEMORY;
    }
    o->sheets.drawn_edges[1] = words + pixel_count(o);
    o->sheets.all_edges[0] = words + 2 * pixel_count(o);
    o->sheets.all_edges[1] = words + 3 * pixel_count(o);
    *out = o;
    return VAST_OK;
}

void vast_occlusion_destroy(vast_occlusion *occlusion) {
    if (!occlusion)
        return;
    vast_host host = occlusion->host;
    vasti_release(&host, occlusion->pixels, pixel_count(occlusion), sizeof *occlusion->pixels);
    vasti_release(&host, occlusion->blocks, block_count(occlusion), sizeof *occlusion->blocks);
    vasti_release(&host, occlusion->sheets.farthest, pixel_count(occlusion), sizeof(float));
    vasti_release(&host, occlusion->sheets.drawn_edges[0], 4 * pixel_count(occlusion), sizeof(uint32_t));
    vasti_release(&host, occlusion->horizon, 1, sizeof *occlusion->horizon);
    VASTI_RELEASE_ARRAY(&host, occlusion->vertices);
    VASTI_RELEASE_ARRAY(&host, occlusion->polygons);
    VASTI_RELEASE_ARRAY(&host, occlusion->order);
    vasti_release(&host, occlusion, 1, sizeof *occlusion);
}

void vasti_matrix_product(const double *a, const float *b, double *product) {
    for (int i = 0; i < 16; i++) {
        int row = i % 4, top = i - row;
        product[i] =
            b ? a[row] * b[top] + a[4 + row] * b[top + 1] + a[8 + row] * b[top + 2] + a[12 + row] * b[top + 3] : a[i];
    }
}

static inline void find_heights(const drawing *d, const vasti_clip_vertex *v, double heights[ALL_PLANES]) {
    const double all[ALL_PLANES] = {
        v->z + d->near_w * v->w, v->w - v->z, 2 * v->w + v->x, 2 * v->w - v->x, 2 * v->w + v->y,
        2 * v->w - v->y,         v->w + v->x, v->w - v->x,     v->w + v->y,     v->w - v->y};
    memcpy(heights, all, sizeof all);
}

// Clamping changes only a vertex that is outside, or that rounding has taken there.
static int32_t snap(double along, int32_t pixels) {
    return (int32_t)((vasti_clamp(along, -3, 3) + 3) * (pixels * (VASTI_SUBPIXELS / 2.0)) + 0.5) -
           pixels * VASTI_SUBPIXELS;
}

static inline void project(const vast_occlusion *o, vasti_clip_vertex *v) {
    double nearness = v->w > 0 ? 1 / v->w : 0;
    v->nearness = (float)nearness;
    v->outside = (v->outside & ~(uint32_t)CLIPPED) | (v->nearness > 0 && v->nearness < INFINITY ? 0 : UNPROJECTED);
    v->screen_x = snap(v->x * nearness, o->width);
    v->screen_y = snap(v->y * nearness, o->height);
}

static inline void put_corner(vasti_polygon *p, int place, const vasti_clip_vertex *v) {
    p->x[place] = v->screen_x;
    p->y[place] = v->screen_y;
    p->nearness[place] = v->nearness;
}

// Twice the area on the screen, which is positive if the corners go counter-clockwise.
static inline int64_t turn_of(const vasti_clip_vertex *a, const vasti_clip_vertex *b, const vasti_clip_vertex *c) {
    return (int64_t)(b->screen_x - a->screen_x) * (c->screen_y - a->screen_y) -
           (int64_t)(b->screen_y - a->screen_y) * (c->screen_x - a->screen_x);
}

// A lone triangle has its first corner as `fourth` too. There must be room for it.
static inline void add_polygon(const drawing *d, bool is_clockwise, const vasti_clip_vertex *first,
                               const vasti_clip_vertex *second, const vasti_clip_vertex *third,
                               const vasti_clip_vertex *fourth) {
    vasti_polygon *p = &d->occlusion->polygons.items[d->occlusion->polygons.count++];
    p->is_pair = fourth != first;
    p->is_back = is_clockwise != (d->faces == VAST_FACES_CLOCKWISE);
    p->is_drawn = !p->is_back || d->faces == VAST_FACES_BOTH;
    put_corner(p, 0, first);
    put_corner(p, is_clockwise ? 2 + p->is_pair : 1, second);
    put_corner(p, is_clockwise ? 1 + p->is_pair : 2, third);
    put_corner(p, is_clockwise && p->is_pair ? 1 : 3, fourth);
    p->x[4] = first->screen_x;
    p->y[4] = first->screen_y;
}

static inline void add_triangle(const drawing *d, const vasti_clip_vertex *a, const vasti_clip_vertex *b,
                                const vasti_clip_vertex *c) {
    const int64_t turn = turn_of(a, b, c);
    if (turn && !((a->outside | b->outside | c->outside) & UNPROJECTED))
        add_polygon(d, turn < 0, a, b, c, a);
}

// Two triangles that are drawn as one cost little more than either. False unless they share an edge, and make a convex
// shape that needs no clipping.
static inline bool add_pair(drawing *d, const vasti_clip_vertex *const one[3],
                            const vasti_clip_vertex *const other[3]) {
    // A mesh's pairs mostly share the same edges as the last did.
    static const uint8_t after[] = {1, 2, 0, 1};
    int i = d->shared_edges[0], j = d->shared_edges[1];
    for (int tries = 0; one[i] != other[after[j]] || one[after[i]] != other[j]; i = tries / 3, j = tries++ % 3)
        if (tries == 9)
            return false;
    d->shared_edges[0] = i;
    d->shared_edges[1] = j;
    const vasti_clip_vertex *a = one[i], *b = other[after[j + 1]], *c = one[after[i]], *e = one[after[i + 1]];
    if ((a->outside | b->outside | c->outside | e->outside) & (CLIPPED | UNPROJECTED))
        return false;
    const int64_t first = turn_of(a, b, c), second = turn_of(a, c, e), at_a = turn_of(e, a, b),
                  at_c = first + second - at_a;
    if (!((first > 0) & (second > 0) & (at_a >= 0) & (at_c >= 0)) &&
        !((first < 0) & (second < 0) & (at_a <= 0) & (at_c <= 0)))
        return false;
    if (!(a->outside & b->outside & c->outside & e->outside))
        add_polygon(d, first < 0, a, b, c, e);
    return true;
}

// Sutherland and Hodgman, 1974. An edge is always cut from its inner end, so that neighbours get the same corner.
static size_t clip(const drawing *d, int plane, vasti_clip_vertex *corners, size_t count) {
    vasti_clip_vertex given[MOST_CORNERS];
    double heights[MOST_CORNERS][ALL_PLANES];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        given[i] = corners[i];
        find_heights(d, &given[i], heights[i]);
    }
    for (size_t i = 0; i < count && kept + 2 <= MOST_CORNERS; i++) {
        size_t next = (i + 1) % count;
        bool within = heights[i][plane] >= 0;
        if (within)
            corners[kept++] = given[i];
        if (within == (heights[next][plane] >= 0))
            continue;
        size_t in = within ? i : next, out = within ? next : i;
        const vasti_clip_vertex *a = &given[in], *b = &given[out];
        double t = heights[in][plane] / (heights[in][plane] - heights[out][plane]);
        corners[kept++] = (vasti_clip_vertex){.x = a->x + t * (b->x - a->x),
                                              .y = a->y + t * (b->y - a->y),
                                              .z = a->z + t * (b->z - a->z),
                                              .w = a->w + t * (b->w - a->w)};
    }
    return kept;
}

static void add_clipped(const drawing *d, const vasti_clip_vertex *a, const vasti_clip_vertex *b,
                        const vasti_clip_vertex *c) {
    vasti_clip_vertex corners[MOST_CORNERS];
    corners[0] = *a;
    corners[1] = *b;
    corners[2] = *c;
    size_t count = 3;
    for (int plane = 0; plane < CLIP_PLANES; plane++)
        count = clip(d, plane, corners, count);
    for (size_t i = 0; i < count; i++)
        project(d->occlusion, &corners[i]);
    for (size_t i = 2; i < count; i++)
        add_triangle(d, &corners[0], &corners[i - 1], &corners[i]);
}

static vast_result transform(const drawing *d, const double *view_projection, const vast_occluder *mesh,
                             vast_error *error) {
    vast_occlusion *o = d->occlusion;
    double m[16], heights[ALL_PLANES];
    vasti_matrix_product(view_projection, mesh->matrix, m);
    VASTI_TRY(VASTI_RESERVE(&o->host, o->vertices, mesh->vertex_count, error));
    size_t stride = mesh->vertex_stride ? mesh->vertex_stride : sizeof(vast_vec3);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vast_vec3 p;
        memcpy(&p, (const char *)mesh->vertices + i * stride, sizeof p);
        vasti_clip_vertex v = {.x = m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12],
                               .y = m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                               .z = m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14],
                               .w = m[3] * p.x + m[7] * p.y + m[11] * p.z + m[15]};
        if (!isfinite(v.x + v.y + v.z + v.w))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "an occluder's vertex %zu, or a matrix, is NaN or infinite", i);
        // Most are on the screen, and so within every plane.
        if (!(vasti_max(fabs(v.x), fabs(v.y)) <= v.w && v.z <= v.w && v.z + d->near_w * v.w >= 0)) {
            find_heights(d, &v, heights);
            for (int plane = 0; plane < ALL_PLANES; plane++)
                v.outside |= (uint32_t)(heights[plane] < 0) << plane;
        }
        o->vertices.items[i] = v;
        if (!(v.outside & CLIPPED))
            project(o, &o->vertices.items[i]);
    }
    return VAST_OK;
}

static inline void find_corners(const vast_occlusion *o, const vast_occluder *mesh, size_t first,
                                const vasti_clip_vertex **corners) {
    const uint32_t *indices = mesh->indices;
    corners[0] = &o->vertices.items[indices ? indices[first] : first];
    corners[1] = &o->vertices.items[indices ? indices[first + 1] : first + 1];
    corners[2] = &o->vertices.items[indices ? indices[first + 2] : first + 2];
}

static vast_result add_mesh(drawing *d, const double *view_projection, const vast_occluder *mesh, vast_error *error) {
    size_t count = mesh->indices ? mesh->index_count : mesh->vertex_count;
    if (count % 3 || mesh->faces > VAST_FACES_CLOCKWISE ||
        (mesh->vertex_stride && mesh->vertex_stride < sizeof(vast_vec3)))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "an occluder needs whole triangles, a VAST_FACES_*, and a stride of at least 12 bytes");
    for (size_t i = 0; mesh->indices && i < count; i++)
        if (mesh->indices[i] >= mesh->vertex_count)
            return vasti_fail(error, VAST_ERR_ARGUMENT, "an occluder names vertex %zu, but has %zu",
                              (size_t)mesh->indices[i], mesh->vertex_count);
    d->faces = mesh->faces;
    VASTI_TRY(transform(d, view_projection, mesh, error));
    vast_occlusion *o = d->occlusion;
    for (size_t i = 0; i < count; i += 3) {
        const vasti_clip_vertex *v[6];
        const size_t corner_count = count - i > 3 ? 6 : 3;
        find_corners(o, mesh, i, v);
        find_corners(o, mesh, i + corner_count - 3, v + 3);
        VASTI_TRY(VASTI_RESERVE(&o->host, o->polygons, o->polygons.count + MOST_CORNERS, error));
        if (corner_count == 6 && add_pair(d, v, v + 3))
            i += 3;
        else if (!(v[0]->outside & v[1]->outside & v[2]->outside))
            ((v[0]->outside | v[1]->outside | v[2]->outside) & CLIPPED ? add_clipped : add_triangle)(d, v[0], v[1],
                                                                                                     v[2]);
    }
    return VAST_OK;
}

vast_result vasti_occlusion_draw(vast_occlusion *occlusion, const float *view_projection, uint32_t depth_range,
                                 const vast_occluder *ground, const vast_occluder *occluders, size_t count,
                                 vast_error *error) {
    double matrix[16], sum = 0;
    for (int i = 0; i < 16; i++)
        sum += matrix[i] = view_projection[i];
    if (!isfinite(sum) || depth_range > VAST_DEPTH_MINUS_ONE_TO_ONE)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "occlusion needs a finite matrix and a VAST_DEPTH_*");
    drawing d = {.occlusion = occlusion, .near_w = depth_range == VAST_DEPTH_MINUS_ONE_TO_ONE};
    occlusion->polygons.count = 0;
    if (ground)
        VASTI_TRY(add_mesh(&d, matrix, ground, error));
    for (size_t i = 0; i < count; i++) {
        vast_occluder mesh;
        VASTI_READ_AT(vast_occluder, &mesh, occluders, i, error);
        VASTI_TRY(add_mesh(&d, matrix, &mesh, error));
    }
    if (occlusion->polygons.count > UINT32_MAX)
        return vasti_fail(error, VAST_ERR_LIMIT, "occlusion takes fewer than 2^32 triangles");
    VASTI_TRY(VASTI_RESERVE(&occlusion->host, occlusion->order, 2 * occlusion->polygons.count + 1, error));
    occlusion->has_horizon = false;
    occlusion->has_triangles = occlusion->polygons.count;
    if (!occlusion->has_triangles)
        return VAST_OK;
    memcpy(occlusion->view_projection, matrix, sizeof matrix);
    VASTI_PICK(occlusion->simd, vasti_occlusion_fill)(occlusion);
    return VAST_OK;
}

vast_result vast_occlusion_draw(vast_occlusion *occlusion, const float *view_projection, uint32_t depth_range,
                                const vast_occluder *occluders, size_t count, vast_error *error) {
    return vasti_occlusion_draw(occlusion, view_projection, depth_range, NULL, occluders, count, error);
}

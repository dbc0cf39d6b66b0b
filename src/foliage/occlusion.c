// From the host's meshes to clipped triangles on the buffer's screen.
#include "foliage/occlusion.h"
#include "base/cpu.h"
#include "base/desc.h"

#include <string.h>

enum { LARGEST_SIDE = 4096, DEFAULT_WIDTH = 256, DEFAULT_HEIGHT = 144 };
// Triangles are clipped to the first six planes, whose sides are twice as far out as the screen's. The other four are
// the screen's own, and only reject.
enum { CLIP_PLANES = 6, ALL_PLANES = 10, CLIPPED = (1 << CLIP_PLANES) - 1, MOST_CORNERS = 2 * (3 + CLIP_PLANES) };

typedef struct drawing {
    vast_occlusion *occlusion;
    double near_w; // How much of w the lowest z is, below zero.
    uint64_t faces;
} drawing;

static size_t pixel_count(const vast_occlusion *o) {
    return (size_t)o->stride * (size_t)o->height;
}

static size_t block_count(const vast_occlusion *o) {
    return (size_t)o->block_columns * (size_t)o->block_rows;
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
    o->wide = !host.no_simd && vasti_has_avx2();
    o->width = own.width ? (int32_t)own.width : DEFAULT_WIDTH;
    o->height = own.height ? (int32_t)own.height : DEFAULT_HEIGHT;
    o->stride = (o->width + VASTI_SHEETS - 1) / VASTI_SHEETS * VASTI_SHEETS;
    o->block_columns = (o->width + VASTI_BLOCK - 1) / VASTI_BLOCK;
    o->block_rows = (o->height + VASTI_BLOCK - 1) / VASTI_BLOCK;
    o->pixels = vasti_allocate(&host, pixel_count(o), sizeof *o->pixels, error);
    o->blocks = vasti_allocate(&host, block_count(o), sizeof *o->blocks, error);
    o->sheets = vasti_allocate(&host, pixel_count(o) / VASTI_SHEETS, sizeof *o->sheets, error);
    if (!o->pixels || !o->blocks || !o->sheets) {
        vast_occlusion_destroy(o);
        return VAST_ERR_MEMORY;
    }
    *out = o;
    return VAST_OK;
}

void vast_occlusion_destroy(vast_occlusion *occlusion) {
    if (!occlusion)
        return;
    vast_host host = occlusion->host;
    vasti_release(&host, occlusion->pixels, pixel_count(occlusion), sizeof *occlusion->pixels);
    vasti_release(&host, occlusion->blocks, block_count(occlusion), sizeof *occlusion->blocks);
    vasti_release(&host, occlusion->sheets, pixel_count(occlusion) / VASTI_SHEETS, sizeof *occlusion->sheets);
    vasti_release(&host, occlusion->horizon, 1, sizeof *occlusion->horizon);
    VASTI_RELEASE_ARRAY(&host, occlusion->vertices);
    VASTI_RELEASE_ARRAY(&host, occlusion->triangles);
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
    v->screen_x = snap(v->x * nearness, o->width);
    v->screen_y = snap(v->y * nearness, o->height);
}

static vast_result add_triangle(const drawing *d, const vasti_clip_vertex *a, const vasti_clip_vertex *b,
                                const vasti_clip_vertex *c, vast_error *error) {
    vast_occlusion *o = d->occlusion;
    int64_t area = (int64_t)(b->screen_x - a->screen_x) * (c->screen_y - a->screen_y) -
                   (int64_t)(b->screen_y - a->screen_y) * (c->screen_x - a->screen_x);
    if (area == 0 || !vasti_positive(a->nearness) || !vasti_positive(b->nearness) || !vasti_positive(c->nearness))
        return VAST_OK;
    bool is_back = (area > 0) == (d->faces == VAST_FACES_CLOCKWISE);
    const vasti_clip_vertex *second = area > 0 ? b : c, *third = area > 0 ? c : b;
    VASTI_TRY(VASTI_RESERVE(&o->host, o->triangles, o->triangles.count + 1, error));
    o->triangles.items[o->triangles.count++] = (vasti_triangle){{a->screen_x, second->screen_x, third->screen_x},
                                                                {a->screen_y, second->screen_y, third->screen_y},
                                                                {a->nearness, second->nearness, third->nearness},
                                                                is_back,
                                                                !is_back || d->faces == VAST_FACES_BOTH};
    return VAST_OK;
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

static vast_result add_clipped(const drawing *d, const vasti_clip_vertex *a, const vasti_clip_vertex *b,
                               const vasti_clip_vertex *c, vast_error *error) {
    vasti_clip_vertex corners[MOST_CORNERS] = {*a, *b, *c};
    size_t count = 3;
    for (int plane = 0; plane < CLIP_PLANES; plane++)
        count = clip(d, plane, corners, count);
    for (size_t i = 0; i < count; i++)
        project(d->occlusion, &corners[i]);
    for (size_t i = 2; i < count; i++)
        VASTI_TRY(add_triangle(d, &corners[0], &corners[i - 1], &corners[i], error));
    return VAST_OK;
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
        find_heights(d, &v, heights);
#pragma GCC unroll 10
        for (int plane = 0; plane < ALL_PLANES; plane++)
            v.outside |= (uint32_t)(heights[plane] < 0) << plane;
        if (!(v.outside & CLIPPED))
            project(o, &v);
        o->vertices.items[i] = v;
    }
    return VAST_OK;
}

static vast_result add_mesh(drawing *d, const double *view_projection, const vast_occluder *mesh, vast_error *error) {
    size_t count = mesh->indices ? mesh->index_count : mesh->vertex_count;
    if (count % 3 || mesh->faces > VAST_FACES_CLOCKWISE ||
        (mesh->vertex_stride && mesh->vertex_stride < sizeof(vast_vec3)))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "an occluder needs whole triangles, a VAST_FACES_*, and a stride of at least 12 bytes");
    d->faces = mesh->faces;
    VASTI_TRY(transform(d, view_projection, mesh, error));
    for (size_t i = 0; i < count; i += 3) {
        const vasti_clip_vertex *v[3];
        for (size_t corner = 0; corner < 3; corner++) {
            size_t index = mesh->indices ? mesh->indices[i + corner] : i + corner;
            if (index >= mesh->vertex_count)
                return vasti_fail(error, VAST_ERR_ARGUMENT, "an occluder names vertex %zu, but has %zu", index,
                                  mesh->vertex_count);
            v[corner] = &d->occlusion->vertices.items[index];
        }
        if (v[0]->outside & v[1]->outside & v[2]->outside)
            continue;
        bool cut = (v[0]->outside | v[1]->outside | v[2]->outside) & CLIPPED;
        VASTI_TRY((cut ? add_clipped : add_triangle)(d, v[0], v[1], v[2], error));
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
    occlusion->triangles.count = 0;
    if (ground)
        VASTI_TRY(add_mesh(&d, matrix, ground, error));
    for (size_t i = 0; i < count; i++) {
        vast_occluder mesh;
        VASTI_READ_AT(vast_occluder, &mesh, occluders, i, error);
        VASTI_TRY(add_mesh(&d, matrix, &mesh, error));
    }
    if (occlusion->triangles.count > UINT32_MAX)
        return vasti_fail(error, VAST_ERR_LIMIT, "occlusion takes fewer than 2^32 triangles");
    VASTI_TRY(VASTI_RESERVE(&occlusion->host, occlusion->order, 2 * occlusion->triangles.count + 1, error));
    occlusion->has_horizon = false;
    occlusion->has_triangles = occlusion->triangles.count;
    if (!occlusion->has_triangles)
        return VAST_OK;
    memcpy(occlusion->view_projection, matrix, sizeof matrix);
    memset(occlusion->pixels, 0, pixel_count(occlusion) * sizeof *occlusion->pixels);
    memset(occlusion->sheets, 0, pixel_count(occlusion) / VASTI_SHEETS * sizeof *occlusion->sheets);
    vasti_occlusion_fill(occlusion);
    return VAST_OK;
}

vast_result vast_occlusion_draw(vast_occlusion *occlusion, const float *view_projection, uint32_t depth_range,
                                const vast_occluder *occluders, size_t count, vast_error *error) {
    return vasti_occlusion_draw(occlusion, view_projection, depth_range, NULL, occluders, count, error);
}
